"""Judging the rules of a hand, by blaming each wrong decision on one rule.

One mistake should cost only one rule. So a wrong decision on aces or faces is tried again on plain
cards with the same totals, which we call its *twin*. If the twin is wrong too, the rule about
totals is broken. If not, the rule about those cards is. For example, a dealer who draws on King, 9
but not on 10, 9 breaks "faces". A dealer who draws on both breaks "dealer".

A rule is not kept just because nothing broke it. Right decisions must also give all the evidence
that `EVIDENCE_NEEDED` lists for it. Start at `HandJudge.judge_first_hands`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from twentyone_widget.cards import Hand, drawing
from twentyone_widget.checks.games.behaviour import KEPT, RuleResult, describe_crash
from twentyone_widget.checks.games.classic.deals import deals_for, plain_cards
from twentyone_widget.checks.games.classic.decisions import (
    CRASH,
    FACES,
    Decision,
    DecisionKind,
    HandEnd,
    decisions_in,
    describe_hand,
    is_ace_and_ten,
)
from twentyone_widget.checks.games.classic.driver import ClassicDriver
from twentyone_widget.checks.games.classic.hand_follower import DEALER, PLAYER, PlayedHand
from twentyone_widget.checks.games.classic.played_game import Deal, PlayedGame
from twentyone_widget.checks.games.classic.results import LOSS, WIN, ResultReader
from twentyone_widget.classic import HouseRules
from twentyone_widget.classic.rules import LIMIT, hand_value, is_bust, is_soft

# A rule is kept only when right decisions have shown all of these. For example, "dealer" needs one
# draw (True) and one stand (False), and "draw" needs an offer on 21. See `_evidence_from`.
EVIDENCE_NEEDED: dict[str, set[object]] = {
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


def broken_in(game: PlayedGame, message: str) -> RuleResult:
    """Return the result for a rule that this game breaks, with the cards to play it again."""
    hands = game.hands[: len(game.deals)]
    cards = [drawing.corner(card.rank) for hand in hands for card in hand.cards]
    return RuleResult.broken(message, " ".join(cards), is_a_crash=bool(game.run.error))


@dataclass(eq=False)
class HandJudge:
    """Judges the rules of a single hand, for one program."""

    driver: ClassicDriver
    results: ResultReader
    house: HouseRules
    broken: dict[str, RuleResult] = field(default_factory=dict)
    crash_lines: set[object] = field(default_factory=set)  # so that each crash is reported once
    # Rules that went wrong, but perhaps through another mistake. They are not kept, and not broken.
    _in_doubt: set[str] = field(default_factory=set)
    _decisions: dict[Deal, list[Decision]] = field(default_factory=dict)

    def judge_first_hands(self) -> dict[str, RuleResult]:
        """Play every deal as a first hand, and return the rules that are broken or kept."""
        to_judge = [
            (deal, decision)
            for deal in deals_for(self.house)
            for decision in self.decisions(deal)
            if not self._follows_from_ending_on_21(decision)
        ]
        evidence: dict[str, set[object]] = defaultdict(set)
        for deal, decision in sorted(to_judge, key=lambda pair: self._judging_order(pair[1])):
            rule = self._rule_of(decision)
            if decision.is_right or self._blame_or_excuse(rule, deal, decision):
                evidence[rule].update(self._evidence_from(decision, rule))
        kept = [rule for rule, needed in EVIDENCE_NEEDED.items() if needed <= evidence[rule]]
        return {rule: KEPT for rule in kept if rule not in self._in_doubt} | self.broken

    @cached_property
    def crashes_in_every_hand(self) -> bool:
        """Return whether both a win and a loss crash. We then blame no rule for the crash."""
        return all(self.driver.play(deal).run.error for deal in (WIN, LOSS))

    def decisions(self, deal: Deal) -> list[Decision]:
        """Return the decisions when this is the first hand of a game."""
        if deal not in self._decisions:
            game = self.driver.play(deal)
            hand = game.hands[0]
            end = None
            if game.run.error:
                end = HandEnd(CRASH)
            elif not game.is_stuck:
                outcome = self.results.outcome(deal, self._right_outcome(hand))
                end = HandEnd(outcome, self.results.pays(deal))
            self._decisions[deal] = list(decisions_in(hand, self.house, end))
        return self._decisions[deal]

    def is_right(self, deal: Deal) -> bool:
        """Return whether the hand was played rightly to its end, whatever it paid."""
        all_right = all(
            decision.is_right or decision.kind is DecisionKind.PAY
            for decision in self.decisions(deal)
        )
        return all_right and not self.driver.play(deal).is_stuck

    def _right_outcome(self, hand: PlayedHand) -> str:
        return self.house.outcome(Hand(hand.held_by(PLAYER)), Hand(hand.held_by(DEALER)))

    def _follows_from_ending_on_21(self, decision: Decision) -> bool:
        """Return whether the decision is wrong only because the program ends a hand on any 21.

        Such a program takes 21 for a bust or for a win. We blame the missing offer of a card, and
        not also the dealer's turn and the result that it skips.
        """
        is_on_21 = hand_value(decision.player) == LIMIT and not is_ace_and_ten(decision.player)
        comes_after = is_on_21 and decision.kind is not DecisionKind.OFFER
        return comes_after and self._ends_the_hand_on_21 and not decision.is_right

    @cached_property
    def _ends_the_hand_on_21(self) -> bool:
        """Return whether the player is not asked on 21, and the dealer then does not draw."""
        skipped = {
            decision.kind
            for decision in self.decisions(Deal("10 5 6", "10 3 6"))
            if decision.actual is False and not decision.is_right
        }
        return {DecisionKind.OFFER, DecisionKind.DRAW} <= skipped

    def _rule_of(self, decision: Decision) -> str:
        """Return the rule that this decision tests."""
        if self._is_ace_at_the_limit(decision):
            return "soft" if is_soft(decision.dealer) else "dealer"
        if decision.rule_of_cards:
            return decision.rule_of_cards
        is_on_21 = decision.kind is DecisionKind.OFFER and hand_value(decision.player) == LIMIT
        if is_on_21 and decision.actual is False and self._loses_on_21():
            return "bust"  # the program takes 21 for a bust
        return decision.rule_of_totals

    def _is_ace_at_the_limit(self, decision: Decision) -> bool:
        """Return whether the dealer has exactly the total to stand on, and a hand has an ace."""
        return (
            decision.rule_of_totals == "dealer"
            and decision.rule_of_cards == "aces"
            and hand_value(decision.dealer) == self.house.dealer_stands_on
        )

    def _judging_order(self, decision: Decision) -> tuple[int, bool]:
        """Return a sort key that puts plain cards first, as they can explain a later mistake.

        The first wrong decision of a rule becomes its example. So a dealer's draw comes late if the
        special cards are only in the player's hand, which would make a confusing example.
        """
        stage = [None, "faces", "aces", "twenty-one"].index(decision.rule_of_cards)
        if self._is_ace_at_the_limit(decision):
            stage = 4
        has_plain_dealer = all(card.rank.isdigit() for card in decision.dealer)
        return stage, decision.kind is DecisionKind.DRAW and has_plain_dealer

    def _loses_on_21(self) -> bool:
        """Return whether 21 loses against 19, though 20 wins."""
        on_21 = self.results.outcome(Deal("10 5 6", "10 9"), "win")
        on_20 = self.results.outcome(WIN, "win")
        return on_21 == "lose" and on_20 == "win"

    def _blame_or_excuse(self, rule: str, deal: Deal, decision: Decision) -> bool:
        """Blame a wrong decision on its rule, unless another mistake explains it.

        Return True if the decision still shows that its special cards count rightly. For example,
        a dealer who wrongly draws on both King, 7 and 10, 7 does count a king as 10.
        """
        if decision.rule_of_cards is None:
            self._blame(rule, deal, decision)
            return False
        twin = self._twin_of(decision)
        is_twin_right = twin and twin.is_right
        if self._is_ace_at_the_limit(decision) and ("aces" in self.broken or not is_twin_right):
            # We can judge a soft 17 only if aces count rightly, and the dealer stands on a hard 17.
            if rule == "soft":
                self._in_doubt.add(rule)
            return False
        if twin and twin.actual == decision.actual and not is_twin_right:
            # If every hand gets the same result, then two equal results show nothing.
            return decision.kind is not DecisionKind.RESULT or self._tells_a_win_from_a_loss()
        has_faces = any(card.rank in FACES for hand in decision.hands_that_matter for card in hand)
        if has_faces and "faces" in self.broken:
            return False
        if decision.rule_of_totals not in self.broken or (twin and rule != "twenty-one"):
            self._blame(rule, deal, decision)
        return False

    def _tells_a_win_from_a_loss(self) -> bool:
        return self.results.outcome(WIN, "win") != self.results.outcome(LOSS, "lose")

    def _twin_of(self, decision: Decision) -> Decision | None:
        """Return the same decision on plain cards with the same totals, if the program reaches it.

        An ace and a ten become 6, 4, Ace. That is still a 21 with an ace, so any difference comes
        from treating the two cards as a "blackjack", and not from counting the ace wrongly.
        """
        player, dealer = (
            "6 4 A" if is_ace_and_ten(hand) else plain_cards(hand_value(hand), len(hand))
            for hand in (decision.player, decision.dealer)
        )
        totals = list(map(hand_value, decision.hands_that_matter))
        for twin in self.decisions(Deal(player, dealer)):
            if (
                twin.kind is decision.kind
                and list(map(hand_value, twin.hands_that_matter)) == totals
            ):
                return twin
        return None

    def _blame(self, rule: str, deal: Deal, decision: Decision) -> None:
        """Mark the rule as broken, unless the decision is a crash that is reported elsewhere."""
        game = self.driver.play(deal)
        error = game.run.error if decision.actual == CRASH else None
        if error and (error.line in self.crash_lines or self.crashes_in_every_hand):
            self._in_doubt.add(rule)
        elif rule not in self.broken:
            if error:
                self.crash_lines.add(error.line)
            fault = describe_crash(error) if error else decision.complaint
            self.broken[rule] = broken_in(game, f"{describe_hand(game.hands[0])} {fault}")

    @cached_property
    def _dealer_ever_draws(self) -> bool:
        """Return whether any hand has a dealer's draw. If none has, standing proves nothing."""
        return any(
            decision.kind is DecisionKind.DRAW and decision.actual is True
            for deal in deals_for(self.house)
            for decision in self.decisions(deal)
        )

    def _evidence_from(self, decision: Decision, rule: str) -> Iterator[object]:
        """Yield what a decision shows about its rule, in the terms of `EVIDENCE_NEEDED`."""
        is_a_result = decision.kind is DecisionKind.RESULT
        is_the_dealers = decision.rule_of_totals == "dealer"
        if rule == "twenty-one":
            if is_a_result and is_ace_and_ten(decision.player):
                yield "yours"
            # A dealer who wrongly draws on every 21 with an ace never ends on an ace and a ten.
            dealer_drew = is_the_dealers and decision.actual
            if is_ace_and_ten(decision.dealer) and (is_a_result or dealer_drew):
                yield "the dealer's"
        elif rule in ("faces", "aces"):
            # Only the result, or a dealer who stands, shows what a hand was counted as.
            counted = decision.hands_that_matter if is_a_result else []
            is_a_stand = is_the_dealers and decision.actual is False and decision.is_right
            if is_a_stand and self._dealer_ever_draws:
                counted = [decision.dealer]
            for hand in counted:
                ranks = [card.rank for card in hand]
                yield from ranks
                if "Ace" in ranks:
                    yield "as 11" if is_soft(hand) else "as 1"
                if ranks.count("Ace") > 1:
                    yield "two aces"
        elif decision.kind is not DecisionKind.DRAW or self._dealer_ever_draws:
            yield from (decision.kind, decision.expected, hand_value(decision.player))
            if is_bust(decision.player) and self.house.dealer_should_hit(decision.dealer):
                yield "a low hand"  # on which the dealer would draw, if the player were not bust

    def faults_in_later_hands(self, deals: Sequence[Deal]) -> dict[str, RuleResult]:
        """Play hands that were right alone, one after another, and return the rules that break.

        This finds what one hand leaves behind for the next, such as a total that is not reset.
        """
        game = self._long_game(deals)
        faults: dict[str, RuleResult] = {}
        bankroll = self.results.start  # what it should be, or None once we cannot be sure
        finished_hands = game.hands[:-1]
        for number, (deal, hand) in enumerate(zip(game.deals, finished_hands, strict=False)):
            so_far = replace(game, deals=game.deals[: number + 1])
            story = describe_hand(hand)
            expected = self._right_outcome(hand)
            # We trust our reading of the result only if it was right when this hand was the first.
            said = None
            if self.results.said(self.driver.play(deal).ending(), expected) == expected:
                said = self.results.said(game.ending(number), expected)
            decisions = decisions_in(hand, self.house, HandEnd(said))
            wrong = [decision for decision in decisions if not decision.is_right]
            # Only the first wrong decision counts, since later ones may come from the same mistake.
            if wrong and faults.keys() <= {"money"}:
                message = f"In hand {number + 1}: {story} {wrong[0].complaint}"
                faults.setdefault(self._rule_of(wrong[0]), broken_in(so_far, message))

            # On the same cards, the bankroll must change as it did when this hand was the first.
            pays = self.results.pays(deal)
            shown = self.results.last_shown(game.ending(number))
            has_same_cards = story == describe_hand(self.driver.play(deal).hands[0])
            if pays not in (-1, 0, 1) or not has_same_cards or said not in (None, expected):
                bankroll = None
            if bankroll is not None and pays is not None:
                bet = self.results.bets[0]
                before = bankroll
                bankroll += pays * bet
                if shown not in (None, bankroll):
                    message = (
                        f"In hand {number + 1}, you have ${before:g} and bet ${bet}. "
                        f"{story} Your program then showed ${shown:g}, not ${bankroll:g}."
                    )
                    faults.setdefault("money", broken_in(so_far, message))
        return faults

    def _long_game(self, deals: Sequence[Deal]) -> PlayedGame:
        """Play an even sample of the deals as one game, in an order that never loses overall."""
        step = len(deals) // LONG_GAME + 1
        remaining = list(deals[::step])
        chosen = []
        gained = 0.0  # in bets
        while remaining:
            affordable = (
                deal for deal in remaining if gained + (self.results.pays(deal) or 0) >= 0
            )
            deal = next(affordable, None)
            if deal is None:
                break
            remaining.remove(deal)
            chosen.append(deal)
            gained += self.results.pays(deal) or 0
        return self.driver.play(*chosen or [LOSS])
