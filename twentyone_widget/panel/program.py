"""`play(program=...)`: the panel for a student's own whole program.

A panel cannot wait inside `input()`. So each press runs the program again from its start, with all
the moves so far. That run is a `Replay`. Start reading at `_play`.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as widgets

from twentyone_widget.cards import Card, Deck
from twentyone_widget.checks.games import CannotFollow, Deal, Move, QuestionKind, Replay, ShownTable
from twentyone_widget.classic import HouseRules, IllegalMove
from twentyone_widget.classic.rules import STARTING_BANKROLL
from twentyone_widget.panel import program_scene
from twentyone_widget.panel.bet_controls import BetControls
from twentyone_widget.panel.card_table import Scene
from twentyone_widget.panel.game_panel import GamePanel
from twentyone_widget.panel.live_chart import LiveChart
from twentyone_widget.panel.program_versions import Program, Version, VersionTracker
from twentyone_widget.support.display.assets import render

MAX_MOVES = 300  # about 100 hands
MAX_PRINTED = 90_000  # characters. A run that prints a little more is stopped as an endless loop
TOO_LONG = "This game is now too long for the panel. Press New game."
CODE_CHANGED = "Your code has changed, so the panel played the same game again with the new code."
STOPPED_EARLY = (
    "Your new code asks a different question here, so the game continues from this point."
)
OUTPUT_CHANGED = (
    "With the same cards and answers, your program printed something different this time. "
    "Does it read the clock or a file? Or has a variable changed?"
)


class ProgramPanel(GamePanel):
    """A student's program on the card table, with its structure chart beside it."""

    def __init__(
        self, program: Program, seed: int | None, stacked_cards: Sequence[Card], house: HouseRules
    ) -> None:
        super().__init__()
        self.add_class("t21-program")
        self._versions = VersionTracker(program, house)
        self._stacked_cards = stacked_cards
        self._chart = LiveChart()
        self._chart_view = widgets.HTML().add_class("t21-chart")
        self._start_game(seed)

        self._bet = BetControls(STARTING_BANKROLL)
        self.bet_slider = self._bet.slider
        self.answer_box = widgets.Text(description="Answer").add_class("t21-answer")
        self.deal_button = self._add_button("Deal", self._deal, self._asks_for_a_bet)
        self.hit_button = self._add_button("Hit", self._hit, self._offers_a_card)
        self.stand_button = self._add_button("Stand", self._stand, self._offers_a_card)
        self.answer_button = self._add_button("Send", self._send_answer, self._asks_something_else)
        self._button_for_key = {"y": self.hit_button, "n": self.stand_button}
        replay_button = self._add_button("Replay", self._play, style="quit")
        restart_button = self._add_ending_button("New game", self._restart)
        self._enabled_when[self._bet.box] = self._asks_for_a_bet
        self._enabled_when[self.bet_slider] = self._asks_for_a_bet
        self._enabled_when[self.answer_box] = self._asks_something_else
        self._controls_for = {
            QuestionKind.BET: [self._bet.box, self.bet_slider, self.deal_button],
            QuestionKind.CARD: [self.hit_button, self.stand_button],
            QuestionKind.OTHER: [self.answer_box, self.answer_button],
        }
        self._lay_out(
            [self._bet.box, self.bet_slider],
            [self.deal_button, self.hit_button, self.stand_button],
            [self.answer_box, self.answer_button],
            [replay_button, restart_button],
        )
        self.children = [widgets.VBox(self.children).add_class("t21-game"), self._chart_view]

    def _asks_for_a_bet(self) -> bool:
        return self._replay.asks is QuestionKind.BET

    def _offers_a_card(self) -> bool:
        return self._replay.asks is QuestionKind.CARD

    def _asks_something_else(self) -> bool:
        return self._replay.asks in (QuestionKind.AGAIN, QuestionKind.OTHER)

    def _is_under_way(self) -> bool:
        return bool(self._replay.moves_made and self._replay.asks)

    def _start_game(self, seed: int | None) -> None:
        """Run the program up to its first question. If it fails, `_refresh` shows the error."""
        self._seed = Deck(seed).seed or 0  # a deck picks a seed if there is none
        self._notice = ""
        version = self._versions.latest()
        self._set_replay(version, self._run_program(version, []))

    def _restart(self) -> None:
        self._stacked_cards = ()
        self._start_game(None)
        self._bet.reset(self._max_bet())

    def _deal(self) -> None:
        """Send whatever is in the bet box. It is the program's job to refuse a bad bet."""
        self._play(Move(QuestionKind.BET, self._bet.box.value))

    def _hit(self) -> None:
        self._play(Move(QuestionKind.CARD, True))

    def _stand(self) -> None:
        self._play(Move(QuestionKind.CARD, False))

    def _send_answer(self) -> None:
        self._play(Move(QuestionKind.OTHER, self.answer_box.value, self._replay.prompt))
        self.answer_box.value = ""

    def _copy_typed_text(self, press: dict[str, Any]) -> None:
        if self._asks_for_a_bet():
            self._bet.box.value = press["bet"]
        if self._asks_something_else():
            self.answer_box.value = press["answer"]

    def _play(self, new_move: Move | None = None) -> None:
        """Play all the moves again on the latest code, and then the new move, if there is one.

        If the program fails after a move, go back to just before that move, and raise IllegalMove.
        """
        self._notice = ""
        old_replay = self._replay
        moves = list(old_replay.moves[: old_replay.moves_made])
        if new_move:
            if len(moves) >= MAX_MOVES or len(old_replay.run.printed) > MAX_PRINTED:
                raise IllegalMove(TOO_LONG)
            moves.append(new_move)
        try:
            version = self._versions.latest()
        except ValueError as error:
            raise IllegalMove(str(error)) from None

        replay = self._run_program(version, moves)
        failure = ""
        if replay.run.error and replay.moves_made:
            failure = program_scene.failure_message(replay)
            replay = self._run_program(version, moves[: replay.moves_made - 1])

        if version is not self._version:
            self._chart = LiveChart()  # The values that the old code passed may now be wrong.
            if not failure:
                stopped_early = replay.asks and replay.moves_made < len(moves)
                self._notice = STOPPED_EARLY if stopped_early else CODE_CHANGED
        elif not replay.run.printed.startswith(old_replay.run.printed):
            self._notice = OUTPUT_CHANGED
        self._set_replay(version, replay)
        if failure:
            raise IllegalMove(failure)

    def _run_program(self, version: Version, moves: list[Move]) -> Replay:
        """Return a replay of these moves.

        If the replay stops at a question that the driver has not met, the driver learns what the
        question means by playing the last hands itself. Then the moves are replayed once more.
        """
        replay = Replay(version.driver, self._seed, self._stacked_cards, moves, version.shows_cards)
        if not replay.is_unknown:
            return replay
        with suppress(CannotFollow):
            version.driver.play(*map(Deal.as_played, replay.played_hands[-2:]))
        return Replay(version.driver, self._seed, self._stacked_cards, moves, version.shows_cards)

    def _set_replay(self, version: Version, replay: Replay) -> None:
        """Make this replay the game that the panel shows."""
        table = version.commentator.table(replay) if version.shows_cards else ShownTable()
        self._chart.update(replay, table.hidden, version.secrets if table.hidden else ())
        self._version = version
        self._replay = replay
        self._table = table
        _set_class(self, "t21-no-cards", not version.shows_cards)
        # After a deal, every card slides in. While the program waits for a bet, no card does.
        if len(replay.played_hands) > 1 and not replay.follower.hand.hits:
            self._cards_shown = [] if self._asks_for_a_bet() else [(), ()]

    def _max_bet(self) -> int:
        bankroll = self._table.bankroll
        return STARTING_BANKROLL if bankroll is None else int(min(bankroll, 10**9))

    def _refresh(self, error: str = "") -> None:
        # An error before the first move stays in the replay, because there is no move to undo.
        super()._refresh(error or program_scene.failure_message(self._replay))
        self._bet.set_max(self._max_bet())
        self._hide_unused_controls()
        self._chart_view.value = self._chart.html(self._version.chart_boxes)

    def _hide_unused_controls(self) -> None:
        """Hide the controls for each kind of question that the program has never asked."""
        kinds = {self._replay.asks}
        if self._version.shows_cards:
            kinds.update(question.kind for question in self._version.driver.questions.values())
        if QuestionKind.AGAIN in kinds or not self._version.shows_cards:
            kinds.add(QuestionKind.OTHER)
        for kind, controls in self._controls_for.items():
            for control in controls:
                _set_class(control, "t21-absent", kind not in kinds)

    def _scene(self) -> Scene:
        is_stacked = bool(self._stacked_cards)
        return program_scene.scene(self._table, self._replay, self._version.house, is_stacked)

    def _extra_notes(self) -> str:
        return render(
            "panel/program_notes.html",
            broken_rules=self._table.remarks,
            notice=self._notice,
            why_no_cards=self._version.why_no_cards,
        )

    def _recent_transcript(self) -> str:
        return self._replay.log


def _set_class(widget: widgets.DOMWidget, css_class: str, is_on: bool) -> None:
    if is_on:
        widget.add_class(css_class)
    else:
        widget.remove_class(css_class)
