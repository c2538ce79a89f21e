"""grades.csv: a row for each student."""

import re
from contextlib import suppress
from pathlib import Path

from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.reports.spreadsheet import read_lines, written

# Where a spreadsheet would start a formula, also one that splits cells at semicolons.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-=+@])")


def as_text(cell: object) -> str:
    """Return a cell that a spreadsheet shows as it is, and does not take for a formula."""
    if cell is None:
        return ""
    words = f"{cell:g}" if isinstance(cell, float) else str(cell)
    return _FORMULA.sub(r"\1'", " ".join(words.split()))


def grades(rows: list[Marks], exercises: list[str]) -> bytes:
    """A student who was not reached gets blanks, so that no one records a 0 for them."""
    lines = [
        {
            "student": row.student,
            "status": row.status,
            "points": sum(row.points.values()) if row.points else None,
            "out_of": len(exercises),
            **{name: row.points.get(name) for name in exercises},
            "decomposition": row.design,
            "id": row.id,
            "late": "late" if row.is_late else "",
            "file": ", ".join(file.name for file in row.chosen),
            "note": " ".join(row.all_notes),
            "feedback": row.page,
            "behaviour": row.behaviour,
            "mark": row.mark,
            "attention": " ".join(row.why_no_mark + row.doubts),
        }
        for row in rows
    ]
    return written([lines[0], *(map(as_text, line.values()) for line in lines)])


def read_table(path: Path) -> dict[int, dict[str, str]]:
    """Return each row by `Marks.number`, which starts the name of its page. It may be edited."""
    rows = {}
    headings: list[str] = []
    with suppress(ValueError):  # it is no longer a CSV file
        for line in read_lines(path):
            row = {heading: line[place] for place, heading in enumerate(headings)}
            number = re.match(r"feedback/(\d+)_", row.get("feedback", ""))
            if number:
                rows[int(number[1])] = row
            elif "feedback" in line.cells:
                headings = line.cells
    return rows
