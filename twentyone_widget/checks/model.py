"""The classic game with parts that can be swapped, for trying a faulty one among the right ones."""

from collections.abc import Callable
from typing import Any

from twentyone_widget.cards import Deck, Hand
from twentyone_widget.classic import STANDARD, HouseRules, rules, transcript
from twentyone_widget.classic.house_rules import TIES


class Program:
    """It calls its parts through `self`, so `Program(is_bust=f)` uses `f` throughout."""

    card_value = staticmethod(rules.card_value)
    deal = staticmethod(rules.deal)
    settle = staticmethod(rules.settle)
    is_broke = staticmethod(rules.is_broke)

    def __init__(self, house: HouseRules = STANDARD, **parts: Callable[..., Any]) -> None:
        self.house = house
        vars(self).update(parts)

    def hand_value(self, hand: Hand) -> int:
        total = sum(map(self.card_value, hand))
        has_room = total + rules.ACE_BONUS <= rules.LIMIT
        return total + rules.ACE_BONUS if has_room and "Ace" in str(hand) else total

    def is_bust(self, hand: Hand) -> bool:
        return self.hand_value(hand) > rules.LIMIT

    def dealer_should_hit(self, hand: Hand) -> bool:
        return self.house.draws_on(self.hand_value(hand), rules.is_soft(hand))

    def outcome(self, player: Hand, dealer: Hand) -> str:
        if self.is_bust(player) or self.is_bust(dealer):
            return "lose" if self.is_bust(player) else "win"
        lead = self.hand_value(player) - self.hand_value(dealer)
        return "win" if lead > 0 else "lose" if lead < 0 else TIES[self.house.ties]

    def ask_bet(self, bankroll: int) -> int:
        while True:
            print(transcript.BET_QUESTION.format(bankroll))
            if 0 <= (bet := int(input())) <= bankroll:
                return bet

    def wants_card(self) -> bool:
        print(transcript.CARD_QUESTION)
        return input() == "y"

    def dealer_turn(self, deck: Deck, hand: Hand) -> None:
        while self.dealer_should_hit(hand):
            hand.add(deck.draw())
            print(transcript.DEALER_DREW.format(hand))

    def player_turn(self, deck: Deck, hand: Hand) -> None:
        while not self.is_bust(hand) and self.wants_card():
            hand.add(deck.draw())
            print(transcript.HIT.format(hand))

    def dealer_plays(self, deck: Deck, player: Hand, dealer: Hand) -> None:
        if not self.is_bust(player):
            self.dealer_turn(deck, dealer)

    def shuffle(self, deck: Deck) -> None:
        deck.shuffle()

    def play_hand(self, deck: Deck) -> str:
        self.shuffle(deck)
        player, dealer = self.deal(deck)
        print(transcript.DEALT.format(player, dealer.show_one()))
        self.player_turn(deck, player)
        print(transcript.REVEALED.format(dealer))
        self.dealer_plays(deck, player, dealer)
        print(transcript.RESULTS[self.outcome(player, dealer)])
        return self.outcome(player, dealer)

    def main(self, seed: int) -> None:
        deck, bankroll = Deck(seed), rules.STARTING_BANKROLL
        print(transcript.WELCOME)
        while not self.is_broke(bankroll):
            if not (bet := self.ask_bet(bankroll)):
                return
            bankroll = self.settle(bankroll, bet, self.play_hand(deck))
        print(transcript.BROKE)
