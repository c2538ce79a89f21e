"""The hands that put each rule to the test, each beside twins that differ from it in one thing."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from twentyone_widget.cards import Hand
from twentyone_widget.checks.games.results import BUST, DEALER_BUST, LOSS, TIE, WIN
from twentyone_widget.checks.games.sitting import Deal
from twentyone_widget.classic import HouseRules, rules


class Stage(IntEnum):
    """The parts of a hand that can go wrong, in their order."""

    PLAYER = 0
    DEALER = 1
    OUTCOME = 2
    PAY = 3


@dataclass(frozen=True)
class Probe:
    """A fault at one of these stages breaks the rule, unless a twin shares it."""

    deal: Deal
    stages: tuple[Stage, ...]
    twins: tuple[Deal, ...] = ()


_PLAY = Stage.PLAYER, Stage.DEALER, Stage.OUTCOME
# A hand with aces, and one without that comes to the same total.
_PLAYERS_ACES = {
    "A 9": "10 10",
    "9 A": "10 10",
    "A 5 10 4": "2 4 10 4",
    "5 4 A": "5 5 10",
    "6 4 A": "6 5 10",
    "10 9 A": "10 8 2",
    "A A 8": "5 7 8",
    "A A 10 8": "2 2 8 8",
    "A 4 A 10 4": "2 2 2 10 4",
    "2 3 A 4": "2 3 5 10",
    "A 2 A A 10 5": "2 2 2 3 6 5",
    "10 5 A A 3": "9 4 2 2 3",
}
# These stay clear of the totals at which a dealer might stop too soon or too late.
_DEALERS_ACES = {
    "A 9": "10 10",
    "9 A": "10 10",
    "A 3 10 6": "10 2 2 6",
    "5 4 A": "5 5 10",
    "10 3 A 6": "10 2 2 6",
    "A A 8": "5 7 8",
    "A A 10 8": "2 2 8 8",
    "2 A A 6": "2 3 5 10",
    "2 A A 10 6": "2 2 2 8 6",
}


@cache
def probes(house: HouseRules) -> dict[str, list[Probe]]:
    """By rule. A rule with no twins comes first, so that a crash is told under the plainest."""
    edge = house.dealer_stands_on
    standing = range(edge, 22)
    totals = [(mine, theirs) for theirs in standing for mine in (theirs - 1, theirs + 1)]
    showdowns = [Deal(_hard(mine), _hard(theirs)) for mine, theirs in totals if mine <= 21]
    return {
        "draw": _each(Stage.PLAYER, *_against("10 9", "2 3 2 3 4 2", "10 7 3", "10 5 6", "2 3")),
        "dealer": [*_each(Stage.DEALER, *_dealers(house)), _hard_with_an_ace(edge)],
        "higher": _each(
            Stage.OUTCOME, WIN, LOSS, *showdowns, *_against("10 9", "5 4", "2 3 2 3 4", "2 3 5 4 6")
        ),
        "dealer-bust": _each(
            Stage.OUTCOME,
            DEALER_BUST if edge > 16 else Deal("10 8", "10 4 10"),
            *(Deal(mine, "10 2 10") for mine in ("10 10", "10 2", "10 5 6")),
        ),
        "after-bust": _each(
            Stage.DEALER, *(Deal("10 8 10", each) for each in ("10 4", "2 3", f"A {edge - 11}"))
        ),
        "bust": [
            Probe(deal, (Stage.PLAYER, Stage.OUTCOME))
            for deal in (BUST, Deal("10 6 6", "10 9"), Deal("10 6 6", "10 4"))
        ],
        "tie": _each(Stage.OUTCOME, TIE, *(Deal(_hard(each), _hard(each)) for each in standing)),
        "faces": list(_faces()),
        "aces": list(_aces()),
        "soft": list(_soft(house)),
        "twenty-one": list(_twenty_ones()),
    }


def _each(stage: Stage, *deals: Deal) -> list[Probe]:
    return [Probe(deal, (stage,)) for deal in dict.fromkeys(deals)]


def _against(dealer: str, *players: str) -> list[Deal]:
    return [Deal(player, dealer) for player in players]


def _hard(total: int) -> str:
    return "10 4 7" if total == 21 else f"10 {total - 10}"


def _dealers(house: HouseRules) -> Iterator[Deal]:
    """On each side of the edge, of few cards and many, whether ahead of the player or behind."""
    edge = house.dealer_stands_on
    for hand in (f"10 {edge - 11} {21 - edge}", _hard(edge), f"2 2 2 3 2 3 {edge - 13}"):
        yield from _against(hand, "10 10", "6 4")
    yield from (Deal("10 10", each) for each in (_hard(edge + 1), f"10 2 {edge - 12}", "2 3 4 10"))
    yield from (Deal(_hard(edge - 1), f"10 {edge - 11} 2"), Deal("10 5 6", "10 3 6"))


def _hard_with_an_ace(edge: int) -> Probe:
    return Probe(Deal("10 10", f"A 2 10 {edge - 13}"), (Stage.DEALER,), (Deal("10 9", "A 3 10 6"),))


def _faces() -> Iterator[Probe]:
    """Too low a value loses to 19, and too high a one beats 21 or goes bust."""
    for face in "JQK":
        for player, dealer in (
            ("{} 10", "10 9"),
            ("8 {}", "10 9"),
            ("10 9", "{} 10"),
            ("10 10", "5 4 {}"),
        ):
            deal, twin = (Deal(player.format(each), dealer.format(each)) for each in (face, "10"))
            yield Probe(deal, _PLAY, (twin,))
    yield Probe(Deal("5 4 Q", "10 8"), _PLAY, (Deal("5 4 10", "10 8"),))


def _aces() -> Iterator[Probe]:
    for aces, plain in _PLAYERS_ACES.items():
        yield Probe(Deal(aces, "10 9"), _PLAY, (Deal(plain, "10 9"),))
    yield Probe(Deal("A A", "10 4 10"), _PLAY, (Deal("10 2", "10 4 10"),))
    yield Probe(Deal("A A", "10 9"), _PLAY, (Deal("10 2", "10 9"),))
    yield Probe(Deal("A 7", "10 9"), _PLAY, (Deal("10 8", "10 9"),))
    yield Probe(
        Deal("A 5 5 A 8", "10 9"), _PLAY, (Deal("2 2 4 4 8", "10 9"), Deal("10 5 6", "10 9"))
    )
    for aces, plain in _DEALERS_ACES.items():
        yield Probe(Deal("10 9", aces), _PLAY, (Deal("10 9", plain),))


def _soft(house: HouseRules) -> Iterator[Probe]:
    """The twins show a dealer who has the hard total right, and who counts the same aces well."""
    edge = house.dealer_stands_on
    for start in ("A", "A 2", "2 A", "A A", "A A A"):
        last = edge - rules.hand_value(Hand(start))
        if last < 2:
            continue
        hands = [f"{start} {last}", f"{last} A"] if start == "A" else [f"{start} {last}"]
        above = f"{start} {last + 20 - edge}"
        for hand in hands:
            dealer = f"{hand} 2" if house.dealer_hits_soft else hand
            for player in ("6 4", "10 10"):
                twins = Deal(player, _hard(edge)), Deal(player, "10 3 7"), Deal("10 9", above)
                yield Probe(Deal(player, dealer), (Stage.DEALER,), twins)


def _twenty_ones() -> Iterator[Probe]:
    """The twins show a plain 21, and an ace that counts 11."""
    everything = (*_PLAY, Stage.PAY)
    for dealer in ("10 3 6", "10 9", "10 4 7"):
        twins = Deal("10 5 6", dealer), Deal("A 9", "10 9")
        yield Probe(Deal("A 10", dealer), everything, twins)
    yield Probe(Deal("K A", "10 9"), everything, (Deal("K 5 6", "10 9"), Deal("9 A", "10 9")))
    for player in ("10 5 6", "10 9"):
        for natural, soft in (("A 10", "A 9"), ("10 A", "9 A")):
            twins = Deal(player, "10 4 7"), Deal("10 9", soft)
            yield Probe(Deal(player, natural), everything, twins)
    both = Deal("10 5 6", "10 4 7"), Deal("A 9", "10 9"), Deal("10 9", "A 9")
    yield Probe(Deal("A 10", "A 10"), everything, both)
