"""One run of a classic program, in which we choose the cards and answer as a player would."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NoReturn

from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks.games.classic.hand_follower import (
    DEALER,
    PLAYER,
    HandFollower,
    PlayedHand,
)
from twentyone_widget.checks.games.questions import (
    Place,
    Question,
    QuestionKind,
    answers_to_try,
    place_of,
)
from twentyone_widget.student_code.running import (
    Memory,
    MemoryReader,
    Run,
    stop_guarded_call,
    waiting_frames,
)

SPARE = Card("10:spades")  # for a side that draws more cards than we planned
SMALL = Card("2:spades")  # keeps a hand from going bust while we try answers
MAX_ASKED = 8  # times at one place, with no card drawn in between
MAX_CARDS = 40  # in one hand


@dataclass(frozen=True)
class Deal:
    """A hand to play: the cards that each side ends with, if the rules are kept.

    In `Deal("10 5 6", "10 9")`, the player gets 10 and 5, takes a 6, and stands. The dealer has 19.
    Each side gets its own cards in whatever order the program deals.
    """

    player: str
    dealer: str
    bet: int | None = None  # or else the usual one

    @classmethod
    def as_played(cls, hand: PlayedHand) -> "Deal":
        """Return a deal that repeats a played hand.

        A player who has not stood gets one more card, so that we reach any offer of a card.
        """
        player, dealer = (" ".join(map(str, hand.held_by(side))) for side in (PLAYER, DEALER))
        return cls(player if hand.stood else f"{player} 2", dealer)

    @cached_property
    def cards(self) -> dict[str, list[Card]]:
        # Making them as one hand gives each card a suit of its own.
        cards = list(Hand(f"{self.player} {self.dealer}"))
        count = len(self.player.split())
        return {PLAYER: cards[:count], DEALER: cards[count:]}


ANY_DEAL = Deal("10 8", "9 10")  # for the hand that a program deals after our last


@dataclass(frozen=True)
class Prompt:
    """One call of `input()`, and what we typed. The last of a run may have no answer."""

    place: Place
    position: int  # how much had been printed
    question: Question | None  # None if it is not known yet
    hand: int  # counted from 0
    drawn: int  # how many cards had been drawn in the whole game
    answer: str | None

    @property
    def kind(self) -> QuestionKind | None:
        return self.question.kind if self.question else None


@dataclass
class PlayedGame:
    """One run of a program, with all that we saw.

    During the run, `draw`, `shuffle` and `answer` stand in for the deck and for `input()`. We stop
    the run at an unknown question, or when the hand after our last deal needs an answer.
    """

    deals: Sequence[Deal]
    known: Mapping[Place, Question]
    follower: HandFollower
    # To try answers out: the number of a question, and what to type from there on.
    trying: tuple[int, Sequence[str]] | None = None
    stops_after_trying: bool = True
    memories: list[Memory] | None = None  # give an empty list, to have one taken at each question
    prompts: list[Prompt] = field(default_factory=list)
    shuffles: list[int] = field(default_factory=list)  # how many cards were out at each
    decks: list[Deck] = field(default_factory=list)  # those that were drawn from
    to_try: list[str] = field(default_factory=list)  # answers for the unknown question
    was_stopped: bool = False  # by us
    is_stuck: bool = False  # whether it kept asking one question
    run: Run = field(default_factory=Run)
    _repeats: Counter[Place] = field(default_factory=Counter)

    @property
    def hands(self) -> list[PlayedHand]:
        return self.follower.hands

    @property
    def waiting(self) -> Prompt | None:
        """Return the question at which we stopped the program, if there is one."""
        return self.prompts[-1] if self.prompts and self.prompts[-1].answer is None else None

    def draw(self, deck: Deck) -> Card:
        place = place_of(waiting_frames())
        owner = self.follower.drawing(place)
        if len(self.hands) > len(self.deals) + 1 or len(self.follower.hand.cards) > MAX_CARDS:
            self._stop()
        planned = self._deal.cards[owner][self.follower.hand.owners.count(owner) :]
        card = planned[0] if planned else SPARE
        if self._is_trying_an_answer:
            card = SMALL
        self.follower.drew(card, owner, place)
        self._repeats.clear()
        if deck not in self.decks:
            self.decks.append(deck)
        return card

    def shuffle(self, _: Deck) -> None:
        self.shuffles.append(self.follower.drawn)

    def answer(self, printed: str) -> str:
        frames = waiting_frames()
        place = place_of(frames)
        position = len(printed)
        question = self.known.get(place)
        if self.memories is not None:
            self.memories.append(MemoryReader().read(frames))
        if question:
            self.follower.asking(question)
        else:
            since = self.prompts[-1].position if self.prompts else 0
            prompt = "\n".join(printed[since:].strip().splitlines()[-4:])
            self.to_try = answers_to_try(prompt, frames)
        answer = self._choose(question, place)
        hand = len(self.hands) - 1
        self.prompts.append(Prompt(place, position, question, hand, self.follower.drawn, answer))
        if answer is None:
            self._stop()
        if question:
            self.follower.answered(question, answer, position)
        return answer

    @property
    def has_ended(self) -> bool:
        """Return whether the program came to its own end, with no error."""
        return not self.was_stopped and not self.run.error

    def turn(self, number: int = 0) -> str:
        """Return what it printed in a hand up to the player's last answer."""
        if number >= len(self.hands):
            return ""
        start = self.end_of_hand(number - 1) if number else 0
        return self.run.printed[start : self.hands[number].turn_ends_at]

    def ending(self, number: int = 0) -> str:
        """Return what it printed from a hand's last answer up to the next hand's first."""
        if number >= len(self.hands):
            return ""
        return self.run.printed[self.hands[number].turn_ends_at : self.end_of_hand(number)]

    def end_of_hand(self, number: int) -> int:
        """Return how much was printed before the first known question of a later hand."""
        later = [prompt for prompt in self.prompts if prompt.hand > number and prompt.question]
        return later[0].position if later else len(self.run.printed)

    @property
    def _deal(self) -> Deal:
        number = len(self.hands) - 1
        return self.deals[number] if number < len(self.deals) else ANY_DEAL

    @property
    def _is_trying_an_answer(self) -> bool:
        """Return whether we are trying answers on a question that came during this hand."""
        tried = self.prompts[self.trying[0] :] if self.trying and self.stops_after_trying else []
        return bool(tried) and tried[0].drawn > self.follower.hand.first_card

    def _choose(self, question: Question | None, place: Place) -> str | None:
        """Return what to type, or None to stop the run."""
        if self.trying and len(self.prompts) >= self.trying[0]:
            first_question, answers = self.trying
            remaining = answers[len(self.prompts) - first_question :]
            if remaining:
                return remaining[0]
            if self.stops_after_trying:
                return None
        self._repeats[place] += 1
        self.is_stuck = self._repeats[place] > MAX_ASKED
        if question is None or self.is_stuck:
            return None
        if question.kind in (QuestionKind.AGAIN, QuestionKind.OTHER):
            # If the same question comes again, try the next answer.
            return question.yes[(self._repeats[place] - 1) % len(question.yes)]
        if len(self.hands) > len(self.deals):
            return None
        if question.kind is QuestionKind.BET:
            return str(self._deal.bet or question.yes[0])
        wants_more = self.follower.hand.owners.count(PLAYER) < len(self._deal.cards[PLAYER])
        return question.yes[0] if wants_more else question.no[0]

    def _stop(self) -> NoReturn:
        self.was_stopped = True
        stop_guarded_call()
