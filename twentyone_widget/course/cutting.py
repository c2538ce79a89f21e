"""Lesson 06b's exercises: behave as before, with some of the work in a new function."""

import dis
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random
from types import FunctionType
from typing import Any

from twentyone_widget.checks import (
    NUMBER,
    Case,
    Exercise,
    Kind,
    Trial,
    Verdict,
    attempt_once,
    examine,
    judge,
    make_trials,
)
from twentyone_widget.reading import functions_reached, holders

NOT_CUT = "not-cut"
SEED = 21


# The models are the lesson's programs line for line, because a cut must be shorter than they are.
def _play_bets(bankroll: int, bet: int, wins: list[bool]) -> int:
    for won in wins:
        if won:
            print("You win.")
            bankroll = bankroll + bet
        else:
            bankroll = bankroll - bet
        print("Bankroll:", bankroll)
    return bankroll


def _report_bets(bets: list[int], limit: int) -> None:
    total = 0
    for bet in bets:
        total = total + bet
    print("Total of the bets:", total)
    large = 0
    for bet in bets:
        if bet > limit:
            large = large + 1
    print("Bets over the limit:", large)


def _runs_of_hands(rng: Random) -> list[Case]:
    chosen = [(100, 10, [False]), (100, 10, [True]), (50, 5, [True, True, False]), (30, 5, [])]
    seeded = [
        (rng.randint(100, 200), rng.randint(1, 20), rng.choices([True, False], k=5))
        for _ in range(16)
    ]
    return [Case(args) for args in chosen + seeded]


def _lists_of_bets(rng: Random) -> list[Case]:
    chosen = [([5, 30], 20), ([20], 20), ([], 10)]
    seeded = [(rng.choices(range(1, 50), k=5), rng.randint(5, 40)) for _ in range(17)]
    return [Case(args) for args in chosen + seeded]


def _judge_cut(plain: Exercise, function: Callable[..., Any]) -> Verdict:
    verdict = examine(plain, function, partial(make_trials, seed=SEED))
    if not verdict:
        return verdict
    helpers = _working_helpers(plain, function, make_trials(plain, SEED))
    if flaw := _what_is_not_cut(plain, function, helpers):
        return Verdict(False, f"{plain.name} behaves as it should, but {flaw}", NOT_CUT)
    names = " and ".join(helper.__name__ for helper in helpers)
    return Verdict(True, f"{verdict.message} You cut out {names}.")


def _working_helpers(
    plain: Exercise, function: Callable[..., Any], trials: list[Trial]
) -> list[FunctionType]:
    """The student's functions without which this one goes wrong."""
    own, working = functions_reached(function)[1:], []
    for _, helper, replace_with in list(holders(function)):
        if any(helper is each for each in own) and helper not in working:
            replace_with(lambda *_, **__: None)
            try:
                if any(judge(plain, attempt_once(function, case), right) for case, right in trials):
                    working.append(helper)
            finally:
                replace_with(helper)
    return working


def _what_is_not_cut(
    plain: Exercise, function: Callable[..., Any], helpers: list[FunctionType]
) -> str:
    if not helpers:
        return (
            "no function of yours outside it does any of its work.\n"
            "Move the lines of one job into a new function above it, and call that."
        )
    for each in functions_reached(function):
        if any(step.opname == "STORE_GLOBAL" for step in dis.get_instructions(each)):
            return f"{each.__name__} sets a global variable.\nUse parameters and a result."
    for helper in helpers:
        if _length(helper) >= _length(plain.model) and _length(function) <= 2:
            return f"{helper.__name__} is as long as the whole program.\nCut out only one job."
    if _length(function) >= _length(plain.model):
        return (
            "it is no shorter than before.\nMove all the lines of one job, and leave only a call."
        )
    return ""


def _length(function: Callable[..., Any]) -> int:
    """How many lines of its body do something."""
    code = function.__code__
    return len({line for _, _, line in code.co_lines() if line} - {code.co_firstlineno})


def _as_a_cut(plain: Exercise) -> Exercise:
    return replace(plain, kind=Kind.DESIGN, judge=partial(_judge_cut, plain))


EXERCISES: tuple[Exercise, ...] = (
    _as_a_cut(
        Exercise("play_bets", "06b", Kind.STEP, _play_bets, _runs_of_hands, NUMBER, prints=True)
    ),
    _as_a_cut(Exercise("report_bets", "06b", Kind.STEP, _report_bets, _lists_of_bets, prints=True)),
)
