"""An exercise on any topic. It has no model to run, only what one did with each case."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from twentyone_widget.checks.functions import difference as differ
from twentyone_widget.checks.functions import transcripts
from twentyone_widget.checks.functions.cases import Case
from twentyone_widget.checks.functions.difference import Attempt, Difference, Symptom
from twentyone_widget.checks.functions.exercise import Compared
from twentyone_widget.checks.functions.results import Returns
from twentyone_widget.student_code.running import snapshot

_KINDS = {
    bool: "True or False",
    int: "a number",
    float: "a number",
    str: "text",
    list: "a list",
    tuple: "a tuple",
    set: "a set",
    dict: "a dict",
}


def _no_model() -> None:
    """Stands where the course's own exercises have their answer."""


@dataclass(frozen=True, eq=False, kw_only=True)
class General(Compared):
    """Its result counts, and its arguments afterwards. So do its lines, if the answer prints."""

    names: list[str]  # of its parameters
    recorded: list[Attempt]

    @classmethod
    def of(cls, heading: str, trials: list[Attempt]) -> "General":
        name, _, rest = heading.removesuffix(")").partition("(")
        names = rest.replace(",", " ").split()
        results = [each.run.value for each in trials if each.run.value is not None]
        returns = (
            Returns(_KINDS.get(type(results[0]), ""), lambda value: value) if results else None
        )
        return cls(name, "", _no_model, lambda _: [], returns, names=names, recorded=trials)

    @cached_property
    def parameters(self) -> list[str]:
        return self.names

    @property
    def trials(self) -> list[Attempt]:
        return self.recorded

    def compare(self, theirs: Attempt, model: Attempt) -> Difference | None:
        printed = theirs.run.printed, model.run.printed
        return (
            differ.in_ending(theirs)
            or _in_result(theirs, model, self.returns.wanted if self.returns else "")
            or (transcripts.first_difference(*printed) if self._prints else None)
            or _in_arguments(theirs, model)
        )

    def replay(self, case: Case) -> str:
        call = ", ".join([self.name, *map(repr, case.args)])
        return f"To watch it, line by line:\n    step_through({call})"

    @cached_property
    def _prints(self) -> bool:
        return any(trial.run.printed for trial in self.recorded)


def _in_result(theirs: Attempt, model: Attempt, wanted: str) -> Difference | None:
    got, expected = theirs.run.value, model.run.value
    if _are_equal(got, expected):
        return None
    kind = Symptom.WRONG_ANSWER
    if got is None:
        printed_it = theirs.run.printed.strip() and not model.run.printed
        kind = Symptom.PRINTS_INSTEAD if printed_it else Symptom.NO_RETURN
    elif _KINDS.get(type(got)) != _KINDS.get(type(expected)) == wanted:
        kind = Symptom.WRONG_TYPE
    return Difference(kind, snapshot(got), expected)


def _in_arguments(theirs: Attempt, model: Attempt) -> Difference | None:
    for mine, right in zip(theirs.args, model.args, strict=True):
        if not _are_equal(mine, right):
            return Difference(Symptom.WRONG_ARGUMENT, snapshot(mine), right)
    return None


def _are_equal(got: Any, expected: Any) -> bool:
    """Sums that are made in another order may differ in a float's last digits."""
    kind = type(expected)
    if isinstance(got, float | int) and kind in (int, float) and not isinstance(got, bool):
        are_whole = isinstance(got, int) and kind is int
        return got == expected or (
            not are_whole and abs(got) < 1e300 and math.isclose(got, expected, abs_tol=1e-12)
        )
    if not isinstance(got, kind):
        return False
    if kind is dict:
        return got.keys() == expected.keys() and all(_are_equal(got[k], expected[k]) for k in got)
    if kind in (list, tuple):
        return len(got) == len(expected) and all(map(_are_equal, got, expected))
    return bool(got == expected) and isinstance(got, bool) == (kind is bool)
