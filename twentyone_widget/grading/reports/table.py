"""grades.csv: a row for each student."""

import re

from twentyone_widget.grading.record import Record
from twentyone_widget.grading.reports.spreadsheet import written

# Where a spreadsheet would start a formula, also one that splits cells at semicolons.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-=+@])")


def as_text(cell: object) -> str:
    """A cell that a spreadsheet shows and does not work out."""
    if cell is None:
        return ""
    words = f"{cell:g}" if isinstance(cell, float) else str(cell)
    return _FORMULA.sub(r"\1'", " ".join(words.split()))


def grades(rows: list[Record], exercises: list[str]) -> bytes:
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
            "late": "late" if row.late else "",
            "file": ", ".join(row.files),
            "note": " ".join(row.notes),
            "feedback": row.page,
            "behaviour": row.behaviour,
            "mark": row.mark,
            "attention": " ".join(row.attention + row.doubts),
        }
        for row in rows
    ]
    return written([lines[0], *(map(as_text, line.values()) for line in lines)])
