"""The solver against a plain memoised recursion, which also checks every position's values."""

import time
from functools import cache
from statistics import median

from twentyone_widget.classic import STANDARD
from twentyone_widget.strategy.solver import Solver

DECK = (4,) * 9 + (16,)


def best_total(hard, has_ace):
    return hard + 10 if has_ace and hard <= 11 else hard


def draws(unseen):
    left = sum(unseen)
    for index, count in enumerate(unseen):
        if count:
            yield index + 1, count / left, (*unseen[:index], count - 1, *unseen[index + 1 :])


@cache
def dealer(unseen, hard, has_ace):
    """The chances of ending on 17, 18, 19, 20, 21 and bust."""
    chances = [0.0] * 6
    for value, chance, rest in draws(unseen):
        total = best_total(hard + value, has_ace or value == 1)
        if total >= 17:
            chances[min(total, 22) - 17] += chance
        else:
            for end, later in enumerate(dealer(rest, hard + value, has_ace or value == 1)):
                chances[end] += chance * later
    return chances


@cache
def stand_and_hit(unseen, hard, has_ace, upcard):
    total = best_total(hard, has_ace)
    *ends, bust = dealer(unseen, upcard, upcard == 1)
    stand = bust + sum(p * ((total > end) - (total < end)) for end, p in enumerate(ends, 17))
    hit = 0.0
    for value, chance, rest in draws(unseen):
        after = rest, hard + value, has_ace or value == 1, upcard
        hit += chance * (max(stand_and_hit(*after)) if hard + value <= 21 else -1)
    return stand, hit


def positions(solver):
    for index, counts in enumerate(solver.counts.tolist()):
        hard = sum(value * count for value, count in enumerate(counts, 1))
        for upcard in range(1, 11):
            unseen = [have - held for have, held in zip(DECK, counts, strict=True)]
            unseen[upcard - 1] -= 1
            if sum(counts) >= 2 and min(unseen) >= 0:
                yield (upcard - 1, index), (tuple(unseen), hard, counts[0] > 0, upcard)


def seconds_to_solve():
    start = time.perf_counter()
    assert Solver(STANDARD).perfect_hit.size
    return time.perf_counter() - start


def measure():
    ours = median(seconds_to_solve() for _ in range(5))
    solver = Solver(STANDARD)
    every = dict(positions(solver))
    start = time.perf_counter()
    plain = {place: stand_and_hit(*position) for place, position in every.items()}
    theirs = time.perf_counter() - start
    figure = f"{theirs / ours:.0f} ({ours:.2f} s against {theirs:.1f} s)"
    yield f"solving {len(every):,} positions, over recursion", figure, 15, theirs >= 15 * ours
    error = max(
        max(abs(stand - solver.stand[place]), abs(hit - solver.perfect_hit[place]))
        for place, (stand, hit) in plain.items()
    )
    yield "largest difference between them", f"{error:.0e}", "1e-08", error < 1e-8
