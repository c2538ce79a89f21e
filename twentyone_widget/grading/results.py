"""What marking one student gives."""

from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from statistics import mean

from twentyone_widget.checks import Verdict
from twentyone_widget.design import Review
from twentyone_widget.marks import Behaviour


class Status(StrEnum):
    MARKED = "marked"
    NOT_MARKED = "not-marked"
    TIMEOUT = "timeout"
    CRASHED = "crashed"
    SYNTAX_ERROR = "syntax-error"
    EMPTY = "empty"
    CORRUPT = "corrupt"
    WRONG_FILE = "wrong-file"
    TOO_LARGE = "too-large"


@dataclass
class Work:
    """One lesson's work. The two marks are out of 10, and some lessons have none for design."""

    lesson: str
    file: str
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    rules: Behaviour | None = None  # for a whole game
    review: Review | None = None
    behaviour: float = 0
    design: int | None = None
    code: dict[str, str] = field(default_factory=dict)  # each file or cell, as findings name it

    @property
    def distinct_verdicts(self) -> list[tuple[list[str], Verdict]]:
        """Each verdict once, with its exercises: a script gets one for both of its own."""
        groups = groupby(self.verdicts, key=self.verdicts.__getitem__)
        return [(list(names), verdict) for verdict, names in groups]

    def mark(self, design_share: float) -> float:
        """Out of 100."""
        design = self.behaviour if self.design is None else self.design
        return 10 * ((1 - design_share) * self.behaviour + design_share * design)


@dataclass
class Result:
    """`status` is MARKED, or names the first thing that kept some work from being marked."""

    status: Status = Status.MARKED
    notes: list[str] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)  # of the files that were marked
    lessons: list[Work] = field(default_factory=list)  # those that could be run

    @classmethod
    def interrupted(cls) -> "Result":
        return cls(Status.NOT_MARKED, ["Marking was interrupted."])

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {name: each for work in self.lessons for name, each in work.verdicts.items()}

    @property
    def points(self) -> int:
        return sum(verdict.passed for verdict in self.verdicts.values())

    @property
    def design(self) -> int | None:
        """The mean over the lessons that were handed in and have a mark for design."""
        marks = [work.design for work in self.lessons if work.design is not None]
        return int(mean(marks) + 0.5) if marks else None if self.lessons else 0

    def behaviour(self, lessons: int) -> float:
        """The mean over that many lessons, with 0 for any that is missing."""
        return round(sum(work.behaviour for work in self.lessons) / lessons, 1)

    def mark(self, lessons: int, design_share: float) -> float:
        return round(sum(work.mark(design_share) for work in self.lessons) / lessons, 1)

    def trouble(self, status: Status, note: str) -> None:
        self.status = status if self.status is Status.MARKED else self.status
        if note not in self.notes:
            self.notes.append(note)
