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
from twentyone_widget.course.cases import Case
from twentyone_widget.course.exercises import Exercise
from twentyone_widget.course.judging import RUNAWAY, Attempt, Fault, attempt_once, judge
from twentyone_widget.course.mistakes import MISTAKES

Trial = tuple[Case, Attempt]  # a case, and what the model does with it

SECONDS_TO_COMPARE = 5  # reached only by a function that is very slow on every case
_STUB_OPERATIONS = {"NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


@cache
def wording(mistake: str) -> tuple[str, str]:
    """What students with this mistake do, and the advice for one of them."""
    label, *advice = _wordings().get(mistake, [mistake])
    return label, "".join(advice)


@cache
def _wordings() -> dict[str, list[str]]:
    return tomllib.loads(asset("course/mistakes.toml"))


def is_stub(function: object) -> bool:
    """Whether a function's body is only a docstring, `pass`, `...` or NotImplementedError."""
    code = getattr(function, "__code__", None)
    if not isinstance(code, CodeType):
        return False
    steps = [step for step in dis.get_instructions(code) if step.opname != "RESUME"]
    empty = all(step.opname in _STUB_OPERATIONS and step.argval in (None, ...) for step in steps)
    return empty or code.co_names == ("NotImplementedError",)


def diagnose(
    exercise: Exercise, function: Callable[..., Any], fault: Fault, trials: Sequence[Trial]
) -> str:
    """The id of the mistake behind a fault. The trial that showed it comes first."""
    if fault.kind in RUNAWAY:
        return fault.kind
    if _leans_on_a_global(function):
        return "global-state"
    if known := _known_mistake(exercise, function, trials):
        return known
    if fault.kind == "wrong-transcript" and fault.got and fault.expected:
        question = fault.expected.rstrip("\n")
        if question.endswith(("[y/n]", "to quit.")) and fault.got.startswith(question):
            return "prompt-newline" if fault.got != f"{question} \n" else "wrong-spaces"
        if "".join(fault.got.split()) == "".join(fault.expected.split()):
            return "wrong-spaces"
    if fault.kind == "wrong-answer":
        case, model = trials[0]
        if judge(exercise, attempt_once(function, case), model) != fault:
            return "global-state"  # the same question got a different answer
    return fault.kind


def _known_mistake(
    exercise: Exercise, function: Callable[..., Any], trials: Sequence[Trial]
) -> str | None:
    """Narrow the known mistakes down, case by case, to one that behaves as the function does."""
    name = exercise.model.__name__
    suspects = [mistake for mistake in MISTAKES if name in mistake.program]
    suspects.sort(key=lambda mistake: mistake.replaces != name)
    deadline = time.monotonic() + SECONDS_TO_COMPARE
    for case, model in trials:
        fault = judge(exercise, attempt_once(function, case), model)
        suspects = [
            mistake
            for mistake in suspects
            if judge(exercise, attempt_once(mistake.program[name], case), model) == fault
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
