"""The rules of the classic game, one small function each.

Nothing here prints or asks. Only `deal` changes what it is given.
The few rules that a teacher may change are in `house_rules.py`.
"""

from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.cards.card import POINTS

STARTING_BANKROLL = 100
LIMIT = 21
DEALER_STANDS_ON = 17
ACE_BONUS = 10


def is_legal_bet(bet: int, bankroll: int) -> bool:
    """You bet at least a dollar, and no more than you have."""
    return 1 <= bet <= bankroll


def deal(deck: Deck) -> tuple[Hand, Hand]:
    """Two cards each, one at a time and to the player first."""
    player, dealer = Hand(), Hand()
    for _ in range(2):
        player.add(deck.draw())
        dealer.add(deck.draw())
    return player, dealer


def card_value(card: Card) -> int:
    """An ace is 1, a face card is 10, and any other card is its number."""
    return POINTS[card.rank]


def hard_total(hand: Hand) -> int:
    """The total with every ace as 1."""
    return sum(map(card_value, hand))


def is_soft(hand: Hand) -> bool:
    """A hand is soft when it has an ace that can be 11 without going over."""
    has_ace = any(card.rank == "Ace" for card in hand)
    return has_ace and hard_total(hand) + ACE_BONUS <= LIMIT


def hand_value(hand: Hand) -> int:
    """The best total: one ace is 11 if there is room for it."""
    if is_soft(hand):
        return hard_total(hand) + ACE_BONUS
    return hard_total(hand)


def is_bust(hand: Hand) -> bool:
    """A hand over 21 is bust."""
    return hand_value(hand) > LIMIT


def dealer_should_hit(hand: Hand) -> bool:
    """The dealer draws below 17 and stands on any 17, even a soft one."""
    return hand_value(hand) < DEALER_STANDS_ON


def outcome(player: Hand, dealer: Hand) -> str:
    """A bust loses, the player's first. Otherwise the higher hand wins."""
    if is_bust(player):
        return "lose"
    if is_bust(dealer) or hand_value(player) > hand_value(dealer):
        return "win"
    if hand_value(player) < hand_value(dealer):
        return "lose"
    return "push"


def settle(bankroll: int, bet: int, result: str) -> int:
    """A win adds the bet, a loss takes it, and a push changes nothing."""
    if result == "win":
        return bankroll + bet
    if result == "lose":
        return bankroll - bet
    return bankroll


def is_broke(bankroll: int) -> bool:
    """The game ends when the money does."""
    return bankroll <= 0
