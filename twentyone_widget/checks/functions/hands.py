"""Makes hands and decks for the cases. A real deck could deal each hand, and each pair of hands."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from random import Random

from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.cards.card import RANKS, SUITS
from twentyone_widget.cards.deck import NEW_DECK
from twentyone_widget.classic import rules

SPARES = "5 K 4 Q 9 J"  # extra cards in each deck, for a function that draws too many
_ACES_LAST = (*RANKS[1:], RANKS[0])  # so that a case has an ace only if it needs one
_LOW_CARDS = [card for card in NEW_DECK if rules.card_value(card) <= 7]
_SUITED = {rank: [Card(f"{rank}:{suit}") for suit in SUITS] for rank in RANKS}


def listed(text: str) -> list[Hand]:
    """Return the hands in a text such as "K 9; A 5"."""
    return [Hand(cards) for cards in text.split(";")]


# Hands that chance seldom deals, in an order in which a player could draw them.
RARE_PLAYERS = listed(
    "A A A A; A A A 8; A A K 9; K 9 A A; K Q A A; A 5 K 9; K 8 A A A; A A A A 7; 2 3 4 A; "
    "2 2 2 3 A; 2 3 4 5 6; 2 2 2 2 3 3 3 3 4; A A A A 2 2 2 2 3 3 3 K"
)
# The same for the dealer, who must stop at 17.
RARE_DEALERS = listed(
    "A 2 4; J 6 A; 2 3 A K 4; A 5 10 2; A A 5; A A 4 A; A A K 5; K 5 A A; 7 7 7; 2 2 2 2 3 3 3; "
    "2 3 2 3 2 4 K; 2 2 2 2 3 A A A A 4; 2 2 A A 6 A A 2 K"
)


def every_short_hand() -> Iterator[Hand]:
    """Yield all 2,366 ways to order two or three ranks."""
    for size in (2, 3):
        for ranks in product(_ACES_LAST, repeat=size):
            yield Hand(_suited(ranks, []))


def _draw_hand(cards: Iterator[Card], stop_at: int) -> Hand:
    """Draw two cards, and then more until the hand is worth at least `stop_at`."""
    hand = Hand([next(cards), next(cards)])
    while rules.hand_value(hand) < stop_at:
        hand.add(next(cards))
    return hand


def by_chance(rng: Random, stop_at: int) -> tuple[Hand, Hand]:
    """Return random hands for the player and the dealer. Half the time, all cards are low."""
    deck = rng.choice([NEW_DECK, _LOW_CARDS])
    cards = iter(rng.sample(deck, 24))
    return _draw_hand(cards, stop_at), _draw_hand(cards, rules.DEALER_STANDS_ON)


def each_stage(hand: Hand) -> list[Hand]:
    """Return the hand's first two cards, then its first three, and so on."""
    return [hand[:size] for size in range(2, len(hand) + 1)]


def kind_of(hand: Hand) -> tuple[int, bool, bool, bool]:
    """Return a key that is equal for hands that reach the same total in much the same way."""
    has_ace = any(card.rank == "Ace" for card in hand)
    return rules.hand_value(hand), rules.is_soft(hand), has_ace, len(hand) > 2


def one_of_each_kind(hands: Iterable[Hand]) -> list[Hand]:
    firsts: dict[object, Hand] = {}
    for hand in hands:
        firsts.setdefault(kind_of(hand), hand)
    return list(firsts.values())


def others(taken: Iterable[Card], text: str) -> list[Card]:
    """Return cards of the ranks in `text` that are not taken. A rank with none left is skipped."""
    return _suited([card.rank for card in Hand(text)], list(taken))


def pair(player: str, dealer: str) -> tuple[Hand, Hand]:
    """Return two hands with these ranks that have no card in common."""
    return Hand(player), Hand(others(Hand(player), dealer))


def pairs(players: Iterable[Hand], dealers: Sequence[Hand]) -> Iterator[tuple[Hand, Hand]]:
    """Yield each player's hand with each dealer's hand, if one deck has the cards for both."""
    for player, dealer in product(players, dealers):
        cards = _suited([card.rank for card in dealer], list(player))
        if len(cards) == len(dealer):
            yield player, Hand(cards)


def in_deal_order(player: Hand, dealer: Hand) -> list[Card]:
    """Return the cards in the order that deals these two hands."""
    return [player[0], dealer[0], player[1], dealer[1], *player[2:], *dealer[2:]]


def deck_of(cards: Sequence[Card], out: Sequence[Card] = ()) -> Deck:
    """Return a deck that starts with these cards, and lacks those that are already `out`."""
    return Deck.stacked([*cards, *others([*cards, *out], SPARES)])


def can_come_about(player: Hand, dealer: Hand) -> bool:
    """Return whether the rules let the player and the dealer draw all these cards."""
    may_draw = not any(map(rules.is_bust, each_stage(player)[:-1]))
    must_draw = all(map(rules.dealer_should_hit, each_stage(dealer)[:-1]))
    return may_draw and must_draw and (len(dealer) == 2 or not rules.is_bust(player))


def _suited(ranks: Iterable[str], taken: list[Card]) -> list[Card]:
    """Return a card of each rank, in the first suit that is not taken."""
    used = {(card.rank, card.suit) for card in taken}
    cards = []
    for rank in ranks:
        for card in _SUITED[rank]:
            if (rank, card.suit) not in used:
                used.add((rank, card.suit))
                cards.append(card)
                break
    return cards
