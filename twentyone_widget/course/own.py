"""`exercise`: a teacher's own, on any topic. The students' edition has results for its answer."""

import ast
import inspect
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from twentyone_widget.checks.functions import (
    LESSON_SEED,
    Attempt,
    Case,
    Exercise,
    Failure,
    Function,
    General,
    Symptom,
    Verdict,
    attempt_once,
)
from twentyone_widget.student_code.running import Run, brief

MOST_CASES = 1000

# By name: those that this kernel's notebook has set.
OWN: dict[str, "Own"] = {}


class Example(NamedTuple):
    """One call of the teacher's answer, in values that can be written as Python."""

    args: tuple[Any, ...]
    result: Any
    printed: str
    leaves: tuple[Any, ...]  # the arguments afterwards

    def as_a_trial(self) -> Attempt:
        return Attempt(Case(self.args), Run(self.result, self.printed), list(self.leaves))


@dataclass(frozen=True)
class Own:
    heading: str  # such as "initials(name)"
    seen: Sequence[Example]
    unseen: Sequence[Example]
    hints: Sequence[str]
    more: int = 0  # cases that only the teacher has

    @property
    def name(self) -> str:
        return self.heading.partition("(")[0]

    @cached_property
    def exercise(self) -> "OwnExercise":
        return OwnExercise(self.name, "", self)

    def for_students(self) -> str:
        """The call that sets it in the students' edition."""
        args, results, printed, leaves = map(list, zip(*self.seen, strict=True))
        lines = [repr(self.heading), repr(args), f"results={results!r}"]
        lines += [f"printed={printed!r}"] if any(printed) else []
        lines += [f"leaves={leaves!r}"] if leaves != args else []
        lines += [f"unseen={len(self.unseen)}"] if self.unseen else []
        lines += [f"hints={list(self.hints)!r}"] if self.hints else []
        return "".join(["exercise(\n", *(f"    {line},\n" for line in lines), ")"])

    def as_text(self) -> str:
        return repr((self.heading, list(map(tuple, self.seen)), list(map(tuple, self.unseen))))

    @classmethod
    def from_text(cls, text: str) -> "Own":
        heading, seen, unseen = ast.literal_eval(text)
        return cls(heading, [Example(*each) for each in seen], [Example(*e) for e in unseen], [])


@dataclass(frozen=True, eq=False)
class OwnExercise(Exercise):
    own: Own

    def judge(self, function: Function, seed: int) -> Verdict:
        """A case that is unseen stays so, as the same message may go back for another try."""
        verdict = self._on(self.own.seen).judge(function, LESSON_SEED)
        if verdict and self.own.more:
            verdict.message += f" Your teacher has {self.own.more} more, which you cannot see."
        if not verdict or not self.own.unseen:
            return verdict
        unseen = self._on(self.own.unseen)
        wrong = [e for e in unseen.trials if isinstance(unseen.try_on(function, [e]), Failure)]
        if not wrong:
            return self._on([*self.own.seen, *self.own.unseen]).judge(function, LESSON_SEED)
        message = (
            f"{self.name} is right on the cases in the notebook, but not on {len(wrong)} of the "
            f"{len(self.own.unseen)} that are not shown. Which kinds of input did you not try?"
        )
        return Verdict(False, message, Symptom.UNSEEN_CASE)

    def _on(self, examples: Sequence[Example]) -> General:
        return General.of(self.own.heading, [each.as_a_trial() for each in examples])


def exercise(
    function: Callable[..., Any] | str,
    cases: Iterable[tuple[Any, ...]],
    *,
    unseen: Iterable[tuple[Any, ...]] | int = (),
    hints: Iterable[str] = (),
    results: Sequence[Any] = (),
    printed: Sequence[str] = (),
    leaves: Sequence[tuple[Any, ...]] = (),
) -> None:
    """Set an exercise whose answer is this function. Each case is a tuple of its arguments.

    Students see the `cases`, and are also marked on the `unseen` ones. `twentyone lessons --course`
    writes the other form of this call, with a heading for the function and its `results`.
    """
    advice = [hints] if isinstance(hints, str) else list(hints)
    if not all(isinstance(each, str) for each in advice):
        raise ValueError("Each hint is a text in quotes.")
    if isinstance(function, str) and results:
        args = list(cases)
        seen = map(Example, args, results, printed or [""] * len(args), leaves or args)
        own = Own(function, list(seen), [], advice, more=unseen if isinstance(unseen, int) else 0)
    elif inspect.isfunction(function) and function.__name__.isidentifier():
        own = Own(
            _heading(function), _examples(function, cases), _examples(function, unseen), advice
        )
    else:
        raise ValueError("Give exercise the function itself, written with def, and with no ( ).")
    if not own.seen:
        raise ValueError(f"{own.name} needs at least one case that students can see.")
    OWN[own.name] = own


def _heading(function: Function) -> str:
    signature = inspect.signature(function)
    if any(
        each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        for each in signature.parameters.values()
    ):
        raise ValueError(f"Name each of the parameters of {function.__name__}, without a *.")
    return f"{function.__name__}({', '.join(signature.parameters)})"


def _examples(function: Function, cases: object) -> list[Example]:
    if not isinstance(cases, Iterable) or isinstance(cases, str):
        raise ValueError('Give the cases as a list of tuples, as in [("Ada",), ("Bo",)].')
    few = list(islice(cases, MOST_CASES + 1))
    if len(few) > MOST_CASES:
        raise ValueError(f"An exercise may have up to {MOST_CASES:,} cases of each kind.")
    return [_example(function, args) for args in few]


def _example(function: Function, args: object) -> Example:
    if not isinstance(args, tuple):
        raise ValueError(f"A case is a tuple of arguments. Write ({brief(args)},), with the comma.")
    call = f"{function.__name__}({', '.join(map(brief, args))})"
    first, second = (_tried(function, args, call) for _ in range(2))
    if first != second:
        raise ValueError(f"{call} does something else each time, so no answer could match it.")
    return first


def _tried(function: Function, args: tuple[Any, ...], call: str) -> Example:
    _refuse_what_cannot_be_written(args, call)
    done = attempt_once(function, Case(args))
    if done.run.error:
        raise ValueError(str(done.run.error.about(call)))
    _refuse_what_cannot_be_written([done.run.value, *done.args], call)
    return deepcopy(Example(args, done.run.value, done.run.printed, tuple(done.args)))


def _refuse_what_cannot_be_written(values: Iterable[object], call: str) -> None:
    for value in values:
        if not _can_be_written(value):
            raise ValueError(
                f"{call} has {brief(value)}, which cannot be written into a notebook. Use numbers, "
                "text, True, False and None, and lists, tuples, sets and dicts of those."
            )


def _can_be_written(value: object) -> bool:
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return False
