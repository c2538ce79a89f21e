"""The classic game's panel."""

from typing import Any

import ipywidgets as widgets

from twentyone_widget.cards import Deck
from twentyone_widget.classic import Game, IllegalMove, transcript
from twentyone_widget.classic.events import Dealt
from twentyone_widget.panel import classic_scene
from twentyone_widget.panel.bet import BetControls
from twentyone_widget.panel.card_table import Scene
from twentyone_widget.panel.coach import advice
from twentyone_widget.panel.game_panel import LOG_LINES, Panel
from twentyone_widget.panel.workbench import Workbench


class ClassicPanel(Panel):
    def __init__(
        self, seed: int | None, bankroll: int, deck: Deck | None, bench: Workbench, coach: bool
    ) -> None:
        super().__init__()
        self._workbench, self._first_bankroll = bench, bankroll
        self._sit_down(seed, deck)
        self.deal_button = self._button("Deal", self._deal, self._can_bet)
        self.hit_button = self._button("Hit", lambda: self.game.hit(), self._can_hit)
        self.stand_button = self._button("Stand", lambda: self.game.stand(), self._can_hit)
        self._keys = {"y": self.hit_button, "n": self.stand_button}
        at_stake = self._is_under_way
        leave = self._ending_button("Quit", self._quit, self._can_bet, at_stake, "quit")
        restart = self._ending_button("New game", self._restart, lambda: True, at_stake, "restart")

        self._bet = BetControls(self.game.bankroll)
        self.bet_slider = self._bet.slider
        self._legal[self.bet_slider] = self._legal[self._bet.box] = self._can_bet

        self._coach_switch = widgets.Checkbox(bool(coach), description="Coach", indent=False)
        self._coach_switch.observe(lambda _: self._refresh(), "value")

        self._lay_out(
            [self._bet.box, self.bet_slider],
            [self.deal_button, self.hit_button, self.stand_button],
            [self._coach_switch, leave, restart],
        )

    def _can_bet(self) -> bool:
        return self.game.can_bet

    def _can_hit(self) -> bool:
        return self.game.can_hit

    def _is_under_way(self) -> bool:
        return len(self.game.events) > 1 and (self.game.can_bet or self.game.can_hit)

    def _sit_down(self, seed: int | None = None, deck: Deck | None = None) -> None:
        house, functions = self._workbench.house, self._workbench.functions
        self.game = Game(
            seed, bankroll=self._first_bankroll, deck=deck, rules=house, functions=functions
        )
        self.game.events.watch(self._on_move)
        self._events_seen = len(self.game.events)
        self._workbench.new_hand()

    def _quit(self) -> None:
        self.game.quit()

    def _restart(self) -> None:
        self._sit_down()
        self._bet.start_again(self.game.bankroll)

    def _on_press(self, press: dict[str, Any]) -> None:
        if self.game.can_bet and press["turn"] == self._turn:
            self._bet.box.value = press["bet"]
        super()._on_press(press)

    def _on_move(self) -> None:
        news = self.game.events[self._events_seen :]
        self._events_seen += len(news)
        if news and isinstance(news[0], Dealt):
            self._on_table = [(), ()]
            self._workbench.new_hand()
        self._workbench.end_move(happened=bool(news))
        super()._on_move()

    def _deal(self) -> None:
        amount = self._bet.amount
        if amount is None:
            typed = self._bet.box.value.strip()[:20]
            raise IllegalMove(f'A bet is a whole number of dollars, such as 10, and not "{typed}".')
        if amount == 0:
            self.game.quit()
        else:
            self.game.bet(amount)

    def _refresh(self, trouble: str = "") -> None:
        super()._refresh(trouble)
        self._bet.allow(self.game.bankroll)

    def _scene(self) -> Scene:
        return classic_scene.scene(
            self.game, show_values="card_value" in self._workbench.students_functions
        )

    def _coaching(self) -> list[str]:
        return advice(self.game) if self._coach_switch.value else []

    def _remarks(self) -> str:
        return self._workbench.html()

    def _recent_text(self) -> str:
        return transcript.printed(self.game.events[-LOG_LINES:])
