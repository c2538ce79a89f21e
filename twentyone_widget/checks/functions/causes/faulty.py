"""Functions that are wrong on purpose, in the ways that beginners' functions are wrong.

`mistakes.py` gives each one an id. Lesson 03b also uses some as the bugs that examples must catch.
"""

from collections.abc import Callable

from twentyone_widget import supplied
from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.cards.card import RANKS
from twentyone_widget.classic import transcript
from twentyone_widget.classic.rules import (
    card_value,
    dealer_should_hit,
    hand_value,
    hard_total,
    is_bust,
    is_soft,
    outcome,
    settle,
)


def value_by_position(card: Card) -> int:
    """Count a jack as 11, a queen as 12 and a king as 13."""
    return RANKS.index(card.rank) + 1


def total_by_position(hand: Hand) -> int:
    low = sum(map(value_by_position, hand))
    has_ace = any(card.rank == "Ace" for card in hand)
    return low + 10 if has_ace and low <= 11 else low


def ace_is_11(card: Card) -> int:
    return 11 if card.rank == "Ace" else card_value(card)


def demoting_aces(hand: Hand, most: int) -> int:
    """Count every ace as 11, and change at most `most` of them to 1 if the hand is bust."""
    total = sum(map(ace_is_11, hand))
    for _ in range(most):
        if total > max(21, hard_total(hand)):
            total -= 10
    return total


def demoting_all_aces(hand: Hand) -> int:
    """Count every ace as 11, or every ace as 1 if the hand would be bust."""
    total = sum(map(ace_is_11, hand))
    return total if total <= 21 else hard_total(hand)


def deciding_aces_in_turn(hand: Hand) -> int:
    """Choose each ace's value from only the cards before it."""
    total = 0
    for card in hand:
        total += ace_is_11(card) if total <= 10 else card_value(card)
    return total


def seeing_aces_in(part: slice, hand: Hand) -> int:
    """Let an ace count 11 only if it is in this part of the hand."""
    has_ace = any(card.rank == "Ace" for card in hand[part])
    return hand_value(hand) if has_ace else hard_total(hand)


def upgrading_below_21(hand: Hand) -> int:
    """Count an ace as 11 only if the total stays below 21."""
    return hand_value(hand) if hand_value(hand) < 21 else hard_total(hand)


def adding_11(hand: Hand, up_to: int) -> int:
    """Count each ace as 1. If a soft hand then has at most `up_to`, add 11 where 10 is right."""
    low = hard_total(hand)
    return low + 11 if is_soft(hand) and low <= up_to else low


def hits_soft_17(hand: Hand) -> bool:
    return dealer_should_hit(hand) or (hand_value(hand) == 17 and is_soft(hand))


def tie_is(result: str, player: Hand, dealer: Hand) -> str:
    return outcome(player, dealer).replace("push", result)


def tie_first(player: Hand, dealer: Hand) -> str:
    return "push" if hand_value(player) == hand_value(dealer) else outcome(player, dealer)


def dealer_bust_first(player: Hand, dealer: Hand) -> str:
    return "win" if is_bust(dealer) else outcome(player, dealer)


def ignoring_busts(ignores_player: bool, ignores_dealer: bool, player: Hand, dealer: Hand) -> str:
    """Compare the totals even if the player is bust, or the dealer, or either."""
    if is_bust(player) and not ignores_player:
        return "lose"
    if is_bust(dealer) and not ignores_dealer:
        return "win"
    if hand_value(player) == hand_value(dealer):
        return "push"
    return "win" if hand_value(player) > hand_value(dealer) else "lose"


def blackjack_wins(player: Hand, dealer: Hand) -> str:
    """Let the player's 21 of two cards beat the dealer's 21 of more cards."""
    natural = len(player) == 2 < len(dealer) and hand_value(player) == 21
    return "win" if natural else outcome(player, dealer)


def any_21_wins(most_cards: int, player: Hand, dealer: Hand) -> str:
    is_special = hand_value(player) == 21 and len(player) <= most_cards
    return "win" if is_special else outcome(player, dealer)


def push_loses(bankroll: int, bet: int, result: str) -> int:
    return settle(bankroll, bet, result.replace("push", "lose"))


def push_empties(bankroll: int, bet: int, result: str) -> int:
    return 0 if result == "push" else settle(bankroll, bet, result)


def deal_in_order(order: str, deck: Deck) -> tuple[Hand, Hand]:
    """Deal in an order such as "ppdd", where "p" is the player and "d" is the dealer."""
    hands = {"p": Hand(), "d": Hand()}
    for who in order:
        hands[who].add(deck.draw())
    return hands["p"], hands["d"]


def dealer_draws_at_most(most: int, deck: Deck, hand: Hand) -> None:
    _draw_while(lambda: dealer_should_hit(hand) and len(hand) < 2 + most, deck, hand)


def ask_until(accept: Callable[[int, int], bool], bankroll: int) -> int:
    """Ask for a bet until `accept(bet, bankroll)` is true."""
    while True:
        print(transcript.BET_QUESTION.format(bankroll))
        bet = int(input())
        if accept(bet, bankroll):
            return bet


def ask_twice(bankroll: int) -> int:
    bet = ask_until(lambda *_: True, bankroll)
    return bet if 0 <= bet <= bankroll else ask_until(lambda *_: True, bankroll)


def retry_and_forget(bankroll: int, keep_first: bool) -> int | None:
    """Ask again after a bad bet, but return the first answer or None."""
    bet = ask_until(lambda *_: True, bankroll)
    if 0 <= bet <= bankroll:
        return bet
    supplied.ask_bet(bankroll)
    return bet if keep_first else None


def answer_as_typed() -> str:
    return input(f"{transcript.CARD_QUESTION}\n")


def any_answer_is_yes() -> bool:
    return bool(answer_as_typed())


def player_draws_below(limit: int, deck: Deck, hand: Hand, most: int = 52) -> None:
    while hand_value(hand) < limit and len(hand) < 2 + most and supplied.wants_card():
        hand.add(deck.draw())
        print(transcript.HIT.format(hand))


def play_hand(
    deck: Deck, dealer_plays: Callable[..., None] | None = None, shuffles: int = 1
) -> str:
    """Play a hand, but with another dealer's turn or another number of shuffles."""
    for _ in range(shuffles):
        deck.shuffle()
    player, dealer = supplied.deal(deck)
    print(transcript.DEALT.format(player, dealer.show_one()))
    supplied.player_turn(deck, player)
    print(transcript.REVEALED.format(dealer))
    if dealer_plays:
        dealer_plays(deck, player, dealer)
    elif not is_bust(player):
        supplied.dealer_turn(deck, dealer)
    print(transcript.RESULTS[outcome(player, dealer)])
    return outcome(player, dealer)


def dealer_always_plays(deck: Deck, player: Hand, dealer: Hand) -> None:
    supplied.dealer_turn(deck, dealer)


def dealer_chases_player(deck: Deck, player: Hand, dealer: Hand) -> None:
    _draw_while(lambda: hand_value(dealer) < hand_value(player) <= 21, deck, dealer)


def _draw_while(condition: Callable[[], bool], deck: Deck, dealer: Hand) -> None:
    while condition():
        dealer.add(deck.draw())
        print(transcript.DEALER_DREW.format(dealer))
