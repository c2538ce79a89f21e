"""A student's marks. Every page, table and gradebook is drawn from this one record.

The mark is 100 less the deductions. For example, deductions of 5 and 10 give a mark of 85.
A folder of marks stores these classes field by field, so a change to their fields needs an upgrade
in `folder/upgrade.py`.
"""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from math import fsum
from statistics import mean

from twentyone_widget.checks.design import split_in_tenths
from twentyone_widget.grading.submitted_file import SubmittedFile
from twentyone_widget.support.display import Part

FULL_MARK = 100


class Status(StrEnum):
    """The `status` column of grades.csv."""

    MARKED = "marked"
    NOT_MARKED = "not-marked"
    TIMEOUT = "timeout"
    CRASHED = "crashed"
    SYNTAX_ERROR = "syntax-error"
    EMPTY = "empty"
    CORRUPT = "corrupt"
    WRONG_FILE = "wrong-file"
    TOO_LARGE = "too-large"


# With these statuses another try could end differently, so an update marks the work again.
# The worst comes first.
TRY_AGAIN = (Status.NOT_MARKED, Status.TIMEOUT, Status.CRASHED)


@dataclass
class Deduction:
    """One reason why marks were lost. A tip is a deduction of 0."""

    marks: float  # how many were lost
    title: str
    explanation: list[Part]
    topic: str = ""  # what to teach again. The class page groups students by it
    is_design: bool = False


# `check --json` prints the next three classes as they are, so their fields are public.


@dataclass(frozen=True)
class SavedExercise:
    """Whether one exercise earned its point, and what its check said."""

    name: str
    passed: bool
    message: str


@dataclass(frozen=True)
class SavedRule:
    """The verdict on one rule of a whole game. `rule` is the sentence that states it."""

    name: str
    rule: str
    passed: bool  # False for a rule that is not judged, as well as for a broken one
    verdict: str  # "kept", "broken" or "not-judged"
    message: str


@dataclass(frozen=True)
class SavedFinding:
    """One finding on a program's design. `name` is its kind."""

    name: str
    file: str
    line: int
    message: str


@dataclass
class FileResult:
    """What was found in the file for one lesson or for the homework."""

    lesson: str
    file: str = ""
    is_lesson: bool = False  # whether it ran as a lesson, exercise by exercise
    status: Status = Status.MARKED
    held: str = ""  # why the teacher must give the mark, or "" if the work is not held
    notes: list[str] = field(default_factory=list)
    behaviour: float = 0  # out of 10
    design: int | None = None  # out of 10, if there is a mark for design
    deductions: list[Deduction] = field(default_factory=list)
    exercises: list[SavedExercise] = field(default_factory=list)
    rules: list[SavedRule] = field(default_factory=list)
    findings: list[SavedFinding] = field(default_factory=list)
    sections: dict[str, list[Part]] = field(default_factory=dict)  # other feedback, by heading
    code: dict[str, str] = field(default_factory=dict)  # each file or cell, as findings name it
    for_the_teacher: list[str] = field(default_factory=list)  # which unseen cases failed
    # An earlier release stored its feedback already drawn.
    old_html: str = ""
    old_text: str = ""


def held_result(lesson: str, status: Status, reason: str) -> FileResult:
    """Return the result for work that did not run, and that the teacher must look at."""
    return FileResult(lesson, status=status, held=reason, notes=[reason])


def mean_design(scores: list[int]) -> int | None:
    """Return the mean of these design marks, with a half rounded up, or None if there are none."""
    return int(mean(scores) + 0.5) if scores else None


@dataclass(frozen=True)
class Override:
    """What a teacher typed for one student, and the `Marks.work` that it was typed for."""

    mark: float | None
    comment: str
    work: str


@dataclass
class Marks:
    """Who a student is, what they handed in, and what it earned."""

    number: int = 0  # it names the student's record and page, and never changes
    student: str = ""  # as the download names them
    id: str = ""
    real_name: str = ""  # as the gradebook names them
    files: list[SubmittedFile] = field(default_factory=list)  # newest first
    chosen: list[SubmittedFile] = field(default_factory=list)  # the files that are marked
    work: str = ""  # a hash of the code and data that are marked, so that we can tell new work
    hand_ins: list[str] = field(default_factory=list)  # a hash of each hand-in, the newest last
    notes: list[str] = field(default_factory=list)  # about the files, such as why one was skipped
    doubts: list[str] = field(default_factory=list)  # reasons to look, which change no mark
    results: list[FileResult] = field(default_factory=list)  # one for each lesson, once marked
    override: Override | None = None

    def set_results(self, results: list[FileResult]) -> None:
        """Store the results, and scale their deductions so that each lesson has an equal share.

        The deductions are rounded to tenths, in a way that still adds up to the marks lost.
        """
        self.results = results
        exact = [deduction.marks for deduction in self.deductions]
        earned = round(FULL_MARK - sum(exact) / len(results), 1)
        rounded = split_in_tenths(FULL_MARK - earned, exact)
        for deduction, marks in zip(self.deductions, rounded, strict=True):
            deduction.marks = marks

    @property
    def deductions(self) -> list[Deduction]:
        return [deduction for result in self.results for deduction in result.deductions]

    @property
    def earned(self) -> float | None:
        """Return the mark before any override, or None if the work is held or not marked yet."""
        if self.status is Status.NOT_MARKED or any(result.held for result in self.results):
            return None
        return round(FULL_MARK - fsum(deduction.marks for deduction in self.deductions), 1)

    @property
    def mark(self) -> float | None:
        """Return the final mark. Only a student who has one gets a row in the gradebook."""
        if self.has_outdated_override:
            return None
        if self.override and self.override.mark is not None:
            return self.override.mark
        return self.earned

    @property
    def has_outdated_override(self) -> bool:
        """Return whether new work has arrived since the teacher typed the override."""
        return self.override is not None and self.override.work != self.work

    @property
    def is_set_by_teacher(self) -> bool:
        return (
            self.override is not None and self.mark is not None and self.mark == self.override.mark
        )

    @property
    def comment(self) -> str:
        return self.override.comment if self.override and not self.has_outdated_override else ""

    @property
    def why_no_mark(self) -> list[str]:
        """Return what the teacher must decide before this student has a final mark."""
        if self.mark is not None:
            return []
        reasons = [result.held for result in self.results if result.held]
        if self.override and self.has_outdated_override:
            typed = "comment" if self.override.mark is None else f"mark of {self.override.mark:g}"
            earns = "" if self.earned is None else f", which earns {self.earned:g}"
            reasons.append(
                f"Your {typed} was for earlier work, and new work has arrived{earns}. In "
                "overrides.csv, type keep in the mark column to confirm it, or change or clear it."
            )
        return list(dict.fromkeys(reasons))

    @property
    def status(self) -> Status:
        """Return the worst status in `TRY_AGAIN`, or else the first problem of any lesson."""
        statuses = [result.status for result in self.results] or [Status.NOT_MARKED]
        for status in TRY_AGAIN:
            if status in statuses:
                return status
        return next((status for status in statuses if status is not Status.MARKED), Status.MARKED)

    @property
    def behaviour(self) -> float | None:
        """Return the mean mark for behaviour out of 10, or None if no mark was earned."""
        if self.earned is None:
            return None
        return round(float(mean(result.behaviour for result in self.results)), 1)

    @property
    def design(self) -> int | None:
        """Return the mean over the lessons that were handed in and have a mark for design."""
        return mean_design([result.design for result in self.results if result.design is not None])

    @property
    def points(self) -> dict[str, int]:
        """Return 1 or 0 for each exercise, or nothing for a student who is not marked yet."""
        if self.status is Status.NOT_MARKED:
            return {}
        exercises = [exercise for result in self.results for exercise in result.exercises]
        return {exercise.name: int(exercise.passed) for exercise in exercises}

    @property
    def all_notes(self) -> list[str]:
        notes = [note for result in self.results for note in result.notes]
        return list(dict.fromkeys(notes + self.notes))

    @property
    def is_late(self) -> bool:
        return any(file.is_late for file in self.chosen or self.files)

    @property
    def name(self) -> str:
        return self.real_name or self.student

    @property
    def sort_key(self) -> tuple[str, str]:
        return self.student.casefold(), self.id

    @property
    def page(self) -> str:
        """Return the path of the student's feedback in the folder of marks."""
        name = re.sub(r"\W+", "_", self.student)[:40]
        return f"feedback/{self.number:03}_{name}.html"
