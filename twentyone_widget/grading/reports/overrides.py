"""overrides.csv: the marker's own marks and comments.

A new student's line means writing the file again, so what could not be written back is refused.
"""

import re
from dataclasses import replace
from pathlib import Path

from twentyone_widget.grading.record import Record
from twentyone_widget.grading.reports.spreadsheet import Line, number_in, read_lines, written

Overrides = dict[int, tuple[float | None, str]]  # a mark and a comment, by row number

HEADINGS = ["student", "id", "mark", "comment"]

# A ' stops a formula. Text that has one there already gets another, so that it can be undone.
_BEFORE_FORMULA = r"""(?=['"\s]*[-=+@])"""
_ROUNDED_ID = re.compile(r"[\d.,]+E[-+]\d+")  # what Excel makes of a long one


def read_overrides(path: Path, rows: list[Record]) -> Overrides:
    lines = _typed_lines(path) if path.exists() else {}
    names, ids = ({cells[column] for cells in lines.values()} for column in (0, 1))
    overrides: Overrides = {}
    for number, (name, id_, mark, comment) in lines.items():
        if not mark and not comment:
            continue
        try:
            named = [row for row in rows if _stands_for(name, row.student, names)]
            numbered = [row for row in rows if _stands_for(id_, row.id, ids)]
            row = _only_student(named, numbered, name, id_)
            if row.number in overrides:
                raise ValueError(f"an earlier line is also for {row.student}. Keep only one.")
            overrides[row.number] = _mark(mark), _comment(comment)
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    return overrides


def with_overrides(rows: list[Record], overrides: Overrides) -> list[Record]:
    typed = [overrides.get(row.number, (None, "")) for row in rows]
    return [
        replace(row, override=mark, comment=comment)
        for row, (mark, comment) in zip(rows, typed, strict=True)
    ]


def overrides_table(rows: list[Record]) -> bytes:
    lines = [
        [row.student, row.id, "" if row.override is None else f"{row.override:.15g}", row.comment]
        for row in rows
    ]
    return written(map(_guarded, line) for line in [HEADINGS, *lines])


def _guarded(text: str) -> str:
    return re.sub(f"(^|;){_BEFORE_FORMULA}", r"\1'", text)


def _unguarded(cell: str) -> str:
    return re.sub(f"(^|;)'{_BEFORE_FORMULA}", r"\1", cell)


def _typed_lines(path: Path) -> dict[int, list[str]]:
    """Each line's cells in the order of HEADINGS, by the line's number."""
    first, *lines = read_lines(path) or [Line(1, HEADINGS)]
    headings = [cell.strip().casefold() for cell in first.cells]
    if not set(HEADINGS) <= set(headings):
        raise ValueError(
            f"{path}, line {first.number}, should be the headings {', '.join(HEADINGS)}, "
            f"each in a column of its own. It has: {' | '.join(first.cells)}"
        )
    columns = [headings.index(each) for each in HEADINGS]
    for line in lines:
        stray = [line[n] for n in range(len(line.cells)) if line[n] and n not in columns]
        if stray:
            raise ValueError(
                f'{path}, line {line.number}: "{stray[0]}" is outside the four columns, and would '
                "be lost. Move it into the comment, with quotation marks if you use a text editor."
            )
    return {line.number: [_unguarded(line[n]).strip() for n in columns] for line in lines}


def _stands_for(cell: str, value: str, column: set[str]) -> bool:
    """7 stands for 007, unless 007 is still there on another line."""
    if not cell or value in column:
        return bool(cell) and cell == value
    return _loosely(cell) == _loosely(value)


def _loosely(text: str) -> list[str]:
    return re.sub(r"^'?0*(?=\d+$)", "", text).casefold().split()


def _only_student(named: list[Record], numbered: list[Record], name: str, id_: str) -> Record:
    who = " ".join(filter(None, [f'"{name}"', id_ and f"with the id {id_}"]))
    if not id_ or _ROUNDED_ID.fullmatch(id_):
        found = named
    elif named:
        found = [row for row in numbered if row in named]
    else:  # the id alone will do for a name that an older encoding may have spoilt
        found = [row for row in numbered if not name or not row.student.isascii()]
    if not found:
        raise ValueError(f"no student in this run is {who}. Copy both from grades.csv.")
    if len(found) > 1:
        raise ValueError(
            f"{len(found)} students could be {who}. Copy the name and id from grades.csv, as text."
        )
    return found[0]


def _mark(cell: str) -> float | None:
    mark = number_in(cell.removeprefix("'").removesuffix("%").strip())
    if cell and (mark is None or mark > 100):
        raise ValueError(f'the mark "{cell}" is not a number from 0 to 100.')
    return mark


def _comment(cell: str) -> str:
    if cell in ("#NAME?", "#VALUE!", "#REF!"):
        raise ValueError(f"the comment became the formula error {cell} Type it again after a '.")
    return cell
