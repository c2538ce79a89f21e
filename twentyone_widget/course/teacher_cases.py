"""The cases of a teacher's exercise, and running the teacher's answer to record what it does.

A case is an `Example` or a `Test`. Start with `CaseRecorder.record_all`.
"""

import ast
import inspect
import sys
from collections.abc import Iterable
from copy import deepcopy
from itertools import islice
from textwrap import dedent
from typing import Any, NamedTuple

from twentyone_widget.checks.functions import (
    AnyFunction,
    Attempt,
    Case,
    Test,
    attempt,
    describe_failed_test,
    without_numpy,
)
from twentyone_widget.student_code.running import Guard, short_repr, students_seconds

MAX_CASES = 1000
SECONDS_PER_TEACHERS_ANSWER = (
    4  # of processor time, for the teacher's answer on all of an exercise's cases
)


class Example(NamedTuple):
    """One call of the teacher's answer, in values that can be written as Python."""

    args: tuple[Any, ...]
    result: Any
    printed: str
    leaves: tuple[Any, ...]  # the arguments as the call leaves them


TeacherCase = Example | Test


class CaseRecorder:
    """The teacher's answer, with how long it took on each case that it has been run on."""

    def __init__(self, answer: AnyFunction) -> None:
        self._answer = answer
        self._name = answer.__name__
        self.seconds: list[float] = []

    def record_all(self, given: object) -> list[TeacherCase]:
        """Run the answer on each tuple or test. Raise a ValueError for a case that is unusable."""
        if not isinstance(given, Iterable) or isinstance(given, str):
            raise ValueError(
                'Give the cases as a list, as in `[("Ada",), ("Bo",)]` or `[my_test]`.'
            )
        cases = list(islice(given, MAX_CASES + 1))  # a generator of cases may never end
        if len(cases) > MAX_CASES:
            raise ValueError(
                f"An exercise may have up to {MAX_CASES:,} seen cases, and as many unseen ones."
            )
        with Guard(self._answer, steps=sys.maxsize, seconds=SECONDS_PER_TEACHERS_ANSWER) as guard:
            return [
                self._record_test(guard, case) if callable(case) else self._record_call(guard, case)
                for case in cases
            ]

    def _record_test(self, guard: Guard, function: object) -> Test:
        test = as_test(function)
        error = self._timed_attempt(guard, Case((), test=test)).run.error
        if error:
            raise ValueError(f"Your own {describe_failed_test(self._name, test, error)}")
        return test

    def _record_call(self, guard: Guard, args: object) -> Example:
        """Call the answer twice, and return what it did if that was the same both times."""
        if inspect.isclass(self._answer):
            raise ValueError(
                f"`{self._name}` is a class, so each of its cases must be a test function."
            )
        if not isinstance(args, tuple):
            raise ValueError(
                f"A case is a tuple of arguments. Write `({short_repr(args)},)`, with the comma."
            )
        call = quoted_call(self._name, args)
        # Students get the arguments from the text of their notebook, so the answer must too.
        case = Case(_written_and_read_back(args, call))
        first = _example_from(self._timed_attempt(guard, case), call)
        second = _example_from(attempt(guard, case), call)
        if first != second:
            raise ValueError(
                f"{call} does something different each time, so no answer could match it. "
                "Write this case as a test function."
            )
        return first

    def _timed_attempt(self, guard: Guard, case: Case) -> Attempt:
        start = students_seconds()
        result = attempt(guard, case)
        self.seconds.append(students_seconds() - start)
        if sum(self.seconds) > SECONDS_PER_TEACHERS_ANSWER and not result.run.error:
            raise ValueError(
                f"Your `{self._name}` needs over {SECONDS_PER_TEACHERS_ANSWER} seconds for its "
                "cases, so a slower right answer could not be marked. Use smaller cases."
            )
        return result


def as_test(function: object) -> Test:
    """Return a test function as its name and its code, or raise a ValueError."""
    if (
        not inspect.isfunction(function)
        or function.__name__ == "<lambda>"
        or function.__code__.co_argcount
    ):
        raise ValueError("A test must be a function with no parameters, as in `def my_test():`")
    if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
        raise ValueError(
            f"The test `{function.__name__}` would not run. Remove its `yield` or `async`."
        )
    return Test(function.__name__, dedent(inspect.getsource(function)))


def as_code(value: object) -> str:
    """Return a value as Python. A set's items are sorted, so the text is the same on each run."""
    value = without_numpy(value)
    if isinstance(value, dict):
        pairs = [f"{as_code(key)}: {as_code(item)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(as_code, value))) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_code, value))}]"
    if isinstance(value, tuple):
        comma = "," if len(value) == 1 else ""
        return f"({', '.join(map(as_code, value))}{comma})"
    return repr(value)


def quoted_call(name: str, args: tuple[Any, ...]) -> str:
    """Return a call as a message shows it, with its backticks."""
    return f"`{name}({', '.join(map(short_repr, args))})`"


def _example_from(recorded: Attempt, call: str) -> Example:
    if recorded.run.error:
        advice = "If you expect this error, write this case as a test function."
        raise ValueError(f"{recorded.run.error.about(call)}\n{advice}")
    result, leaves = _written_and_read_back((recorded.run.value, tuple(recorded.args)), call)
    return Example(deepcopy(recorded.case.args), result, recorded.run.printed, leaves)


def _written_and_read_back(values: tuple[Any, ...], call: str) -> tuple[Any, ...]:
    """Return the values as a notebook will hold them. Raise a ValueError if it cannot hold them."""
    try:
        return tuple(ast.literal_eval(as_code(values)))
    except (ValueError, SyntaxError, TypeError, RecursionError):
        raise ValueError(
            f"{call} has a value that cannot be written into a notebook. Use numbers, text, "
            "`True`, `False` and `None`, and lists, tuples, sets and dicts of those. For any other "
            "value, write this case as a test function."
        ) from None
