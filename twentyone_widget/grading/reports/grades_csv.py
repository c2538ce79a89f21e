"""Writing grades.csv, which has a row for each student, and reading it back."""

import re
from contextlib import suppress
from pathlib import Path

from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.reports.spreadsheet import as_csv, read_csv

# Where a spreadsheet would see the start of a formula. Some spreadsheets split cells at semicolons.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-=+@])")


def as_safe_cell(cell: object) -> str:
    """Return a cell that a spreadsheet shows as it is, and does not take for a formula."""
    if cell is None:
        return ""
    text = f"{cell:g}" if isinstance(cell, float) else str(cell)
    return _FORMULA.sub(r"\1'", " ".join(text.split()))


def grades_table(students: list[Marks], exercises: list[str]) -> bytes:
    """Return grades.csv. A student who is not marked yet gets blanks, and never a 0.

    A new column must also go in `COLUMNS`, in course/building/answers.py.
    """
    rows = [
        {
            "student": marks.student,
            "status": marks.status,
            "points": sum(marks.points.values()) if marks.points else None,
            "out_of": len(exercises),
            **{name: marks.points.get(name) for name in exercises},
            "decomposition": marks.design,
            "id": marks.id,
            "late": "late" if marks.is_late else "",
            "file": ", ".join(file.name for file in marks.chosen),
            "note": " ".join(marks.all_notes),
            "feedback": marks.page,
            "behaviour": marks.behaviour,
            "mark": marks.mark,
            "attention": " ".join(marks.why_no_mark + marks.doubts),
        }
        for marks in students
    ]
    headings = list(rows[0])
    return as_csv([headings, *(map(as_safe_cell, row.values()) for row in rows)])


def read_grades(path: Path) -> dict[int, dict[str, str]]:
    """Return the rows of a grades.csv by `Marks.number`, which starts the name of each row's page.

    A teacher may have edited the file, so the headings need not be on the first line.
    """
    rows = {}
    headings: list[str] = []
    with suppress(ValueError):  # it is no longer a CSV file
        for line in read_csv(path):
            row = {heading: line[column] for column, heading in enumerate(headings)}
            number = re.match(r"feedback/(\d+)_", row.get("feedback", ""))
            if number:
                rows[int(number[1])] = row
            elif "feedback" in line.cells:
                headings = line.cells
    return rows
