"""Judging the rules about a game as a whole: its start, its deck, its money, its end, its words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from twentyone_widget.cards import Deck
from twentyone_widget.checks.functions import around, first_difference
from twentyone_widget.checks.games.behaviour import KEPT, RuleResult, crash
from twentyone_widget.checks.games.classic.deals import deals_for
from twentyone_widget.checks.games.classic.decisions import ranks, story_of
from twentyone_widget.checks.games.classic.driver import SEED, ClassicDriver
from twentyone_widget.checks.games.classic.hand_follower import DEALER, PLAYER, RIGHT_ORDER
from twentyone_widget.checks.games.classic.hand_rules import LONG_GAME, HandJudge, shown_by
from twentyone_widget.checks.games.classic.played_game import Deal, PlayedGame
from twentyone_widget.checks.games.classic.results import BUST, DEALER_BUST, LOSS, WIN, numbers_in
from twentyone_widget.checks.games.questions import QuestionKind
from twentyone_widget.checks.games.runner import CannotFollow
from twentyone_widget.classic import Game, rules

NO_SECOND_HAND = "No game got to a second hand."
_SECRETIVE = Deal("2 3 4", "10 9")
_CARDS = re.compile(r"(\w+:(clubs|diamonds|hearts|spades) *)+")


@dataclass(eq=False)
class GameJudge(HandJudge):
    def start(self) -> RuleResult:
        start = self.results.start
        if start is None:
            if rules.STARTING_BANKROLL in numbers_in(self.driver.play(WIN).turn()):
                return KEPT
            if self.results.takes_bets:  # it may have $100, and keep that to itself
                return RuleResult.not_shown("It does not show a bankroll of $100.")
            return RuleResult.broken("It does not show a bankroll of $100.")
        if start == rules.STARTING_BANKROLL:
            return KEPT
        return RuleResult.broken(f"Your bankroll starts at ${start:g}.")

    def shuffle(self) -> RuleResult:
        game = self._some_hands
        hands = [hand for hand in game.hands[: len(game.deals)] if hand.cards]
        for number, hand in enumerate(hands, start=1):
            before = game.shuffles.count(hand.first_card)
            within = range(hand.first_card + 1, hand.first_card + len(hand.cards))
            if before != 1:
                times = f"shuffled {before} times" if before else "did not shuffle"
                return shown_by(game, f"It {times} before hand {number}.")
            if any(moment in within for moment in game.shuffles):
                return shown_by(game, f"It shuffled in the middle of hand {number}.")
        return KEPT if hands[1:] else RuleResult.not_shown(NO_SECOND_HAND)

    def seed(self) -> RuleResult:
        seeds = [deck.seed for deck in self._some_hands.decks]
        if seeds == [SEED]:
            return KEPT
        made = f"{len(seeds)} decks" if len(seeds) != 1 else "a deck with another seed"
        return RuleResult.broken(f"Given the seed {SEED}, it drew its cards from {made}.")

    def deal(self) -> RuleResult:
        game = self.driver.play(Deal("6 8", "7 9"))
        hand = game.hands[0]
        if hand.opening is not None and hand.opening < len(RIGHT_ORDER):
            return shown_by(game, f"It dealt {hand.opening} cards, not 4, before your turn.")
        if self.driver.order == RIGHT_ORDER:
            return KEPT
        cards, yours = hand.cards[:4], ranks(hand.held_by(PLAYER)[:2])
        return shown_by(
            game, f"The deck starts {ranks(cards)}. You got {yours}, not {ranks(cards[::2])}."
        )

    def hidden(self) -> RuleResult:
        """One of the dealer's cards must stay secret, in the first hand and in the second."""
        for before in ([], [self._a_win]):
            game = self.driver.play(*before, _SECRETIVE)
            if len(game.hands) <= len(before) or game.hands[len(before)].opening is None:
                return KEPT if before else RuleResult.not_shown()
            story = f"In hand {len(before) + 1}: {story_of(game.hands[len(before)])}"
            secret = kept_secret(self.driver, *before)
            if len(secret) == 2 and not before:
                return shown_by(game, f"{story} During your turn it showed neither of those two.")
            if not secret and self.driver.run_once(game.deals).run.printed != game.run.printed:
                raise CannotFollow("It prints something else each time, on the same cards.")
            if not secret:
                words = "What it printed during your turn gave away both of the dealer's cards."
                return shown_by(game, f"{story} {words}")
        return KEPT

    def early_draw(self) -> dict[str, RuleResult]:
        """The dealer must wait until your turn is over."""
        game = self.driver.play(Deal("2 3 4 5", "10 4 5"))
        hand = game.hands[0]
        if hand.hits and DEALER in hand.owners[len(RIGHT_ORDER) : hand.owners.rindex(PLAYER)]:
            words = f"{story_of(hand)} The dealer drew before your turn was over."
            return {"dealer": shown_by(game, words)}
        return {}

    def later_hands(self) -> dict[str, RuleResult]:
        """Return the rules that hold in a first hand, and break in a later one."""
        plain = [deal for deal in self._right_deals if not self._has_special_cards(deal)]
        faults = self.faults_in_later_hands(plain) or self.faults_in_later_hands(self._right_deals)
        in_wins = self.faults_in_later_hands([self._a_win] * 3)
        faults |= {rule: in_wins[rule] for rule in in_wins if rule == "money" or not faults}
        # If other cards in the first hand change the second hand's turn, they are still in play.
        one = self.driver.play(Deal("10 9", "10 9"), WIN)
        other = self.driver.play(Deal("9 10", "9 10"), WIN)
        if faults and one.hands[1:] and other.hands[1:] and one.turn(1) != other.turn(1):
            return {"deal": shown_by(one, "Cards from the first hand show in the second hand.")}
        return faults

    def _has_special_cards(self, deal: Deal) -> bool:
        return any(decision.rule_of_cards for decision in self.decisions(deal))

    def money(self) -> RuleResult:
        """Some win must raise the bankroll, and some loss must lower it. A small bet counts too."""
        if not self.results.takes_bets:
            return RuleResult.not_shown("It did not ask for a bet.")
        bet, start = self.results.bets[0], self.results.start
        shows_money = max(numbers_in(self.driver.play(WIN).ending()), default=0) > bet
        for deals, verb, sign in (((WIN, DEALER_BUST), "win", 1), ((LOSS, BUST), "lose", -1)):
            if all(self.driver.play(deal).run.error for deal in deals):
                return RuleResult.not_shown()
            paid = [self.results.pays(deal) for deal in deals]
            if paid == [None, None] and (start is not None or not shows_money):
                return RuleResult.not_shown(f"It showed no bankroll after you {verb}.")
            if not any((each or 0) * sign > 0 for each in paid):
                game, way = self.driver.play(deals[0]), "rise" if sign > 0 else "fall"
                words = f"You {verb} a bet of ${bet}, but the bankroll did not {way}."
                return shown_by(game, f"{story_of(game.hands[0])} {words}")
        small = self.driver.play(replace(self._a_win, bet=1))
        shown, right = self.results.last_shown(small.ending()), (start or 0) + 1
        was_played = small.hands[0].stood and not small.is_stuck
        if was_played and self.results.pays(self._a_win) == 1 and shown not in (None, right):
            words = f"You win a bet of $1. It then showed ${shown:g}, not ${right:g}."
            return shown_by(small, words)
        return KEPT if self._some_hands.hands[1:] else RuleResult.not_shown(NO_SECOND_HAND)

    def end(self) -> RuleResult:
        once = self.driver.play(self._a_win)
        if once.run.error:
            return self._crashed(once, story_of(once.hands[0]))
        if len(once.hands) < 2:
            return shown_by(once, f"{story_of(once.hands[0])} It ended after that one hand.")
        if self._goes_on_after_a_bet_of_0(once):
            return shown_by(once, "You bet 0, and the game went on.")
        endings = list(self._ways_to_stop(once))
        if any(ending.has_ended for ending in endings):
            return self._fault_in_a_long_game() or self._with_no_money()
        crashed = [ending for ending in endings if ending.run.error]
        if crashed:
            return self._crashed(crashed[0], "After a hand, you choose to stop.")
        usual = {each.place for each in self._some_hands.asked}
        if any(each.place not in usual for ending in endings for each in ending.asked):
            return RuleResult.not_shown("No answer that was tried ended the game.")
        return shown_by(once, "After a hand, neither a bet of 0 nor any other answer ended it.")

    def wording(self, shows_both: bool) -> RuleResult:
        """Compare the hands that it played rightly with the sample's, whatever amounts it shows."""
        games = [self.driver.play(deal) for deal in self._right_deals]
        if games and (last := games[0].waiting) and last.kind is QuestionKind.BET:
            quitting = self.driver.play_on(games[0], len(games[0].asked) - 1, "0")
            games += [quitting] if quitting.has_ended else []
        for game in games:
            printed, model = game.run.printed, self._transcript(game)
            if not self.results.bets:  # then we could not stop it before the next deal
                later = [e.position for e in game.asked if e.position > game.hands[0].turn_ends_at]
                printed = printed[: min(later, default=None)]
            if len(game.hands) < 2:  # that it ends here is another rule's business
                model = model[: model.rindex("You have $")]
            actual, expected = (re.sub(r"\$-?[\d.]+", "$", each) for each in (printed, model))
            if shows_both:
                actual, expected = _CARDS.sub("#", actual), _CARDS.sub("#", expected)
            if actual != expected and expected.startswith(actual) and not self.results.are_shown:
                return RuleResult.not_shown("It stops before a hand's last lines.")
            if difference := first_difference(actual, expected):
                advice = _on_prompts(game, model, difference.line)
                return shown_by(game, around(printed, model, difference.line) + advice)
        return KEPT if games else RuleResult.not_shown("It played no hand rightly to its end.")

    @cached_property
    def _right_deals(self) -> list[Deal]:
        return list(filter(self.is_right, deals_for(self.house)))

    @cached_property
    def _a_win(self) -> Deal:
        return next(filter(self.is_right, (DEALER_BUST, WIN, LOSS)), WIN)

    @property
    def _some_hands(self) -> PlayedGame:
        return self.driver.play(*[self._a_win] * 3)

    def _crashed(self, game: PlayedGame, story: str) -> RuleResult:
        error = game.run.error
        if error is None or error.line in self.crash_lines or self.crashes_in_every_hand:
            return RuleResult.not_shown()
        self.crash_lines.add(error.line)
        return shown_by(game, f"{story} {crash(error)}")

    def _ways_to_stop(self, game: PlayedGame) -> Iterator[PlayedGame]:
        """Yield the game with each answer that might end it after the hand, until one does."""
        for number, asked in enumerate(game.asked):
            is_between_hands = asked.position > game.hands[0].turn_ends_at or asked.hand
            if asked.question and asked.kind is not QuestionKind.CARD and is_between_hands:
                for answer in asked.question.no:
                    ending = self.driver.play_on(game, number, answer)
                    yield ending
                    if ending.has_ended:
                        return

    def _goes_on_after_a_bet_of_0(self, game: PlayedGame) -> bool:
        bets = [number for number, asked in enumerate(game.asked) if asked.kind is QuestionKind.BET]
        if not bets or not self.results.takes_bets:
            return False
        after = self.driver.play_on(game, bets[0], "0").asked[bets[0] + 1 :][:1]
        return any(each.kind in (QuestionKind.BET, QuestionKind.CARD) for each in after)

    def _fault_in_a_long_game(self) -> RuleResult | None:
        """The game must go on through many hands, and up to a large bankroll."""
        is_paid = self.results.start is None or (self.results.pays(self._a_win) or 0) >= 0
        game = self.driver.play(
            *[self._a_win if is_paid else replace(self._a_win, bet=1)] * LONG_GAME
        )
        story = f"You play the same hand {len(game.hands)} times."
        if game.run.error:
            return self._crashed(game, story)
        if game.was_stopped or (self.results.start and not self.results.is_paid_by_outcome):
            return None
        return shown_by(game, f"{story} It ended there, though you had not chosen to stop.")

    def _with_no_money(self) -> RuleResult:
        """The game must end when the money is gone, by any kind of loss, and no sooner."""
        start = self.results.start
        losses = [deal for deal in (LOSS, BUST) if self.results.pays(deal) == -1]
        if not self.results.takes_bets:
            return RuleResult.not_shown("It did not ask for a bet.")
        if start is None or start <= 1 or not losses:
            return RuleResult.not_shown("No game could use up the bankroll.")
        nearly = self.driver.play(replace(losses[0], bet=int(start) - 1))
        if nearly.has_ended and nearly.hands[0].cards:
            return shown_by(nearly, f"You bet ${start - 1:g} and lose. It ended with $1 left.")
        games = [[replace(loss, bet=int(start))] for loss in losses]
        after_two_wins = self._some_hands.run.printed[: self._some_hands.end_of(1)]
        if self.results.last_shown(after_two_wins) == start + 2 * self.results.bets[0]:
            games.append([self._a_win, replace(losses[0], bet=int(start) + self.results.bets[0])])
        for deals in games:
            game = self._declining_more(self.driver.play(*deals))
            first = "win a hand, and then " if len(deals) > 1 else ""
            story = f"You {first}bet all you have. {story_of(game.hands[: len(deals)][-1])}"
            if game.run.error:
                return self._crashed(game, story)
            if game.waiting and game.waiting.kind is QuestionKind.BET and not game.is_stuck:
                return shown_by(game, f"{story} You had no money left, but it asked for a bet.")
        return KEPT

    def _declining_more(self, game: PlayedGame) -> PlayedGame:
        """Decline any offer of a new game that comes only when the money is gone."""
        usual = {asked.place for asked in self._some_hands.asked + self.driver.play(LOSS).asked}
        for number, asked in enumerate(game.asked):
            if asked.question and asked.kind is QuestionKind.AGAIN and asked.place not in usual:
                return self.driver.play_on(game, number, asked.question.no[0])
        return game

    def _transcript(self, played: PlayedGame) -> str:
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


def kept_secret(driver: ClassicDriver, *before: Deal) -> list[int]:
    """Return which of the dealer's cards can change, with no change in what your turn prints."""
    hands = ("10 9", "8 9", "10 8")
    games = [driver.play(*before, replace(_SECRETIVE, dealer=cards)) for cards in hands]
    usual, *changed = (game.turn(len(before)) for game in games)
    return [place for place, printed in enumerate(changed) if printed == usual]


def _on_prompts(game: PlayedGame, model: str, line: int) -> str:
    """Explain a line that is wrong because `input(question)` did not end it."""
    for asked in game.asked:
        before = game.run.printed[: asked.position]
        question = before.rpartition("\n")[2].strip()
        if before.count("\n") == line - 1 and question in model.splitlines()[line - 1 : line]:
            return (
                "\nThe question needs a line of its own, and `input(question)` does not end the "
                "line. Use `print(question)`, and then `input()`."
            )
    return ""
