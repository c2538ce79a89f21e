"""The panel in which a person plays the classic game against the dealer."""

from typing import Any

import ipywidgets as widgets

from twentyone_widget.cards import Deck
from twentyone_widget.classic import Game, IllegalMove, transcript
from twentyone_widget.classic.events import Dealt
from twentyone_widget.panel import classic_scene
from twentyone_widget.panel.bet_controls import BetControls
from twentyone_widget.panel.card_table import Scene
from twentyone_widget.panel.coach import advice
from twentyone_widget.panel.game_panel import LOG_LINES, GamePanel
from twentyone_widget.panel.student_functions import StudentFunctions


class ClassicPanel(GamePanel):
    """The built-in classic game, which calls any rule functions that the student gave it."""

    def __init__(
        self,
        seed: int | None,
        bankroll: int,
        deck: Deck | None,
        functions: StudentFunctions,
        coach: bool,
    ) -> None:
        super().__init__()
        self._functions = functions
        self._starting_bankroll = bankroll
        self._start_game(seed, deck)

        # New game replaces `self.game`, so each lambda looks the game up when it is called.
        self.deal_button = self._add_button("Deal", self._deal, self._can_bet)
        self.hit_button = self._add_button("Hit", lambda: self.game.hit(), self._can_hit)
        self.stand_button = self._add_button("Stand", lambda: self.game.stand(), self._can_hit)
        self._button_for_key = {"y": self.hit_button, "n": self.stand_button}
        quit_button = self._add_ending_button(
            "Quit", lambda: self.game.quit(), self._can_bet, style="quit"
        )
        restart_button = self._add_ending_button("New game", self._restart)

        self._bet = BetControls(self.game.bankroll)
        self.bet_slider = self._bet.slider
        self._enabled_when[self.bet_slider] = self._enabled_when[self._bet.box] = self._can_bet

        self._coach_switch = widgets.Checkbox(bool(coach), description="Coach", indent=False)
        self._coach_switch.observe(lambda _: self._refresh(), "value")

        self._lay_out(
            [self._bet.box, self.bet_slider],
            [self.deal_button, self.hit_button, self.stand_button],
            [self._coach_switch, quit_button, restart_button],
        )

    def _can_bet(self) -> bool:
        return self.game.can_bet

    def _can_hit(self) -> bool:
        return self.game.can_hit

    def _is_under_way(self) -> bool:
        has_dealt = len(self.game.events) > 1  # the first event only starts the game
        return has_dealt and (self.game.can_bet or self.game.can_hit)

    def _start_game(self, seed: int | None = None, deck: Deck | None = None) -> None:
        self.game = Game(
            seed,
            bankroll=self._starting_bankroll,
            deck=deck,
            rules=self._functions.house,
            functions=self._functions.for_the_game,
        )
        self.game.events.watch(self._on_move)
        self._events_seen = len(self.game.events)
        self._functions.clear_calls()

    def _restart(self) -> None:
        self._start_game()
        self._bet.reset(self.game.bankroll)

    def _copy_typed_text(self, press: dict[str, Any]) -> None:
        if self.game.can_bet:
            self._bet.box.value = press["bet"]

    def _on_move(self) -> None:
        new_events = self.game.events[self._events_seen :]
        self._events_seen += len(new_events)
        if new_events and isinstance(new_events[0], Dealt):
            self._cards_shown = [(), ()]
            self._functions.clear_calls()
        self._functions.end_move(succeeded=bool(new_events))
        super()._on_move()

    def _deal(self) -> None:
        """Bet the amount in the box. A bet of 0 quits, as it does in the console."""
        amount = self._bet.amount
        if amount is None:
            typed = self._bet.box.value.strip()[:20]
            raise IllegalMove(f'A bet is a whole number of dollars, such as 10, and not "{typed}".')
        if amount == 0:
            self.game.quit()
        else:
            self.game.bet(amount)

    def _refresh(self, error: str = "") -> None:
        super()._refresh(error)
        self._bet.set_max(self.game.bankroll)

    def _scene(self) -> Scene:
        show_values = "card_value" in self._functions.for_the_game
        return classic_scene.scene(self.game, show_values)

    def _coaching(self) -> list[str]:
        return advice(self.game) if self._coach_switch.value else []

    def _extra_notes(self) -> str:
        return self._functions.html()

    def _recent_transcript(self) -> str:
        return transcript.printed(self.game.events[-LOG_LINES:])
