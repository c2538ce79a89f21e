"""Whom a program names as the winner of each round, against whom it should."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from twentyone_widget.checks.games.joined.log import SEATS, YOU, Line, Played
from twentyone_widget.table import rules

KINDS = ("winner", "bust", "tie")
Saying = tuple[str, bool]  # a sentence's form, and whether it names no computer


def kind_of(played: Played) -> str:
    """The rule that makes a round unlike one with four different totals of 21 or less."""
    standing = [total for total in played.totals if not rules.is_bust(total)]
    if len(set(standing)) < len(standing):
        return "tie"
    return "bust" if len(standing) < len(SEATS) else "winner"


def wrong_results(rounds: Sequence[Played]) -> Iterator[tuple[Played, str]]:
    """The plainest rounds come first, and those with both a bust and a tie last."""
    plain = [each for each in rounds if kind_of(each) == "winner"]
    usual = {_saying(part) for each in plain for part in _sentences(each)}
    below_21 = [each for each in plain if rules.LIMIT not in each.totals]  # most plain ones have it
    winning = _naming_the_winner(plain, 0.5) | _naming_the_winner(below_21, 0.5)
    winning |= _naming_the_winner(rounds, 0.95) - usual
    for played in sorted(rounds, key=lambda each: (is_mixed(each), KINDS.index(kind_of(each)))):
        named = {str(part.who) for part in _sentences(played) if _saying(part) in winning}
        right = _winners(played)
        if not winning and right:
            yield played, f"The winner is {min(right)}, but none of its lines follows who won."
        elif named != right:
            should, said = (" and ".join(sorted(each)) or "no one" for each in (right, named))
            yield played, f"The winner is {should}. It named {said}."


def is_mixed(played: Played) -> bool:
    return kind_of(played) == "tie" and any(map(rules.is_bust, played.totals))


def _naming_the_winner(rounds: Sequence[Played], share: float) -> set[Saying]:
    """What is said of the true winner, more than that share of the times that it is said."""
    truths = defaultdict(list)
    for played in rounds:
        for part in _sentences(played):
            truths[_saying(part)].append(part.who in _winners(played))
    return {saying for saying, each in truths.items() if sum(each) > share * len(each)}


def _winners(played: Played) -> set[str]:
    seat = rules.winner(played.totals)
    return set() if seat is None else {SEATS[seat]}


def _sentences(played: Played) -> list[Line]:
    parts = (part for line in played.ending for part in re.split(r"(?<=[.!;])\s", line.text))
    return [line for part in parts if part.strip() and (line := Line(part, 0)).who]


def _saying(part: Line) -> Saying:
    return part.form, part.who == YOU
