"""Reading a Moodle grading worksheet, and writing the file that Moodle imports.

The headings may be translated, but the order of the columns is fixed.
"""

import re
from dataclasses import dataclass
from html import escape, unescape

from twentyone_widget.grading.intake import System
from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.reports.class_list import Member, NewMark, line_about, simplified
from twentyone_widget.grading.reports.spreadsheet import CsvLine, as_csv, number_in

_IDENTIFIER = re.compile(r"[^\W\d]\D*(\d+)")  # Participant 123
_FEWEST_COLUMNS = 6


@dataclass
class MoodleWorksheet:
    """A grading worksheet from Moodle, and the column in it that gets the marks."""

    headings: CsvLine
    column: int
    maximum: str
    members: list[Member]
    system = System.MOODLE

    def members_with_id_of(self, marks: Marks) -> list[Member]:
        # A group's id can equal a stranger's participant id, so the name must agree too.
        return [
            member
            for member in self.members
            if member.id == marks.id and _name_agrees(member, marks.student)
        ]

    def to_import(self, new_marks: list[NewMark]) -> tuple[bytes, list[str]]:
        """Return the file to import, and remarks for the teacher.

        The file repeats the worksheet's own lines, because Moodle looks for its headings and dates.
        """
        comments = _column_named(self.headings, "Feedback comments")
        commented = [marks.student for marks, _, _ in new_marks if marks.comment]
        # Moodle saves every comment that it is given, so leave that column out if none is new.
        columns = [
            column
            for column in range(len(self.headings.cells))
            if self.headings[column] and (commented or column != comments)
        ]
        lines = [[self.headings[column] for column in columns]]
        for marks, member, mark in new_marks:
            new_cells = {self.column: mark}
            if comments is not None:
                new_cells[comments] = _with_comment(member.line[comments], marks.comment)
            lines.append([new_cells.get(column, member.line[column]) for column in columns])
        message = 'There is no "Feedback comments" column, so comments are only on the pages of'
        return as_csv(lines), line_about(message, commented if comments is None else [])


def is_moodle(headings: CsvLine, lines: list[CsvLine]) -> bool:
    if len(headings.cells) < _FEWEST_COLUMNS or not lines:
        return False
    return bool(_IDENTIFIER.fullmatch(lines[0][0]))


def read_moodle(headings: CsvLine, lines: list[CsvLine], wanted: str | None) -> MoodleWorksheet:
    """Read the lines below the headings. `wanted` is what the teacher gave as --column."""
    is_anonymous = headings[1] == "Status"  # the names would be in this column
    changeable = _column_named(headings, "Grade can be changed")
    members = []
    for line in lines:
        identifier = _IDENTIFIER.fullmatch(line[0])
        if not identifier:
            raise ValueError(f'line {line.number} has "{line[0]}" for a Moodle identifier.')
        why_locked = "locked" if changeable is not None and line[changeable] == "No" else ""
        members.append(
            Member(line[0] if is_anonymous else line[1], identifier[1], line, why_locked)
        )
    column = _grade_column(headings, lines, wanted)
    return MoodleWorksheet(headings, column, lines[0][column + 1], members)


def _grade_column(headings: CsvLine, lines: list[CsvLine], wanted: str | None) -> int:
    """Return the column of the grade. `wanted` is needed only if several columns could be it."""
    columns = range(len(headings.cells))
    possible = [column for column in columns if _may_be_the_grade(column, lines)]
    if not possible:
        raise ValueError(
            "it has no grade followed by a maximum grade. In Moodle, set the assignment's "
            "grade type to Point, and download the grading worksheet again."
        )
    named = _column_named(headings, wanted or "Grade")
    if named is not None and named in possible:
        return named
    if len(possible) == 1 and not wanted and named is None:
        return possible[0]
    problem = f'"{wanted}" is not its grade column' if wanted else "its grade column is unclear"
    choices = ", ".join(f'"{headings[column]}"' for column in possible)
    raise ValueError(f"{problem}. Name one with --column: {choices}")


def _column_named(headings: CsvLine, name: str) -> int | None:
    for column, heading in enumerate(headings.cells):
        if heading.strip().casefold() == name.strip().casefold():
            return column
    return None


def _name_agrees(member: Member, name: str) -> bool:
    """Return whether a name from the download can be this member's.

    Moodle writes "Jack Spades", or "Team-Jack Spades" in a group, or "Participant" if anonymous.
    """
    identifier = simplified(member.line[0])
    if simplified(name) in (identifier, identifier.removesuffix(member.id)):
        return True
    pieces = name.split("-")
    return any(member.is_called("".join(pieces[first:])) for first in range(len(pieces)))


def _with_comment(earlier: str, comment: str) -> str:
    """Add a comment to what the teacher has already written in the cell, which is HTML."""
    earlier_lines = [" ".join(unescape(text).split()) for text in re.split("<[^>]*>|\n", earlier)]
    lines = [" ".join(line.split()) for line in comment.splitlines() if line.strip()]
    if set(lines) <= set(earlier_lines):  # an earlier import has put it there
        return earlier
    return earlier + "".join(f"<p>{escape(line)}</p>" for line in lines)


def _may_be_the_grade(column: int, lines: list[CsvLine]) -> bool:
    """Return whether a column holds numbers, and the next has the same maximum on every line."""
    maxima = {number_in(line[column + 1]) for line in lines}
    holds_numbers = all(not line[column] or number_in(line[column]) is not None for line in lines)
    return len(maxima) == 1 and None not in maxima and holds_numbers
