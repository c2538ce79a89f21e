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
from twentyone_widget.grading.reports.grades_csv import read_table
from twentyone_widget.grading.reports.spreadsheet import number_in
from twentyone_widget.grading.submitted_file import SubmittedFile

NO_MARK = "Marked by version 0.1.0, which gave no mark. To get one, update with their work."
UNEARNED_ZERO = "An earlier version gave this work 0 for behaviour. Check that it deserves that."

_HALVES = {"seed": 0.5, "wording": 0.5}
_OLD_COSTS = {
    "classic": dict.fromkeys(COSTS["classic"], 1.0) | _HALVES,
    "table": dict.fromkeys(COSTS["table"], 1.0) | _HALVES,
    "round": dict.fromkeys(COSTS["round"], 1.25) | _HALVES | {"other": 0.5},
}

OldRecord = dict[str, Any]


def upgrade(
    folder: Path, run: SavedRun, done: list[Marks], records: list[OldRecord], is_table_edited: bool
) -> list[Marks]:
    """Return every student's marks, and bring `run` up to date. This writes nothing.

    `done` are the records that an upgrade had already saved when it was stopped.
    """
    run.settings = replace(run.settings, costs=_OLD_COSTS)
    table = read_table(folder / "grades.csv") if (folder / "grades.csv").exists() else {}
    if not done and not records:
        records = [_from_format_1(folder, number, row, run) for number, row in table.items()]
        if run.is_finished and not records:
            raise ValueError("it lists no students")
    students = done + [_from_record(folder.absolute(), record, run) for record in records]
    for marks in students:
        mark = marks.earned
        # These formats kept an override only in overrides.csv, which may since have been replaced.
        if run.is_finished and not is_table_edited and marks.number in table:
            mark = number_in(table[marks.number].get("mark", ""))
            if mark is not None and mark != marks.earned:
                marks.override = Override(mark, "", marks.work)
        run.published[marks.number] = Published(mark, marks.work)
    return students


def _from_format_1(folder: Path, number: int, row: dict[str, str], run: SavedRun) -> OldRecord:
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


def _from_record(folder: Path, old: OldRecord, run: SavedRun) -> Marks:
    marks = Marks(old["number"], old["student"], old["id"], doubts=old.get("doubts", []))
    marks.hand_ins = list(filter(None, [*old.get("replaced", []), old.get("fingerprint")]))
    marks.files = _kept_work(folder / f"records/{marks.number:04}", old)
    marks.work = FileChoice(marks.files, run.settings).digest()
    names_only = [SubmittedFile(folder, "", name, is_late=old["late"]) for name in old["files"]]
    marks.chosen = marks.files[: len(old["files"])] or names_only

    is_program = old.get("is_a_program") or any(name.endswith(".py") for name in old["files"])
    result = FileResult("", status=Status(old["status"]), notes=old["notes"])
    result.is_lesson = not is_program and bool(old.get("html"))
    result.held = " ".join(old.get("attention", []))
    result.behaviour, result.design = old.get("behaviour") or 0, old.get("design")
    result.old_html, result.old_text = old.get("html", ""), old.get("text", "")
    for name, point in old.get("points", {}).items():
        result.exercises.append(SavedExercise(name, bool(point), ""))

    # The old pages explain the loss, so it is one deduction. The others only name the topics.
    topics = [rule for rule, is_kept in old.get("rules", {}).items() if not is_kept]
    topics += [DESIGN_TOPICS.get(kind, "") for kind in old.get("findings", [])]
    if not old.get("rules"):
        topics += [exercise_topic(*pair) for pair in old.get("mistakes", {}).items()]
    result.deductions = [Deduction(0, "", [], topic) for topic in topics]
    if old.get("earned") is not None:
        result.deductions.append(Deduction(FULL_MARK - old["earned"], "", []))
        if result.behaviour == 0 and not result.is_lesson:
            marks.doubts.append(UNEARNED_ZERO)
    elif not result.held and result.status is not Status.NOT_MARKED:
        result.held = NO_MARK  # a row of format 1 that a later release carried along
    marks.results = [result]
    return marks


def _kept_work(kept: Path, old: OldRecord) -> list[SubmittedFile]:
    """Each marked file is in a folder such as "00 game.py", with the modules beside it."""
    folders = sorted(kept.glob("[0-9][0-9] *")) if old.get("sources") else []
    places = [(folder, folder.name.partition(" ")[2]) for folder in folders]
    if folders and not old["files"]:  # none was chosen, so any of them could be the work
        modules = (path.relative_to(folders[0]).as_posix() for path in folders[0].rglob("*.py"))
        places += [(folders[0], name) for name in sorted(modules) if name != places[0][1]]
    files = []
    for place, name, source in zip_longest(places, old["files"], old.get("sources", [])):
        if place and Path(*place).is_file():
            source = source or old["sources"][0]
            files.append(SubmittedFile(place[0], place[1], name or place[1], source, old["late"]))
    return files
