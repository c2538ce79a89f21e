"""`twentyone grade`: marking a download, or adding one to an earlier run."""

import signal
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from twentyone_widget.course.assignment import Assignment
from twentyone_widget.grading import reports
from twentyone_widget.grading.class_run import ClassRun
from twentyone_widget.grading.intake import WHOLE_PROGRAM, read_download
from twentyone_widget.grading.reports import Row
from twentyone_widget.grading.results import Status
from twentyone_widget.grading.run_folder import RunFolder, Settings
from twentyone_widget.grading.supervisor import fresh_seed


@dataclass
class Request:
    """What the command line asks for. An update takes what is left out from the earlier run."""

    download: Path
    folder: Path
    lessons: list[str]
    seed: int | None = None
    assignment: Assignment | None = None
    update: bool = False
    gradebook: Path | None = None
    column: str | None = None


def grade(request: Request) -> None:
    """Whatever stops the run, the finished rows are kept and written."""
    for name in ("SIGTERM", "SIGHUP"):  # the second is a closed terminal
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    folder = RunFolder(request.folder)
    settings = _settings(request, folder)
    rows = folder.rows(settings.exercises)
    gradebook = (
        reports.read_gradebook(request.gradebook, request.column) if request.gradebook else None
    )
    reports.read_overrides(folder.overrides, rows)  # a mistake there is better heard of now
    with read_download(request.download) as download:
        found = f"Students: {len(download.students)}. Files: {download.files}."
        _say(f"Read as {download.system}. {found}", *download.warnings)
        if rows and settings.system not in ("", download.system):
            raise ValueError(
                f"The earlier run's download was from {settings.system}, "
                "so its students cannot be matched with these."
            )
        settings.system, settings.is_finished = download.system, False
        folder.keep_previous_table()
        folder.save_settings(settings)
        run = ClassRun(folder, settings, {row.number: row for row in rows})
        try:
            run.mark(download)
        finally:
            rows = sorted(run.rows.values(), key=lambda row: (row.student.casefold(), row.id))
            _report(folder, settings, rows, gradebook)
            _say(*run.warnings(len(download.students)))


def _settings(request: Request, folder: RunFolder) -> Settings:
    lessons = sorted(set(request.lessons))
    if not (earlier := folder.earlier_output()):
        if request.update:
            raise ValueError(f"{folder.path} holds no earlier run to update. Leave out --update.")
        seed = fresh_seed() if request.seed is None else request.seed
        return Settings(seed, lessons or [WHOLE_PROGRAM], request.assignment or Assignment())
    if not request.update and (earlier.name != "run.json" or folder.settings().is_finished):
        raise FileExistsError(
            f"{earlier} already exists. Add --update, or choose another folder with -o."
        )
    settings = folder.settings()
    assignment = request.assignment or settings.assignment
    for what, wanted, was in [
        ("lessons", lessons or settings.lessons, settings.lessons),
        ("seed", settings.seed if request.seed is None else request.seed, settings.seed),
        ("assignment", assignment, settings.assignment),
    ]:
        if wanted != was:
            raise ValueError(
                f"The run in {folder.path} used another {what}, and an update marks on the "
                "same cases. Leave that option out, or choose another folder with -o."
            )
    return settings


def _report(
    folder: RunFolder, settings: Settings, rows: list[Row], gradebook: reports.Gradebook | None
) -> None:
    """The table comes first, so that a later write that fails cannot cost it."""
    # Read again, as the marker may have gone on typing during the run.
    rows = reports.with_overrides(rows, reports.read_overrides(folder.overrides, rows))
    folder.write("grades.csv", reports.grades(rows, settings.exercises))
    folder.write(folder.overrides.name, reports.overrides_table(rows))
    folder.write("class.html", reports.class_page(rows, settings.lessons, settings.seed))
    for row in rows:
        folder.write(row.page, reports.student_page(row))
    copies = {row.number: folder.copies_of(row) for row in rows}
    archive, remarks = reports.feedback_zip(rows, settings.system, copies)
    folder.write("feedback.zip", archive)
    if gradebook:
        table, more = gradebook.filled(rows, settings.system)
        folder.write("gradebook.csv", table)
        remarks += more
    folder.save_settings(settings)
    done = sum(row.status != Status.NOT_MARKED for row in rows)
    _say(*remarks, f"Marked {done} of {len(rows)} students, with --seed {settings.seed}.")
    _say(
        f"Open class.html and grades.csv in {folder.path}."
        if settings.is_finished
        else "Run the same command again to finish."
    )


def _say(*lines: str) -> None:
    with suppress(OSError):  # the terminal may be gone
        for line in lines:
            print(line, flush=True)
