"""A person's game with a student's program, played by running it again for each move.

A panel cannot wait inside `input()`. So the program starts afresh, gets the same cards and all the
moves so far, and is stopped at the first question that has no answer yet.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from types import CodeType

from twentyone_widget.cards import Card, Deck
from twentyone_widget.checks.functions import SUPPLIED
from twentyone_widget.checks.games.classic.driver import ClassicDriver
from twentyone_widget.checks.games.classic.following import Follower, PlayedHand
from twentyone_widget.checks.games.questions import Kind, Question, place_of
from twentyone_widget.checks.games.runner import STEPS
from twentyone_widget.student_code.running import Recording, Run, stacked, stop, waiting_frames

STEPS_FOR_A_MOVE = 5_000
_DRAW, _SHUFFLE = Deck.draw, Deck.shuffle  # the real ones, which a run has replaced
_UNKNOWN = Question(Kind.OTHER, ())


@dataclass(frozen=True)
class Move:
    """What the player meant. A card is taken with True, in whatever word the program wants."""

    kind: Kind
    answer: str | bool


@dataclass
class Replay:
    driver: ClassicDriver
    seed: int
    first_cards: Sequence[Card]  # dealt before any of the deck's own
    moves: Sequence[Move]
    follows: bool  # whether the program's cards and questions are understood
    follower: Follower = field(init=False)
    recording: Recording = field(default_factory=lambda: Recording([], Run()))
    made: int = 0  # of the moves. Changed code may not ask for them all
    asks: Kind | None = None  # None once the program has ended
    is_unknown: bool = False  # whether that question is yet to be learnt
    waiting: list[CodeType] = field(default_factory=list)  # outermost first
    answered_at: list[tuple[int, int]] = field(default_factory=list)  # hand, and position
    shuffles: list[int] = field(default_factory=list)  # how many cards were out at each

    def __post_init__(self) -> None:
        self.follower = self.driver.follower()
        steps = STEPS + STEPS_FOR_A_MOVE * len(self.moves)
        with stacked(self._draw, self._shuffle):
            self.recording = self.driver.runner.record(
                self.seed,
                self._answer,
                also=SUPPLIED,
                lines=False,
                steps=steps,
                from_answer=len(self.moves),
            )

    @property
    def run(self) -> Run:
        return self.recording.run

    @property
    def hands(self) -> list[PlayedHand]:
        return self.follower.hands if self.follows else []

    def text(self, start: int = 0, end: int | None = None) -> str:
        """What it printed, with a new line wherever the player pressed Enter."""
        printed = self.run.printed
        end = len(printed) if end is None else end
        cuts = [start, *(at for _, at in self.answered_at if start < at < end), end]
        pieces = [printed[a:b] for a, b in pairwise(cuts)]
        return "".join(each if each.endswith("\n") else f"{each}\n" for each in pieces if each)

    def _draw(self, deck: Deck) -> Card:
        place, drawn = place_of(waiting_frames()), self.follower.drawn
        owner = self.follower.drawing(place)
        card = self.first_cards[drawn] if drawn < len(self.first_cards) else _DRAW(deck)
        self.follower.drew(card, owner, place)
        return card

    def _shuffle(self, deck: Deck) -> None:
        self.shuffles.append(self.follower.drawn)
        _SHUFFLE(deck)

    def _answer(self, printed: str) -> str:
        frames = waiting_frames()
        known = self.driver.questions.get(place_of(frames)) if self.follows else None
        question = known or _UNKNOWN
        self.follower.asking(question)
        kind = Kind.OTHER if question.kind is Kind.AGAIN else question.kind
        move = self.moves[self.made] if self.made < len(self.moves) else None
        # What was typed in the box fits any question, even one that has since been learnt.
        if move is None or move.kind not in (kind, Kind.OTHER):
            self.asks, self.is_unknown = question.kind, self.follows and not known
            self.waiting = [frame.f_code for frame in reversed(frames)]
            stop()
        answer = move.answer
        if isinstance(answer, bool):
            answer = question.yes[0] if answer else question.no[0]
        self.made += 1
        self.answered_at.append((len(self.follower.hands) - 1, len(printed)))
        self.follower.answered(question, answer, len(printed))
        return answer
