"""`exercise`: a teacher's own, on any topic. The students' edition has results for its answer."""

import ast
import base64
import inspect
import json
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import astuple, dataclass, field
from functools import cached_property
from itertools import islice
from textwrap import dedent
from typing import Any, NamedTuple

from twentyone_widget.checks.functions import (
    AnyFunction,
    Attempt,
    Case,
    CheckResult,
    GeneralExercise,
    Symptom,
    Test,
    attempt,
    in_a_test,
    plain,
)
from twentyone_widget.student_code.running import Guard, Run, short_repr

MOST_CASES = 1000
# Seconds of the processor's time. A student's call gets far longer than the teacher's needs.
QUICK, USUAL_BUDGET, LARGE_BUDGET = 0.01, 2, 12
MOST_SECONDS = 4  # for the teacher's own answer, on all of an exercise's cases

# By name: those that this kernel's notebook has set.
TEACHER_EXERCISES: dict[str, "TeacherExercise"] = {}


class Example(NamedTuple):
    """One call of the teacher's answer, in values that can be written as Python."""

    args: tuple[Any, ...]
    result: Any
    printed: str
    leaves: tuple[Any, ...]  # the arguments afterwards


OwnCase = Example | Test


@dataclass(frozen=True)
class TeacherExercise:
    """Two of these are equal if they mark on the same cases."""

    heading: str  # such as "initials(name)", or "Stack" for a class
    seen: Sequence[OwnCase]
    unseen: Sequence[OwnCase]
    seconds: float = field(default=USUAL_BUDGET, compare=False)
    hints: Sequence[str] = field(default=(), compare=False)
    files: Sequence[str] = field(default=(), compare=False)
    more: int = 0  # cases that only the teacher has

    @property
    def name(self) -> str:
        return self.heading.partition("(")[0]

    @cached_property
    def exercise(self) -> GeneralExercise:
        """The exercise on the cases that students see."""
        return self._on(self.seen)

    def judge_unseen(self, answer: AnyFunction) -> CheckResult:
        """Judge an answer that is right on the seen cases. The message quotes no value at all."""
        cases = [*self.unseen, *self.seen]  # the seen ones again, as an answer may keep something
        whole, wrong = self._on(cases), []
        deadline = time.process_time() + self.seconds
        with whole.guard(answer) as guard:
            for case, model in zip(cases, whole.trials, strict=True):
                if whole.compare(attempt(guard, model.case), model):
                    wrong.append(case)
                if wrong and time.process_time() > deadline:
                    break
        if not wrong:
            return CheckResult(True, f"{self.name} is right on all {len(cases):,} cases.")
        count = len([case for case in wrong if case in self.unseen])
        message = (
            f"{self.name} is right on the cases in the notebook, but not on {count} of the "
            f"{len(self.unseen)} that are not shown. Which kinds of input did you not try?"
        )
        if not count:
            message = (
                f"{self.name} was right at first, and then wrong. Each call must start afresh."
            )
        note = f"{self.name} fails {_in_words(self.name, wrong[0])}."
        return CheckResult(False, message, Symptom.UNSEEN_CASE, for_the_teacher=note)

    def for_students(self) -> str:
        """Return the call that sets it in the students' edition."""
        examples = [case for case in self.seen if isinstance(case, Example)]
        cases = [each.name if isinstance(each, Test) else as_code(each.args) for each in self.seen]
        lines = [repr(self.heading), f"[{', '.join(cases)}]"]
        if examples:
            args, results, printed, leaves = map(list, zip(*examples, strict=True))
            lines += [f"results={as_code(results)}"]
            lines += [f"printed={printed!r}"] if any(printed) else []
            lines += [f"leaves={as_code(leaves)}"] if leaves != args else []
        lines += [f"unseen={len(self.unseen)}"] if self.unseen else []
        lines += [f"seconds={self.seconds}"] if self.seconds != USUAL_BUDGET else []
        # In base 64, so that no one reads a hint by accident.
        lines += (
            [f"hints={base64.b64encode(json.dumps(self.hints).encode())!r}"] if self.hints else []
        )
        return "".join(["exercise(\n", *(f"    {line},\n" for line in lines), ")"])

    def as_text(self) -> str:
        """A test is stored as three texts, and an example as its four values."""
        seen, unseen = (
            [astuple(case) if isinstance(case, Test) else tuple(case) for case in cases]
            for cases in (self.seen, self.unseen)
        )
        return as_code((self.heading, seen, unseen, self.seconds))

    @classmethod
    def from_text(cls, text: str) -> "TeacherExercise":
        """Version 0.2.0 stored no seconds."""
        heading, *stored = ast.literal_eval(text)
        seen, unseen = (
            [Test(*case) if isinstance(case[0], str) else Example(*case) for case in cases]
            for cases in stored[:2]
        )
        return cls(heading, seen, unseen, *stored[2:])

    def _on(self, cases: Sequence[OwnCase]) -> GeneralExercise:
        trials = [
            Attempt(Case((), test=case), Run(), [])
            if isinstance(case, Test)
            else Attempt(Case(case.args), Run(case.result, case.printed), list(case.leaves))
            for case in cases
        ]
        return GeneralExercise.of(self.heading, trials, seconds=self.seconds, more=self.more)


def exercise(
    function: Callable[..., Any] | str,
    cases: Iterable[tuple[Any, ...] | Callable[[], None]],
    *,
    unseen: Iterable[tuple[Any, ...] | Callable[[], None]] | int = (),
    hints: Iterable[str] | bytes = (),
    files: Iterable[str] = (),
    results: Sequence[Any] = (),
    printed: Sequence[str] = (),
    leaves: Sequence[tuple[Any, ...]] = (),
    seconds: float = USUAL_BUDGET,
) -> None:
    """Set an exercise whose answer is this function or class.

    Each case is a tuple of arguments, or a test function that passes unless it raises. Students see
    the `cases`, and are also marked on the `unseen` ones. `files` are handed out with the lesson.
    `twentyone lessons --course` writes the other form of this call, with a heading and `results`.
    """
    advice = json.loads(base64.b64decode(hints)) if isinstance(hints, bytes) else _texts(hints)
    if isinstance(function, str):
        given = list(cases)
        args = [case for case in given if isinstance(case, tuple)]
        examples = map(Example, args, results, printed or [""] * len(args), leaves or args)
        if len(results) != len(args):
            raise ValueError("Give exercise the function itself, with no quotes around its name.")
        seen = [next(examples) if isinstance(case, tuple) else _test(case) for case in given]
        own = TeacherExercise(
            function, seen, [], seconds, advice, more=unseen if isinstance(unseen, int) else 0
        )
    elif inspect.isclass(function) or (
        inspect.isfunction(function) and function.__name__.isidentifier()
    ):
        answer = _TeachersAnswer(function)
        seen, hidden = answer.cases(cases), answer.cases(unseen)
        own = TeacherExercise(
            _heading(function), seen, hidden, answer.budget, advice, _texts(files)
        )
    else:
        raise ValueError("Give exercise the function itself, written with def, and with no ( ).")
    if not own.seen:
        raise ValueError(f"{own.name} needs at least one case that students can see.")
    TEACHER_EXERCISES[own.name] = own


def as_code(value: object) -> str:
    """Return a value as Python, in the same way on each run: a set's items are put in order."""
    value = plain(value)
    if isinstance(value, dict):
        return f"{{{', '.join(f'{as_code(key)}: {as_code(value[key])}' for key in value)}}}"
    if isinstance(value, set) and value:
        return f"{{{', '.join(sorted(map(as_code, value)))}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_code, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(as_code, value))}{',' * (len(value) == 1)})"
    return repr(value)


class _TeachersAnswer:
    """Runs the teacher's answer on each case, and times it."""

    def __init__(self, answer: AnyFunction) -> None:
        self._answer, self._name, self._seconds = answer, answer.__name__, list[float]()

    @property
    def budget(self) -> int:
        is_quick = max(self._seconds, default=0) < QUICK and sum(self._seconds) < 10 * QUICK
        return USUAL_BUDGET if is_quick else LARGE_BUDGET

    def cases(self, given: object) -> list[OwnCase]:
        if not isinstance(given, Iterable) or isinstance(given, str):
            raise ValueError('Give the cases as a list, as in [("Ada",), ("Bo",)] or [my_test].')
        few = list(islice(given, MOST_CASES + 1))
        if len(few) > MOST_CASES:
            raise ValueError(f"An exercise may have up to {MOST_CASES:,} cases of each kind.")
        with Guard(self._answer, steps=sys.maxsize, seconds=MOST_SECONDS) as guard:
            return [
                self._passed(guard, _test(e)) if callable(e) else self._example(guard, e)
                for e in few
            ]

    def _passed(self, guard: Guard, test: Test) -> Test:
        error = self._timed(guard, Case((), test=test)).run.error
        if error:
            raise ValueError(f"Your own {in_a_test(self._name, test, error)}")
        return test

    def _example(self, guard: Guard, args: object) -> Example:
        if inspect.isclass(self._answer):
            raise ValueError(f"{self._name} is a class, so each of its cases is a test function.")
        if not isinstance(args, tuple):
            raise ValueError(
                f"A case is a tuple of arguments. Write ({short_repr(args)},), with the comma."
            )
        call = f"{self._name}({', '.join(map(short_repr, args))})"
        # The answer gets the arguments as they will be written, which is how students' get them.
        case, examples = Case(_as_written(args, call)), []
        for done in (self._timed(guard, case), attempt(guard, case)):
            if done.run.error:
                advice = "If that is meant, write this case as a test function."
                raise ValueError(f"{done.run.error.about(call)}\n{advice}")
            result, leaves = _as_written((done.run.value, tuple(done.args)), call)
            examples.append(Example(deepcopy(case.args), result, done.run.printed, leaves))
        if examples[0] != examples[1]:
            raise ValueError(
                f"{call} does something else each time, so no answer could match it. "
                "Write this case as a test function."
            )
        return examples[0]

    def _timed(self, guard: Guard, case: Case) -> Attempt:
        start = time.process_time()
        done = attempt(guard, case)
        self._seconds.append(time.process_time() - start)
        if sum(self._seconds) > MOST_SECONDS and not done.run.error:
            raise ValueError(
                f"Your {self._name} needs over {MOST_SECONDS} seconds for its cases, so a slower "
                "right answer could not be marked. Use smaller cases."
            )
        return done


def _test(test: object) -> Test:
    if not inspect.isfunction(test) or test.__name__ == "<lambda>" or test.__code__.co_argcount:
        raise ValueError("A test is a function with no parameters, as in def my_test():")
    if inspect.isgeneratorfunction(test) or inspect.iscoroutinefunction(test):
        raise ValueError(f"The test {test.__name__} would not run. Take out its yield or async.")
    return Test(test.__name__, dedent(inspect.getsource(test)))


def _as_written(values: tuple[Any, ...], call: str) -> tuple[Any, ...]:
    try:
        return tuple(ast.literal_eval(as_code(values)))
    except (ValueError, SyntaxError, TypeError, RecursionError):
        raise ValueError(
            f"{call} has a value that cannot be written into a notebook. Use numbers, text, True, "
            "False and None, and lists, tuples, sets and dicts of those. For any other value, "
            "write this case as a test function."
        ) from None


def _texts(given: Iterable[str]) -> list[str]:
    texts = [given] if isinstance(given, str) else list(given)
    if not all(isinstance(each, str) for each in texts):
        raise ValueError("Each hint, and the name of each file, is a text in quotes.")
    return texts


def _heading(answer: AnyFunction) -> str:
    if inspect.isclass(answer):
        return answer.__name__
    parameters = inspect.signature(answer).parameters
    if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in parameters.values()):
        raise ValueError(f"Name each of the parameters of {answer.__name__}, without a *.")
    return f"{answer.__name__}({', '.join(parameters)})"


def _in_words(name: str, case: OwnCase) -> str:
    if isinstance(case, Test):
        return f"the test {case.name}"
    return f"the case {name}({', '.join(map(short_repr, case.args))})"
