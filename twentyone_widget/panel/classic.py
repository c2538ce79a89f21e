"""The classic game's panel."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import ipywidgets as widgets

from twentyone_widget.cards import Deck
from twentyone_widget.classic import Game, transcript
from twentyone_widget.classic.rules import STARTING_BANKROLL, is_legal_bet
from twentyone_widget.panel import classic_scene
from twentyone_widget.panel.base import LOG_LINES, Panel
from twentyone_widget.panel.coach import advice
from twentyone_widget.panel.felt import Scene
from twentyone_widget.panel.workbench import Workbench

FIRST_BET = 10


def play(
    seed: int | None = None,
    *,
    bankroll: int = STARTING_BANKROLL,
    deck: Deck | None = None,
    using: Iterable[Callable[..., Any]] = (),
    coach: bool = False,
) -> "ClassicPanel":
    """Play twenty-one against the dealer. The same seed deals the same cards.

    `using` lists your own functions from lessons 02 and 03, for the game to run on.
    `coach=True` shows the odds of each move.
    """
    return ClassicPanel(Game(seed, bankroll=bankroll, deck=deck), Workbench(using), coach)


class ClassicPanel(Panel):
    def __init__(self, game: Game, workbench: Workbench, coach: bool) -> None:
        super().__init__()
        self._workbench = workbench
        self._calls = widgets.HTML()
        self._sit_down(game)
        self.deal_button = self._button("Deal", self._deal, lambda: self.game.can_bet)
        self.hit_button = self._button("Hit", self._hit, lambda: self.game.can_hit)
        self.stand_button = self._button("Stand", self._stand, lambda: self.game.can_hit)
        self._quit_button = self._button("Quit", self._quit, lambda: self.game.can_bet, main=False)
        self._new_button = self._button("New game", self._restart, lambda: True, main=False)

        self.bet_slider = widgets.IntSlider(FIRST_BET, min=1, max=game.bankroll, readout=False)
        # The box has no bounds: a mistyped 500 should be refused, not quietly turned into all in.
        self._bet_box = widgets.IntText(self.bet_slider.value, description="Bet $")
        widgets.dlink((self.bet_slider, "value"), (self._bet_box, "value"))
        self._bet_box.observe(self._follow_box, "value")
        self._legal[self.bet_slider] = self._legal[self._bet_box] = lambda: self.game.can_bet

        self._coach_switch = widgets.Checkbox(bool(coach), description="Coach", indent=False)
        self._coach_switch.observe(lambda _: self._attempt(lambda: None), "value")

        self._lay_out(
            [self._bet_box, self.bet_slider],
            [self.deal_button, self.hit_button, self.stand_button],
            [self._coach_switch, self._quit_button, self._new_button],
            below=[self._calls],
        )

    def _sit_down(self, game: Game) -> None:
        self.game = game
        game._rules = self._workbench.rules
        self._workbench.calls.clear()

    def _deal(self) -> None:
        self._workbench.calls.clear()
        self.game.bet(self._bet_box.value)
        self._on_table = [(), ()]

    def _hit(self) -> None:
        self.game.hit()

    def _stand(self) -> None:
        self.game.stand()

    def _quit(self) -> None:
        self.game.quit()

    def _restart(self) -> None:
        self._sit_down(Game(bankroll=self.game._bankrolls[0]))
        self.bet_slider.max = self.game.bankroll
        self.bet_slider.value = self._bet_box.value = min(FIRST_BET, self.game.bankroll)

    def _follow_box(self, change: dict[str, Any]) -> None:
        if is_legal_bet(change["new"], self.game.bankroll):
            self.bet_slider.value = change["new"]

    def _refresh(self) -> None:
        super()._refresh()
        self._calls.value = self._workbench.html()
        self.bet_slider.max = max(self.game.bankroll, self.bet_slider.min)

    def _scene(self) -> Scene:
        scene = classic_scene.scene(self.game, show_values="card_value" in self._workbench.theirs)
        return replace(scene, coaching=advice(self.game)) if self._coach_switch.value else scene

    def _recent_text(self) -> str:
        return transcript.printed(self.game._events[-LOG_LINES:])
