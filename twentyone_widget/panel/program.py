"""The panel for a student's own whole program."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from twentyone_widget.cards import Card, Deck
from twentyone_widget.checks.games import CannotFollow, Deal, Move, QuestionKind, Replay, TableNow
from twentyone_widget.classic import HouseRules, IllegalMove
from twentyone_widget.classic.rules import STARTING_BANKROLL
from twentyone_widget.panel import program_scene
from twentyone_widget.panel.bet import BetControls
from twentyone_widget.panel.card_table import Scene
from twentyone_widget.panel.game_panel import Panel
from twentyone_widget.panel.live_chart import LiveChart
from twentyone_widget.panel.program_versions import Program, Version, Versions
from twentyone_widget.support.display.assets import render

MOST_MOVES = 300  # about 100 hands
MOST_PRINTED = 90_000  # characters, just short of what a run takes for an endless loop
TOO_LONG = "This game is as long as the panel can replay. Press New game."
FIXED = "This is the same game, played again on your code as it is now."
CUT_SHORT = "Your new code asks something else here, so the game goes on from this point."
UNSTEADY = (
    "On the same cards and answers, it printed something else than before. "
    "Does it read the clock or a file, or has a variable changed?"
)


@dataclass(frozen=True)
class ProgramState:
    """A replay, and the code that it ran."""

    version: Version
    replay: Replay


class ProgramPanel(Panel):
    def __init__(
        self, program: Program, seed: int | None, cards: Sequence[Card], house: HouseRules
    ) -> None:
        super().__init__()
        self.add_class("t21-program")
        self._versions, self._cards, self._news = Versions(program, house), cards, ""
        self._chart, self._chart_view = LiveChart(), widgets.HTML().add_class("t21-chart")
        self._start(seed)

        self._bet = BetControls(STARTING_BANKROLL)
        self.bet_slider = self._bet.slider
        self.answer_box = widgets.Text(description="Answer").add_class("t21-answer")
        self.deal_button = self._button("Deal", self._deal, self._asks_for_a_bet)
        self.hit_button = self._button("Hit", lambda: self._choose(True), self._offers_a_card)
        self.stand_button = self._button("Stand", lambda: self._choose(False), self._offers_a_card)
        self.answer_button = self._button("Send", self._answer, self._asks_something_else)
        self._keys = {"y": self.hit_button, "n": self.stand_button}
        again = self._button("Replay", lambda: self._play(), lambda: True, "quit")
        restart = self._ending_button(
            "New game", self._restart, lambda: True, self._is_under_way, "restart"
        )
        self._legal[self._bet.box] = self._legal[self.bet_slider] = self._asks_for_a_bet
        self._legal[self.answer_box] = self._asks_something_else
        self._controls_for = {
            QuestionKind.BET: [self._bet.box, self.bet_slider, self.deal_button],
            QuestionKind.CARD: [self.hit_button, self.stand_button],
            QuestionKind.OTHER: [self.answer_box, self.answer_button],
        }
        self._lay_out(
            [self._bet.box, self.bet_slider],
            [self.deal_button, self.hit_button, self.stand_button],
            [self.answer_box, self.answer_button],
            [again, restart],
        )
        self.children = [widgets.VBox(self.children).add_class("t21-game"), self._chart_view]

    @property
    def _replay(self) -> Replay:
        return self._state.replay

    def _asks_for_a_bet(self) -> bool:
        return self._replay.asks is QuestionKind.BET

    def _offers_a_card(self) -> bool:
        return self._replay.asks is QuestionKind.CARD

    def _asks_something_else(self) -> bool:
        return self._replay.asks in (QuestionKind.AGAIN, QuestionKind.OTHER)

    def _is_under_way(self) -> bool:
        return bool(self._replay.made and self._replay.asks)

    def _start(self, seed: int | None) -> None:
        """A program that fails at once still gets a panel, which shows the error."""
        self._seed = Deck(seed).seed or 0
        self._settle_on(self._run(self._versions.now(), []))

    def _restart(self) -> None:
        self._cards, self._news = (), ""
        self._start(None)
        self._bet.start_again(self._most_to_bet())

    def _deal(self) -> None:
        """Whatever is typed goes to the program, which may refuse it."""
        self._play(Move(QuestionKind.BET, self._bet.box.value))

    def _choose(self, wants_a_card: bool) -> None:
        self._play(Move(QuestionKind.CARD, wants_a_card))

    def _answer(self) -> None:
        self._play(Move(QuestionKind.OTHER, self.answer_box.value, self._replay.prompt))
        self.answer_box.value = ""

    def _on_press(self, press: dict[str, Any]) -> None:
        if press["turn"] == self._turn and self._asks_for_a_bet():
            self._bet.box.value = press["bet"]
        if press["turn"] == self._turn and self._asks_something_else():
            self.answer_box.value = press["answer"]
        super()._on_press(press)

    def _play(self, *new: Move) -> None:
        """Play all the moves again, with any new one. If one fails, go back to just before it."""
        old, self._news = self._state, ""
        if new and (old.replay.made >= MOST_MOVES or len(old.replay.run.printed) > MOST_PRINTED):
            raise IllegalMove(TOO_LONG)
        try:
            version = self._versions.now()
        except ValueError as reason:
            raise IllegalMove(str(reason)) from None
        moves = [*old.replay.moves[: old.replay.made], *new]
        state, failure = self._run(version, moves), ""
        if state.replay.run.error and state.replay.made:
            failure = program_scene.failure(state.replay)
            state = self._run(version, moves[: state.replay.made - 1])
        if version is not old.version:
            self._chart = LiveChart()  # what the old code passed may no longer be true
            is_cut_short = state.replay.made < len(moves) and state.replay.asks
            self._news = "" if failure else CUT_SHORT if is_cut_short else FIXED
        elif not state.replay.run.printed.startswith(old.replay.run.printed):
            self._news = UNSTEADY
        self._settle_on(state)
        if failure:
            raise IllegalMove(failure)

    def _run(self, version: Version, moves: list[Move]) -> ProgramState:
        """A question that is new to us is learnt by playing the same hand apart."""
        follows = version.shows_cards
        replay = Replay(version.driver, self._seed, self._cards, moves, follows)
        if replay.is_unknown and follows:
            with suppress(CannotFollow):
                version.driver.play(*map(Deal.as_played, replay.hands[-2:]))
            replay = Replay(version.driver, self._seed, self._cards, moves, follows)
        return ProgramState(version, replay)

    def _settle_on(self, state: ProgramState) -> None:
        version, replay = state.version, state.replay
        table = version.commentator.table(replay) if version.shows_cards else TableNow()
        self._chart.follow(replay, table.hidden, version.secrets if table.hidden else ())
        self._state, self._table = state, table
        (self.remove_class if version.shows_cards else self.add_class)("t21-no-cards")
        if len(replay.hands) > 1 and not replay.follower.hand.hits:
            self._on_table = [] if replay.asks is QuestionKind.BET else [(), ()]

    def _most_to_bet(self) -> int:
        shown = self._table.bankroll
        return STARTING_BANKROLL if shown is None else int(min(shown, 10**9))

    def _refresh(self, trouble: str = "") -> None:
        at_the_start = program_scene.failure(self._replay) if self._replay.run.error else ""
        super()._refresh(trouble or at_the_start)
        self._bet.allow(self._most_to_bet())
        self._leave_out_unused_controls()
        self._chart_view.value = self._chart.html(self._state.version.chart)

    def _leave_out_unused_controls(self) -> None:
        version = self._state.version
        known = version.driver.questions.values() if version.shows_cards else ()
        kinds = {self._replay.asks, *(question.kind for question in known)}
        if QuestionKind.AGAIN in kinds or not version.shows_cards:
            kinds.add(QuestionKind.OTHER)
        for kind, controls in self._controls_for.items():
            for control in controls:
                (control.remove_class if kind in kinds else control.add_class)("t21-absent")

    def _scene(self) -> Scene:
        house = self._state.version.house
        return program_scene.scene(self._table, self._replay, house, bool(self._cards))

    def _remarks(self) -> str:
        obstacle = self._state.version.obstacle
        remarks = self._table.remarks
        return render(
            "panel/program_notes.html", remarks=remarks, news=self._news, obstacle=obstacle
        )

    def _recent_text(self) -> str:
        return self._replay.log
