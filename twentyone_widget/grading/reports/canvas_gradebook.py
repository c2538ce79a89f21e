"""Reading a Canvas gradebook export, and writing the file that Canvas imports."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from twentyone_widget.grading.intake import System
from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.reports.class_list import Member, NewMark, line_about
from twentyone_widget.grading.reports.grades_csv import as_safe_cell
from twentyone_widget.grading.reports.spreadsheet import CsvLine, as_csv, number_in

_STUDENT_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_NAME_HEADINGS = ("student", "lastname", "firstname")
_TITLE = re.compile(r"(.*?)(?: \((\d+)\))?", re.S)  # Canvas adds the assignment's id


@dataclass
class CanvasExport:
    """A gradebook from Canvas, and the column in it that gets the marks."""

    headings: CsvLine
    column: int
    maximum: str
    members: list[Member]
    system = System.CANVAS

    def members_with_id_of(self, marks: Marks) -> list[Member]:
        if is_anonymous(marks):  # an anonymous id is no user's id, even when it is all digits
            return []
        return [member for member in self.members if member.id == marks.id]

    def to_import(self, new_marks: list[NewMark]) -> tuple[bytes, list[str]]:
        """Return the file to import, and remarks for the teacher."""
        lines = [
            [*_STUDENT_COLUMNS, self.headings[self.column]],
            ["Points Possible", "", "", "", "", f"{number_in(self.maximum):g}"],
        ]
        renamed = []
        for marks, member, mark in new_marks:
            # Canvas matches by ID first, so the SIS ids, which Excel can damage, stay blank.
            lines.append([as_safe_cell(member.name), member.id, "", "", "", mark])
            if not member.is_called(marks.student):
                renamed.append(f"{marks.student} to {member.name}")
        message = "Matched by id under another name. If these are groups, mark the other members"
        return as_csv(lines), line_about(message, renamed)


def is_anonymous(marks: Marks) -> bool:
    """Return whether the student's files came from Canvas with an anonymous id."""
    parts = (part for file in marks.files for part in PurePosixPath(file.download_name).parts)
    return any(part.removeprefix("LATE_").startswith(f"anon_{marks.id}_") for part in parts)


def is_canvas(headings: CsvLine) -> bool:
    names = _lower_case_cells(headings)
    return "id" in names and "section" in names and ("student" in names or "lastname" in names)


def read_canvas(headings: CsvLine, lines: list[CsvLine], wanted: str | None) -> CanvasExport:
    """Read the lines below the headings. `wanted` is what the teacher gave as --column."""
    points = next((line for line in lines if "points possible" in _lower_case_cells(line)), None)
    if points is None:
        raise ValueError("it has no Points Possible line to scale the marks to. Export it again.")
    column = _assignment_column(headings, points, wanted)
    names = _lower_case_cells(headings)
    name_columns = [index for index, heading in enumerate(names) if heading in _NAME_HEADINGS]
    members = []
    for line in lines:
        name = ", ".join(line[index] for index in name_columns if line[index])
        user_id = line[names.index("id")]
        if line is points or not (name or user_id):  # the posting policies have a line too
            continue
        if not user_id.isdecimal():
            raise ValueError(
                f'line {line.number} has "{user_id}" for a Canvas ID. Export it again.'
            )
        why_locked = "excused" if line[column].upper() == "EX" else ""
        is_real = name not in ("Student, Test", "Test Student")
        members.append(Member(name, user_id, line, why_locked, is_real))
    return CanvasExport(headings, column, points[column], members)


def _lower_case_cells(line: CsvLine) -> list[str]:
    return [" ".join(cell.casefold().split()) for cell in line.cells]


def _assignment_column(headings: CsvLine, points: CsvLine, wanted: str | None) -> int:
    """Return the column of the wanted assignment, or of the only assignment."""
    # Totals and notes have no points possible, so they are never offered.
    columns = range(len(headings.cells))
    assignments = [column for column in columns if number_in(points[column]) is not None]
    if not assignments:
        raise ValueError("it has no assignment. Publish one in Canvas, and export again.")
    if wanted:
        matching = [column for column in assignments if _is_named(headings[column], wanted)]
        problem = f'{len(matching) or "no"} assignments are called "{wanted}"'
    else:
        matching = assignments
        problem = "it has several assignments"
    if len(matching) == 1:
        return matching[0]
    choices = ", ".join(f'"{headings[column]}"' for column in assignments)
    raise ValueError(f"{problem}. Name one with --column: {choices}")


def _is_named(heading: str, wanted: str) -> bool:
    """Return whether `wanted` names this column. "Quiz (7)" is also named by "quiz" and by "7"."""
    title = _TITLE.fullmatch(heading.casefold())
    return title is not None and wanted.strip().casefold() in title.group(0, 1, 2)
