from collections import Counter

import numpy as np
import pytest

from twentyone_widget import HouseRules, expected_value, odds
from twentyone_widget.cards import Card, Hand
from twentyone_widget.classic import rules
from twentyone_widget.strategy.exact import odds_under
from twentyone_widget.strategy.solver import solved

# Reference values are from an independent solver.
KNOWN = [
    ("10 6", "10", -0.58026191, -0.54037720, 0.59183673, "hit"),
    ("4 5 7", "K", -0.57189149, -0.60936049, 0.625, "stand"),
    ("A 7", "A", -0.39456085, -0.36043905, 0, "hit"),
    ("A A", "6", -0.10350547, 0.19960679, 0, "hit"),
]


def sutton_and_barto(total, soft, upcard):
    stands_from = [19, *[18] * 7, 19, 19] if soft else [17, 13, 13, 12, 12, 12, 17, 17, 17, 17]
    return total < stands_from[upcard - 1]


@pytest.mark.parametrize(("hand", "upcard", "stand", "hit", "bust", "best"), KNOWN)
def test_odds_match_the_reference(hand, upcard, stand, hit, bust, best):
    actual = odds(Hand(hand), Card(upcard))
    assert (actual.stand, actual.hit, actual.bust) == pytest.approx((stand, hit, bust), abs=1e-8)
    assert actual.best == best


@pytest.mark.parametrize(
    ("strategy", "value"),
    [
        (None, -0.0424622758),
        (lambda t, s, u: t < 17, -0.0800917801),
        (sutton_and_barto, -0.04280613),
    ],
)
def test_expected_values_match_the_reference(strategy, value):
    assert expected_value(strategy) == pytest.approx(value, abs=1e-8)


def test_always_hitting_always_loses():
    assert expected_value(lambda total, soft, upcard: np.True_) == pytest.approx(-1)


@pytest.mark.parametrize(
    ("hand", "upcard", "cause"),
    [
        ("A A A A A", "5", "5 Aces"),
        ("2 2 2 2", "2", "5 2s"),
        ("K Q 5", "5", "bust"),
        ("K", "5", "two"),
    ],
)
def test_a_hand_with_no_odds_says_why(hand, upcard, cause):
    with pytest.raises(ValueError, match=cause):
        odds(Hand(hand), Card(upcard))


def test_the_solvers_totals_are_the_rules():
    solver = solved(HouseRules())
    cards = [Card(rank) for rank in ["A", *map(str, range(2, 11))]]
    for counts, total, soft in zip(solver.counts, solver.total, solver.soft, strict=True):
        hand = Hand(card for card, count in zip(cards, counts, strict=True) for _ in range(count))
        assert (total, soft) == (rules.hand_value(hand), rules.is_soft(hand))


def standing_by_recursion(house, player, dealer, unseen):
    if len(dealer) > 1 and not house.dealer_should_hit(dealer):
        return rules.settle(0, 1, house.outcome(player, dealer))
    value = 0
    for rank, count in unseen.items():
        after = Hand([*dealer, Card(rank)]), unseen - Counter([rank])
        value += count / unseen.total() * standing_by_recursion(house, player, *after)
    return value


@pytest.mark.parametrize(
    "house", [HouseRules(15), HouseRules(19, True), HouseRules(17, True, "dealer")]
)
def test_odds_under_house_rules_match_a_plain_recursion(house):
    unseen = Counter([*"A23456789" * 4, *["10"] * 16]) - Counter(["10", "8", "6"])
    expected = standing_by_recursion(house, Hand("10 8"), Hand("6"), unseen)
    assert odds_under(house, "10 8", Card("6")).stand == pytest.approx(expected)


def test_totals_in_place_of_cards_are_explained():
    with pytest.raises(TypeError, match="takes the cards, not their total"):
        odds(16, 10)
