"""The teacher's own gradebook, filled in."""

import re
from dataclasses import dataclass, field
from itertools import dropwhile
from pathlib import Path

from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.reports.canvas_gradebook import CanvasExport, is_canvas, read_canvas
from twentyone_widget.grading.reports.class_list import Member, pair_up, remark
from twentyone_widget.grading.reports.moodle_gradebook import (
    MoodleWorksheet,
    is_moodle,
    read_moodle,
)
from twentyone_widget.grading.reports.spreadsheet import CsvLine, number_in, read_lines


@dataclass
class Gradebook:
    sheet: CanvasExport | MoodleWorksheet
    maximum: float
    _members: dict[int, Member] = field(default_factory=dict)  # by `Marks.number`

    def match(self, rows: list[Marks], system: str) -> list[Marks]:
        """Find each student in the gradebook, and return those whose real name that changes."""
        changed = []
        for row, member in pair_up(rows, lambda row: self._candidates(row, system)):
            self._members[row.number] = member
            # A Canvas group goes by the id of one member.
            name = (
                member.name if member.is_called(row.student) else f"{member.name} ({row.student})"
            )
            if name != row.real_name:
                row.real_name = name
                changed.append(row)
        return changed

    def filled(self, rows: list[Marks]) -> tuple[bytes, list[str]]:
        """The file to import, and remarks for the teacher.

        Only students with a new mark get a line, because Canvas takes a blank as a change.
        """
        pairs = [(row, self._members[row.number]) for row in rows if row.number in self._members]
        marks = [
            (row, member, self._scaled(row.mark))
            for row, member in pairs
            if row.mark is not None and not member.closed
        ]
        table, remarks = self.sheet.table(marks)
        return table, [
            f"gradebook.csv is for {self.sheet.system}, with marks for {len(marks)} of "
            f"{sum(each.is_real for each in self.sheet.members)} students in "
            f'"{self.sheet.headings[self.sheet.column]}", out of {self.maximum:g}.',
            *remark("It replaces an earlier mark of", self._replaced(marks)),
            *self._left_out(rows, pairs),
            *remarks,
        ]

    def _candidates(self, row: Marks, system: str) -> list[Member]:
        """One system's id means nothing in another."""
        if system != self.sheet.system:
            return [each for each in self.sheet.members if each.is_called(row.student)]
        return self.sheet.owners(row)

    def _scaled(self, mark: float) -> str:
        """Never rounded up past the maximum, for which Moodle would skip the line."""
        return f"{min(round(mark * self.maximum / 100, 2), self.maximum):g}"

    def _replaced(self, marks: list[tuple[Marks, Member, str]]) -> list[str]:
        replaced = []
        for _, member, mark in marks:
            earlier = member.line[self.sheet.column]
            if earlier and number_in(earlier) != float(mark):
                replaced.append(f"{member.name}, {earlier} by {mark}")
        return replaced

    def _left_out(self, rows: list[Marks], pairs: list[tuple[Marks, Member]]) -> list[str]:
        numbers, ids = {row.number for row, _ in pairs}, {member.id for _, member in pairs}
        strays = [
            f"{row.student} ({row.id})" if row.id else row.student
            for row in rows
            if row.number not in numbers
        ]
        absent = [each.name for each in self.sheet.members if each.is_real and each.id not in ids]
        closed = [f"{member.name} ({member.closed})" for _, member in pairs if member.closed]
        unmarked = [member.name for row, member in pairs if row.mark is None]
        unless = ", unless their work is listed next" if strays else ""
        return [
            *remark(f"Handed in nothing{unless}", absent),
            *remark("Work that matches no one for certain, to enter from grades.csv", strays),
            *remark("Left as they are in the gradebook", closed),
            *remark("Left out, as they have no mark yet", unmarked),
        ]


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    lines = list(dropwhile(lambda line: not line.is_wide, read_lines(path)))
    try:
        sheet = _sheet(lines, column)
        _check_members(sheet.members)
        return Gradebook(sheet, _maximum(sheet))
    except ValueError as error:
        raise ValueError(f"{path} cannot be filled in: {error}") from None


def _sheet(lines: list[CsvLine], column: str | None) -> CanvasExport | MoodleWorksheet:
    if lines and is_canvas(lines[0]):
        return read_canvas(lines[0], lines[1:], column)
    if lines and is_moodle(lines[0], lines[1:]):
        return read_moodle(lines[0], lines[1:], column)
    found = f"Its columns are: {', '.join(lines[0].cells)}." if lines else "It has no headings."
    raise ValueError(
        "it is neither a Canvas gradebook export (with Student, ID and Section) nor a Moodle "
        f'grading worksheet (with lines that start like "Participant 123"). {found}'
    )


def _check_members(members: list[Member]) -> None:
    if not members:
        raise ValueError("it lists no students.")
    lines: dict[str, int] = {}
    for member in members:
        first = lines.setdefault(member.id, member.line.number)
        if first != member.line.number:
            raise ValueError(f"lines {first} and {member.line.number} have one id, {member.id}.")


def _maximum(sheet: CanvasExport | MoodleWorksheet) -> float:
    maximum = number_in(sheet.maximum)
    out_of = f'"{sheet.headings[sheet.column]}" is out of {sheet.maximum}'
    if not maximum:
        raise ValueError(f"{out_of}. Give it some points in {sheet.system}, and download it again.")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", sheet.maximum):
        raise ValueError(f"{out_of}, which reads two ways. Write it like 1000 or 1.00.")
    return maximum
