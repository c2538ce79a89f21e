"""Filling in the teacher's own gradebook. Call `read_gradebook`, then `match`, then `filled`."""

import re
from dataclasses import dataclass, field
from itertools import dropwhile
from pathlib import Path

from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.reports.canvas_gradebook import CanvasExport, is_canvas, read_canvas
from twentyone_widget.grading.reports.class_list import Member, NewMark, line_about, pair_up
from twentyone_widget.grading.reports.moodle_gradebook import (
    MoodleWorksheet,
    is_moodle,
    read_moodle,
)
from twentyone_widget.grading.reports.spreadsheet import CsvLine, number_in, read_csv


@dataclass
class Gradebook:
    """A gradebook from Canvas or Moodle, and which of its members each student is."""

    sheet: CanvasExport | MoodleWorksheet
    maximum: float
    _members: dict[int, Member] = field(default_factory=dict)  # by `Marks.number`

    def match(self, students: list[Marks], system: str) -> list[Marks]:
        """Find each student in the gradebook, and return those whose `real_name` has changed."""
        renamed = []
        for marks, member in pair_up(students, lambda marks: self._candidates(marks, system)):
            self._members[marks.number] = member
            name = member.name
            if not member.is_called(marks.student):  # a Canvas group has the id of one member
                name += f" ({marks.student})"
            if name != marks.real_name:
                marks.real_name = name
                renamed.append(marks)
        return renamed

    def filled(self, students: list[Marks]) -> tuple[bytes, list[str]]:
        """Return the file to import, and remarks for the teacher.

        Only students with a new mark get a line, because Canvas takes a blank as a change.
        """
        pairs = [
            (marks, self._members[marks.number])
            for marks in students
            if marks.number in self._members
        ]
        new_marks = [
            (marks, member, self._scaled(marks.mark))
            for marks, member in pairs
            if marks.mark is not None and not member.why_locked
        ]
        table, remarks = self.sheet.to_import(new_marks)
        class_size = len([member for member in self.sheet.members if member.is_real])
        return table, [
            f"gradebook.csv is for {self.sheet.system}, with marks for {len(new_marks)} of "
            f'{class_size} students in "{self.sheet.headings[self.sheet.column]}", '
            f"out of {self.maximum:g}.",
            *line_about("It replaces these earlier marks", self._replaced(new_marks)),
            *self._left_out(students, pairs),
            *remarks,
        ]

    def _candidates(self, marks: Marks, system: str) -> list[Member]:
        """Return the members who may be this student. An id counts only in its own system."""
        if system != self.sheet.system:
            return [member for member in self.sheet.members if member.is_called(marks.student)]
        return self.sheet.members_with_id_of(marks)

    def _scaled(self, mark: float) -> str:
        """Scale a mark to the column's maximum. Moodle would skip one that was rounded above it."""
        return f"{min(round(mark * self.maximum / 100, 2), self.maximum):g}"

    def _replaced(self, new_marks: list[NewMark]) -> list[str]:
        replaced = []
        for _, member, mark in new_marks:
            earlier = member.line[self.sheet.column]
            if earlier and number_in(earlier) != float(mark):
                replaced.append(f"{member.name}, from {earlier} to {mark}")
        return replaced

    def _left_out(self, students: list[Marks], pairs: list[tuple[Marks, Member]]) -> list[str]:
        """Return remarks on everyone who gets no line in the file to import."""
        unmatched = [
            f"{marks.student} ({marks.id})" if marks.id else marks.student
            for marks in students
            if marks.number not in self._members
        ]
        matched_ids = {member.id for _, member in pairs}
        absent = [
            member.name
            for member in self.sheet.members
            if member.is_real and member.id not in matched_ids
        ]
        locked = [
            f"{member.name} ({member.why_locked})" for _, member in pairs if member.why_locked
        ]
        unmarked = [member.name for marks, member in pairs if marks.mark is None]
        unless = ", unless their work is listed next" if unmatched else ""
        return [
            *line_about(f"Handed in nothing{unless}", absent),
            *line_about(
                "This work matches no one for certain, so enter it from grades.csv", unmatched
            ),
            *line_about("Left as they are in the gradebook", locked),
            *line_about("Left out, because they have no mark yet", unmarked),
        ]


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    """Read a gradebook, or raise a ValueError that says why it cannot be filled in."""
    lines = list(dropwhile(lambda line: not line.could_be_headings, read_csv(path)))
    try:
        sheet = _read_sheet(lines, column)
        _check_members(sheet.members)
        return Gradebook(sheet, _maximum(sheet))
    except ValueError as error:
        raise ValueError(f"{path} cannot be filled in: {error}") from None


def _read_sheet(lines: list[CsvLine], column: str | None) -> CanvasExport | MoodleWorksheet:
    if lines and is_canvas(lines[0]):
        return read_canvas(lines[0], lines[1:], column)
    if lines and is_moodle(lines[0], lines[1:]):
        return read_moodle(lines[0], lines[1:], column)
    columns = f"Its columns are: {', '.join(lines[0].cells)}." if lines else "It has no headings."
    raise ValueError(
        "it is neither a Canvas gradebook export (with Student, ID and Section) nor a Moodle "
        f'grading worksheet (with lines that start like "Participant 123"). {columns}'
    )


def _check_members(members: list[Member]) -> None:
    if not members:
        raise ValueError("it lists no students.")
    first_lines: dict[str, int] = {}
    for member in members:
        first = first_lines.setdefault(member.id, member.line.number)
        if first != member.line.number:
            raise ValueError(
                f"lines {first} and {member.line.number} have the same id, {member.id}."
            )


def _maximum(sheet: CanvasExport | MoodleWorksheet) -> float:
    maximum = number_in(sheet.maximum)
    out_of = f'"{sheet.headings[sheet.column]}" is out of {sheet.maximum}'
    if not maximum:
        raise ValueError(f"{out_of}. Give it some points in {sheet.system}, and download it again.")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", sheet.maximum):
        raise ValueError(f"{out_of}, which can be read in two ways. Write it like 1000 or 1.00.")
    return maximum
