"""Judging the rules about a game as a whole: its start, its deck, its money, its end, its words.

Most methods of `GameJudge` are named after the rule that they judge. `judge.py` calls them in turn.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from twentyone_widget.cards import Deck
from twentyone_widget.checks.functions import describe_wrong_line, first_difference
from twentyone_widget.checks.games.behaviour import KEPT, RuleResult, describe_crash
from twentyone_widget.checks.games.classic.deals import deals_for
from twentyone_widget.checks.games.classic.decisions import describe_hand, rank_names
from twentyone_widget.checks.games.classic.driver import SEED, ClassicDriver
from twentyone_widget.checks.games.classic.hand_follower import DEALER, PLAYER, RIGHT_ORDER
from twentyone_widget.checks.games.classic.hand_rules import LONG_GAME, HandJudge, broken_in
from twentyone_widget.checks.games.classic.played_game import Deal, PlayedGame
from twentyone_widget.checks.games.classic.results import BUST, DEALER_BUST, LOSS, WIN, numbers_in
from twentyone_widget.checks.games.questions import QuestionKind
from twentyone_widget.checks.games.runner import CannotFollow
from twentyone_widget.classic import Game, rules

NO_SECOND_HAND = "No game got to a second hand."
SHOWS_BOTH_CARDS = (
    "What your program prints during your turn depends on both of the dealer's cards, "
    "so neither card is hidden."
)
_LONG_TURN = Deal("2 3 4", "10 9")  # the player is asked twice, so a hit is printed too
_CARD_NAMES = re.compile(r"(\w+:(clubs|diamonds|hearts|spades) *)+")


@dataclass(eq=False)
class GameJudge(HandJudge):
    """Judges every rule of the classic game, for one program."""

    def start(self) -> RuleResult:
        start = self.results.start
        if start is None:
            if rules.STARTING_BANKROLL in numbers_in(self.driver.play(WIN).turn()):
                return KEPT
            if self.results.takes_bets:  # it may have $100, and keep that to itself
                return RuleResult.not_judged("Your program does not show a bankroll of $100.")
            return RuleResult.broken("Your program does not show a bankroll of $100.")
        if start == rules.STARTING_BANKROLL:
            return KEPT
        return RuleResult.broken(f"Your bankroll starts at ${start:g}.")

    def shuffle(self) -> RuleResult:
        game = self._three_hands
        hands = [hand for hand in game.hands[: len(game.deals)] if hand.cards]
        for number, hand in enumerate(hands, start=1):
            shuffles = game.shuffles.count(hand.first_card)
            during_the_hand = range(hand.first_card + 1, hand.first_card + len(hand.cards))
            if shuffles != 1:
                times = f"shuffled {shuffles} times" if shuffles else "did not shuffle"
                return broken_in(game, f"Your program {times} before hand {number}.")
            if any(moment in during_the_hand for moment in game.shuffles):
                return broken_in(game, f"Your program shuffled in the middle of hand {number}.")
        return KEPT if len(hands) > 1 else RuleResult.not_judged(NO_SECOND_HAND)

    def seed(self) -> RuleResult:
        seeds = [deck.seed for deck in self._three_hands.decks]
        if seeds == [SEED]:
            return KEPT
        made = f"{len(seeds)} decks" if len(seeds) != 1 else "a deck with another seed"
        return RuleResult.broken(
            f"We gave your program the seed {SEED}, but it drew its cards from {made}."
        )

    def deal(self) -> RuleResult:
        game = self.driver.play(Deal("6 8", "7 9"))
        hand = game.hands[0]
        if hand.opening is not None and hand.opening < len(RIGHT_ORDER):
            return broken_in(
                game, f"Your program dealt {hand.opening} cards, not 4, before your turn."
            )
        if self.driver.order == RIGHT_ORDER:
            return KEPT
        cards = hand.cards[:4]
        actual = rank_names(hand.held_by(PLAYER)[:2])
        expected = rank_names(cards[::2])
        return broken_in(
            game,
            f"The first cards in the deck are {rank_names(cards)}. "
            f"You got {actual}, but you should get {expected}.",
        )

    def hidden(self) -> RuleResult:
        """Check that one of the dealer's cards stays secret, in the first hand and the second."""
        for earlier in ([], [self._safe_deal]):
            game = self.driver.play(*earlier, _LONG_TURN)
            number = len(earlier)
            if len(game.hands) <= number or game.hands[number].opening is None:
                return KEPT if earlier else RuleResult.not_judged()
            story = f"In hand {number + 1}: {describe_hand(game.hands[number])}"
            secret = secret_cards_of(self.driver, *earlier)
            if len(secret) == 2 and not earlier:
                fault = (
                    "During your turn, your program did not show either of the dealer's "
                    "first two cards."
                )
                return broken_in(game, f"{story} {fault}")
            if not secret and self.driver.run_once(game.deals).run.printed != game.run.printed:
                raise CannotFollow(
                    "Your program prints something different each time, on the same cards."
                )
            if not secret:
                return broken_in(game, f"{story} {SHOWS_BOTH_CARDS}")
        return KEPT

    def early_draw(self) -> dict[str, RuleResult]:
        """Return the rule "dealer" as broken if the dealer draws before the player has finished."""
        game = self.driver.play(Deal("2 3 4 5", "10 4 5"))
        hand = game.hands[0]
        if hand.hits and DEALER in hand.owners[len(RIGHT_ORDER) : hand.owners.rindex(PLAYER)]:
            message = f"{describe_hand(hand)} The dealer drew before your turn was over."
            return {"dealer": broken_in(game, message)}
        return {}

    def later_hands(self) -> dict[str, RuleResult]:
        """Return the rules that hold in a first hand, and break in a later one."""
        plain = [deal for deal in self._right_deals if not self._has_special_cards(deal)]
        faults = self.faults_in_later_hands(plain) or self.faults_in_later_hands(self._right_deals)
        # A bankroll that is reset before each hand shows most clearly in three wins in a row.
        in_wins = self.faults_in_later_hands([self._safe_deal] * 3)
        if not faults:
            faults = in_wins
        elif "money" in in_wins:
            faults["money"] = in_wins["money"]

        # If the order of the first hand's cards changes what the second hand prints, those cards
        # were never cleared away. That one mistake explains all the faults.
        game = self.driver.play(Deal("10 9", "10 9"), WIN)
        swapped = self.driver.play(Deal("9 10", "9 10"), WIN)
        have_second_hands = len(game.hands) > 1 and len(swapped.hands) > 1
        if faults and have_second_hands and game.turn(1) != swapped.turn(1):
            return {"deal": broken_in(game, "Cards from the first hand show in the second hand.")}
        return faults

    def _has_special_cards(self, deal: Deal) -> bool:
        return any(decision.rule_of_cards for decision in self.decisions(deal))

    def money(self) -> RuleResult:
        """Check that some win raises the bankroll, some loss lowers it, and a bet of $1 pays $1."""
        if not self.results.takes_bets:
            return RuleResult.not_judged("Your program did not ask for a bet.")
        bet = self.results.bets[0]
        start = self.results.start
        shows_money = max(numbers_in(self.driver.play(WIN).ending()), default=0) > bet
        for deals, verb, sign in (((WIN, DEALER_BUST), "win", 1), ((LOSS, BUST), "lose", -1)):
            if all(self.driver.play(deal).run.error for deal in deals):
                return RuleResult.not_judged()
            paid = [self.results.pays(deal) for deal in deals]
            if paid == [None, None] and (start is not None or not shows_money):
                return RuleResult.not_judged(f"Your program showed no bankroll after you {verb}.")
            if not any((pays or 0) * sign > 0 for pays in paid):
                game = self.driver.play(deals[0])
                direction = "up" if sign > 0 else "down"
                fault = f"You {verb} a bet of ${bet}, but the bankroll did not go {direction}."
                return broken_in(game, f"{describe_hand(game.hands[0])} {fault}")

        small_bet = self.driver.play(replace(self._safe_deal, bet=1))
        actual = self.results.last_shown(small_bet.ending())
        expected = (start or 0) + 1
        was_played = small_bet.hands[0].stood and not small_bet.is_stuck
        if (
            was_played
            and self.results.pays(self._safe_deal) == 1
            and actual not in (None, expected)
        ):
            message = (
                f"You win a bet of $1. Your program then showed ${actual:g}, not ${expected:g}."
            )
            return broken_in(small_bet, message)
        return KEPT if len(self._three_hands.hands) > 1 else RuleResult.not_judged(NO_SECOND_HAND)

    def end(self) -> RuleResult:
        """Check that the game goes on until the player chooses to stop or has no money."""
        one_hand = self.driver.play(self._safe_deal)
        if one_hand.run.error:
            return self._result_of_crash(one_hand, describe_hand(one_hand.hands[0]))
        if len(one_hand.hands) < 2:
            return broken_in(
                one_hand, f"{describe_hand(one_hand.hands[0])} The game ended after that one hand."
            )
        if self._goes_on_after_a_bet_of_0(one_hand):
            return broken_in(one_hand, "You bet 0, and the game went on.")
        endings = list(self._ways_to_stop(one_hand))
        if any(ending.has_ended for ending in endings):
            return self._fault_in_a_long_game() or self._end_with_no_money()
        crashed = [ending for ending in endings if ending.run.error]
        if crashed:
            return self._result_of_crash(crashed[0], "After a hand, you choose to stop.")
        usual = {prompt.place for prompt in self._three_hands.prompts}
        # An answer may lead to a new question, such as "Are you sure?", behind which the game ends.
        if any(prompt.place not in usual for ending in endings for prompt in ending.prompts):
            return RuleResult.not_judged("None of the answers that we tried ended the game.")
        return broken_in(one_hand, "After a hand, no answer that we tried ended the game.")

    def wording(self, shows_both: bool) -> RuleResult:
        """Check the hands that were played rightly against the lines of the sample solution.

        Amounts of money are left out, since "money" judges those. With `shows_both`, so are the
        cards, since "hidden" has already charged for showing too many.
        """
        games = [self.driver.play(deal) for deal in self._right_deals]
        if games and (last := games[0].waiting) and last.kind is QuestionKind.BET:
            quitting = self.driver.play_on(games[0], len(games[0].prompts) - 1, "0")
            if quitting.has_ended:
                games.append(quitting)
        for game in games:
            printed = game.run.printed
            model = self._model_transcript(game)
            if not self.results.bets:  # with no bet to stop at, the run went on into the next hand
                turn_end = game.hands[0].turn_ends_at
                later = [prompt.position for prompt in game.prompts if prompt.position > turn_end]
                printed = printed[: min(later, default=None)]
            if len(game.hands) < 2:  # the rule "end" already charges for stopping here
                model = model[: model.rindex("You have $")]
            actual, expected = (re.sub(r"\$-?[\d.]+", "$", text) for text in (printed, model))
            if shows_both:
                actual, expected = _CARD_NAMES.sub("#", actual), _CARD_NAMES.sub("#", expected)
            if actual != expected and expected.startswith(actual) and not self.results.are_shown:
                return RuleResult.not_judged(
                    "Your program stops before it prints the last lines of a hand."
                )
            if difference := first_difference(actual, expected):
                advice = _advice_on_input(game, model, difference.line)
                return broken_in(
                    game, describe_wrong_line(printed, model, difference.line) + advice
                )
        return (
            KEPT
            if games
            else RuleResult.not_judged("Your program did not play any hand correctly to the end.")
        )

    @cached_property
    def _right_deals(self) -> list[Deal]:
        return list(filter(self.is_right, deals_for(self.house)))

    @cached_property
    def _safe_deal(self) -> Deal:
        """Return a hand that the program plays rightly, and if possible a winning one."""
        return next(filter(self.is_right, (DEALER_BUST, WIN, LOSS)), WIN)

    @property
    def _three_hands(self) -> PlayedGame:
        return self.driver.play(*[self._safe_deal] * 3)

    def _result_of_crash(self, game: PlayedGame, story: str) -> RuleResult:
        """Return a broken rule for a crash, or "not judged" if the crash is reported elsewhere."""
        error = game.run.error
        if error is None or error.line in self.crash_lines or self.crashes_in_every_hand:
            return RuleResult.not_judged()
        self.crash_lines.add(error.line)
        return broken_in(game, f"{story} {describe_crash(error)}")

    def _ways_to_stop(self, game: PlayedGame) -> Iterator[PlayedGame]:
        """Yield the game with each answer that might end it after the hand, until one does."""
        for number, prompt in enumerate(game.prompts):
            is_between_hands = prompt.position > game.hands[0].turn_ends_at or prompt.hand > 0
            if prompt.question and prompt.kind is not QuestionKind.CARD and is_between_hands:
                for answer in prompt.question.no:
                    ending = self.driver.play_on(game, number, answer)
                    yield ending
                    if ending.has_ended:
                        return

    def _goes_on_after_a_bet_of_0(self, game: PlayedGame) -> bool:
        kinds = [prompt.kind for prompt in game.prompts]
        if QuestionKind.BET not in kinds or not self.results.takes_bets:
            return False
        first_bet = kinds.index(QuestionKind.BET)
        later = self.driver.play_on(game, first_bet, "0").prompts[first_bet + 1 :]
        return bool(later) and later[0].kind in (QuestionKind.BET, QuestionKind.CARD)

    def _fault_in_a_long_game(self) -> RuleResult | None:
        """Return a fault if the game ends by itself after many hands, or on a large bankroll."""
        deal = self._safe_deal
        if (self.results.pays(deal) or 0) < 0:  # bet little, so that the money lasts
            deal = replace(deal, bet=1)
        game = self.driver.play(*[deal] * LONG_GAME)
        story = f"You play the same hand {len(game.hands)} times."
        if game.run.error:
            return self._result_of_crash(game, story)
        if game.was_stopped or (self.results.start and not self.results.is_paid_by_outcome):
            return None
        return broken_in(game, f"{story} The game then ended, but you did not choose to stop.")

    def _end_with_no_money(self) -> RuleResult:
        """Check that the game ends when the money is gone, by any kind of loss, and no sooner."""
        start = self.results.start
        losses = [deal for deal in (LOSS, BUST) if self.results.pays(deal) == -1]
        if not self.results.takes_bets:
            return RuleResult.not_judged("Your program did not ask for a bet.")
        if start is None or start <= 1 or not losses:
            return RuleResult.not_judged("No game could use up the bankroll.")
        nearly_broke = self.driver.play(replace(losses[0], bet=int(start) - 1))
        if nearly_broke.has_ended and nearly_broke.hands[0].cards:
            message = f"You bet ${start - 1:g} and lose. The game ended, but you still had $1."
            return broken_in(nearly_broke, message)
        games = [[replace(loss, bet=int(start))] for loss in losses]
        # If the bankroll adds up over two wins, we can also lose everything after a win.
        after_two_wins = self._three_hands.run.printed[: self._three_hands.end_of_hand(1)]
        if self.results.last_shown(after_two_wins) == start + 2 * self.results.bets[0]:
            games.append(
                [self._safe_deal, replace(losses[0], bet=int(start) + self.results.bets[0])]
            )
        for deals in games:
            game = self._declining_more(self.driver.play(*deals))
            first = "win a hand, and then " if len(deals) > 1 else ""
            story = f"You {first}bet all you have. {describe_hand(game.hands[: len(deals)][-1])}"
            if game.run.error:
                return self._result_of_crash(game, story)
            if game.waiting and game.waiting.kind is QuestionKind.BET and not game.is_stuck:
                return broken_in(
                    game, f"{story} You had no money left, but your program asked for a bet."
                )
        return KEPT

    def _declining_more(self, game: PlayedGame) -> PlayedGame:
        """Return the game with a no to any new game that is offered when the money is gone."""
        usual = {
            prompt.place for prompt in self._three_hands.prompts + self.driver.play(LOSS).prompts
        }
        for number, prompt in enumerate(game.prompts):
            if prompt.question and prompt.kind is QuestionKind.AGAIN and prompt.place not in usual:
                return self.driver.play_on(game, number, prompt.question.no[0])
        return game

    def _model_transcript(self, played: PlayedGame) -> str:
        """Return what the sample solution prints for the same first hand."""
        player, dealer = played.hands[0].held_by(PLAYER), played.hands[0].held_by(DEALER)
        cards = [*player[:1], *dealer[:1], *player[1:2], *dealer[1:2], *player[2:], *dealer[2:]]
        game = Game(deck=Deck.stacked(cards), rules=self.house)
        game.bet(self.results.bets[0] if self.results.bets else 1)
        for _ in player[2:]:
            game.hit()
        if game.can_hit:
            game.stand()
        return game.transcript


def secret_cards_of(driver: ClassicDriver, *before: Deal) -> list[int]:
    """Return which of the dealer's first two cards (0 and 1) are secret during the player's turn.

    We do not search the log for the card's name, since a program may name cards in any way. We
    change the card instead. If the player's turn prints just the same, then the card is secret.
    """
    hands = ("10 9", "8 9", "10 8")
    games = [driver.play(*before, replace(_LONG_TURN, dealer=cards)) for cards in hands]
    usual, *changed = (game.turn(len(before)) for game in games)
    return [place for place, printed in enumerate(changed) if printed == usual]


def _advice_on_input(game: PlayedGame, model: str, line: int) -> str:
    """Return advice if this line is wrong because `input(question)` did not end it, or else ""."""
    for prompt in game.prompts:
        before = game.run.printed[: prompt.position]
        question = before.rpartition("\n")[2].strip()
        if before.count("\n") == line - 1 and question in model.splitlines()[line - 1 : line]:
            return (
                "\nThe question needs a line of its own, and `input(question)` does not end the "
                "line. Use `print(question)`, and then `input()`."
            )
    return ""
