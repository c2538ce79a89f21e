"""What marking one student gives."""

from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby

from twentyone_widget.checks import Verdict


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
class Result:
    """`status` is MARKED, or names the first thing that kept some work from being marked."""

    status: Status = Status.MARKED
    notes: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    reviews: list[str] = field(default_factory=list)
    scores: list[int] = field(default_factory=list)

    @classmethod
    def interrupted(cls) -> "Result":
        return cls(Status.NOT_MARKED, ["Marking was interrupted."])

    @property
    def distinct_verdicts(self) -> list[tuple[list[str], Verdict]]:
        """Each verdict once, with its exercises: a script gets one for both of its own."""
        groups = groupby(self.verdicts, key=self.verdicts.__getitem__)
        return [(list(names), verdict) for verdict, names in groups]

    @property
    def points(self) -> int:
        return sum(verdict.passed for verdict in self.verdicts.values())

    def trouble(self, status: Status, note: str) -> None:
        self.status = status if self.status is Status.MARKED else self.status
        if note not in self.notes:
            self.notes.append(note)
