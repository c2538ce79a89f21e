"""How long a passing check takes the first time, and how long an endless loop holds one up."""

import multiprocessing
import time

from tests.students import cell, last_function
from twentyone_widget import check, solution
from twentyone_widget.checks.functions import GameExercise, RuleExercise
from twentyone_widget.course.exercises import EXERCISES


def timed(function, expected):
    start = time.perf_counter()
    assert check(function).mistake == expected
    return 1000 * (time.perf_counter() - start)


def first_check(name):
    """In a process of its own, so that no other check has made its cases."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(timed_solution, [name])


def timed_solution(name):
    return timed(cell(repr(solution(name)))[name], None)


def measure():
    for words, kind, limit in (("rule", RuleExercise, 300), ("whole game", GameExercise, 2000)):
        names = [name for name, exercise in EXERCISES.items() if isinstance(exercise, kind)]
        times = {name: first_check(name) for name in names}
        slowest = max(times, key=times.get)
        figure, is_met = f"{times[slowest]:.0f} ms ({slowest})", times[slowest] <= limit
        yield f"slowest first check of a {words}", figure, f"{limit} ms", is_met
    for name, body in {"quick": "pass", "slow": "sum(range(10**6))"}.items():
        took = timed(last_function(f"def is_bust(hand):\n    while True: {body}"), "endless-loop")
        yield f"stopping a loop of {name} steps", f"{took:.0f} ms", "2,000 ms", took <= 2000
