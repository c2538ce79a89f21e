"""Judging the rules of a hand, by blaming each wrong decision on one rule.

A wrong decision on special cards is tried again on plain cards with the same totals. If it is
wrong there too, the rule about totals is broken. If not, the rule about those cards is. For
example, a dealer who draws on King, 9 but not on 10, 9 breaks the rule about faces.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from twentyone_widget.cards import Hand, drawing
from twentyone_widget.checks.games.behaviour import KEPT, RuleResult, crash
from twentyone_widget.checks.games.classic.deals import deals_for, plain_cards
from twentyone_widget.checks.games.classic.decisions import (
    CRASH,
    FACES,
    Decision,
    DecisionKind,
    HandEnd,
    decisions_in,
    is_ace_and_ten,
    story_of,
)
from twentyone_widget.checks.games.classic.driver import ClassicDriver
from twentyone_widget.checks.games.classic.hand_follower import DEALER, PLAYER
from twentyone_widget.checks.games.classic.played_game import Deal, PlayedGame
from twentyone_widget.checks.games.classic.results import LOSS, WIN, Results
from twentyone_widget.classic import HouseRules
from twentyone_widget.classic.rules import LIMIT, hand_value, is_bust, is_soft

# A rule is kept only when right decisions have shown all of these. See `_what_it_shows`.
MUST_SHOW: dict[str, set[object]] = {
    "draw": {LIMIT},
    "bust": {DecisionKind.OFFER, DecisionKind.RESULT},
    "after-bust": {"a low hand"},
    "dealer": {True, False},
    "dealer-bust": {"win"},
    "higher": {"win", "lose"},
    "tie": {DecisionKind.RESULT},
    "faces": {*FACES},
    "aces": {"as 11", "as 1", "two aces"},
    "soft": {DecisionKind.DRAW},
    "twenty-one": {"yours", "the dealer's"},
}
LONG_GAME = 24  # hands


def shown_by(game: PlayedGame, words: str) -> RuleResult:
    """Return a broken rule, with the cards that bring the same game about."""
    hands = game.hands[: len(game.deals)]
    cards = [drawing.corner(card.rank) for hand in hands for card in hand.cards]
    return RuleResult.broken(words, " ".join(cards), is_a_crash=bool(game.run.error))


@dataclass(eq=False)
class HandJudge:
    driver: ClassicDriver
    results: Results
    house: HouseRules
    broken: dict[str, RuleResult] = field(default_factory=dict)
    crash_lines: set[object] = field(default_factory=set)  # each crash is told only once
    _in_doubt: set[str] = field(default_factory=set)  # wrong, but perhaps through another slip
    _decisions: dict[Deal, list[Decision]] = field(default_factory=dict)

    def judge(self) -> dict[str, RuleResult]:
        """Play every deal as a first hand, and return the rules that are broken or kept."""
        found = [(deal, each) for deal in deals_for(self.house) for each in self._counted(deal)]
        shown: dict[str, set[object]] = defaultdict(set)
        # Plain cards come first, since what they show can explain a wrong decision on others.
        for deal, decision in sorted(found, key=lambda pair: self._order(pair[1])):
            rule = self._rule_of(decision)
            if decision.is_right or self._is_like_plain_cards(deal, decision):
                shown[rule].update(self._what_it_shows(decision, rule))
        kept = [rule for rule, needed in MUST_SHOW.items() if needed <= shown[rule]]
        return {rule: KEPT for rule in kept if rule not in self._in_doubt} | self.broken

    @cached_property
    def crashes_in_every_hand(self) -> bool:
        """Then the crash is the fault of no one rule, and is told apart from them."""
        return all(self.driver.play(deal).run.error for deal in (WIN, LOSS))

    def decisions(self, deal: Deal) -> list[Decision]:
        """Return the decisions when this is the first hand of a game."""
        if deal not in self._decisions:
            game = self.driver.play(deal)
            hand, end = game.hands[0], None
            if game.run.error:
                end = HandEnd(CRASH)
            elif not game.is_stuck:
                right = self.house.outcome(Hand(hand.held_by(PLAYER)), Hand(hand.held_by(DEALER)))
                end = HandEnd(self.results.outcome(deal, right), self.results.pays(deal))
            self._decisions[deal] = list(decisions_in(hand, self.house, end))
        return self._decisions[deal]

    def is_right(self, deal: Deal) -> bool:
        """Whether the hand was played rightly to its end, whatever it paid."""
        decisions = [each for each in self.decisions(deal) if each.choice is not DecisionKind.PAY]
        return all(each.is_right for each in decisions) and not self.driver.play(deal).is_stuck

    def _counted(self, deal: Deal) -> Iterator[Decision]:
        """Yield a hand's decisions, but only one fault for a program that ends a hand on any 21.

        Such a program either takes 21 for bust or for a win, and all else in the hand follows.
        """
        for each in self.decisions(deal):
            is_on_21 = hand_value(each.player) == LIMIT and not is_ace_and_ten(each.player)
            follows = (
                is_on_21 and each.choice is not DecisionKind.OFFER and self._ends_the_hand_on_21
            )
            if each.is_right or not follows:
                yield each

    @cached_property
    def _ends_the_hand_on_21(self) -> bool:
        """Whether you are not asked on 21, and the dealer then does not draw."""
        wrong = [each for each in self.decisions(Deal("10 5 6", "10 3 6")) if not each.is_right]
        return {DecisionKind.OFFER, DecisionKind.DRAW} <= {
            each.choice for each in wrong if each.did is False
        }

    def _rule_of(self, decision: Decision) -> str:
        if self._is_at_the_edge(decision):
            return "soft" if is_soft(decision.dealer) else "dealer"
        if decision.rule_of_cards:
            return decision.rule_of_cards
        is_on_21 = decision.choice is DecisionKind.OFFER and hand_value(decision.player) == LIMIT
        if is_on_21 and decision.did is False and self._loses_on_21():
            return "bust"
        return decision.rule_of_totals

    def _is_at_the_edge(self, decision: Decision) -> bool:
        """Whether the dealer has an ace, and exactly the total to stand on."""
        is_edge = hand_value(decision.dealer) == self.house.dealer_stands_on
        return decision.rule_of_totals == "dealer" and decision.rule_of_cards == "aces" and is_edge

    def _order(self, decision: Decision) -> tuple[int, bool]:
        """Plain cards come first. A dealer who reacts to your cards makes the poorest example."""
        depth = [None, "faces", "aces", "twenty-one"].index(decision.rule_of_cards)
        is_plain = all(card.rank.isdigit() for card in decision.dealer)
        is_indirect = decision.choice is DecisionKind.DRAW and is_plain
        return (4 if self._is_at_the_edge(decision) else depth), is_indirect

    def _loses_on_21(self) -> bool:
        on_21, on_20 = (self.results.outcome(deal, "win") for deal in (Deal("10 5 6", "10 9"), WIN))
        return (on_21, on_20) == ("lose", "win")

    def _is_like_plain_cards(self, deal: Deal, decision: Decision) -> bool:
        """Blame a wrong decision. Return True if it shows that its special cards count rightly."""
        rule = self._rule_of(decision)
        if decision.rule_of_cards is None:
            self._blame(rule, deal, decision)
            return False
        twin = self._on_plainer_cards(decision)
        has_faces = any(card.rank in FACES for hand in decision.hands_that_matter for card in hand)
        if self._is_at_the_edge(decision) and (
            "aces" in self.broken or not twin or not twin.is_right
        ):
            self._in_doubt |= {rule} & {"soft"}
        elif twin and twin.did == decision.did and not twin.is_right:
            return decision.choice is not DecisionKind.RESULT or self._tells_a_win_from_a_loss()
        elif has_faces and "faces" in self.broken:
            pass
        elif decision.rule_of_totals not in self.broken or (twin and rule != "twenty-one"):
            self._blame(rule, deal, decision)
        return False

    def _tells_a_win_from_a_loss(self) -> bool:
        return self.results.outcome(WIN, "win") != self.results.outcome(LOSS, "lose")

    def _on_plainer_cards(self, decision: Decision) -> Decision | None:
        """Play the same totals again. An ace and a ten become another 21 with an ace in it."""
        player, dealer = (
            "6 4 A" if is_ace_and_ten(hand) else plain_cards(hand_value(hand), len(hand))
            for hand in (decision.player, decision.dealer)
        )
        for twin in self.decisions(Deal(player, dealer)):
            totals = [list(map(hand_value, each.hands_that_matter)) for each in (twin, decision)]
            if twin.choice is decision.choice and totals[0] == totals[1]:
                return twin
        return None

    def _blame(self, rule: str, deal: Deal, decision: Decision) -> None:
        game = self.driver.play(deal)
        error = game.run.error if decision.did == CRASH else None
        if error and (error.line in self.crash_lines or self.crashes_in_every_hand):
            self._in_doubt.add(rule)
        elif rule not in self.broken:
            self.crash_lines |= {error.line} if error else set()
            words = crash(error) if error else decision.complaint
            self.broken[rule] = shown_by(game, f"{story_of(game.hands[0])} {words}")

    @cached_property
    def _dealer_ever_draws(self) -> bool:
        """A dealer who never draws shows nothing by standing."""
        decisions = (each for deal in deals_for(self.house) for each in self.decisions(deal))
        return any(each.choice is DecisionKind.DRAW and each.did is True for each in decisions)

    def _what_it_shows(self, decision: Decision, rule: str) -> Iterator[object]:
        """Yield the things in MUST_SHOW that a decision bears out."""
        is_a_result = decision.choice is DecisionKind.RESULT
        is_the_dealers = decision.rule_of_totals == "dealer"
        if rule == "twenty-one":
            if is_a_result and is_ace_and_ten(decision.player):
                yield "yours"
            # A dealer who wrongly draws on every 21 with an ace never keeps an ace and a ten.
            if is_ace_and_ten(decision.dealer) and (
                is_a_result or (is_the_dealers and decision.did)
            ):
                yield "the dealer's"
        elif rule in ("faces", "aces"):
            # Only the result, or a dealer who stands, shows what a hand was counted as.
            counted = decision.hands_that_matter if is_a_result else []
            is_a_stand = is_the_dealers and decision.did is False and decision.is_right
            if is_a_stand and self._dealer_ever_draws:
                counted = [decision.dealer]
            for hand in counted:
                aces = sum(card.rank == "Ace" for card in hand)
                yield from (card.rank for card in hand)
                yield from ["as 11" if is_soft(hand) else "as 1", "two aces"][:aces]
        elif decision.choice is not DecisionKind.DRAW or self._dealer_ever_draws:
            yield from (decision.choice, decision.should, hand_value(decision.player))
            if is_bust(decision.player) and self.house.dealer_should_hit(decision.dealer):
                yield "a low hand"

    def faults_in_later_hands(self, deals: Sequence[Deal]) -> dict[str, RuleResult]:
        """Play hands that were right alone, one after another, and return the rules that break."""
        game = self._long_game(deals)
        faults: dict[str, RuleResult] = {}
        bankroll = self.results.start
        for number, hand in enumerate(game.hands[:-1][: len(game.deals)]):
            deal, so_far = game.deals[number], replace(game, deals=game.deals[: number + 1])
            right = self.house.outcome(Hand(hand.held_by(PLAYER)), Hand(hand.held_by(DEALER)))
            was_shown = self.results.said(self.driver.play(deal).ending(), right)
            said = self.results.said(game.ending(number), right) if was_shown == right else None
            wrong = [e for e in decisions_in(hand, self.house, HandEnd(said)) if not e.is_right]
            if wrong and not faults.keys() - {"money"}:  # what follows may be the same slip
                words = f"In hand {number + 1}: {story_of(hand)} {wrong[0].complaint}"
                faults.setdefault(self._rule_of(wrong[0]), shown_by(so_far, words))

            # On the same cards, the bankroll must move as it did when this hand was the first.
            pays, shown = self.results.pays(deal), self.results.last_shown(game.ending(number))
            is_the_same = story_of(hand) == story_of(self.driver.play(deal).hands[0])
            if pays not in (-1, 0, 1) or not is_the_same or said not in (None, right):
                bankroll = None
            if bankroll is not None and pays is not None:
                bet = self.results.bets[0]
                before, bankroll = bankroll, bankroll + pays * bet
                if shown not in (None, bankroll):
                    words = (
                        f"In hand {number + 1}, you have ${before:g} and bet ${bet}. "
                        f"{story_of(hand)} It then showed ${shown:g}, not ${bankroll:g}."
                    )
                    faults.setdefault("money", shown_by(so_far, words))
        return faults

    def _long_game(self, deals: Sequence[Deal]) -> PlayedGame:
        """Spread the deals over one game, in an order that never runs out of money."""
        waiting = list(deals[:: len(deals) // LONG_GAME + 1])
        chosen, gained = [], 0.0
        while waiting:
            affordable = (deal for deal in waiting if gained + (self.results.pays(deal) or 0) >= 0)
            deal = next(affordable, None)
            if deal is None:
                break
            waiting.remove(deal)
            chosen.append(deal)
            gained += self.results.pays(deal) or 0
        return self.driver.play(*chosen or [LOSS])
