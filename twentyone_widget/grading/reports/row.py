"""One student's outcome as plain data, which a run keeps and every report is made from."""

import re
from dataclasses import dataclass, field

from twentyone_widget.grading.results import Status


@dataclass
class Row:
    number: int
    student: str
    id: str
    status: str = Status.NOT_MARKED
    late: bool = False
    notes: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # those marked, as the student named them
    sources: list[str] = field(default_factory=list)  # the same, as the download names them
    fingerprint: str = ""  # of all that they handed in
    points: dict[str, int] = field(default_factory=dict)  # 1 or 0 for each exercise
    mistakes: dict[str, str] = field(default_factory=dict)  # for each exercise that failed
    rules: dict[str, bool] = field(default_factory=dict)  # whether a whole game keeps each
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

    def summary(self) -> list[str]:
        """The marks and the marker's comment, a sentence to a line."""
        lines = [] if self.mark is None else [f"Mark: {self.mark:g} out of 100."]
        if self.override is not None:
            lines[0] += " Your marker set this."
        if self.behaviour is not None:
            design = "" if self.design is None else f" Design: {self.design} out of 10."
            lines.append(f"Behaviour: {self.behaviour:g} out of 10.{design}")
        if self.points:
            lines.append(
                f"{sum(self.points.values())} of {len(self.points)} exercises are wholly right."
            )
        return lines + ([f"From your marker: {self.comment}"] if self.comment else [])
