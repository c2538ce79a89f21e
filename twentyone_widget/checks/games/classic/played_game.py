"""One run of a classic program, in which we choose the cards and answer as a player would."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NoReturn

from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks.games.classic.hand_follower import DEALER, PLAYER, Follower, PlayedHand
from twentyone_widget.checks.games.questions import (
    Place,
    Question,
    QuestionKind,
    answers_to_try,
    place_of,
)
from twentyone_widget.student_code.running import Memory, MemoryReader, Run, stop, waiting_frames

SPARE, SMALL = Card("10:spades"), Card("2:spades")
MOST_ASKED = 8  # times at one place, with no card drawn in between
MOST_CARDS = 40  # in one hand


@dataclass(frozen=True)
class Deal:
    """A hand to play: the cards that each side ends with, if the rules are kept."""

    player: str
    dealer: str
    bet: int | None = None  # or else the usual one

    @classmethod
    def as_played(cls, hand: PlayedHand) -> "Deal":
        """The same cards, and one more for the player, so that any offer of one is reached."""
        player, dealer = (" ".join(map(str, hand.held_by(each))) for each in (PLAYER, DEALER))
        return cls(player if hand.stood else f"{player} 2", dealer)

    @cached_property
    def hands(self) -> tuple[Hand, Hand]:
        both, count = Hand(f"{self.player} {self.dealer}"), len(self.player.split())
        return both[:count], both[count:]

    @cached_property
    def cards(self) -> dict[str, list[Card]]:
        return dict(zip((PLAYER, DEALER), map(list, self.hands), strict=True))


ANY_DEAL = Deal("10 8", "9 10")  # for the hand that a program deals after our last


@dataclass(frozen=True)
class Prompt:
    """A question that was put, and what we typed. The last of a run may have no answer."""

    place: Place
    position: int
    question: Question | None  # None if it is not known yet
    hand: int
    drawn: int
    answer: str | None

    @property
    def kind(self) -> QuestionKind | None:
        return self.question.kind if self.question else None


@dataclass
class PlayedGame:
    """It stops where the hand after the last would need an answer, or at an unknown question."""

    deals: Sequence[Deal]
    known: Mapping[Place, Question]
    follower: Follower
    # To try answers out: the number of a question, and what to type from there on.
    trying: tuple[int, Sequence[str]] | None = None
    stops_after_trying: bool = True
    memories: list[Memory] | None = None  # give an empty list, to have one taken at each question
    asked: list[Prompt] = field(default_factory=list)
    shuffles: list[int] = field(default_factory=list)  # how many cards were out at each
    decks: list[Deck] = field(default_factory=list)  # those that were drawn from
    to_try: list[str] = field(default_factory=list)  # on the unknown question
    was_stopped: bool = False
    is_stuck: bool = False
    run: Run = field(default_factory=Run)
    _repeats: Counter[Place] = field(default_factory=Counter)

    @property
    def hands(self) -> list[PlayedHand]:
        return self.follower.hands

    @property
    def waiting(self) -> Prompt | None:
        return self.asked[-1] if self.asked and self.asked[-1].answer is None else None

    def draw(self, deck: Deck) -> Card:
        place = place_of(waiting_frames())
        owner = self.follower.drawing(place)
        if len(self.hands) > len(self.deals) + 1 or len(self.follower.hand.cards) > MOST_CARDS:
            self._stop()
        planned = self._deal.cards[owner][self.follower.hand.owners.count(owner) :]
        card = SMALL if self._is_on_trial else planned[0] if planned else SPARE
        self.follower.drew(card, owner, place)
        self._repeats.clear()
        if deck not in self.decks:
            self.decks.append(deck)
        return card

    def shuffle(self, _: Deck) -> None:
        self.shuffles.append(self.follower.drawn)

    def answer(self, printed: str) -> str:
        frames = waiting_frames()
        place, position = place_of(frames), len(printed)
        question = self.known.get(place)
        if self.memories is not None:
            self.memories.append(MemoryReader().read(frames))
        if question:
            self.follower.asking(question)
        else:
            since = self.asked[-1].position if self.asked else 0
            prompt = "\n".join(printed[since:].strip().splitlines()[-4:])
            self.to_try = answers_to_try(prompt, frames)
        answer = self._choose(question, place)
        hand, drawn = len(self.hands) - 1, self.follower.drawn
        self.asked.append(Prompt(place, position, question, hand, drawn, answer))
        if answer is None:
            self._stop()
        if question:
            self.follower.answered(question, answer, position)
        return answer

    @property
    def has_ended(self) -> bool:
        """Whether the program came to its own end, with no error."""
        return not self.was_stopped and not self.run.error

    def turn(self, number: int = 0) -> str:
        """Return what it printed in a hand up to the player's last answer."""
        if number >= len(self.hands):
            return ""
        start = self.end_of(number - 1) if number else 0
        return self.run.printed[start : self.hands[number].turn_ends_at]

    def ending(self, number: int = 0) -> str:
        """Return what it printed from a hand's last answer up to the next hand's first."""
        if number >= len(self.hands):
            return ""
        return self.run.printed[self.hands[number].turn_ends_at : self.end_of(number)]

    def end_of(self, number: int) -> int:
        later = [each for each in self.asked if each.hand > number and each.question]
        return later[0].position if later else len(self.run.printed)

    @property
    def _deal(self) -> Deal:
        number = len(self.hands) - 1
        return self.deals[number] if number < len(self.deals) else ANY_DEAL

    @property
    def _is_on_trial(self) -> bool:
        """Whether an answer is being tried in this hand. Small cards then keep the hand going."""
        tried = self.asked[self.trying[0] :] if self.trying and self.stops_after_trying else []
        return bool(tried) and tried[0].drawn > self.follower.hand.first_card

    def _choose(self, question: Question | None, place: Place) -> str | None:
        if self.trying and len(self.asked) >= self.trying[0]:
            left = self.trying[1][len(self.asked) - self.trying[0] :]
            if left or self.stops_after_trying:
                return left[0] if left else None
        self._repeats[place] += 1
        self.is_stuck = self._repeats[place] > MOST_ASKED
        if question is None or self.is_stuck:
            return None
        if question.kind in (
            QuestionKind.AGAIN,
            QuestionKind.OTHER,
        ):  # if it comes round again, try another way
            return question.yes[(self._repeats[place] - 1) % len(question.yes)]
        if len(self.hands) > len(self.deals):
            return None
        if question.kind is QuestionKind.BET:
            return str(self._deal.bet or question.yes[0])
        wants_more = self.follower.hand.owners.count(PLAYER) < len(self._deal.cards[PLAYER])
        return question.yes[0] if wants_more else question.no[0]

    def _stop(self) -> NoReturn:
        self.was_stopped = True
        stop()
