"""The marks and comments that a teacher types, in overrides.csv or by mistake in grades.csv.

Each is saved in the student's record, with the work that it was typed for. So an override is not
lost when overrides.csv is replaced, and it does not hide new work.
"""

import re
from contextlib import suppress
from pathlib import Path

from twentyone_widget.grading.folder.saved_run import Published, SavedRun
from twentyone_widget.grading.folder.storage import TABLE, MarksFolder
from twentyone_widget.grading.marks import Marks, Override
from twentyone_widget.grading.reports import remark
from twentyone_widget.grading.reports.grades_csv import as_text, read_table
from twentyone_widget.grading.reports.spreadsheet import CsvLine, number_in, read_lines, written

NAME = "overrides.csv"
HEADINGS = ["student", "id", "mark", "comment"]
KEEP = "keep"  # in the mark column, this confirms an override for new work

# A ' stops a formula. Text that has one there already gets another, so that it can be undone.
_BEFORE_FORMULA = r"""(?=['"\s]*[-=+@])"""
_ROUNDED_ID = re.compile(r"[\d.,]+E[-+]\d+")  # what Excel makes of a long one

Typed = tuple[float | None, str]  # a mark and a comment
NOTHING: Typed = (None, "")


class OverridesFile:
    """Reads what the teacher has typed. Nothing changes until `save`."""

    def __init__(self, folder: MarksFolder, run: SavedRun, students: list[Marks]) -> None:
        self._folder, self._run, self._students = folder, run, students
        self._confirmed: set[int] = set()
        self._typed = self._read(folder.path / NAME)  # by `Marks.number`
        self._changes: dict[int, Override | None] = {}
        self.remarks = self._compare() + self._take_from_the_table()

    def save(self) -> None:
        """Save the changes in the records, and write the file again if it lacks anything."""
        for marks in self._students:
            if marks.number in self._changes:
                marks.override = self._changes[marks.number]
                self._folder.save(marks)
        wanted = {marks.number: _typed_for(marks.override) for marks in self._students}
        if self._confirmed or wanted != self._typed:
            lines = [HEADINGS]
            for marks in sorted(self._students, key=lambda marks: marks.place_in_lists):
                mark, comment = wanted[marks.number]
                lines.append(
                    [marks.student, marks.id, "" if mark is None else f"{mark:.15g}", comment]
                )
            self._folder.publish({NAME: written(map(_guarded, line) for line in lines)})

    def _read(self, path: Path) -> dict[int, Typed]:
        """A line that could not be written back is refused, with its number."""
        lines = _typed_lines(path) if path.exists() else {}
        names, ids = ({cells[column] for cells in lines.values()} for column in (0, 1))
        typed: dict[int, Typed] = {}
        for number, (name, id_, mark, comment) in lines.items():
            named = [each for each in self._students if _stands_for(name, each.student, names)]
            numbered = [each for each in self._students if _stands_for(id_, each.id, ids)]
            if not mark and not comment:
                with suppress(ValueError):
                    typed.setdefault(_only_student(named, numbered, name, id_).number, NOTHING)
                continue
            try:
                marks = _only_student(named, numbered, name, id_)
                if typed.get(marks.number, NOTHING) != NOTHING:
                    raise ValueError(f"an earlier line is also for {marks.student}. Keep only one.")
                if KEEP in mark.casefold() and marks.override:
                    self._confirmed.add(marks.number)
                    mark = mark.casefold().replace(KEEP, "").strip()
                    typed[marks.number] = (
                        _mark(mark) if mark else marks.override.mark,
                        _comment(comment),
                    )
                else:
                    typed[marks.number] = _mark(mark), _comment(comment)
            except ValueError as error:
                raise ValueError(f"{path}, line {number}: {error}") from None
        return typed

    def _compare(self) -> list[str]:
        """Find what differs from the saved overrides, and return remarks on any that are gone.

        A file that brings new marks and lacks old ones may be an assistant's copy, so the old
        ones stay. A mark is removed only if its line is cleared, and no other mark is new.
        """
        pairs = [(marks, self._typed.get(marks.number)) for marks in self._students]
        has_new_marks = any(
            typed and typed[0] not in (None, _typed_for(marks.override)[0])
            for marks, typed in pairs
        )
        removed: list[str] = []
        put_back: list[str] = []
        for marks, typed in pairs:
            saved = _typed_for(marks.override)
            mark, comment = typed or NOTHING
            work = self._published(marks).work
            if marks.override and mark is None and (saved[0] is not None or not comment):
                words = f"{marks.name}, {'a comment' if saved[0] is None else as_text(saved[0])}"
                is_meant = marks.has_outdated_override or (typed is not None and not has_new_marks)
                (removed if is_meant else put_back).append(words)
                if not is_meant:
                    mark, comment = saved[0], comment or saved[1]
            if marks.override and mark == saved[0] and marks.number not in self._confirmed:
                work = marks.override.work if mark is not None or comment == saved[1] else work
            override = None if (mark, comment) == NOTHING else Override(mark, comment, work)
            if override != marks.override:
                self._changes[marks.number] = override
        return [
            *remark(f"You cleared these in {NAME}, so they no longer count", removed),
            *remark(
                f"{NAME} lacked these earlier overrides, so they were put back. To remove one, "
                "clear it and update, with no other new mark in the file",
                put_back,
            ),
        ]

    def _take_from_the_table(self) -> list[str]:
        """Make an override of each mark that was typed into grades.csv."""
        path = self._folder.path / TABLE
        table = read_table(path) if self._folder.is_edited(TABLE) else {}
        taken = []
        for marks in self._students:
            cell, published = table.get(marks.number, {}).get("mark"), self._published(marks)
            override = self._changes.get(marks.number, marks.override)
            known = [
                published.mark,
                marks.mark,
                _typed_for(marks.override)[0],
                _typed_for(override)[0],
            ]
            try:
                mark = _mark(cell or "")
            except ValueError as error:
                raise ValueError(f"{path}, for {marks.student}: {error}") from None
            if mark is None or as_text(mark) in map(as_text, known):
                continue
            if override and override.mark not in (None, _typed_for(marks.override)[0]):
                raise ValueError(
                    f"{marks.student} has {mark:g} in {TABLE} and {override.mark:g} in {NAME}. "
                    f"Type the mark that you want in {NAME}, and clear the one in {TABLE}."
                )
            comment = _typed_for(override)[1]
            self._changes[marks.number] = Override(mark, comment, published.work)
            taken.append(f"{marks.name}, {mark:g}")
        return remark(f"Marks that you typed in {TABLE} count, and are now in {NAME}", taken)

    def _published(self, marks: Marks) -> Published:
        """Return what the teacher last saw of this student."""
        return self._run.published.get(marks.number, Published(None, marks.work))


def _typed_for(override: Override | None) -> Typed:
    return (override.mark, override.comment) if override else NOTHING


def _guarded(text: str) -> str:
    return re.sub(f"(^|;){_BEFORE_FORMULA}", r"\1'", text)


def _unguarded(cell: str) -> str:
    return re.sub(f"(^|;)'{_BEFORE_FORMULA}", r"\1", cell)


def _typed_lines(path: Path) -> dict[int, list[str]]:
    """Each line's cells in the order of HEADINGS, by the line's number."""
    first, *lines = read_lines(path) or [CsvLine(1, HEADINGS)]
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


def _only_student(named: list[Marks], numbered: list[Marks], name: str, id_: str) -> Marks:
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
