"""The public `exercise`, with which a teacher sets an exercise on any topic.

In the teacher's notebook, `exercise` is given the answer, and records what it does on each case.
In the students' edition, that call is replaced by one that has the results and not the answer.

What `for_students` and `as_text` write is stored in notebooks and in run.json, so later releases
must still be able to read it.
"""

import ast
import base64
import inspect
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property
from typing import Any

from twentyone_widget.checks.functions import (
    AnyFunction,
    Attempt,
    Case,
    CheckResult,
    GeneralExercise,
    Symptom,
    Test,
    attempt,
)
from twentyone_widget.course.teacher_cases import (
    CaseRecorder,
    Example,
    TeacherCase,
    as_code,
    as_test,
    quoted_call,
)
from twentyone_widget.student_code.running import Run, students_seconds

# Seconds of processor time for one call of a student's answer. It gets the usual budget if the
# teacher's answer is quick, both on each case and on all of them together.
USUAL_BUDGET = 2
LARGE_BUDGET = 12
QUICK_FOR_ONE_CASE = 0.01
QUICK_FOR_ALL_CASES = 0.1

# The exercises that this kernel's notebook has set, by name.
TEACHER_EXERCISES: dict[str, "TeacherExercise"] = {}


@dataclass(frozen=True)
class TeacherExercise:
    """An exercise that a teacher wrote. Two of these are equal if they mark on the same cases."""

    heading: str  # such as "initials(name)", or "Stack" for a class
    seen: Sequence[TeacherCase]
    unseen: Sequence[TeacherCase]
    seconds: float = field(default=USUAL_BUDGET, compare=False)
    hints: Sequence[str] = field(default=(), compare=False)
    files: Sequence[str] = field(default=(), compare=False)
    withheld: int = 0  # in a students' edition, how many cases only the teacher has

    @property
    def name(self) -> str:
        return self.heading.partition("(")[0]

    @cached_property
    def exercise(self) -> GeneralExercise:
        """Return the exercise that `check` runs, which has only the cases that students see."""
        return self._exercise_on(self.seen)

    def judge_unseen(self, answer: AnyFunction) -> CheckResult:
        """Judge an answer that is right on the seen cases. The message quotes no value at all."""
        # The seen cases are tried again, because an answer may keep something between calls.
        cases = [*self.unseen, *self.seen]
        full_exercise = self._exercise_on(cases)
        failed = []
        deadline = students_seconds() + self.seconds
        with full_exercise.guard(answer) as guard:
            for case, expected in zip(cases, full_exercise.trials, strict=True):
                if full_exercise.compare(attempt(guard, expected.case), expected):
                    failed.append(case)
                if failed and students_seconds() > deadline:
                    break
        if not failed:
            return CheckResult(True, f"`{self.name}` is right on all {len(cases):,} cases.")

        failed_unseen = [case for case in failed if case in self.unseen]
        if failed_unseen:
            message = (
                f"`{self.name}` is right on the cases in the notebook, but not on "
                f"{len(failed_unseen)} of the {len(self.unseen)} that are not shown. "
                "Which kinds of input did you not try?"
            )
        else:
            message = (
                f"`{self.name}` was right on a case at first, and later wrong on the same case. "
                "A call must not depend on the calls before it."
            )
        if isinstance(failed[0], Test):
            note = f"`{self.name}` fails the test `{failed[0].name}`."
        else:
            note = f"`{self.name}` fails the case {quoted_call(self.name, failed[0].args)}."
        return CheckResult(False, message, Symptom.UNSEEN_CASE, for_the_teacher=note)

    def for_students(self) -> str:
        """Return the call of `exercise` that goes into the students' edition."""
        cases = [case.name if isinstance(case, Test) else as_code(case.args) for case in self.seen]
        arguments = [repr(self.heading), f"[{', '.join(cases)}]"]
        examples = [case for case in self.seen if isinstance(case, Example)]
        if examples:
            arguments.append(f"results={as_code([example.result for example in examples])}")
        if any(example.printed for example in examples):
            arguments.append(f"printed={[example.printed for example in examples]!r}")
        if any(example.leaves != example.args for example in examples):
            arguments.append(f"leaves={as_code([example.leaves for example in examples])}")
        if self.unseen:
            arguments.append(f"unseen={len(self.unseen)}")
        if self.seconds != USUAL_BUDGET:
            arguments.append(f"seconds={self.seconds}")
        if self.hints:  # in base 64, so that no one reads a hint by accident
            arguments.append(f"hints={base64.b64encode(json.dumps(self.hints).encode())!r}")
        return "".join(["exercise(\n", *(f"    {argument},\n" for argument in arguments), ")"])

    def as_text(self) -> str:
        """Return the exercise as a Python literal, with each case as the tuple of its fields."""
        seen, unseen = (
            [astuple(case) if isinstance(case, Test) else tuple(case) for case in cases]
            for cases in (self.seen, self.unseen)
        )
        return as_code((self.heading, seen, unseen, self.seconds))

    @classmethod
    def from_text(cls, text: str) -> "TeacherExercise":
        """Read what `as_text` wrote. Version 0.2.0 did not store the seconds."""
        heading, stored_seen, stored_unseen, *seconds = ast.literal_eval(text)
        # A test starts with its name, and an example with its tuple of arguments.
        seen, unseen = (
            [Test(*case) if isinstance(case[0], str) else Example(*case) for case in cases]
            for cases in (stored_seen, stored_unseen)
        )
        return cls(heading, seen, unseen, *seconds)

    def _exercise_on(self, cases: Sequence[TeacherCase]) -> GeneralExercise:
        trials = [
            Attempt(Case((), test=case), Run(), [])
            if isinstance(case, Test)
            else Attempt(Case(case.args), Run(case.result, case.printed), list(case.leaves))
            for case in cases
        ]
        return GeneralExercise.of(self.heading, trials, seconds=self.seconds, more=self.withheld)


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
    hint_texts = json.loads(base64.b64decode(hints)) if isinstance(hints, bytes) else _texts(hints)
    is_a_def = inspect.isfunction(function) and function.__name__.isidentifier()
    if isinstance(function, str):
        seen = _cases_with_results(list(cases), results, printed, leaves)
        withheld = unseen if isinstance(unseen, int) else 0
        new = TeacherExercise(function, seen, [], seconds, hint_texts, withheld=withheld)
    elif is_a_def or inspect.isclass(function):
        recorder = CaseRecorder(function)
        seen = recorder.record_all(cases)
        unseen_cases = recorder.record_all(unseen)
        budget = _budget(recorder.seconds)
        new = TeacherExercise(
            _heading(function), seen, unseen_cases, budget, hint_texts, _texts(files)
        )
    else:
        raise ValueError(
            "Give `exercise` the function itself, written with `def`, and with no `( )` after it."
        )
    if not new.seen:
        raise ValueError(f"`{new.name}` needs at least one case that students can see.")
    TEACHER_EXERCISES[new.name] = new


def _cases_with_results(
    cases: list[object],
    results: Sequence[Any],
    printed: Sequence[str],
    leaves: Sequence[tuple[Any, ...]],
) -> list[TeacherCase]:
    """Return the cases of a students' edition. The other lists have one item for each tuple."""
    args = [case for case in cases if isinstance(case, tuple)]
    if len(results) != len(args):  # so a teacher wrote this call, and `for_students` did not
        raise ValueError("Give `exercise` the function itself, with no quotes around its name.")
    examples = map(Example, args, results, printed or [""] * len(args), leaves or args)
    return [next(examples) if isinstance(case, tuple) else as_test(case) for case in cases]


def _budget(teachers_seconds: list[float]) -> int:
    """Return the seconds that a student's call gets, from the teacher's time on each case."""
    slowest = max(teachers_seconds, default=0)
    is_quick = slowest < QUICK_FOR_ONE_CASE and sum(teachers_seconds) < QUICK_FOR_ALL_CASES
    return USUAL_BUDGET if is_quick else LARGE_BUDGET


def _texts(given: Iterable[str]) -> list[str]:
    """Return the hints or the files as a list, even if the teacher gave one without a list."""
    texts = [given] if isinstance(given, str) else list(given)
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("Each hint, and the name of each file, must be text in quotes.")
    return texts


def _heading(answer: AnyFunction) -> str:
    if inspect.isclass(answer):
        return answer.__name__
    parameters = inspect.signature(answer).parameters
    for parameter in parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise ValueError(f"Name each of the parameters of `{answer.__name__}`, without a `*`.")
    return f"{answer.__name__}({', '.join(parameters)})"
