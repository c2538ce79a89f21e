"""One student's outcome as plain data, which a run keeps and every report is made from."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import mean

from twentyone_widget.checks.games import Ruling
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.work import Work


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


# Another try could end differently, so an update marks these again.
UNSETTLED = (Status.NOT_MARKED, Status.TIMEOUT, Status.CRASHED)


@dataclass
class Record:
    number: int = 0
    student: str = ""
    id: str = ""
    status: str = Status.NOT_MARKED
    late: bool = False
    is_a_program: bool = False  # a whole game in a file, for which points mean little
    notes: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # those marked, as the student named them
    sources: list[str] = field(default_factory=list)  # the same, as the download names them
    fingerprint: str = ""  # of all that they handed in
    replaced: list[str] = field(default_factory=list)  # the fingerprints of earlier hand-ins
    points: dict[str, int] = field(default_factory=dict)  # 1 or 0 for each exercise
    mistakes: dict[str, str] = field(default_factory=dict)  # for each exercise that failed
    rules: dict[str, bool] = field(default_factory=dict)  # whether their whole games keep each
    stops_short: bool = False  # whether a game crashed or was unfinished before some rules
    findings: list[str] = field(default_factory=list)  # the kinds that cost marks for design
    attention: list[str] = field(default_factory=list)  # why a person must give the mark
    doubts: list[str] = field(default_factory=list)  # why one should look, though it has its mark
    design: int | None = None
    behaviour: float | None = None
    earned: float | None = None  # out of 100
    html: str = ""  # the feedback, without the marks
    text: str = ""  # the same, in plain words
    override: float | None = None  # the marker's, from overrides.csv
    comment: str = ""

    @property
    def mark(self) -> float | None:
        """Out of 100, or None for a student who has not been marked."""
        return self.earned if self.override is None else self.override

    @property
    def page(self) -> str:
        name = re.sub(r"\W+", "_", self.student)[:40]
        return f"feedback/{self.number:03}_{name}.html"

    def trouble(self, status: Status, note: str) -> None:
        """The status names the first trouble, unless a later one is worth another try."""
        is_worse = status in UNSETTLED and self.status not in UNSETTLED
        if self.status == Status.MARKED or status == Status.NOT_MARKED or is_worse:
            self.status = status
        if note not in self.notes:
            self.notes.append(note)

    def add_up(self, works: list[Work], settings: Settings) -> None:
        """A lesson that is missing counts 0, except in the mean for design."""
        self.points = dict.fromkeys(settings.exercises, 0)
        self.is_a_program = any(work.is_a_program for work in works) and len(works) == 1
        for work in works:
            self._take_in(work)
        designs = [work.design for work in works if work.design is not None]
        if designs:
            self.design = int(mean(designs) + 0.5)
        elif not works:
            self.design = 0
        if self.attention:  # the mark is for a person to give
            return
        count, share = len(settings.lessons), settings.assignment.design_share
        self.behaviour = round(sum(work.behaviour for work in works) / count, 1)
        self.earned = round(sum(work.mark(share) for work in works) / count, 1)

    def _take_in(self, work: Work) -> None:
        for name in self.points.keys() & work.verdicts.keys():
            self.points[name] = int(work.verdicts[name].passed)
        for names, verdict in work.distinct_verdicts:
            if verdict.mistake:
                self.mistakes[names[-1]] = verdict.mistake
        for rule in work.rules:
            if rule.id != "other" and rule.verdict != Ruling.NOT_JUDGED:
                is_kept = rule.verdict == Ruling.KEPT
                self.rules[rule.words] = self.rules.get(rule.words, True) and is_kept
        self.stops_short |= any(game.next_step for game in work.games.values())
        self.attention += work.attention
        advice = [each for review in work.reviews.values() for each in review.advice()]
        self.findings = list(dict.fromkeys([*self.findings, *(e.kind for e in advice if e.cost)]))

    @property
    def mark_line(self) -> str:
        if self.mark is None:
            return "No mark yet: a person has to look at this." if self.attention else ""
        whose = "" if self.override is None else " Your marker set this."
        return f"Mark: {self.mark:g} out of 100.{whose}"

    @property
    def parts_line(self) -> str:
        design = "" if self.design is None else f" Design: {self.design} out of 10."
        if self.behaviour is None:
            return f"Behaviour: not judged.{design}" if self.attention else ""
        return f"Behaviour: {self.behaviour:g} out of 10.{design}"

    def summary(self) -> list[str]:
        """The marks and the marker's comment, a sentence to a line."""
        lines = [line for line in (self.mark_line, self.parts_line) if line]
        if self.points and not self.is_a_program:
            right = sum(self.points.values())
            lines.append(f"{right} of {len(self.points)} exercises are wholly right.")
        if self.comment:
            lines.append(f"From your marker: {self.comment}")
        return lines
