"""What each exercise is tried on: chosen edge cases and seeded ones, smallest first."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from random import Random
from typing import Any

from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.cards.card import RANKS
from twentyone_widget.cards.deck import NEW_DECK
from twentyone_widget.classic import rules
from twentyone_widget.table.rules import CARDS

SPARE_CARDS = "5 K 4 Q 9 J"  # for a function that draws too many


def _hands(text: str) -> list[Hand]:
    return [Hand(cards) for cards in text.split(";")]


# In an order in which a player could draw them.
LOW_ACES = _hands("A A A; K A A; A 4 7")
HIGH_ACES = _hands("A 5 5; A A 9; A A A A; A A A 8; A A K 9; A A A A 7")
NEAR_THE_LIMIT = _hands("A 6 K; K Q A; K 5 6; K 5 7; K Q 2; K Q A A; A 5 K 9")
LONG_HANDS = _hands("2 3 4 5 6; 2 2 2 2 3 3 3 3 4; A A A A 2 2 2 2 3 3 3 K")
PLAYER_HANDS = LOW_ACES + HIGH_ACES + NEAR_THE_LIMIT + LONG_HANDS
# In an order in which the dealer would draw them.
DEALER_HANDS = _hands(
    "K A; A 6; K 7; K 8; K 9; K Q; 2 3 A K 4; A 5 10 2; A A 5; A A 4 A; A A K 5; K 6 A; K 6 5; "
    "K 6 6; K 5 A A; 7 7 7"
)
LONG_DRAWS = _hands("A 2 4; 2 2 2 2 3 3 3; 2 3 2 3 2 4 K; 2 2 2 2 3 A A A A 4; 2 2 A A 6 A A 2 K")


@dataclass(frozen=True)
class Case:
    args: tuple[Any, ...]
    answers: tuple[str, ...] = ()

    def fresh_args(self) -> list[Any]:
        """Copies, so that one call cannot spoil the next."""
        return [copy(arg) if isinstance(arg, Hand | Deck | list) else arg for arg in self.args]


def cards(rng: Random) -> list[Case]:
    return [Case((card,)) for card in NEW_DECK]


def player_hands(rng: Random) -> list[Case]:
    return _each_stage([*PLAYER_HANDS, *(_player(rng, 22) for _ in range(60))])


def dealer_hands(rng: Random) -> list[Case]:
    return _each_stage(_dealers(rng, 80))


def showdowns(rng: Random) -> list[Case]:
    """No game ends with two busts, but the rule says who loses then."""
    busts = product(_hands("K Q 2; K Q 5"), _hands("K 6 6; K 6 8"))
    return [Case(pair) for pair in [*_endings(rng), *busts]]


def _endings(rng: Random) -> list[tuple[Hand, Hand]]:
    players = _hands("K 9; K 7; K 2; A K; A 7; A A") + LOW_ACES + NEAR_THE_LIMIT
    pairs = list(product(players, DEALER_HANDS))
    low = _hands("2 2; 2 3; 4 4; 6 5; K 3; K 4; K 5; K 6; K 8; K Q")
    long = [hand[:size] for hand in LONG_HANDS for size in range(4, len(hand) + 1)]
    pairs += product(low, _hands("K 7; K 8; K Q; K 6 5; K 6 6; K 6 K"))
    pairs += product(long, _hands("K 7; K A; K 6 K"))
    pairs += product(_hands("K 6; K 7; K 9; K A"), LONG_DRAWS)
    pairs += [(_player(rng, rng.randint(12, 20)), _dealer(rng)) for _ in range(20)]
    real = [(player, dealer[:2] if rules.is_bust(player) else dealer) for player, dealer in pairs]
    return sorted(real, key=lambda pair: len(pair[0]) + len(pair[1]))


def bets(rng: Random) -> list[Case]:
    stakes = [
        (100, 10),
        (100, 100),
        (100, 1),
        (1, 1),
        (2, 1),
        (35, 20),
        (5000, 2500),
        (10**6, 10**6),
    ]
    stakes += [(rng.randint(200, 999), rng.randint(1, 200)) for _ in range(15)]
    return [Case((*stake, result)) for stake in stakes for result in ("win", "lose", "push")]


def decks(rng: Random) -> list[Case]:
    orders = [Hand("2 3 4 5"), *(rng.sample(NEW_DECK, 4) for _ in range(20))]
    return [Case((_stacked(order),)) for order in orders]


def dealer_turns(rng: Random) -> list[Case]:
    return [Case((_stacked(hand[2:]), hand[:2])) for hand in sorted(_dealers(rng, 40), key=len)]


def typed_bets(rng: Random) -> list[Case]:
    scripts = [(100, "10"), (100, "0"), (100, "1"), (100, "100"), (250, "250"), (100, "-5 10")]
    scripts += [(100, "101 20"), (30, "31 30"), (100, "-1 0"), (100, "500 -5 15")]
    scripts += [(100, "-5 500 15"), (50, "60 70 -1 -2 51 7")]
    scripts += [(1, "2 1"), (1, "0"), (5000, "5001 5000"), (100, "101 -1 " * 15 + "5")]
    scripts += [(money, f"{money + 1} {rng.randint(1, money)}") for money in (7, 90, 999)]
    return [Case((bankroll,), tuple(script.split())) for bankroll, script in scripts]


def yes_and_no(rng: Random) -> list[Case]:
    return [Case((), ("y",)), Case((), ("n",))]


def player_turns(rng: Random) -> list[Case]:
    return [
        Case((_stacked(hand[2:]), hand[:2]), _choices(hand)) for (hand,) in _args(player_hands(rng))
    ]


def whole_hands(rng: Random) -> list[Case]:
    pairs = _endings(rng)[::2] + [(Hand("K 9"), dealer) for dealer in LONG_DRAWS]
    pairs += [(Hand("K Q 2"), Hand("5 7")), (Hand("K 5"), Hand("K 6 2"))]
    return [Case((_stacked(in_deal_order(*pair)),), _choices(pair[0])) for pair in pairs]


def table_rounds(rng: Random) -> list[Case]:
    chosen = ["5 2 9 3 8 10 3 10 8", "10 10 10 9 9 8", "10 10 10 8 8 9", "10 10 10 6 6 6 6 7 8"]
    chosen += ["10 10 10 5 10 6 6 6", "1 10 10 10 7 8 9", "10 10 10 7 7 7"]
    chosen += [
        "10 10 10 6 6 7 6 6",
        "10 10 10 6 6 6 5 5 5",
        "10 10 10 6 6 6 5 6 6",
        "1 1 1 1 1 1" + " 10" * 6,
    ]
    scripts = [[*map(int, text.split()), 5, 10, 4] for text in chosen]
    scripts += [[2] * 30, [1] * 54]
    scripts += [rng.choices(CARDS, k=12) + [10] * 6 for _ in range(80)]
    return [Case((script,)) for script in scripts]


def situations(rng: Random) -> list[Case]:
    every = product((False, True), range(4, rules.LIMIT + 1), range(1, 11))
    return [Case((total, soft, up)) for soft, total, up in every if total >= 12 or not soft]


def in_deal_order(player: Hand, dealer: Hand) -> list[Card]:
    """The order of a deck that gives these two hands."""
    return [player[0], dealer[0], player[1], dealer[1], *player[2:], *dealer[2:]]


def _args(cases: list[Case]) -> list[tuple[Any, ...]]:
    return [case.args for case in cases]


def _stacked(cards: Iterable[Card]) -> Deck:
    return Deck.stacked(" ".join([*(card.rank for card in cards), SPARE_CARDS]))


def _choices(hand: Hand) -> tuple[str, ...]:
    return ("y",) * (len(hand) - 2) + (() if rules.is_bust(hand) else ("n",))


def _player(rng: Random, stop_at: int) -> Hand:
    order = rng.sample(NEW_DECK, 12)
    hand = Hand(order[:2])
    while rules.hand_value(hand) < stop_at:
        hand.add(order[len(hand)])
    return hand


def _dealer(rng: Random) -> Hand:
    return _player(rng, rules.DEALER_STANDS_ON)


def _dealers(rng: Random, seeded: int) -> list[Hand]:
    return [*DEALER_HANDS, *LONG_DRAWS, *(_dealer(rng) for _ in range(seeded))]


def _each_stage(hands: list[Hand]) -> list[Case]:
    """Every hand of two cards, then these hands as they stood after each later card."""
    pairs = [Hand(" ".join(ranks)) for ranks in combinations_with_replacement(RANKS, 2)]
    later = [hand[:size] for hand in hands for size in range(3, len(hand) + 1)]
    return [Case((hand,)) for hand in pairs + sorted(later, key=len)]
