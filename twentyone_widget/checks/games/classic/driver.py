"""Playing a classic program of any design, and learning its questions as they come.

A run stops at the first question that we do not know. We learn that question by trying answers
(see `questions.py`), and then play the same game again from the start. After a few such runs, we
know enough to play a whole hand. Start at `ClassicDriver.begin` and `ClassicDriver.play`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise

from twentyone_widget.checks.functions import SAMPLE_RUN, SUPPLIED_NAMES, attempt_once
from twentyone_widget.checks.games.behaviour import quoted_log
from twentyone_widget.checks.games.classic.hand_follower import (
    DEALER,
    PLAYER,
    RIGHT_ORDER,
    HandFollower,
)
from twentyone_widget.checks.games.classic.played_game import MAX_CARDS, Deal, PlayedGame
from twentyone_widget.checks.games.questions import (
    BETS,
    CARDS_IN_A_DEAL,
    STARTING_MONEY,
    Place,
    Question,
    QuestionKind,
    QuestionLearner,
    WhatFollowed,
)
from twentyone_widget.checks.games.runner import (
    MAX_QUESTIONS,
    STEPS_PER_HAND,
    TOO_MANY_QUESTIONS,
    CannotFollow,
    Runner,
)
from twentyone_widget.student_code.running import Recording, with_chosen_cards

SEED = 2112
# The first hands that we play. In whatever order they are dealt, the dealer stands on 18, and the
# player has room for a 2. So a card that is drawn after the deal must be the player's.
QUIET_DEALS = Deal("9 9", "9 9"), Deal("9 9 2", "9 9"), Deal("9 9 2 10", "9 9")
_FIRST_CARDS = ("9", "10", "8", "7")  # of the hands from which we learn the order of the deal
OWN_DECK = (
    "Your program asked its questions, but drew no card from the `Deck` of `twentyone_widget`. "
    "So we could not choose the cards. Make one `Deck(seed)`, and get each card from the deck's "
    "`draw()` method."
)


@dataclass(eq=False)
class ClassicDriver:
    """Plays one program on cards that we choose, and remembers what it has learnt about it.

    `main` is the `play` of a `WholeProgram`.
    """

    main: Callable[[int], None]
    questions: dict[Place, Question] = field(default_factory=dict)
    order: str = RIGHT_ORDER  # who gets each card of the deal
    has_begun: bool = False  # whether the quiet deals have been played
    _played: dict[tuple[Deal, ...], PlayedGame] = field(default_factory=dict)
    _deal_places: list[Place] = field(default_factory=list)
    _obstacle: str = ""  # why we cannot follow the program

    def __post_init__(self) -> None:
        self.runner = Runner(self.main)

    def asks_for(self, kind: QuestionKind) -> Question | None:
        """Return the first known question of this kind, or None."""
        return next((known for known in self.questions.values() if known.kind is kind), None)

    def follower(self) -> HandFollower:
        return HandFollower(self.order, self._deal_places)

    def begin(self) -> None:
        """Learn the usual questions and the order of the deal. This may raise `CannotFollow`."""
        if not self.has_begun:
            for deal in QUIET_DEALS:
                self.play(deal)
            self._look_for_a_deal_ahead()
            self.has_begun = True
            if not self.asks_for(QuestionKind.BET):
                self._look_for_a_bet()
            self._obstacle = self._find_obstacle() or self._learn_the_order()
        if self._obstacle:
            raise CannotFollow(self._obstacle)

    def play(self, *deals: Deal) -> PlayedGame:
        """Return a game of these hands, one after another. A game that was played is remembered."""
        while deals not in self._played:
            game = self.run_once(deals)
            if not self._learn_from(game):
                self._played[deals] = game
        return self._played[deals]

    def play_on(self, game: PlayedGame, number: int, answer: str) -> PlayedGame:
        """Return the same game, but with another answer to the question of this number."""
        while True:
            changed = self.run_once(game.deals, (number, [answer]), stops_after_trying=False)
            if not self._learn_from(changed):
                return changed

    def watch(self, deal: Deal, lines: bool = True) -> tuple[PlayedGame, Recording]:
        """Return a game of one hand with its recording, which takes longer than `play`."""
        self.play(deal)
        game = PlayedGame([deal], self.questions, self.follower())
        with self.runner.on_the_clock(), with_chosen_cards(game.draw, game.shuffle):
            recording = self.runner.record(
                SEED,
                game.answer,
                also=SUPPLIED_NAMES,
                lines=lines,
                steps=STEPS_PER_HAND,
                most_repeats=200,
            )
        game.run = recording.run
        return game, recording

    def play_with_memory(self, deal: Deal) -> PlayedGame:
        """Return the game with a picture of the program's memory at each question."""
        self.play(deal)
        game = PlayedGame([deal], self.questions, self.follower(), memories=[])
        with with_chosen_cards(game.draw, game.shuffle):
            game.run = self.runner.run(SEED, game.answer, STEPS_PER_HAND)
        return game

    def run_once(
        self,
        deals: Sequence[Deal],
        trying: tuple[int, Sequence[str]] | None = None,
        stops_after_trying: bool = True,
        seed: int = SEED,
    ) -> PlayedGame:
        """Run the program once, without learning its questions or remembering the game."""
        game = PlayedGame(deals, self.questions, self.follower(), trying, stops_after_trying)
        with with_chosen_cards(game.draw, game.shuffle):
            game.run = self.runner.run(seed, game.answer, STEPS_PER_HAND * len(deals))
        return game

    def _learn_from(self, game: PlayedGame) -> bool:
        """Learn the question at which a game stopped. Return whether to play the game again."""
        if not self.has_begun and self._correct_a_question(game):
            self._played.clear()
            return True
        if not game.waiting or game.waiting.question:
            return False
        if len(self.questions) >= MAX_QUESTIONS:
            raise CannotFollow(TOO_MANY_QUESTIONS)
        hand = game.follower.hand
        learner = QuestionLearner(
            game.waiting.place,
            game.to_try,
            cache(partial(self._what_followed, game)),
            self.questions,
            has_cards=bool(hand.cards),
            is_past_the_bet=bool(hand.cards) and (hand.bet is not None or hand.opening is not None),
            is_before_the_turn=bool(hand.cards) and hand.opening is None,
            is_quiet=not self.has_begun,
        )
        self.questions[learner.place] = learner.learn()
        return True

    def _correct_a_question(self, game: PlayedGame) -> bool:
        """Correct a question that we mistook for the bet or a card. Return whether there was one.

        When two bets come in a row, the first is really the money to start with. When two offers
        of a card come in a row, the first is really an offer to double the bet.
        """
        for prompt, following in pairwise(game.prompts):
            question = prompt.question
            is_in_a_row = prompt.drawn == following.drawn and prompt.place != following.place
            if not question or prompt.kind is not following.kind or not is_in_a_row:
                continue
            is_a_bet = question.kind is QuestionKind.BET and prompt.answer == question.yes[0]
            if is_a_bet and prompt.drawn == 0:
                answers = (STARTING_MONEY, *question.yes)
                self.questions[prompt.place] = Question(QuestionKind.OTHER, answers)
                return True
            if question.kind is QuestionKind.CARD and prompt.answer in question.no:
                self.questions[prompt.place] = Question(QuestionKind.OTHER, question.no)
                return True
        return False

    def _what_followed(self, game: PlayedGame, *answers: str) -> WhatFollowed:
        """Play the game again, type these answers where it stopped, and return what they did."""
        *earlier, waiting = game.prompts
        typed = [prompt.answer or "" for prompt in earlier]
        start = game.trying[0] if game.trying else len(typed)
        tried = self.run_once(game.deals, (start, [*typed[start:], *answers]))
        hand = tried.hands[: waiting.hand + 1][-1]
        error = tried.run.error
        return WhatFollowed(
            cards=hand.first_card + len(hand.cards) - waiting.drawn,
            deals=any(later.cards for later in tried.hands[waiting.hand + 1 :]),
            next_place=tried.waiting.place if tried.waiting else None,
            crash=f"{type(error.raised)} {error.line}" if error else "",
            printed=tried.run.printed[waiting.position :],
        )

    def _look_for_a_deal_ahead(self) -> None:
        """Notice a program that deals the next hand at the end of this one, before the next bet.

        Its second hand seems to start with no cards, because we took them for the dealer's last
        draws. We note where they were drawn, so that a draw there starts a new hand from now on.
        """
        first, *later = self.play(QUIET_DEALS[0], QUIET_DEALS[0]).hands
        if later and first.opening and later[0].opening == 0:
            self._deal_places.append(first.places[-first.opening][-2:])
            self._played.clear()

    def _look_for_a_bet(self) -> None:
        """Find a bet that the program turns into a number only later.

        Such a question seems to accept any answer, so it was not learnt as the bet. It is the bet
        if it comes before each hand, and two different numbers make the hand end differently.
        """
        game = self.play(Deal("10 10", "10 8"), QUIET_DEALS[0])
        bets = tuple(map(str, BETS[0]))
        for number, prompt in enumerate(game.prompts):
            if prompt.kind is QuestionKind.CARD:
                return
            is_repeated = any(later.place == prompt.place for later in game.prompts[number + 1 :])
            if is_repeated and len({self.play_on(game, number, bet).ending() for bet in bets}) > 1:
                self.questions[prompt.place] = Question(QuestionKind.BET, bets, ("0",))
                self._played.clear()
                return

    def _find_obstacle(self) -> str:
        """Return why we cannot follow a program that seems to play a whole game, or else ""."""
        game = self.play(QUIET_DEALS[0])
        offers_cards = self.asks_for(QuestionKind.CARD)
        is_silent = game.is_stuck and game.prompts[0].position == game.prompts[-1].position
        if game.run.read_ahead or (
            is_silent and attempt_once(self.main, SAMPLE_RUN).run.read_ahead
        ):
            return "Your program read all of its answers at once. Ask for each one with `input()`."
        if not game.follower.drawn and game.prompts and not game.run.error:
            # A program that has no cards at all is only unfinished, and gets its mark as usual.
            logs = {self.run_once([QUIET_DEALS[0]], seed=seed).run.printed for seed in (1, 2, 3)}
            return OWN_DECK if len(logs) > 1 or len(self.questions) > 2 else ""
        if len(game.hands[0].cards) > MAX_CARDS and not offers_cards:
            return (
                f"Your program drew over {MAX_CARDS} cards before your turn. Draw cards one by one."
            )

        # A program that asks during a hand, and draws after the deal, must mean to offer cards.
        in_the_hand = [
            prompt.question for prompt in game.prompts if prompt.drawn and not prompt.hand
        ]
        draws_after_the_deal = len(self.play(Deal("5 7", "6 7")).hands[0].cards) > len(self.order)
        if in_the_hand and draws_after_the_deal and not offers_cards:
            log = quoted_log(game.run.printed[: game.end_of_hand(0)])
            if not any(question and question.no for question in in_the_hand):
                return f"Every answer that we tried did the same thing, even y and n. {log}"
            return f"We could not find one answer that takes a card and another that stops. {log}"
        if game.is_stuck:
            last_line = game.run.printed.strip().rpartition("\n")[2][-80:]
            return f'Your program kept asking "{last_line}", whatever we typed.'
        return ""

    def _learn_the_order(self) -> str:
        """Find which cards of the deal are the player's. Return why we could not, or else "".

        We deal 9, 10, 8, 7, and the player then takes 2s for as long as the program allows. We play
        that hand again with a 5 in each of the four places in turn. There are three clues, and we
        use the first that works:

        1. The 5 is the player's if it lets the player take more cards before going bust.
        2. A program may never notice a bust. Then the 5 is the player's if it changes what is
           printed after the player's first draw, where the player's hand is usually shown again.
        3. Among 10s, a 2 is the dealer's if it makes the dealer draw.
        """
        if not self.asks_for(QuestionKind.CARD):
            return ""
        # While all four cards count as the dealer's, a `Deal` gives them in just the order we list.
        self.order = DEALER * CARDS_IN_A_DEAL
        self._played.clear()
        twos = "2 2 2 2 2 2 2 2"
        usual = self.play(Deal(twos, " ".join(_FIRST_CARDS)))
        places = range(min(usual.hands[0].opening or 0, CARDS_IN_A_DEAL))
        lowered = [self.play(Deal(twos, _with_card(_FIRST_CARDS, place, "5"))) for place in places]
        self._played.clear()
        # A program may show every card again, so the second clue must leave one to the dealer.
        for clue, most in ((_hits, 2), (_printed_after_a_hit, min(2, len(places) - 1))):
            owners = [PLAYER if clue(game) != clue(usual) else DEALER for game in lowered]
            if 1 <= owners.count(PLAYER) <= most:
                self.order = "".join(owners).ljust(CARDS_IN_A_DEAL, DEALER)
                return ""

        owners = []
        for place in places:
            hand = self.play(Deal("", _with_card(["10"] * CARDS_IN_A_DEAL, place, "2"))).hands[0]
            owners.append(DEALER if len(hand.cards) > CARDS_IN_A_DEAL else PLAYER)
        self._played.clear()
        if owners.count(PLAYER) == 2:
            self.order = "".join(owners).ljust(CARDS_IN_A_DEAL, DEALER)
            return ""
        log = quoted_log(usual.run.printed[: usual.end_of_hand(0)])
        return f"We could not tell which cards of the deal are yours. {log}"


def _with_card(cards: Sequence[str], place: int, card: str) -> str:
    """Return the cards as text, with the one at `place` replaced."""
    return " ".join([*cards[:place], card, *cards[place + 1 :]])


def _hits(game: PlayedGame) -> object:
    return game.hands[0].hits


def _printed_after_a_hit(game: PlayedGame) -> object:
    """Return what was printed from the first offer of a card up to the second."""
    offers = [prompt.position for prompt in game.prompts if prompt.kind is QuestionKind.CARD]
    start = offers[0] if offers else None
    end = offers[1] if len(offers) > 1 else None
    return game.run.printed[start:end]
