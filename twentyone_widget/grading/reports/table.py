"""grades.csv: a row for each student."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

from twentyone_widget.grading.intake import Student
from twentyone_widget.grading.results import Result, Status
from twentyone_widget.grading.supervisor import Supervisor

# Where a spreadsheet would start a formula, also one that splits cells at semicolons.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-=+@])")


@dataclass
class Row:
    number: int
    student: Student
    result: Result
    late: bool = False

    @property
    def page(self) -> str:
        name = re.sub(r"\W+", "_", self.student.name)[:40]
        return f"feedback/{self.number:03}_{name}.html"


def write_grades(path: Path, rows: list[Row], run: Supervisor) -> None:
    # Excel reads UTF-8 only after a byte order mark.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        marks = ["points", "out_of", *run.exercises, "decomposition"]
        writer.writerow(
            [
                "student",
                "status",
                *marks,
                "id",
                "late",
                "file",
                "note",
                "feedback",
                "behaviour",
                "mark",
            ]
        )
        for row in rows:
            student, result = row.student, row.result
            late = "late" if row.late else ""
            cells = [student.name, result.status, *_marks(result, run), student.id, late]
            cells += [
                ", ".join(result.files),
                " ".join(result.notes),
                row.page,
                *_overall(result, run),
            ]
            writer.writerow(_FORMULA.sub(r"\1'", " ".join(str(cell).split())) for cell in cells)


def _marks(result: Result, run: Supervisor) -> list[object]:
    """A student who was not reached gets blanks, so that no one records a 0 for them."""
    if result.status == Status.NOT_MARKED:
        return ["", len(run.exercises), *[""] * len(run.exercises), ""]
    each = [int(bool(result.verdicts.get(name))) for name in run.exercises]
    return [
        result.points,
        len(run.exercises),
        *each,
        "" if result.design is None else result.design,
    ]


def _overall(result: Result, run: Supervisor) -> list[str]:
    marks = result.behaviour(len(run.lessons)), result.mark(len(run.lessons), run.design_share)
    return ["" if result.status is Status.NOT_MARKED else f"{each:g}" for each in marks]
