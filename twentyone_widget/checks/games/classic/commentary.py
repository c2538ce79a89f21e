"""What a replay shows: the hands that the program holds, its bankroll, and its wrong decisions."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from twentyone_widget.cards import Card, Hand
from twentyone_widget.checks.games.classic.decisions import (
    PAYS,
    VERBS,
    HandEnd,
    decisions_in,
    rank_names,
)
from twentyone_widget.checks.games.classic.driver import ClassicDriver
from twentyone_widget.checks.games.classic.game_rules import SHOWS_BOTH_CARDS, secret_cards_of
from twentyone_widget.checks.games.classic.hand_follower import (
    DEALER,
    PLAYER,
    RIGHT_ORDER,
    PlayedHand,
)
from twentyone_widget.checks.games.classic.replay import Replay
from twentyone_widget.checks.games.classic.results import ResultReader, numbers_in
from twentyone_widget.checks.games.classic.variables import (
    HeldHand,
    Variable,
    find_bankroll,
    hands_in,
    holds_our_cards,
    is_among,
    numbers_held,
)
from twentyone_widget.checks.games.questions import QuestionKind
from twentyone_widget.classic import HouseRules, rules, transcript
from twentyone_widget.student_code.running import Memory


@dataclass
class ShownTable:
    """All that the panel shows of a replay, apart from its log and its chart."""

    hands: list[HeldHand] = field(default_factory=list)  # unnamed if we cannot find them in memory
    in_no_hand: list[Card] = field(default_factory=list)  # drawn, and then lost
    hidden: Card | None = None
    is_past: bool = False  # whether the program has let go of these hands since the hand ended
    outcome: str = ""  # by the rules, once a hand has been played rightly
    bankroll: float | None = None
    bankroll_name: str = ""
    remarks: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Commentator:
    """Describes any replay of one version of a program, and says where it breaks the rules."""

    driver: ClassicDriver
    house: HouseRules

    @cached_property
    def results(self) -> ResultReader:
        return ResultReader(self.driver)

    @cached_property
    def secret_cards(self) -> list[int]:
        """Return which of the dealer's first two cards are secret during the player's turn."""
        return secret_cards_of(self.driver) if self.driver.asks_for(QuestionKind.CARD) else [1]

    @cached_property
    def _holds_our_cards(self) -> bool:
        return holds_our_cards(self.driver)

    @cached_property
    def _bankroll(self) -> Variable | None:
        return find_bankroll(self.driver, self.results)

    def table(self, replay: Replay) -> ShownTable:
        """Return what the panel should show at the point where the replay stopped."""
        table = ShownTable(hidden=self._hidden_card(replay))
        latest = [replay.memories[-1]] if replay.asks else reversed(replay.memories)
        amounts = map(self._money_in, latest)
        table.bankroll = next((amount for amount in amounts if amount is not None), None)
        table.bankroll_name = self._bankroll[1] if self._bankroll else ""
        number = self._hand_on_the_table(replay)
        if number is None:
            start = rules.STARTING_BANKROLL
            if table.bankroll not in (None, start) and not replay.moves:
                table.remarks.append(f"The bankroll should start at ${start}.")
            return table
        self._lay_out(table, replay, replay.played_hands[number])
        if self.driver.asks_for(QuestionKind.CARD):
            table.remarks += self._faults_in_the_deal(replay, replay.played_hands[number])
            table.remarks += self._faults_in_the_play(table, replay, number)
        return table

    def _hand_on_the_table(self, replay: Replay) -> int | None:
        """Return the number of the hand to show, or None if the table is empty.

        A program may deal the next hand before its bet. We do not show that hand yet.
        """
        for number, hand in reversed(list(enumerate(replay.played_hands))):
            awaits_a_bet = hand is replay.played_hands[-1] and replay.asks is QuestionKind.BET
            has_no_bet = self.results.bets and (hand.bet in (None, "0") or awaits_a_bet)
            is_early = has_no_bet and hand.opening is None
            if hand.cards and not is_early:
                return number
            if hand.bet is not None:  # another bet, even of 0, has cleared the table
                break
        return None

    def _hidden_card(self, replay: Replay) -> Card | None:
        """Return the dealer's secret card, if the player's turn has not ended yet."""
        hand = replay.played_hands[-1]
        is_over = hand.stood or rules.is_bust(Hand(hand.held_by(PLAYER)))
        if replay.asks in (None, QuestionKind.AGAIN):
            return None
        if is_over and replay.asks is not QuestionKind.CARD:
            return None
        dealer = hand.held_by(DEALER)
        if self.secret_cards and self.secret_cards[-1] < len(dealer):
            return dealer[self.secret_cards[-1]]
        return None

    def _money_in(self, memory: Memory | None) -> float | None:
        return numbers_held(memory).get(self._bankroll) if memory and self._bankroll else None

    def _lay_out(self, table: ShownTable, replay: Replay, hand: PlayedHand) -> None:
        """Put the program's hands on the table.

        Once a hand is over, its variables may be gone. We then go back through the pictures of
        memory, and take the latest one that holds the most of its cards.
        """
        if not self._holds_our_cards:
            table.hands = [HeldHand("", hand.held_by(owner), owner) for owner in (DEALER, PLAYER)]
            return
        table.in_no_hand = hand.cards
        is_in_play = replay.asks is QuestionKind.CARD
        for memory in [replay.memories[-1]] if is_in_play else reversed(replay.memories):
            hands = hands_in(memory, hand)
            held = [card for held_hand in hands for card in held_hand.cards]
            missing = [card for card in hand.cards if not is_among(card, held)]
            if len(missing) < len(table.in_no_hand):
                table.hands, table.in_no_hand = hands, missing
                table.is_past = memory is not replay.memories[-1] or not replay.asks
            if not missing:
                break

    def _faults_in_the_deal(self, replay: Replay, hand: PlayedHand) -> Iterator[str]:
        if hand.first_card not in replay.shuffles:
            yield "Your program did not shuffle before this hand."
        if self.driver.order != RIGHT_ORDER:
            yield "The cards should go to you, the dealer, you, and the dealer."
        if not self.secret_cards:
            yield SHOWS_BOTH_CARDS

    def _faults_in_the_play(self, table: ShownTable, replay: Replay, number: int) -> list[str]:
        """Return the faults in a hand. Wrong cards come first, as they explain the rest."""
        hand = replay.played_hands[number]
        is_over = number < len(replay.played_hands) - 1 or replay.asks in (None, QuestionKind.AGAIN)
        if faults := list(_misplaced_cards(table, hand)):
            return faults
        player, dealer = Hand(hand.held_by(PLAYER)), Hand(hand.held_by(DEALER))
        if rules.is_bust(player) and replay.asks is QuestionKind.CARD and not is_over:
            return [f"You are bust on {rank_names(player)}, but your program offers another card."]
        decisions = decisions_in(hand, self.house, HandEnd() if is_over else None)
        first_wrong: dict[object, str] = {}  # of each kind
        for decision in decisions:
            if not decision.is_right:
                first_wrong.setdefault(decision.kind, decision.complaint)
        if first_wrong or not is_over:
            return list(first_wrong.values())
        table.outcome = self.house.outcome(player, dealer)
        return list(self._faults_in_the_result(table, replay, number))

    def _faults_in_the_result(
        self, table: ShownTable, replay: Replay, number: int
    ) -> Iterator[str]:
        """Yield the faults in the result and the payment of a hand that was played rightly."""
        hand = replay.played_hands[number]
        expected = table.outcome
        end = next((position for later, position in replay.answered_at if later > number), None)
        ending = replay.run.printed[hand.turn_ends_at : end]
        # The sample's own lines are surer than the signs that we have learnt.
        announced = [outcome for outcome, line in transcript.RESULTS.items() if line in ending]
        said = announced[0] if len(announced) == 1 else self.results.said(ending, expected)
        if said is not None and said != expected:
            yield (
                f"You should {VERBS[expected]}, "
                f"but your program prints the words for when you {VERBS[said]}."
            )

        # A program may pay only after it has asked whether to play again.
        ended_on_a_typed_answer = replay.moves and replay.moves[-1].kind is QuestionKind.OTHER
        has_ended_in_play = not replay.asks and not ended_on_a_typed_answer
        is_paid = replay.asks is QuestionKind.BET or has_ended_in_play
        before = self._money_in(replay.at_the_bet.get(number))
        bets = numbers_in(hand.bet or "")
        if is_paid and before is not None and table.bankroll is not None and len(bets) == 1:
            after = before + PAYS[expected] * bets[0]
            if table.bankroll != after:
                yield (
                    f"You bet ${bets[0]:.12g} and {VERBS[expected]}, so `{table.bankroll_name}` "
                    f"should go from {before:.12g} to {after:.12g}. "
                    f"But its value is {table.bankroll:.12g}."
                )


def _misplaced_cards(table: ShownTable, hand: PlayedHand) -> Iterator[str]:
    """Yield each way in which the program's hands differ from the cards that were dealt."""
    if table.in_no_hand:
        shown = [card for card in table.in_no_hand if card is not table.hidden]
        what = rank_names(shown) if shown == table.in_no_hand else "a card"
        yield f"Your program drew {what} from the deck, but did not keep that in a hand."
        return
    for owner, whose in ((DEALER, "the dealer"), (PLAYER, "you")):
        hands = [held for held in table.hands if owner in held.owners]
        dealt = hand.held_by(owner)
        dealt_ids = sorted(map(id, dealt))
        if not hands or any(sorted(map(id, held.cards)) == dealt_ids for held in hands):
            continue
        held = hands[0]
        old = [card for card in held.cards if not is_among(card, hand.cards)]
        if old:
            yield f"`{held.name}` still holds {rank_names(old)} from before this hand."
        else:
            yield f"`{held.name}` holds other cards than the {len(dealt)} that went to {whose}."
