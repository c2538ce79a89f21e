"""What each exercise is tried on: all inputs where they are few, and the smallest first."""

from copy import copy, deepcopy
from dataclasses import dataclass
from functools import cache
from itertools import product
from random import Random
from typing import Any

from twentyone_widget.cards import Card, Hand
from twentyone_widget.cards.deck import NEW_DECK
from twentyone_widget.checks.functions import hands
from twentyone_widget.checks.functions.case_tests import Test
from twentyone_widget.classic import rules
from twentyone_widget.table.rules import CARDS

Pair = tuple[Hand, Hand]  # the player's and the dealer's
_COPIERS: dict[type, Any] = {
    Card: lambda card: card,
    list: deepcopy,
    tuple: deepcopy,
    dict: deepcopy,
}


@dataclass(frozen=True)
class Case:
    args: tuple[Any, ...]
    answers: tuple[str, ...] = ()
    test: Test | None = None  # which is run in place of a call

    def fresh_args(self) -> list[Any]:
        """Copies, so that one call cannot spoil the next."""
        return [_COPIERS.get(type(arg), copy)(arg) for arg in self.args]


def cards(rng: Random) -> list[Case]:
    return [Case((card,)) for card in NEW_DECK]


def any_hand(rng: Random) -> list[Case]:
    drawn = [hands.by_chance(rng, stop_at=22)[0] for _ in range(60)]
    longer = [*hands.RARE_PLAYERS, *hands.RARE_DEALERS, *drawn]
    later = [stage for hand in longer for stage in hands.each_stage(hand)[1:]]
    return [Case((hand,)) for hand in [*_short_hands(), *sorted(later, key=len)]]


def showdowns(rng: Random) -> list[Case]:
    """No game ends with two busts, but the rule says who loses then."""
    players, dealers = _kinds_of_hand()
    by_total = {rules.hand_value(hand): hand for hand in reversed(_finished(dealers))}
    pairs = [*hands.pairs(players, list(by_total.values())[::-1]), *_endings(rng)]
    return [Case(pair) for pair in sorted(pairs, key=_plainest)]


def bets(rng: Random) -> list[Case]:
    stakes = [(100, 10), (100, 100), (100, 1), (1, 1), (2, 1), (35, 20), (5000, 2500)]
    stakes += [(10**6, 10**6)]
    stakes += [(rng.randint(200, 999), rng.randint(1, 200)) for _ in range(30)]
    return [Case((*stake, result)) for stake, result in product(stakes, ("win", "lose", "push"))]


def decks(rng: Random) -> list[Case]:
    orders = [list(Hand("2 3 4 5")), *(rng.sample(NEW_DECK, 4) for _ in range(30))]
    return [Case((hands.deck_of(order),)) for order in orders]


def dealer_turns(rng: Random) -> list[Case]:
    drawn = [hands.by_chance(rng, stop_at=0)[1] for _ in range(60)]
    dealers = sorted([*_finished(_kinds_of_hand()[1]), *hands.RARE_DEALERS, *drawn], key=len)
    return [Case((hands.deck_of(hand[2:], out=hand[:2]), hand[:2])) for hand in dealers]


def typed_bets(rng: Random) -> list[Case]:
    scripts = [(100, "10"), (100, "0"), (100, "1"), (100, "100"), (250, "250"), (100, "-5 10")]
    scripts += [(100, "101 20"), (30, "31 30"), (100, "-1 0"), (100, "500 -5 15")]
    scripts += [(100, "-5 500 15"), (50, "60 70 -1 -2 51 7")]
    scripts += [(1, "2 1"), (1, "0"), (5000, "5001 5000"), (100, "101 -1 " * 15 + "5")]
    for money in rng.sample(range(2, 1000), 12):
        scripts.append((money, f"{money + rng.randint(1, 999)} {rng.randint(1, money)}"))
    return [Case((bankroll,), tuple(script.split())) for bankroll, script in scripts]


def yes_and_no(rng: Random) -> list[Case]:
    """Each answer after each other, and after a run of its own kind."""
    return [Case((), (answer,)) for answer in "ynnyyynnnny"]


def player_turns(rng: Random) -> list[Case]:
    drawn = [hands.by_chance(rng, stop_at=22)[0] for _ in range(20)]
    players = [stage for hand in [*hands.RARE_PLAYERS, *drawn] for stage in hands.each_stage(hand)]
    return [
        Case((hands.deck_of(hand[2:], out=hand[:2]), hand[:2]), _choices(hand))
        for hand in sorted([*_kinds_of_hand()[0], *players], key=len)
    ]


def whole_hands(rng: Random) -> list[Case]:
    pairs = sorted(_endings(rng), key=_plainest)
    return [Case((hands.deck_of(hands.in_deal_order(*pair)),), _choices(pair[0])) for pair in pairs]


def table_rounds(rng: Random) -> list[Case]:
    chosen = ["5 2 9 3 8 10 3 10 8", "10 10 10 9 9 8", "10 10 10 8 8 9", "10 10 10 6 6 6 6 7 8"]
    chosen += ["10 10 10 5 10 6 6 6", "1 10 10 10 7 8 9", "10 10 10 7 7 7", "10 10 10 6 6 7 6 6"]
    chosen += ["10 10 10 6 6 6 5 5 5", "10 10 10 6 6 6 5 6 6", "1 1 1 1 1 1" + " 10" * 6]
    scripts = [[*map(int, text.split()), 5, 10, 4] for text in chosen]
    scripts += [[2] * 30, [1] * 54]
    scripts += [rng.choices(CARDS, k=12) + [10] * 6 for _ in range(120)]
    return [Case((script,)) for script in scripts]


def situations(rng: Random) -> list[Case]:
    every = product((False, True), range(4, rules.LIMIT + 1), range(1, 11))
    return [Case((total, soft, up)) for soft, total, up in every if total >= 12 or not soft]


@cache
def _short_hands() -> list[Hand]:
    """The first is one in which no two slips can look alike."""
    first = Hand("K 5")
    return [first, *(hand for hand in hands.every_short_hand() if hand != first)]


@cache
def _kinds_of_hand() -> tuple[list[Hand], list[Hand]]:
    """One of each kind that a player can come to hold, and that the dealer can."""
    plain = "K 9; K 7; K 8; K Q; K 6; K 5; K 4; K 2; K 6 2; K 6 5; K 6 8; K 6 6; K 5 7"
    short = [*hands.listed(plain), *_short_hands()]
    dealers = [hand for hand in short if len(hand) == 2 or rules.dealer_should_hit(hand[:2])]
    return hands.one_of_each_kind(short), hands.one_of_each_kind(dealers)


def _endings(rng: Random) -> list[Pair]:
    """Every kind of hand for each side, against a few for the other, as a game could end."""
    players, dealers = _kinds_of_hand()
    long = [stage for hand in hands.RARE_PLAYERS for stage in hands.each_stage(hand)[2:]]
    pairs = [*hands.pairs([*players, *long], hands.listed("K 7; K 6 5"))]
    pairs += hands.pairs(hands.listed("K 9; A K"), [*_finished(dealers), *hands.RARE_DEALERS])
    pairs += hands.pairs(hands.listed("K 2; K 6 5; K Q 2"), hands.listed("K A; K 6 6; A 6; 5 7 K"))
    pairs += [hands.by_chance(rng, stop_at=rng.randint(12, 20)) for _ in range(40)]
    return [(player, dealer[:2] if rules.is_bust(player) else dealer) for player, dealer in pairs]


def _finished(dealers: list[Hand]) -> list[Hand]:
    return [hand for hand in dealers if not rules.dealer_should_hit(hand)]


def _plainest(pair: Pair) -> int:
    return len(pair[0]) + len(pair[1])


def _choices(hand: Hand) -> tuple[str, ...]:
    hits = ("y",) * (len(hand) - 2)
    return hits if rules.is_bust(hand) else (*hits, "n")
