"""Putting a name to what went wrong."""

import dis
import time
import tomllib
from collections.abc import Callable, Sequence
from functools import cache
from types import CodeType
from typing import Any

from twentyone_widget.assets import asset
from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks.cases import Case
from twentyone_widget.checks.comparison import Attempt, Fault, Flaw, attempt_once, judge
from twentyone_widget.checks.exercise import Exercise
from twentyone_widget.checks.mistakes import MISTAKES
from twentyone_widget.guard import Trouble

Trial = tuple[Case, Attempt]  # a case, and what the model does with it

SECONDS_TO_COMPARE = 5  # reached only by a function that is very slow on every case


@cache
def wording(mistake: str) -> tuple[str, str]:
    """What students with this mistake do, and the advice for one of them."""
    tables = tomllib.loads(asset("checks/mistakes.toml")).values()
    label, *advice = next((table[mistake] for table in tables if mistake in table), [mistake])
    return label, "".join(advice)


def diagnose(
    exercise: Exercise, function: Callable[..., Any], fault: Fault, trials: Sequence[Trial]
) -> str:
    """The id of the mistake behind a fault. The trial that showed it comes first."""
    if fault.ran_away:
        return fault.kind
    if _leans_on_a_global(function):
        return Trouble.GLOBAL_STATE
    if known := _known_mistake(exercise, function, trials):
        return known
    if fault.kind == Flaw.WRONG_TRANSCRIPT and fault.got and fault.expected:
        question = fault.expected.rstrip("\n")
        if question.endswith(("[y/n]", "to quit.")) and fault.got.startswith(question):
            return Flaw.PROMPT_NEWLINE if fault.got != f"{question} \n" else Flaw.WRONG_SPACES
        if "".join(fault.got.split()) == "".join(fault.expected.split()):
            return Flaw.WRONG_SPACES
    if fault.kind == Flaw.WRONG_ANSWER:
        case, model = trials[0]
        if judge(exercise, attempt_once(function, case), model) != fault:
            return Trouble.GLOBAL_STATE  # the same question got a different answer
    return fault.kind


def _known_mistake(
    exercise: Exercise, function: Callable[..., Any], trials: Sequence[Trial]
) -> str | None:
    """Narrow the known mistakes down, case by case, to one that behaves as the function does."""
    name = exercise.model.__name__
    suspects = [mistake for mistake in MISTAKES if hasattr(mistake.program, name)]
    suspects.sort(key=lambda mistake: mistake.replaces != name)
    deadline = time.monotonic() + SECONDS_TO_COMPARE
    for case, model in trials:
        fault = judge(exercise, attempt_once(function, case), model)
        suspects = [
            mistake
            for mistake in suspects
            if judge(exercise, attempt_once(getattr(mistake.program, name), case), model) == fault
        ]
        if not suspects or time.monotonic() > deadline:
            return None
    return suspects[0].id


def _leans_on_a_global(function: Callable[..., Any]) -> bool:
    """Whether it assigns to a global, or ignores a parameter and reads a global of that sort."""
    code = getattr(function, "__code__", None)
    if not isinstance(code, CodeType):
        return False
    steps = list(dis.get_instructions(code))
    if any(step.opname == "STORE_GLOBAL" for step in steps):
        return True
    read = set(code.co_cellvars)
    for step in steps:
        if "LOAD_FAST" in step.opname:  # from Python 3.13, one step can load two names
            read.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    ignores_one = not read.issuperset(code.co_varnames[: code.co_argcount])
    outside = [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]
    return ignores_one and any(
        isinstance(function.__globals__.get(name), Hand | Card | Deck | int | str)
        for name in outside
        if not name.isupper()
    )
