"""A person's game with a student's program, played by running it again for each move.

A panel cannot wait inside `input()`. So the program starts again, gets the same cards and all the
moves so far, and is stopped at the first question that has no answer yet.
There it leaves a picture of its memory, from which the panel draws the table.
"""

import re
from collections import deque
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from twentyone_widget.cards import Card, Deck
from twentyone_widget.checks.functions import SUPPLIED_NAMES
from twentyone_widget.checks.games.classic.driver import ClassicDriver
from twentyone_widget.checks.games.classic.hand_follower import HandFollower, PlayedHand
from twentyone_widget.checks.games.questions import Question, QuestionKind, place_of
from twentyone_widget.checks.games.runner import STEPS_PER_HAND
from twentyone_widget.student_code.running import (
    Memory,
    MemoryReader,
    Recording,
    Run,
    stop_guarded_call,
    waiting_frames,
    with_chosen_cards,
)

STEPS_FOR_A_MOVE = 5_000
MAX_MEMORIES = 60
_DRAW, _SHUFFLE = Deck.draw, Deck.shuffle  # the real ones, which a run has replaced
_UNKNOWN = Question(QuestionKind.OTHER, ())


@dataclass(frozen=True)
class Move:
    """What the player meant. A card is taken with True, in whatever word the program wants."""

    kind: QuestionKind
    answer: str | bool
    prompt: str = ""  # what a typed answer was typed for


@dataclass
class Replay:
    """One run of a program through a list of moves. Making a `Replay` runs the program."""

    driver: ClassicDriver
    seed: int
    first_cards: Sequence[Card]  # dealt before any of the deck's own
    moves: Sequence[Move]
    follows: bool  # whether the program's cards and questions are understood
    follower: HandFollower = field(init=False)
    recording: Recording = field(default_factory=lambda: Recording([], Run()))
    moves_made: int = 0  # after the code has changed, it may not ask for every move
    asks: QuestionKind | None = None  # None once the program has ended
    is_unknown: bool = False  # whether that question is yet to be learnt
    waiting: list[CodeType] = field(default_factory=list)  # the running functions, outermost first
    answered_at: list[tuple[int, int]] = field(default_factory=list)  # the hand, and text printed
    shuffles: list[int] = field(default_factory=list)  # how many cards were out at each
    typed: list[str] = field(default_factory=list)
    prompt: str = ""  # the words of the question that is waiting
    # Pictures since the last bet or card. If the program is waiting, the last one is of now.
    memories: deque[Memory] = field(default_factory=lambda: deque(maxlen=MAX_MEMORIES))
    at_the_bet: dict[int, Memory] = field(default_factory=dict)  # by hand, for the latest ones

    def __post_init__(self) -> None:
        self.follower = self.driver.follower()
        self._reader = MemoryReader()
        self._game_frames: set[FrameType] = set()  # the calls that have drawn a card or asked
        bets = [number for number, move in enumerate(self.moves) if move.kind is QuestionKind.BET]
        self._last_bets = bets[-2:]
        # Recording is slow, so it starts at the last bet or card. It cannot start later, because a
        # hand's variables may be gone by a question such as "Play again?".
        moves_in_play = [
            number
            for number, move in enumerate(self.moves, start=1)
            if move.kind is not QuestionKind.OTHER
        ]
        steps = STEPS_PER_HAND + STEPS_FOR_A_MOVE * len(self.moves)
        with with_chosen_cards(self._draw, self._shuffle):
            self.recording = self.driver.runner.record(
                self.seed,
                self._answer,
                also=SUPPLIED_NAMES,
                lines=False,
                steps=steps,
                from_answer=max(moves_in_play, default=0) if self.follows else len(self.moves),
                also_tell=self._take_picture if self.follows else None,
            )
        self._game_frames.clear()

    @property
    def run(self) -> Run:
        return self.recording.run

    @property
    def played_hands(self) -> list[PlayedHand]:
        """Return each hand so far, or none if we cannot follow this program's cards."""
        return self.follower.hands if self.follows else []

    @property
    def log(self) -> str:
        """Return what a terminal would show: all that was printed, and each typed answer."""
        pieces = []
        start = 0
        for (_, position), answer in zip(self.answered_at, self.typed, strict=True):
            pieces += [self.run.printed[start:position], f"{answer}\n"]
            start = position
        return "".join([*pieces, self.run.printed[start:]])

    def _take_picture(self, frame: FrameType, event: str, value: Any) -> None:
        """Take a picture of memory when a line is printed, or one of the game's calls returns.

        By the next question, the variables that held the hand may be gone.
        """
        is_a_line = event == "print" and value[0].endswith("\n")
        if is_a_line or (event == "return" and frame in self._game_frames):
            self.memories.append(self._reader.read(waiting_frames()))

    def _draw(self, deck: Deck) -> Card:
        frames = waiting_frames()
        place = place_of(frames)
        drawn = self.follower.drawn
        self._game_frames.update(frames)
        owner = self.follower.drawing(place)
        card = self.first_cards[drawn] if drawn < len(self.first_cards) else _DRAW(deck)
        card = copy(card)  # so that `is` tells it from the same card in an earlier hand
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
        kind = QuestionKind.OTHER if question.kind is QuestionKind.AGAIN else question.kind
        move = self.moves[self.moves_made] if self.moves_made < len(self.moves) else None
        if self.moves_made in self._last_bets:
            self.at_the_bet[len(self.follower.hands) - 1] = self._reader.read(frames)
        if move is None or not self._fits(move, kind, printed):
            self.asks = question.kind
            self.is_unknown = self.follows and not known
            self.waiting = [frame.f_code for frame in reversed(frames)]
            self.prompt = self._prompt_in(printed)
            self.memories.append(self._reader.read(frames))
            self._game_frames.clear()  # these calls now end only because we stop them
            stop_guarded_call()
        self._game_frames.update(frames)
        answer = move.answer
        if isinstance(answer, bool):
            answer = question.yes[0] if answer else question.no[0]
        self.moves_made += 1
        self.typed.append(answer)
        self.answered_at.append((len(self.follower.hands) - 1, len(printed)))
        self.follower.answered(question, answer, len(printed))
        return answer

    def _fits(self, move: Move, kind: QuestionKind, printed: str) -> bool:
        """Return whether the move is for this question. A change to the code can move questions."""
        if move.kind is QuestionKind.OTHER:
            return move.prompt == self._prompt_in(printed)
        return move.kind is kind

    def _prompt_in(self, printed: str) -> str:
        """Return the last line since the previous answer, without its numbers, which may change."""
        since = printed[self.answered_at[-1][1] if self.answered_at else 0 :]
        return re.sub(r"\d+", "", since.strip().rpartition("\n")[2])
