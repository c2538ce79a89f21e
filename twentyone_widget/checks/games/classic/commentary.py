"""What a replay shows: the hand on the table, the bankroll, and where it departs from the rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from twentyone_widget.cards import Hand
from twentyone_widget.checks.games.classic.decisions import (
    PAYS,
    VERBS,
    HandEnd,
    decisions_in,
    ranks,
)
from twentyone_widget.checks.games.classic.driver import ClassicDriver
from twentyone_widget.checks.games.classic.following import DEALER, PLAYER, RIGHT_ORDER, PlayedHand
from twentyone_widget.checks.games.classic.game_rules import kept_secret
from twentyone_widget.checks.games.classic.replay import Replay
from twentyone_widget.checks.games.classic.results import Results, numbers_in
from twentyone_widget.checks.games.questions import Kind
from twentyone_widget.classic import HouseRules, rules


@dataclass(eq=False)
class Commentator:
    """It knows one version of a program, and is asked about any replay of it."""

    driver: ClassicDriver
    house: HouseRules

    @cached_property
    def results(self) -> Results:
        return Results(self.driver)

    @cached_property
    def secret_cards(self) -> list[int]:
        """Which of the dealer's first two the program keeps to itself during the player's turn."""
        return kept_secret(self.driver) if self.driver.asks_for(Kind.CARD) else [1]

    def on_the_table(self, replay: Replay) -> int | None:
        """The last hand that has begun for the player. A program may deal the next one early."""
        for number, hand in reversed(list(enumerate(replay.hands))):
            awaits_a_bet = hand is replay.hands[-1] and replay.asks is Kind.BET
            has_no_bet = self.results.bets and (hand.bet in (None, "0") or awaits_a_bet)
            is_early = has_no_bet and hand.opening is None
            if hand.cards and not is_early:
                return number
        return None

    def is_over(self, replay: Replay, number: int) -> bool:
        return number < len(replay.hands) - 1 or replay.asks in (None, Kind.AGAIN)

    def bankroll(self, replay: Replay, end: int | None = None) -> float | None:
        """The last that it printed."""
        if not replay.follows:
            return None
        end = len(replay.run.printed) if end is None else end
        recent = [0, *(at for _, at in replay.answered_at if at < end)]
        for start in reversed(recent):
            shown = self.results.last_shown(replay.text(start, end))
            if shown is not None:
                return shown
            end = start
        first = self.results.start
        return first if first in numbers_in(replay.run.printed) else None

    def outcome(self, hand: PlayedHand) -> str:
        return self.house.outcome(Hand(hand.held_by(PLAYER)), Hand(hand.held_by(DEALER)))

    def has_faults(self, hand: PlayedHand) -> bool:
        return bool(self._faults_in_the_turns(hand, is_over=True))

    def _faults_in_the_turns(self, hand: PlayedHand, is_over: bool) -> list[str]:
        """Return the first wrong decision of each turn, as the marker would judge it."""
        decisions = list(decisions_in(hand, self.house, HandEnd() if is_over else None))
        first = {each.choice: each for each in reversed(decisions) if not each.is_right}
        return [each.complaint for each in reversed(first.values())]

    def departures(self, replay: Replay) -> Iterator[str]:
        """In the hand on the table, and in the one before if this press ended that too."""
        number = self.on_the_table(replay)
        if number is None:
            start = self.bankroll(replay)
            if start not in (None, rules.STARTING_BANKROLL) and not replay.moves:
                yield f"The bankroll should start at ${rules.STARTING_BANKROLL}, not ${start:g}."
            return
        last_answered = replay.answered_at[-1][0] if replay.answered_at else number
        for each in range(min(last_answered, number), number + 1):
            yield from self._in_a_hand(replay, each)

    def _in_a_hand(self, replay: Replay, number: int) -> Iterator[str]:
        hand, is_over = replay.hands[number], self.is_over(replay, number)
        if not self.driver.asks_for(Kind.CARD) or not hand.cards:
            return
        if hand.first_card not in replay.shuffles:
            yield "It did not shuffle before this hand."
        if self.driver.order != RIGHT_ORDER:
            yield "The cards should go to you, the dealer, you, and the dealer."
        if not self.secret_cards:
            yield "What it prints during your turn gives away both of the dealer's cards."
        if rules.is_bust(Hand(hand.held_by(PLAYER))) and replay.asks is Kind.CARD and not is_over:
            yield f"You are bust on {ranks(hand.held_by(PLAYER))}, but it offers another card."
        faults = self._faults_in_the_turns(hand, is_over)
        yield from faults
        if is_over and not faults:
            yield from self._in_the_result(replay, number)

    def _in_the_result(self, replay: Replay, number: int) -> Iterator[str]:
        hand, should = replay.hands[number], self.outcome(replay.hands[number])
        first = next((at for each, at in replay.answered_at if each == number), 0)
        last = next((at for each, at in replay.answered_at if each > number), None)
        ending = replay.text(hand.turn_ends_at, last)
        before, after = self.bankroll(replay, first), self.results.last_shown(ending)
        bets = numbers_in(hand.bet or "")
        if before is not None and after is not None and len(bets) == 1:
            right = before + PAYS[should] * bets[0]
            if after != right:
                yield f"You should {VERBS[should]}, and have ${right:g}. It shows ${after:g}."
        elif (said := self.results.said(ending, should)) not in (None, should):
            yield f"You should {VERBS[should]}, but it prints what it does when you {VERBS[said]}."
