"""Playing a classic program of any design, and learning its questions as they come."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise

from twentyone_widget.checks.functions import SAMPLE, SUPPLIED, attempt_once
from twentyone_widget.checks.games.behaviour import quoted_log
from twentyone_widget.checks.games.classic.hand_follower import (
    DEALER,
    PLAYER,
    RIGHT_ORDER,
    Follower,
)
from twentyone_widget.checks.games.classic.played_game import MOST_CARDS, Deal, PlayedGame
from twentyone_widget.checks.games.questions import (
    BETS,
    CHIPS,
    Place,
    Question,
    QuestionKind,
    Trial,
    WhatFollowed,
)
from twentyone_widget.checks.games.runner import MOST_QUESTIONS, STEPS, CannotFollow, Runner
from twentyone_widget.student_code.running import Recording, with_chosen_cards

SEED = 2112
# In whatever order these are dealt, the dealer stands, and the player has room for a 2.
QUIET = Deal("9 9", "9 9"), Deal("9 9 2", "9 9"), Deal("9 9 2 10", "9 9")
_OPENING, _LOWER, _TWOS = ("9", "10", "8", "7"), "5", "2 2 2 2 2 2 2 2"
OWN_DECK = (
    "It asked its questions, but drew no card from twentyone_widget's Deck, so we could not choose "
    "its cards. Make one Deck(seed), and get each card from its draw()."
)


@dataclass(eq=False)
class ClassicDriver:
    """`main` is the `play` of a `WholeProgram`."""

    main: Callable[[int], None]
    questions: dict[Place, Question] = field(default_factory=dict)
    order: str = RIGHT_ORDER
    has_begun: bool = False
    _played: dict[tuple[Deal, ...], PlayedGame] = field(default_factory=dict)
    _starts: list[Place] = field(default_factory=list)
    _obstacle: str = ""

    def __post_init__(self) -> None:
        self.runner = Runner(self.main)

    def asks_for(self, kind: QuestionKind) -> Question | None:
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
            if not self.asks_for(QuestionKind.BET):
                self._look_for_a_bet()
            self._obstacle = self._find_obstacle() or self._learn_the_order()
        if self._obstacle:
            raise CannotFollow(self._obstacle)

    def play(self, *deals: Deal) -> PlayedGame:
        while deals not in self._played:
            game = self.run_once(deals)
            if not self._learn_from(game):
                self._played[deals] = game
        return self._played[deals]

    def play_on(self, game: PlayedGame, number: int, answer: str) -> PlayedGame:
        """The same game, but for the answer to one question."""
        while True:
            other = self.run_once(game.deals, (number, [answer]), stops_after_trying=False)
            if not self._learn_from(other):
                return other

    def watch(self, deal: Deal, lines: bool = True) -> tuple[PlayedGame, Recording]:
        """The game with its recording, which takes longer."""
        self.play(deal)
        game = PlayedGame([deal], self.questions, self.follower())
        with self.runner.on_the_clock(), with_chosen_cards(game.draw, game.shuffle):
            recording = self.runner.record(
                SEED, game.answer, also=SUPPLIED, lines=lines, steps=STEPS, most_repeats=200
            )
        game.run = recording.run
        return game, recording

    def play_with_memory(self, deal: Deal) -> PlayedGame:
        """Return the game with a picture of the program's memory at each question."""
        self.play(deal)
        game = PlayedGame([deal], self.questions, self.follower(), memories=[])
        with with_chosen_cards(game.draw, game.shuffle):
            game.run = self.runner.run(SEED, game.answer, STEPS)
        return game

    def run_once(
        self,
        deals: Sequence[Deal],
        trying: tuple[int, Sequence[str]] | None = None,
        stops_after_trying: bool = True,
        seed: int = SEED,
    ) -> PlayedGame:
        """One run, which learns nothing."""
        game = PlayedGame(deals, self.questions, self.follower(), trying, stops_after_trying)
        with with_chosen_cards(game.draw, game.shuffle):
            game.run = self.runner.run(seed, game.answer, STEPS * len(deals))
        return game

    def _learn_from(self, game: PlayedGame) -> bool:
        """Whether it showed something new, so that it must be played again."""
        if not self.has_begun and self._unlearn(game):
            self._played.clear()
            return True
        if not game.waiting or game.waiting.question:
            return False
        if len(self.questions) >= MOST_QUESTIONS:
            raise CannotFollow(f"It asked more than {MOST_QUESTIONS} different questions.")
        hand = game.follower.hand
        trial = Trial(
            game.waiting.place,
            game.to_try,
            cache(partial(self._what_followed, game)),
            self.questions,
            has_cards=bool(hand.cards),
            has_bet=bool(hand.cards) and (hand.bet is not None or hand.opening is not None),
            is_players_turn=bool(hand.cards) and hand.opening is None,
            is_quiet=not self.has_begun,
        )
        self.questions[trial.place] = trial.question()
        return True

    def _unlearn(self, game: PlayedGame) -> bool:
        """Correct a question that we mistook for the bet or a card. Return whether there was one.

        When two bets come in a row, the first is really the money to start with. When two offers
        of a card come in a row, the first is really an offer to double the bet.
        """
        for one, other in pairwise(game.asked):
            first, second = one.question, other.question
            is_in_a_row = one.drawn == other.drawn and one.place != other.place
            if first and second and first.kind is second.kind and is_in_a_row:
                if first.kind is QuestionKind.BET and one.drawn == 0 and one.answer == first.yes[0]:
                    self.questions[one.place] = Question(QuestionKind.OTHER, (CHIPS, *first.yes))
                    return True
                if first.kind is QuestionKind.CARD and one.answer in first.no:
                    self.questions[one.place] = Question(QuestionKind.OTHER, first.no)
                    return True
        return False

    def _what_followed(self, game: PlayedGame, *answers: str) -> WhatFollowed:
        *earlier, waiting = game.asked
        typed = [each.answer or "" for each in earlier]
        start = game.trying[0] if game.trying else len(typed)
        tried = self.run_once(game.deals, (start, [*typed[start:], *answers]))
        hand, later = tried.hands[: waiting.hand + 1][-1], tried.hands[waiting.hand + 1 :]
        error = tried.run.error
        return WhatFollowed(
            cards=hand.first_card + len(hand.cards) - waiting.drawn,
            deals=any(each.cards for each in later),
            next=tried.waiting.place if tried.waiting else None,
            crash=f"{type(error.raised)} {error.line}" if error else "",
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
        game, bets = self.play(Deal("10 10", "10 8"), QUIET[0]), tuple(map(str, BETS[0]))
        for number, asked in enumerate(game.asked):
            if asked.kind is QuestionKind.CARD:
                return
            is_repeated = any(each.place == asked.place for each in game.asked[number + 1 :])
            endings = (self.play_on(game, number, bet).ending() for bet in bets)
            if is_repeated and len(set(endings)) > 1:
                self.questions[asked.place] = Question(QuestionKind.BET, bets, ("0",))
                self._played.clear()
                return

    def _find_obstacle(self) -> str:
        """Why a program that seems to play a whole game cannot be followed, with the remedy."""
        first, offers_cards = self.play(QUIET[0]), self.asks_for(QuestionKind.CARD)
        is_silent = first.is_stuck and first.asked[0].position == first.asked[-1].position
        if first.run.read_ahead or (is_silent and attempt_once(self.main, SAMPLE).run.read_ahead):
            return "It read all of its answers at once. Ask for each one with input()."
        if not first.follower.drawn and first.asked and not first.run.error:
            printed = {self.run_once([QUIET[0]], seed=seed).run.printed for seed in (1, 2, 3)}
            return OWN_DECK if len(printed) > 1 or len(self.questions) > 2 else ""
        if len(first.hands[0].cards) > MOST_CARDS and not offers_cards:
            return f"It drew over {MOST_CARDS} cards before your turn. Draw cards one by one."
        in_the_hand = [each.question for each in first.asked if each.drawn and not each.hand]
        deals_on = len(self.play(Deal("5 7", "6 7")).hands[0].cards) > len(self.order)
        if in_the_hand and deals_on and not offers_cards:
            log = quoted_log(first.run.printed[: first.end_of(0)])
            if not any(question and question.no for question in in_the_hand):
                return f"Every answer that we tried did the same thing, even y and n. {log}"
            return f"We found no pair of answers of which one takes a card and one stops. {log}"
        if first.is_stuck:
            prompt = first.run.printed.strip().rpartition("\n")[2][-80:]
            return f'It kept asking "{prompt}", whatever we typed.'
        return ""

    def _learn_the_order(self) -> str:
        """A card is the player's if a lower one in its place leaves room for more cards.

        If the program never notices a bust, it is one that shows again after the player's draw.
        Failing that, a card is the dealer's if a 2 in its place makes the dealer draw.
        """
        if not self.asks_for(QuestionKind.CARD):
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
        owners = []
        for place in range(len(lowered)):
            cards = " ".join("2" if each == place else "10" for each in range(len(_OPENING)))
            hand = self.play(Deal("", cards)).hands[0]
            owners.append(DEALER if len(hand.cards) > len(_OPENING) else PLAYER)
        self._played.clear()
        if owners.count(PLAYER) == 2:
            self.order = "".join(owners).ljust(len(_OPENING), DEALER)
            return ""
        log = quoted_log(usual.run.printed[: usual.end_of(0)])
        return f"We could not tell which cards of the deal are yours. {log}"


def _hits(game: PlayedGame) -> object:
    return game.hands[0].hits


def _shown_after_a_card(game: PlayedGame) -> object:
    offers = [each.position for each in game.asked if each.kind is QuestionKind.CARD]
    start, end, *_ = [*offers, None, None]
    return game.run.printed[start:end]
