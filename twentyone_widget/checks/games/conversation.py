"""Playing a classic program of any design, and learning its questions as they come."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise
from typing import Any

from twentyone_widget.checks.functions import SAMPLE, SUPPLIED, attempt_once
from twentyone_widget.checks.games.following import DEALER, PLAYER, RIGHT_ORDER, Follower
from twentyone_widget.checks.games.questions import (
    BETS,
    CHIPS,
    Kind,
    Place,
    Question,
    Sequel,
    Trial,
)
from twentyone_widget.checks.games.runner import STEPS, CannotFollow, Runner
from twentyone_widget.checks.games.sitting import MOST_CARDS, Deal, Sitting
from twentyone_widget.student_code.running import Recording, stacked

SEED = 2112
MOST_QUESTIONS = 30
# In whatever order these are dealt, the dealer stands, and the player has room for a 2.
QUIET = Deal("9 9", "9 9"), Deal("9 9 2", "9 9"), Deal("9 9 2 10", "9 9")
_OPENING, _LOWER, _TWOS = ("9", "10", "8", "7"), "5", "2 2 2 2 2 2 2 2"
OWN_DECK = (
    "does not take its cards from twentyone_widget's Deck, so no hand could be chosen for it. "
    "Make one Deck(seed), and get each card from its draw()"
)


@dataclass(eq=False)
class Conversation:
    main: Callable[..., Any]
    questions: dict[Place, Question] = field(default_factory=dict)
    order: str = RIGHT_ORDER
    has_begun: bool = False
    _played: dict[tuple[Deal, ...], Sitting] = field(default_factory=dict)
    _starts: list[Place] = field(default_factory=list)
    _obstacle: str = ""

    def __post_init__(self) -> None:
        self.runner = Runner(self.main)

    def asks_for(self, kind: Kind) -> Question | None:
        return next((each for each in self.questions.values() if each.kind is kind), None)

    def follower(self) -> Follower:
        return Follower(self.order, self._starts)

    def begin(self) -> None:
        """Learn the usual questions, and who gets which card of the deal."""
        if not self.has_begun:
            for deal in QUIET:
                self.play(deal)
            self._look_for_a_deal_ahead()
            self.has_begun = True
            if not self.asks_for(Kind.BET):
                self._look_for_a_bet()
            self._obstacle = self._find_obstacle() or self._learn_the_order()
        if self._obstacle:
            raise CannotFollow(self._obstacle)

    def play(self, *deals: Deal) -> Sitting:
        while deals not in self._played:
            sitting = self.sit(deals)
            if not self._learn_from(sitting):
                self._played[deals] = sitting
        return self._played[deals]

    def play_on(self, sitting: Sitting, number: int, answer: str) -> Sitting:
        """The same game, but for the answer to one question."""
        while True:
            other = self.sit(sitting.deals, (number, [answer]), stops_after_trying=False)
            if not self._learn_from(other):
                return other

    def watch(self, deal: Deal) -> tuple[Sitting, Recording]:
        """The game with its recording, which takes longer."""
        self.play(deal)
        sitting = Sitting([deal], self.questions, self.follower())
        with self.runner.on_the_clock(), stacked(sitting.draw, sitting.shuffle):
            recording = self.runner.record(SEED, sitting.answer, also=SUPPLIED, steps=STEPS)
        sitting.run = recording.run
        return sitting, recording

    def sit(
        self,
        deals: Sequence[Deal],
        trying: tuple[int, Sequence[str]] | None = None,
        stops_after_trying: bool = True,
        seed: int = SEED,
    ) -> Sitting:
        """One run, which learns nothing."""
        sitting = Sitting(deals, self.questions, self.follower(), trying, stops_after_trying)
        with self.runner.on_the_clock(), stacked(sitting.draw, sitting.shuffle):
            sitting.run = self.runner.run(seed, sitting.answer, STEPS * len(deals))
        return sitting

    def _learn_from(self, sitting: Sitting) -> bool:
        """Whether it showed something new, so that it must be played again."""
        if not self.has_begun and self._unlearn(sitting):
            self._played.clear()
            return True
        if not sitting.waiting or sitting.waiting.question:
            return False
        if len(self.questions) >= MOST_QUESTIONS:
            raise CannotFollow(f"asks more than {MOST_QUESTIONS} different questions")
        hand = sitting.follower.hand
        trial = Trial(
            sitting.waiting.place,
            sitting.to_try,
            cache(partial(self._sequel, sitting)),
            self.questions,
            has_cards=bool(hand.cards),
            has_bet=bool(hand.cards) and (hand.bet is not None or hand.opening is not None),
            is_players_turn=bool(hand.cards) and hand.opening is None,
            is_quiet=not self.has_begun,
        )
        self.questions[trial.place] = trial.question()
        return True

    def _unlearn(self, sitting: Sitting) -> bool:
        """Of two bets in a row, the first buys chips. Of two offers, the first is to double."""
        for one, other in pairwise(sitting.asked):
            first, second = one.question, other.question
            is_in_a_row = one.drawn == other.drawn and one.place != other.place
            if first and second and first.kind is second.kind and is_in_a_row:
                if first.kind is Kind.BET and one.drawn == 0 and one.answer == first.yes[0]:
                    self.questions[one.place] = Question(Kind.OTHER, (CHIPS, *first.yes))
                    return True
                if first.kind is Kind.CARD and one.answer in first.no:
                    self.questions[one.place] = Question(Kind.OTHER, first.no)
                    return True
        return False

    def _sequel(self, sitting: Sitting, *answers: str) -> Sequel:
        *earlier, waiting = sitting.asked
        typed = [each.answer or "" for each in earlier]
        start = sitting.trying[0] if sitting.trying else len(typed)
        tried = self.sit(sitting.deals, (start, [*typed[start:], *answers]))
        hand, later = tried.hands[: waiting.hand + 1][-1], tried.hands[waiting.hand + 1 :]
        return Sequel(
            cards=hand.first_card + len(hand.cards) - waiting.drawn,
            deals=any(each.cards for each in later),
            next=tried.waiting.place if tried.waiting else None,
            failed=bool(tried.run.error),
            printed=tried.run.printed[waiting.position :],
        )

    def _look_for_a_deal_ahead(self) -> None:
        """If a second hand is played without a card drawn, it was dealt at the first one's end."""
        first, second, *_ = [*self.play(QUIET[0], QUIET[0]).hands, None]
        if first and second and first.opening and second.opening == 0:
            self._starts.append(first.places[-first.opening][-2:])
            self._played.clear()

    def _look_for_a_bet(self) -> None:
        """One that is turned into a number only later: it opens each hand, and it matters."""
        sitting, bets = self.play(Deal("10 10", "10 8"), QUIET[0]), tuple(map(str, BETS[0]))
        for number, asked in enumerate(sitting.asked):
            if asked.kind is Kind.CARD:
                return
            is_repeated = any(each.place == asked.place for each in sitting.asked[number + 1 :])
            endings = (self.play_on(sitting, number, bet).ending() for bet in bets)
            if is_repeated and len(set(endings)) > 1:
                self.questions[asked.place] = Question(Kind.BET, bets, ("0",))
                self._played.clear()
                return

    def _find_obstacle(self) -> str:
        """Why a program that seems to play a whole game cannot be followed, with the remedy."""
        first, offers_cards = self.play(QUIET[0]), self.asks_for(Kind.CARD)
        is_silent = first.is_stuck and first.asked[0].position == first.asked[-1].position
        if first.run.read_ahead or (is_silent and attempt_once(self.main, SAMPLE).run.read_ahead):
            return "reads all of its answers at once. Ask for each one with input()"
        if not first.follower.drawn and first.asked and not first.run.error:
            printed = {self.sit([QUIET[0]], seed=seed).run.printed for seed in (1, 2, 3)}
            return OWN_DECK if len(printed) > 1 or len(self.questions) > 2 else ""
        if len(first.hands[0].cards) > MOST_CARDS and not offers_cards:
            return "draws the whole deck at once. Draw each card when it is dealt"
        asks_in_the_hand = any(each.drawn and not each.hand for each in first.asked)
        deals_on = len(self.play(Deal("5 7", "6 7")).hands[0].cards) > len(self.order)
        if asks_in_the_hand and deals_on and not offers_cards:
            return "gave the player no card for any answer that was tried. Deal one at once on y"
        if first.is_stuck:
            prompt = first.run.printed.strip().rpartition("\n")[2][-80:]
            return f'kept asking "{prompt}", whatever was typed. Take y, n or a bet'
        return ""

    def _learn_the_order(self) -> str:
        """A card is the player's if a lower one in its place leaves room for more cards.

        If the program never notices a bust, it is one that shows again after the player's draw.
        """
        if not self.asks_for(Kind.CARD):
            return ""
        self.order = DEALER * len(_OPENING)  # so that a deal's cards for the dealer come first
        self._played.clear()
        usual = self.play(Deal(_TWOS, " ".join(_OPENING)))
        lowered = [
            self.play(Deal(_TWOS, " ".join([*_OPENING[:place], _LOWER, *_OPENING[place + 1 :]])))
            for place in range(min(usual.hands[0].opening or 0, len(_OPENING)))
        ]
        self._played.clear()
        # A program may show every card again, so that clue must leave one to the dealer.
        clues = {_hits: 2, _shown_after_a_card: min(2, len(lowered) - 1)}
        for clue, most in clues.items():
            owners = [PLAYER if clue(each) != clue(usual) else DEALER for each in lowered]
            if 1 <= owners.count(PLAYER) <= most:
                self.order = "".join(owners).ljust(len(_OPENING), DEALER)
                return ""
        return "does not show which cards are the player's. Print the hand after each card"


def _hits(sitting: Sitting) -> object:
    return sitting.hands[0].hits


def _shown_after_a_card(sitting: Sitting) -> object:
    offers = [each.position for each in sitting.asked if each.kind is Kind.CARD]
    start, end, *_ = [*offers, None, None]
    return sitting.run.printed[start:end]
