"""A Moodle grading worksheet. Its headings may be translated, but their order is fixed."""

import re
from dataclasses import dataclass
from html import escape, unescape

from twentyone_widget.grading.intake import System
from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.reports.class_list import Member, letters, remark
from twentyone_widget.grading.reports.spreadsheet import CsvLine, number_in, written

_IDENTIFIER = re.compile(r"[^\W\d]\D*(\d+)")  # Participant 123
_FEWEST_COLUMNS = 6


@dataclass
class MoodleWorksheet:
    headings: CsvLine
    column: int
    maximum: str
    members: list[Member]
    system = System.MOODLE

    def owners(self, row: Marks) -> list[Member]:
        """A group's id can equal a stranger's participant id, so the name must agree too."""
        return [each for each in self.members if each.id == row.id and _agrees(each, row.student)]

    def table(self, marks: list[tuple[Marks, Member, str]]) -> tuple[bytes, list[str]]:
        """The teacher's own lines, as Moodle looks for its headings and dates in them."""
        feedback = _find(self.headings, "Feedback comments")
        commented = [row.student for row, _, _ in marks if row.comment]
        # Moodle saves every comment that it is given, so the column goes only if it has news.
        kept = [
            n
            for n in range(len(self.headings.cells))
            if self.headings[n] and (commented or n != feedback)
        ]
        lines = [[self.headings[n] for n in kept]]
        for row, member, mark in marks:
            new = {self.column: mark}
            if feedback is not None:
                new[feedback] = _with_comment(member.line[feedback], row.comment)
            lines.append([new.get(n, member.line[n]) for n in kept])
        words = 'There is no "Feedback comments" column, so comments are only on the pages of'
        return written(lines), remark(words, commented if feedback is None else [])


def is_moodle(headings: CsvLine, lines: list[CsvLine]) -> bool:
    if len(headings.cells) < _FEWEST_COLUMNS or not lines:
        return False
    return bool(_IDENTIFIER.fullmatch(lines[0][0]))


def read_moodle(headings: CsvLine, lines: list[CsvLine], wanted: str | None) -> MoodleWorksheet:
    is_blind = headings[1] == "Status"  # where the name would be
    changeable = _find(headings, "Grade can be changed")
    members = []
    for line in lines:
        identifier = _IDENTIFIER.fullmatch(line[0])
        if not identifier:
            raise ValueError(f'line {line.number} has "{line[0]}" for a Moodle identifier.')
        closed = "locked" if changeable is not None and line[changeable] == "No" else ""
        members.append(Member(line[0] if is_blind else line[1], identifier[1], line, closed))
    column = _column(headings, lines, wanted)
    return MoodleWorksheet(headings, column, lines[0][column + 1], members)


def _column(headings: CsvLine, lines: list[CsvLine], wanted: str | None) -> int:
    """The grade comes just before the maximum, which is the same number on every line."""
    possible = [n for n in range(len(headings.cells)) if _may_be_the_grade(n, lines)]
    if not possible:
        raise ValueError(
            "it has no grade followed by a maximum grade. In Moodle, set the assignment's "
            "grade type to Point, and download the grading worksheet again."
        )
    named = _find(headings, wanted or "Grade")
    if named is not None and named in possible:
        return named
    if len(possible) == 1 and not wanted and named is None:
        return possible[0]
    problem = f'"{wanted}" is not its grade column' if wanted else "its grade column is unclear"
    choices = ", ".join(f'"{headings[n]}"' for n in possible)
    raise ValueError(f"{problem}. Name one with --column: {choices}")


def _find(headings: CsvLine, name: str) -> int | None:
    columns = range(len(headings.cells))
    return next((n for n in columns if headings[n].casefold() == name.strip().casefold()), None)


def _agrees(member: Member, name: str) -> bool:
    """The download has their name, perhaps after a group's, or else "Participant"."""
    identifier = letters(member.line[0])
    if letters(name) in (identifier, identifier.removesuffix(member.id)):
        return True
    pieces = name.split("-")
    return any(member.is_called("".join(pieces[n:])) for n in range(len(pieces)))


def _with_comment(earlier: str, comment: str) -> str:
    """Moodle reads the cell as HTML. What the teacher wrote there stays."""
    said = [" ".join(unescape(text).split()) for text in re.split("<[^>]*>|\n", earlier)]
    lines = [" ".join(line.split()) for line in comment.splitlines() if line.strip()]
    if set(lines) <= set(said):  # an earlier import has put it there
        return earlier
    return earlier + "".join(f"<p>{escape(line)}</p>" for line in lines)


def _may_be_the_grade(column: int, lines: list[CsvLine]) -> bool:
    maxima = {number_in(line[column + 1]) for line in lines}
    holds_numbers = all(not line[column] or number_in(line[column]) is not None for line in lines)
    return len(maxima) == 1 and None not in maxima and holds_numbers
