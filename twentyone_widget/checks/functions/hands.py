"""Hands to try. A real deck could deal each of them, and each pair."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from random import Random

from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.cards.card import RANKS, SUITS
from twentyone_widget.cards.deck import NEW_DECK
from twentyone_widget.classic import rules

SPARES = "5 K 4 Q 9 J"  # for a function that draws too many
_ACES_LAST = (*RANKS[1:], RANKS[0])  # so that a case has an ace only if it needs one
_SUITED = {rank: [Card(f"{rank}:{suit}") for suit in SUITS] for rank in RANKS}


def listed(text: str) -> list[Hand]:
    return [Hand(cards) for cards in text.split(";")]


# Hands that chance seldom deals, in an order in which a player could draw them.
RARE_PLAYERS = listed(
    "A A A A; A A A 8; A A K 9; K 9 A A; K Q A A; A 5 K 9; K 8 A A A; A A A A 7; 2 3 4 A; "
    "2 2 2 3 A; 2 3 4 5 6; 2 2 2 2 3 3 3 3 4; A A A A 2 2 2 2 3 3 3 K"
)
# And in an order in which the dealer would.
RARE_DEALERS = listed(
    "A 2 4; J 6 A; 2 3 A K 4; A 5 10 2; A A 5; A A 4 A; A A K 5; K 5 A A; 7 7 7; 2 2 2 2 3 3 3; "
    "2 3 2 3 2 4 K; 2 2 2 2 3 A A A A 4; 2 2 A A 6 A A 2 K"
)


def every_short_hand() -> Iterator[Hand]:
    """All 2,366 ways to order two or three ranks."""
    for size in (2, 3):
        for ranks in product(_ACES_LAST, repeat=size):
            yield Hand(_suited(ranks, []))


def drawn(cards: Iterator[Card], stop_at: int) -> Hand:
    """Two cards, and more until the hand is worth that much."""
    hand = Hand([next(cards), next(cards)])
    while rules.hand_value(hand) < stop_at:
        hand.add(next(cards))
    return hand


def by_chance(rng: Random, stop_at: int) -> tuple[Hand, Hand]:
    """A player's hand and a dealer's, from one deck. Half of the decks are rich in low cards."""
    deck = rng.choice([NEW_DECK, _low_cards()])
    cards = iter(rng.sample(deck, 24))
    return drawn(cards, stop_at), drawn(cards, rules.DEALER_STANDS_ON)


def each_stage(hand: Hand) -> list[Hand]:
    """The hand as it stood after each card but the first."""
    return [hand[:size] for size in range(2, len(hand) + 1)]


def kind_of(hand: Hand) -> tuple[int, bool, bool, bool]:
    """Hands of one kind have the same total, and come by it in much the same way."""
    has_ace = any(card.rank == "Ace" for card in hand)
    return rules.hand_value(hand), rules.is_soft(hand), has_ace, len(hand) > 2


def one_of_each_kind(hands: Iterable[Hand]) -> list[Hand]:
    firsts: dict[object, Hand] = {}
    for hand in hands:
        firsts.setdefault(kind_of(hand), hand)
    return list(firsts.values())


def others(taken: Iterable[Card], text: str) -> list[Card]:
    """Cards of these ranks that are still in the deck. A rank that has run out is left out."""
    return _suited([card.rank for card in Hand(text)], list(taken))


def pair(player: str, dealer: str) -> tuple[Hand, Hand]:
    return Hand(player), Hand(others(Hand(player), dealer))


def pairs(players: Iterable[Hand], dealers: Sequence[Hand]) -> Iterator[tuple[Hand, Hand]]:
    """Each player's hand with each dealer's, where one deck has the cards for both."""
    for player, dealer in product(players, dealers):
        cards = _suited([card.rank for card in dealer], list(player))
        if len(cards) == len(dealer):
            yield player, Hand(cards)


def in_deal_order(player: Hand, dealer: Hand) -> list[Card]:
    """The order of a deck that gives these two hands."""
    return [player[0], dealer[0], player[1], dealer[1], *player[2:], *dealer[2:]]


def deck_of(cards: Sequence[Card], out: Sequence[Card] = ()) -> Deck:
    """A deck that starts with these cards. It lacks those that are `out` already."""
    return Deck.stacked([*cards, *others([*cards, *out], SPARES)])


def can_come_about(player: Hand, dealer: Hand) -> bool:
    """Whether the rules let both sides draw all these cards."""
    may_draw = not any(map(rules.is_bust, each_stage(player)[:-1]))
    must_draw = all(map(rules.dealer_should_hit, each_stage(dealer)[:-1]))
    return may_draw and must_draw and (len(dealer) == 2 or not rules.is_bust(player))


def _suited(ranks: Iterable[str], taken: list[Card]) -> list[Card]:
    names = {(card.rank, card.suit) for card in taken}
    cards = []
    for rank in ranks:
        for card in _SUITED[rank]:
            if (rank, card.suit) not in names:
                names.add((rank, card.suit))
                cards.append(card)
                break
    return cards


@cache
def _low_cards() -> list[Card]:
    return [card for card in NEW_DECK if rules.card_value(card) <= 7]
