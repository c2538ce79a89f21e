"""Reading the folders of earlier releases. Nothing else knows their formats.

Format 1 kept only grades.csv and the pages. Formats 2 and 3 also kept each student's work, and a
record with the feedback already drawn. Every row keeps the mark that it had.
"""

from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from twentyone_widget.checks.games import COSTS
from twentyone_widget.grading.deductions import DESIGN_TOPICS, exercise_topic
from twentyone_widget.grading.folder.saved_run import Published, SavedRun
from twentyone_widget.grading.intake import FileChoice
from twentyone_widget.grading.marks import (
    FULL_MARK,
    Deduction,
    FileResult,
    Marks,
    Override,
    SavedExercise,
    Status,
)
from twentyone_widget.grading.reports.grades_csv import read_grades
from twentyone_widget.grading.reports.spreadsheet import number_in
from twentyone_widget.grading.submitted_file import SubmittedFile

NO_MARK = "Marked by version 0.1.0, which gave no mark. To get one, update with their work."
UNEARNED_ZERO = "An earlier version gave this work 0 for behaviour. Check that it deserves that."

# What each rule cost in those releases. New work in an old folder gets the same costs.
_HALF_COSTS = {"seed": 0.5, "wording": 0.5}
_OLD_COSTS = {
    "classic": dict.fromkeys(COSTS["classic"], 1.0) | _HALF_COSTS,
    "table": dict.fromkeys(COSTS["table"], 1.0) | _HALF_COSTS,
    "round": dict.fromkeys(COSTS["round"], 1.25) | _HALF_COSTS | {"other": 0.5},
}

OldRecord = dict[str, Any]


def upgrade(
    folder: Path,
    run: SavedRun,
    upgraded: list[Marks],
    records: list[OldRecord],
    is_table_edited: bool,
) -> list[Marks]:
    """Return every student's marks, and bring `run` up to date. This writes nothing.

    `upgraded` holds the students whom an earlier, interrupted upgrade had already saved.
    """
    run.settings = replace(run.settings, costs=_OLD_COSTS)
    table = read_grades(folder / "grades.csv") if (folder / "grades.csv").exists() else {}
    if not upgraded and not records:
        records = [_record_from_format_1(folder, number, row, run) for number, row in table.items()]
        if run.is_finished and not records:
            raise ValueError("it lists no students")
    students = upgraded + [_marks_from_record(folder.absolute(), record, run) for record in records]
    for marks in students:
        mark = marks.earned
        # These formats kept an override only in overrides.csv, which may since have been replaced.
        if run.is_finished and not is_table_edited and marks.number in table:
            mark = number_in(table[marks.number].get("mark", ""))
            if mark is not None and mark != marks.earned:
                marks.override = Override(mark, "", marks.work)
        run.published[marks.number] = Published(mark, marks.work)
    return students


def _record_from_format_1(
    folder: Path, number: int, row: dict[str, str], run: SavedRun
) -> OldRecord:
    """Return a row of format 1 and its page as a record of formats 2 and 3."""
    record: OldRecord = {
        "number": number,
        "student": row["student"].removeprefix("'"),
        "id": row["id"],
        "status": row["status"],
        "late": bool(row["late"]),
        "notes": list(filter(None, [row["note"], NO_MARK])),
        "files": list(filter(None, row["file"].split(", "))),
        "attention": [NO_MARK],
    }
    if row["points"]:
        record["points"] = {name: int(row[name]) for name in run.settings.exercises}
        record["design"] = int(row["decomposition"])
    with suppress(OSError):
        page = (folder / row["feedback"]).read_text("utf-8")
        record["html"] = page.partition("</h1>")[2].removesuffix("</html>\n")
    return record


def _marks_from_record(folder: Path, old: OldRecord, run: SavedRun) -> Marks:
    """Return the `Marks` for a record of format 2 or 3."""
    marks = Marks(old["number"], old["student"], old["id"], doubts=old.get("doubts", []))
    marks.hand_ins = list(filter(None, [*old.get("replaced", []), old.get("fingerprint")]))
    marks.files = _stored_files(folder / f"records/{marks.number:04}", old)
    marks.work = FileChoice(marks.files, run.settings).digest()
    names_only = [SubmittedFile(folder, "", name, is_late=old["late"]) for name in old["files"]]
    marks.chosen = marks.files[: len(old["files"])] or names_only

    result = _result_from_record(old)
    if old.get("earned") is not None and result.behaviour == 0 and not result.is_lesson:
        marks.doubts.append(UNEARNED_ZERO)
    marks.results = [result]
    return marks


def _result_from_record(old: OldRecord) -> FileResult:
    is_program = old.get("is_a_program") or any(name.endswith(".py") for name in old["files"])
    result = FileResult(
        lesson="",
        is_lesson=not is_program and bool(old.get("html")),
        status=Status(old["status"]),
        held=" ".join(old.get("attention", [])),
        notes=old["notes"],
        behaviour=old.get("behaviour") or 0,
        design=old.get("design"),
        old_html=old.get("html", ""),
        old_text=old.get("text", ""),
    )
    for name, point in old.get("points", {}).items():
        result.exercises.append(SavedExercise(name, bool(point), ""))

    # The old page explains the loss, so one deduction holds all of it. Each topic for the class
    # page gets a deduction of 0.
    topics = [rule for rule, is_kept in old.get("rules", {}).items() if not is_kept]
    topics += [DESIGN_TOPICS.get(kind, "") for kind in old.get("findings", [])]
    if not old.get("rules"):
        topics += [exercise_topic(*pair) for pair in old.get("mistakes", {}).items()]
    result.deductions = [Deduction(0, "", [], topic) for topic in topics]
    if old.get("earned") is not None:
        result.deductions.append(Deduction(FULL_MARK - old["earned"], "", []))
    elif not result.held and result.status is not Status.NOT_MARKED:
        result.held = NO_MARK  # a row of format 1 that a later release carried along
    return result


def _stored_files(student_folder: Path, old: OldRecord) -> list[SubmittedFile]:
    """Return the student's files that an old record kept.

    Each marked file is in a folder such as "00 game.py", with the modules beside it. The record's
    "files" are the student's names for them, and its "sources" are their names in the download.
    """
    if not old.get("sources"):
        return []
    folders = sorted(student_folder.glob("[0-9][0-9] *"))
    places = [(folder, folder.name.partition(" ")[2]) for folder in folders]
    if places and not old["files"]:  # no file was chosen, so any module could be the work
        folder, first_file = places[0]
        modules = (path.relative_to(folder).as_posix() for path in folder.rglob("*.py"))
        places += [(folder, module) for module in sorted(modules) if module != first_file]
    files = []
    for place, name, download_name in zip_longest(places, old["files"], old["sources"]):
        if place and Path(*place).is_file():
            folder, inside = place
            download_name = download_name or old["sources"][0]
            files.append(SubmittedFile(folder, inside, name or inside, download_name, old["late"]))
    return files
