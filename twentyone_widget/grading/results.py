"""What marking one student gives."""

from dataclasses import dataclass, field
from itertools import groupby

from twentyone_widget.course.checking import Verdict
from twentyone_widget.course.exercises import EXERCISES

MARKED, NOT_MARKED = "marked", "not-marked"


@dataclass
class Result:
    """`status` is MARKED, or names the first thing that kept some work from being marked."""

    status: str = MARKED
    notes: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    reviews: list[str] = field(default_factory=list)
    scores: list[int] = field(default_factory=list)

    @classmethod
    def interrupted(cls) -> "Result":
        return cls(NOT_MARKED, ["Marking was interrupted."])

    @property
    def distinct_verdicts(self) -> list[tuple[list[str], Verdict]]:
        """Each verdict once, with its exercises: a script gets one for both of its own."""
        groups = groupby(self.verdicts, key=self.verdicts.__getitem__)
        return [(list(names), verdict) for verdict, names in groups]

    @property
    def points(self) -> int:
        return sum(verdict.passed for verdict in self.verdicts.values())

    def trouble(self, status: str, note: str) -> None:
        self.status = status if self.status == MARKED else self.status
        if note not in self.notes:
            self.notes.append(note)


def exercises_of(lesson: str) -> list[str]:
    names = [name for name, exercise in EXERCISES.items() if exercise.lesson == lesson]
    if not names:
        lessons = ", ".join(sorted({exercise.lesson for exercise in EXERCISES.values()}))
        raise ValueError(f"Lesson {lesson[:20]} has no exercises to check. Choose from {lessons}.")
    return names
