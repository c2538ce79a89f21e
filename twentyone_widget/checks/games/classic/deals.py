"""The hands that every classic program is tried on."""

from functools import cache

from twentyone_widget.cards import Hand
from twentyone_widget.checks.games.classic.played_game import Deal
from twentyone_widget.classic import HouseRules
from twentyone_widget.classic.rules import hand_value

# The player's hands. Each is played against 19, so that a wrong total changes the result.
_PLAYER_HANDS = """\
10 10, 10 8, 10 9, 5 4, 10 7 3, 10 5 6, 2 3 2 3 4 2, 2 3 5 4 6, 10 6 6, 10 6 10,
J 10, 8 J, Q 10, 8 Q, K 10, 8 K, 5 4 Q,
A 9, 9 A, A 7, A A, 5 4 A, 6 4 A, 10 9 A, A 5 10, A A 8, A A 9, A A 10, 2 3 A 4, A 5 10 4,
A 5 10 10, A A 10 8, A 4 A 10 4, A 5 5 A 8, 10 5 A A 3, A 2 A A 10 5, A 10, K A"""
# The dealer's hands, which are also played against 19.
_DEALER_HANDS = """\
10 4 7, 2 3 4 10, 10 2 10, J 10, Q 10, K 10, 5 4 J, 5 4 Q, 5 4 K,
A 9, 9 A, 5 4 A, 6 4 A, A 3 10 6, 10 3 A 6, A 3 10 10, A A 8, 2 A A 6,
A A 10 8, 2 A A 10 6, A 10, 10 A"""
# The player's cards, and then the dealer's.
_PAIRS = """\
10 10 v 10 2 10, 10 2 v 10 4 10, 10 5 6 v 10 2 10, 10 5 6 v 10 3 6, A A v 10 4 10,
10 8 10 v 10 4, 10 8 10 v 2 3, 10 4 10 v 10 4 10, 10 6 6 v 10 4 10, 10 6 10 v 10 4 8,
A 10 v 10 3 6, A 10 v 10 4 7, A 10 v A 10, 10 5 6 v A 10, 10 5 6 v 10 A,
10 5 6 v K A, A K v 10 4 7, 2 3 2 3 4 v 10 9"""


@cache
def deals_for(house: HouseRules) -> list[Deal]:
    """Return the hands, with the plainest first. Some depend on where the dealer stands."""
    limit = house.dealer_stands_on
    deals = [Deal(player.strip(), "10 9") for player in _PLAYER_HANDS.split(",")]
    deals += [Deal("10 9", dealer.strip()) for dealer in _DEALER_HANDS.split(",")]
    for pair in _PAIRS.split(","):
        player, dealer = pair.strip().split(" v ")
        deals.append(Deal(player, dealer))
    for total in range(limit, 22):  # the player loses by one, ties, and wins by one
        for player_total in range(total - 1, min(total + 1, 21) + 1):
            deals.append(Deal(plain_cards(player_total, 2), plain_cards(total, 2)))

    # The dealer reaches the total to stand on, or one less, with and without aces. Each such hand
    # is played against 20 and against 10, since a wrong dealer may look at the player's total.
    near_the_limit = [
        f"10 {limit - 11} {21 - limit}",
        f"10 {limit - 10}",
        f"2 2 2 3 2 3 {limit - 13}",
    ]
    near_the_limit += [f"10 2 {limit - 12}", f"A 2 10 {limit - 13}", f"{limit - 11} A 2"]
    for start in ("A", "A 2", "2 A", "A A", "A A A"):
        last = limit - hand_value(Hand(start))
        if last >= 2:
            near_the_limit.append(f"{start} {last} 2")
    deals += [Deal(player, dealer) for dealer in near_the_limit for player in ("10 10", "6 4")]
    deals += [Deal(f"10 {limit - 11}", f"10 {limit - 11} 2"), Deal("10 8 10", f"A {limit - 11}")]
    return list(dict.fromkeys(deals))


def plain_cards(total: int, count: int) -> str:
    """Return number cards that add up to the total: `count` of them if that can be done.

    The largest comes last, so that the hand keeps going until it has them all. For example, 20 in
    three cards is "5 5 10".
    """
    count = max(min(count, total // 2), (total + 9) // 10)
    last = min(10, total - 2 * (count - 1))
    rest = [(total - last + place) // (count - 1) for place in range(count - 1)]
    return " ".join(map(str, [*rest, last]))
