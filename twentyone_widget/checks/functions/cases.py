"""The cases that each exercise is tried on.

Each public function makes the cases for one or more exercises, and `course/exercises.py` says
which. If there are few possible inputs, we try them all. The smallest cases come first, so that a
student is shown a small case that fails.
"""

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

Pair = tuple[Hand, Hand]  # the player's hand and the dealer's hand
# How to copy each type of argument. A card cannot change, and any other type needs only `copy`.
_COPIERS: dict[type, Any] = {
    Card: lambda card: card,
    list: deepcopy,
    tuple: deepcopy,
    dict: deepcopy,
}


@dataclass(frozen=True)
class Case:
    """The arguments for one call, and the answers that the player types during it."""

    args: tuple[Any, ...]
    answers: tuple[str, ...] = ()
    test: Test | None = None  # if there is a test, it is run in place of the call

    def fresh_args(self) -> list[Any]:
        """Return copies of the arguments, so that one call cannot change them for the next."""
        return [_COPIERS.get(type(arg), copy)(arg) for arg in self.args]


def cards(rng: Random) -> list[Case]:
    return [Case((card,)) for card in NEW_DECK]


def any_hand(rng: Random) -> list[Case]:
    """Return every hand of two or three ranks, and then some longer hands."""
    drawn = [hands.by_chance(rng, stop_at=22)[0] for _ in range(60)]
    longer = [*hands.RARE_PLAYERS, *hands.RARE_DEALERS, *drawn]
    stages = [stage for hand in longer for stage in hands.each_stage(hand)[1:]]
    return [Case((hand,)) for hand in [*_short_hands(), *sorted(stages, key=len)]]


def showdowns(rng: Random) -> list[Case]:
    """Return pairs of finished hands.

    Some pairs are both bust. No real game ends that way, but the rule says who loses then.
    """
    players, dealers = _kinds_of_hand()
    by_total = {rules.hand_value(hand): hand for hand in reversed(_finished(dealers))}
    pairs = [*hands.pairs(players, list(by_total.values())[::-1]), *_endings(rng)]
    return [Case(pair) for pair in sorted(pairs, key=_card_count)]


def bets(rng: Random) -> list[Case]:
    """Return a bankroll, a bet and an outcome for each case."""
    stakes = [(100, 10), (100, 100), (100, 1), (1, 1), (2, 1), (35, 20), (5000, 2500)]
    stakes.append((10**6, 10**6))
    stakes += [(rng.randint(200, 999), rng.randint(1, 200)) for _ in range(30)]
    return [Case((*stake, result)) for stake, result in product(stakes, ("win", "lose", "push"))]


def decks(rng: Random) -> list[Case]:
    orders = [list(Hand("2 3 4 5")), *(rng.sample(NEW_DECK, 4) for _ in range(30))]
    return [Case((hands.deck_of(order),)) for order in orders]


def dealer_turns(rng: Random) -> list[Case]:
    """Return the dealer's first two cards, with a deck that holds the rest of the hand."""
    drawn = [hands.by_chance(rng, stop_at=0)[1] for _ in range(60)]
    dealers = sorted([*_finished(_kinds_of_hand()[1]), *hands.RARE_DEALERS, *drawn], key=len)
    return [Case((hands.deck_of(hand[2:], out=hand[:2]), hand[:2])) for hand in dealers]


def typed_bets(rng: Random) -> list[Case]:
    """Return a bankroll and the bets that the player types. Only the last bet is allowed."""
    scripts = [(100, "10"), (100, "0"), (100, "1"), (100, "100"), (250, "250"), (100, "-5 10")]
    scripts += [(100, "101 20"), (30, "31 30"), (100, "-1 0"), (100, "500 -5 15")]
    scripts += [(100, "-5 500 15"), (50, "60 70 -1 -2 51 7")]
    scripts += [(1, "2 1"), (1, "0"), (5000, "5001 5000"), (100, "101 -1 " * 15 + "5")]
    for bankroll in rng.sample(range(2, 1000), 12):
        scripts.append((bankroll, f"{bankroll + rng.randint(1, 999)} {rng.randint(1, bankroll)}"))
    return [Case((bankroll,), tuple(script.split())) for bankroll, script in scripts]


def yes_and_no(rng: Random) -> list[Case]:
    """Return "y" and "n" in every order, in case a function remembers earlier answers."""
    return [Case((), (answer,)) for answer in "ynnyyynnnny"]


def player_turns(rng: Random) -> list[Case]:
    """Return the player's first two cards, with the deck and answers for the rest of the hand."""
    drawn = [hands.by_chance(rng, stop_at=22)[0] for _ in range(20)]
    players = [stage for hand in [*hands.RARE_PLAYERS, *drawn] for stage in hands.each_stage(hand)]
    return [
        Case((hands.deck_of(hand[2:], out=hand[:2]), hand[:2]), _answers_that_draw(hand))
        for hand in sorted([*_kinds_of_hand()[0], *players], key=len)
    ]


def whole_hands(rng: Random) -> list[Case]:
    """Return a stacked deck and the player's answers, for each way that a hand can end."""
    pairs = sorted(_endings(rng), key=_card_count)
    return [
        Case((hands.deck_of(hands.in_deal_order(*pair)),), _answers_that_draw(pair[0]))
        for pair in pairs
    ]


def table_rounds(rng: Random) -> list[Case]:
    """Return lists of cards, each of which is enough for one round of the table game."""
    chosen = ["5 2 9 3 8 10 3 10 8", "10 10 10 9 9 8", "10 10 10 8 8 9", "10 10 10 6 6 6 6 7 8"]
    chosen += ["10 10 10 5 10 6 6 6", "1 10 10 10 7 8 9", "10 10 10 7 7 7", "10 10 10 6 6 7 6 6"]
    chosen += ["10 10 10 6 6 6 5 5 5", "10 10 10 6 6 6 5 6 6", "1 1 1 1 1 1" + " 10" * 6]
    card_lists = [[*map(int, text.split()), 5, 10, 4] for text in chosen]
    card_lists += [[2] * 30, [1] * 54]
    card_lists += [rng.choices(CARDS, k=12) + [10] * 6 for _ in range(120)]
    return [Case((card_list,)) for card_list in card_lists]


def situations(rng: Random) -> list[Case]:
    """Return every total, softness and upcard that a strategy can be asked about."""
    combinations = product((False, True), range(4, rules.LIMIT + 1), range(1, 11))
    return [
        Case((total, soft, upcard))
        for soft, total, upcard in combinations
        if total >= 12 or not soft
    ]


@cache
def _short_hands() -> list[Hand]:
    """Return every short hand. King and 5 is first, as each common mistake shows differently."""
    first = Hand("K 5")
    return [first, *(hand for hand in hands.every_short_hand() if hand != first)]


@cache
def _kinds_of_hand() -> tuple[list[Hand], list[Hand]]:
    """Return one hand of each kind that a player can hold, and the same for the dealer."""
    plain = "K 9; K 7; K 8; K Q; K 6; K 5; K 4; K 2; K 6 2; K 6 5; K 6 8; K 6 6; K 5 7"
    short = [*hands.listed(plain), *_short_hands()]
    dealers = [hand for hand in short if len(hand) == 2 or rules.dealer_should_hit(hand[:2])]
    return hands.one_of_each_kind(short), hands.one_of_each_kind(dealers)


def _endings(rng: Random) -> list[Pair]:
    """Return pairs of hands that can end a game: each kind of hand against a few others."""
    players, dealers = _kinds_of_hand()
    long = [stage for hand in hands.RARE_PLAYERS for stage in hands.each_stage(hand)[2:]]
    pairs = [*hands.pairs([*players, *long], hands.listed("K 7; K 6 5"))]
    pairs += hands.pairs(hands.listed("K 9; A K"), [*_finished(dealers), *hands.RARE_DEALERS])
    pairs += hands.pairs(hands.listed("K 2; K 6 5; K Q 2"), hands.listed("K A; K 6 6; A 6; 5 7 K"))
    pairs += [hands.by_chance(rng, stop_at=rng.randint(12, 20)) for _ in range(40)]
    return [(player, dealer[:2] if rules.is_bust(player) else dealer) for player, dealer in pairs]


def _finished(dealers: list[Hand]) -> list[Hand]:
    return [hand for hand in dealers if not rules.dealer_should_hit(hand)]


def _card_count(pair: Pair) -> int:
    return len(pair[0]) + len(pair[1])


def _answers_that_draw(hand: Hand) -> tuple[str, ...]:
    """Return what the player types to end up with this hand."""
    hits = ("y",) * (len(hand) - 2)
    return hits if rules.is_bust(hand) else (*hits, "n")
