"""The marks and comments that a teacher types, in overrides.csv or by mistake in grades.csv.

Each is saved in the student's record, with the work that it was typed for. So an override is not
lost when overrides.csv is replaced, and it does not hide new work.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from twentyone_widget.grading.folder.saved_run import Published, SavedRun
from twentyone_widget.grading.folder.storage import TABLE, MarksFolder
from twentyone_widget.grading.marks import Marks, Override
from twentyone_widget.grading.reports import line_about
from twentyone_widget.grading.reports.grades_csv import as_safe_cell, read_grades
from twentyone_widget.grading.reports.spreadsheet import CsvLine, as_csv, number_in, read_csv

OVERRIDES = "overrides.csv"
HEADINGS = ["student", "id", "mark", "comment"]
KEEP = "keep"  # in the mark column, this confirms an override for new work

# Excel takes text that starts with = + - or @ for a formula, unless a ' comes first. Text that
# already has a ' there gets another, so that removing one always gives the text back.
_BEFORE_FORMULA = r"""(?=['"\s]*[-=+@])"""
_ROUNDED_ID = re.compile(r"[\d.,]+E[-+]\d+")  # Excel saves a long id as, say, 1.23E+15


class Typed(NamedTuple):
    """The mark and the comment on one student's line."""

    mark: float | None
    comment: str


BLANK = Typed(None, "")


class OverridesFile:
    """What the teacher has typed since the last run. Nothing changes on disk until `save`."""

    def __init__(self, folder: MarksFolder, run: SavedRun, students: list[Marks]) -> None:
        self._folder = folder
        self._run = run
        self._students = students
        # The next three know each student by `Marks.number`.
        self._confirmed: set[int] = set()
        self._typed = self._read(folder.path / OVERRIDES)
        self._changes: dict[int, Override | None] = {}
        self.remarks = self._find_changes() + self._find_marks_in_grades_csv()

    def save(self) -> None:
        """Save the changes in the records, and write the file again if it differs from them."""
        for marks in self._students:
            if marks.number in self._changes:
                marks.override = self._changes[marks.number]
                self._folder.save(marks)
        saved = {marks.number: _as_typed(marks.override) for marks in self._students}
        if self._confirmed or saved != self._typed:
            rows = [HEADINGS]
            for marks in sorted(self._students, key=lambda marks: marks.sort_key):
                mark, comment = saved[marks.number]
                mark_cell = "" if mark is None else f"{mark:.15g}"
                rows.append([marks.student, marks.id, mark_cell, comment])
            self._folder.publish({OVERRIDES: as_csv(map(_escape_formula, row) for row in rows)})

    def _read(self, path: Path) -> dict[int, Typed]:
        """Return what is typed for each student who has a line.

        Raise a ValueError for a line whose mark or comment would otherwise be lost.
        """
        rows = _read_rows(path) if path.exists() else {}
        all_names = {name for name, *_ in rows.values()}
        all_ids = {id_ for _, id_, *_ in rows.values()}
        typed: dict[int, Typed] = {}
        for line_number, (name, id_, mark, comment) in rows.items():
            by_name = [marks for marks in self._students if _means(name, marks.student, all_names)]
            by_id = [marks for marks in self._students if _means(id_, marks.id, all_ids)]
            if not mark and not comment:
                with suppress(ValueError):  # a blank line for an unknown student loses nothing
                    typed.setdefault(_only_student(by_name, by_id, name, id_).number, BLANK)
                continue
            try:
                marks = _only_student(by_name, by_id, name, id_)
                if typed.get(marks.number, BLANK) != BLANK:
                    raise ValueError(f"an earlier line is also for {marks.student}. Keep only one.")
                typed[marks.number] = Typed(self._read_mark(mark, marks), _parse_comment(comment))
            except ValueError as error:
                raise ValueError(f"{path}, line {line_number}: {error}") from None
        return typed

    def _read_mark(self, cell: str, marks: Marks) -> float | None:
        """Return the mark in a cell. "keep", alone or with a mark, confirms an override."""
        if KEEP not in cell.casefold() or not marks.override:
            return _parse_mark(cell)
        self._confirmed.add(marks.number)
        rest = cell.casefold().replace(KEEP, "").strip()
        return _parse_mark(rest) if rest else marks.override.mark

    def _find_changes(self) -> list[str]:
        """Find what differs from the saved overrides, and return remarks on any that are gone.

        A file that brings new marks and lacks old ones may be an assistant's copy, so the old
        ones stay. A mark is removed only if its line is cleared, and no other mark is new.
        """
        has_new_marks = any(
            self._typed.get(marks.number, BLANK).mark not in (None, _as_typed(marks.override).mark)
            for marks in self._students
        )
        removed, put_back = [], []
        for marks in self._students:
            typed = self._typed.get(marks.number, BLANK)
            saved = marks.override
            if saved and typed.mark is None and (saved.mark is not None or not typed.comment):
                lost = "a comment" if saved.mark is None else as_safe_cell(saved.mark)
                was_cleared = marks.number in self._typed and not has_new_marks
                if was_cleared or marks.has_outdated_override:
                    removed.append(f"{marks.name}, {lost}")
                else:
                    put_back.append(f"{marks.name}, {lost}")
                    typed = Typed(saved.mark, typed.comment or saved.comment)
            override = self._as_override(typed, marks)
            if override != saved:
                self._changes[marks.number] = override
        return [
            *line_about(f"You cleared these in {OVERRIDES}, so they no longer count", removed),
            *line_about(
                f"{OVERRIDES} did not have these earlier overrides, so they were put back. To "
                "remove one, clear it and update, with no other new mark in the file",
                put_back,
            ),
        ]

    def _as_override(self, typed: Typed, marks: Marks) -> Override | None:
        """Return the override for what is typed, with the work that it was typed for.

        An override that is new, changed or confirmed is for the work that the teacher last saw.
        A new comment beside the same mark does not count as a change.
        """
        if typed == BLANK:
            return None
        saved = marks.override
        if saved and typed.mark == saved.mark and marks.number not in self._confirmed:
            is_unchanged = typed.mark is not None or typed.comment == saved.comment
            if is_unchanged:
                return Override(typed.mark, typed.comment, saved.work)
        return Override(typed.mark, typed.comment, self._published(marks).work)

    def _find_marks_in_grades_csv(self) -> list[str]:
        """Make an override of each mark that was typed into grades.csv, and return a remark."""
        path = self._folder.path / TABLE
        table = read_grades(path) if self._folder.is_edited(TABLE) else {}
        moved = []
        for marks in self._students:
            try:
                mark = _parse_mark(table.get(marks.number, {}).get("mark") or "")
            except ValueError as error:
                raise ValueError(f"{path}, for {marks.student}: {error}") from None
            published = self._published(marks)
            saved = _as_typed(marks.override)
            current = _as_typed(self._changes.get(marks.number, marks.override))
            known_marks = [published.mark, marks.mark, saved.mark, current.mark]
            if mark is None or as_safe_cell(mark) in map(as_safe_cell, known_marks):
                continue
            if current.mark not in (None, saved.mark):
                raise ValueError(
                    f"{marks.student} has {mark:g} in {TABLE} and {current.mark:g} in {OVERRIDES}. "
                    f"Type the mark that you want in {OVERRIDES}, and clear the one in {TABLE}."
                )
            self._changes[marks.number] = Override(mark, current.comment, published.work)
            moved.append(f"{marks.name}, {mark:g}")
        return line_about(
            f"Marks that you typed in {TABLE} count, and are now in {OVERRIDES}", moved
        )

    def _published(self, marks: Marks) -> Published:
        """Return the mark and the work that the teacher last saw for this student."""
        return self._run.published.get(marks.number, Published(None, marks.work))


def _as_typed(override: Override | None) -> Typed:
    return Typed(override.mark, override.comment) if override else BLANK


def _escape_formula(text: str) -> str:
    """Put a ' before a formula. One may also start after a ; since Excel can split cells there."""
    return re.sub(f"(^|;){_BEFORE_FORMULA}", r"\1'", text)


def _unescape_formula(cell: str) -> str:
    return re.sub(f"(^|;)'{_BEFORE_FORMULA}", r"\1", cell)


def _read_rows(path: Path) -> dict[int, list[str]]:
    """Return each line's cells in the order of HEADINGS, by the line's number."""
    first, *lines = read_csv(path) or [CsvLine(1, HEADINGS)]
    headings = [cell.strip().casefold() for cell in first.cells]
    if not set(HEADINGS) <= set(headings):
        raise ValueError(
            f"{path}, line {first.number}, should be the headings {', '.join(HEADINGS)}, "
            f"each in a column of its own. It has: {' | '.join(first.cells)}"
        )
    columns = [headings.index(heading) for heading in HEADINGS]
    rows = {}
    for line in lines:
        for column in range(len(line.cells)):
            if line[column] and column not in columns:
                raise ValueError(
                    f'{path}, line {line.number}: "{line[column]}" is outside the four columns, '
                    "and would be lost. Move it into the comment, with quotation marks if you use "
                    "a text editor."
                )
        rows[line.number] = [_unescape_formula(line[column]).strip() for column in columns]
    return rows


def _means(cell: str, name_or_id: str, whole_column: set[str]) -> bool:
    """Return whether a cell means this name or id, which Excel may have changed.

    For example, 7 means 007, unless 007 is still there on another line.
    """
    if not cell:
        return False
    if name_or_id in whole_column:
        return cell == name_or_id
    return _normalised(cell) == _normalised(name_or_id)


def _normalised(text: str) -> list[str]:
    """Return the words in lower case, or a number without its leading zeros."""
    return re.sub(r"^'?0*(?=\d+$)", "", text).casefold().split()


def _only_student(by_name: list[Marks], by_id: list[Marks], name: str, id_: str) -> Marks:
    """Return the one student whom a line is for, given those who match its name and its id."""
    if not id_ or _ROUNDED_ID.fullmatch(id_):
        matches = by_name
    elif by_name:
        matches = [marks for marks in by_id if marks in by_name]
    else:  # the id is enough if the name is blank, or if an older encoding may have damaged it
        matches = [marks for marks in by_id if not name or not marks.student.isascii()]
    who = f'"{name}" with the id {id_}' if id_ else f'"{name}"'
    if not matches:
        raise ValueError(f"no student in this run is {who}. Copy the name and id from grades.csv.")
    if len(matches) > 1:
        raise ValueError(
            f"{len(matches)} students could be {who}. Copy the name and id from grades.csv, "
            "as text."
        )
    return matches[0]


def _parse_mark(cell: str) -> float | None:
    mark = number_in(cell.removeprefix("'").removesuffix("%").strip())
    if cell and (mark is None or mark > 100):
        raise ValueError(f'the mark "{cell}" is not a number from 0 to 100.')
    return mark


def _parse_comment(cell: str) -> str:
    if cell in ("#NAME?", "#VALUE!", "#REF!"):
        raise ValueError(
            f'the comment became the formula error "{cell}". Type it again, with a \' before it.'
        )
    return cell
