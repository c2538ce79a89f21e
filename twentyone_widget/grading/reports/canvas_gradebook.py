"""A Canvas gradebook export, and the file that Canvas imports."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from twentyone_widget.grading.intake import System
from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.reports.class_list import Member, remark
from twentyone_widget.grading.reports.grades_csv import as_text
from twentyone_widget.grading.reports.spreadsheet import CsvLine, number_in, written

_STUDENT_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_TITLE = re.compile(r"(.*?)(?: \((\d+)\))?", re.S)  # Canvas adds the assignment's id


@dataclass
class CanvasExport:
    headings: CsvLine
    column: int
    maximum: str
    members: list[Member]
    system = System.CANVAS

    def owners(self, row: Marks) -> list[Member]:
        """An anonymous id is no user's id, even when it is all digits."""
        return [] if is_anonymous(row) else [each for each in self.members if each.id == row.id]

    def table(self, marks: list[tuple[Marks, Member, str]]) -> tuple[bytes, list[str]]:
        """Canvas matches by ID first, so the SIS ids, which Excel can damage, stay blank."""
        lines = [
            [*_STUDENT_COLUMNS, self.headings[self.column]],
            ["Points Possible", "", "", "", "", f"{number_in(self.maximum):g}"],
            *([as_text(member.name), member.id, "", "", "", mark] for _, member, mark in marks),
        ]
        renamed = [
            f"{row.student} to {member.name}"
            for row, member, _ in marks
            if not member.is_called(row.student)
        ]
        words = "Matched by id under another name. If these are groups, mark the other members"
        return written(lines), remark(words, renamed)


def is_anonymous(row: Marks) -> bool:
    parts = (part for file in row.files for part in PurePosixPath(file.download_name).parts)
    return any(part.removeprefix("LATE_").startswith(f"anon_{row.id}_") for part in parts)


def is_canvas(headings: CsvLine) -> bool:
    names = _words(headings)
    return {"id", "section"} <= set(names) and bool({"student", "lastname"} & set(names))


def read_canvas(headings: CsvLine, lines: list[CsvLine], wanted: str | None) -> CanvasExport:
    points = next((each for each in lines if "points possible" in _words(each)), None)
    if points is None:
        raise ValueError("it has no Points Possible line to scale the marks to. Export it again.")
    column = _column(headings, points, wanted)
    names = _words(headings)
    name_columns = [
        n for n, each in enumerate(names) if each in ("student", "lastname", "firstname")
    ]
    members = []
    for line in lines:
        name, id_ = (
            ", ".join(filter(None, (line[n] for n in name_columns))),
            line[names.index("id")],
        )
        if line is points or not (name or id_):  # the posting policies have a line too
            continue
        if not id_.isdecimal():
            raise ValueError(f'line {line.number} has "{id_}" for a Canvas ID. Export it again.')
        closed = "excused" if line[column].upper() == "EX" else ""
        is_real = name not in ("Student, Test", "Test Student")
        members.append(Member(name, id_, line, closed, is_real))
    return CanvasExport(headings, column, points[column], members)


def _words(line: CsvLine) -> list[str]:
    return [" ".join(cell.casefold().split()) for cell in line.cells]


def _column(headings: CsvLine, points: CsvLine, wanted: str | None) -> int:
    """Totals and notes have no points possible, so they are never offered."""
    assignments = [n for n in range(len(headings.cells)) if number_in(points[n]) is not None]
    found = [n for n in assignments if not wanted or _is_named(headings[n], wanted)]
    if len(found) == 1:
        return found[0]
    if not assignments:
        raise ValueError("it has no assignment. Publish one in Canvas, and export again.")
    problem = f'{len(found) or "no"} assignments are called "{wanted}"'
    raise ValueError(
        f"{problem if wanted else 'it has several assignments'}. Name one with --column: "
        + ", ".join(f'"{headings[n]}"' for n in assignments)
    )


def _is_named(heading: str, wanted: str) -> bool:
    title = _TITLE.fullmatch(heading.casefold())
    return title is not None and wanted.strip().casefold() in title.group(0, 1, 2)
