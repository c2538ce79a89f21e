"""Working versions of the classic game's exercises, for a later lesson to build on."""

from twentyone_widget.cards import Deck, Hand
from twentyone_widget.classic import transcript
from twentyone_widget.classic.answers import parse_dollars, parse_yes
from twentyone_widget.classic.rules import (
    STARTING_BANKROLL,
    card_value,
    deal,
    dealer_should_hit,
    hand_value,
    is_broke,
    is_bust,
    is_legal_bet,
    outcome,
    settle,
)

__all__ = [
    "ask_bet",
    "card_value",
    "deal",
    "dealer_should_hit",
    "dealer_turn",
    "hand_value",
    "is_bust",
    "main",
    "outcome",
    "play_hand",
    "player_turn",
    "settle",
    "wants_card",
]


def dealer_turn(deck: Deck, hand: Hand) -> None:
    """Draw for the dealer until the rules say to stop, and show each card."""
    while dealer_should_hit(hand):
        hand.add(deck.draw())
        print(transcript.DEALER_DREW.format(hand))


def ask_bet(bankroll: int) -> int:
    """Ask until the answer is a legal bet, or 0 to quit."""
    while True:
        print(transcript.BET_QUESTION.format(bankroll))
        try:
            bet = parse_dollars(input())
        except ValueError as reason:
            print(reason)
            continue
        if bet == 0 or is_legal_bet(bet, bankroll):
            return bet


def wants_card() -> bool:
    """Ask whether the player wants another card."""
    while True:
        print(transcript.CARD_QUESTION)
        try:
            return parse_yes(input())
        except ValueError as reason:
            print(reason)


def player_turn(deck: Deck, hand: Hand) -> None:
    """Draw for the player until they say no or go bust."""
    while not is_bust(hand) and wants_card():
        hand.add(deck.draw())
        print(transcript.HIT.format(hand))


def play_hand(deck: Deck) -> str:
    """Play one hand, from the shuffle to the result."""
    deck.shuffle()
    player, dealer = deal(deck)
    print(transcript.DEALT.format(player, dealer.show_one()))
    player_turn(deck, player)
    print(transcript.REVEALED.format(dealer))
    if not is_bust(player):
        dealer_turn(deck, dealer)
    result = outcome(player, dealer)
    print(transcript.RESULTS[result])
    return result


def main(seed: int | None = None) -> None:
    """Play hands until the player quits or has no money."""
    deck, bankroll = Deck(seed), STARTING_BANKROLL
    print(transcript.WELCOME)
    while not is_broke(bankroll):
        bet = ask_bet(bankroll)
        if bet == 0:
            return
        bankroll = settle(bankroll, bet, play_hand(deck))
    print(transcript.BROKE)
