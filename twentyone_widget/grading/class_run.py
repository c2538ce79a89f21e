"""`twentyone grade`: marking a download, or adding one to an earlier run."""

import hashlib
import os
import shutil
import signal
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from twentyone_widget.course.assignment import Assignment
from twentyone_widget.grading import reports
from twentyone_widget.grading.intake import (
    WHOLE_PROGRAM,
    Download,
    Student,
    lessons_in,
    read_download,
    stage,
    why_not_marked,
)
from twentyone_widget.grading.reports import Row
from twentyone_widget.grading.results import Result, Status
from twentyone_widget.grading.run_folder import RunFolder, Settings
from twentyone_widget.grading.supervisor import Supervisor, fresh_seed

MOST_WORKERS = 8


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
    overrides = reports.read_overrides(folder.path / "overrides.csv", rows)
    with read_download(request.download) as download:
        found = f"{len(download.students)} students and {download.files} files"
        _say(f"Found {found}, named as {download.system}.", *download.warnings)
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
            _report(folder, settings, reports.with_overrides(rows, overrides), gradebook)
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


@dataclass
class ClassRun:
    folder: RunFolder
    settings: Settings
    rows: dict[int, Row]
    _other_lessons: Counter[frozenset[str]] = field(default_factory=Counter)

    def mark(self, download: Download) -> None:
        known = {row.id or row.student: row for row in self.rows.values()}
        waiting = []
        for student in download.students:
            number = max(self.rows, default=0) + 1
            row = known.pop(student.id or student.name, None) or Row(
                number, student.name, student.id
            )
            self.rows[row.number] = row
            waiting.append((student, row))
        for row in self.rows.values():
            self.folder.save(row)
        settings, workers = self.settings, min(os.cpu_count() or 1, MOST_WORKERS)
        with (
            Supervisor(settings.lessons, settings.seed, settings.assignment.house) as supervisor,
            ThreadPoolExecutor(workers) as pool,
        ):
            try:
                jobs = [pool.submit(self._mark, supervisor, *each) for each in waiting]
                for job in tqdm(as_completed(jobs), total=len(jobs), unit=" students"):
                    job.result()
            finally:
                supervisor.stopping.set()
        settings.is_finished = True

    def warnings(self, students: int) -> Iterator[str]:
        if self._other_lessons.total() > students / 2:
            handed_in = " ".join(sorted(frozenset().union(*self._other_lessons)))
            yield (
                f"WARNING: most of the class handed in lesson {handed_in}, and not "
                f"{' '.join(self.settings.lessons)}. "
                f"Run this again with --lesson {handed_in} and a new folder."
            )

    def _mark(self, supervisor: Supervisor, student: Student, row: Row) -> None:
        if supervisor.stopping.is_set():
            return
        with TemporaryDirectory(prefix="twentyone-", ignore_cleanup_errors=True) as scratch:
            uploads = stage(student, Path(scratch))
            fingerprint = _fingerprint(list(uploads))
            if fingerprint == row.fingerprint:
                return
            # Late work may be for one lesson only, so what was marked before is there behind it.
            kept = self.folder.work_of(row)
            earlier = {kept / str(n) / Path(name).name: name for n, name in enumerate(row.files)}
            earlier = {next(path.parent.glob("*"), path): name for path, name in earlier.items()}
            result = supervisor.mark([*uploads, *filter(Path.exists, earlier)])
            if result.status is Status.NOT_MARKED:
                return
            names = {path: upload.name for path, upload in uploads.items()}
            sources = {path: "/".join(upload.entry.parts) for path, upload in uploads.items()}
            sources |= dict(zip(earlier, row.sources, strict=False))
            new = _row_for(row, result, self.settings)
            new.fingerprint, new.files = (
                fingerprint,
                [(names | earlier)[path] for path in result.paths],
            )
            new.sources = [sources[path] for path in result.paths] or list(sources.values())[:1]
            marked = [upload for path, upload in uploads.items() if path in result.paths]
            new.late = any(each.late for each in marked or uploads.values())
            new.notes += [
                *student.notes,
                *why_not_marked(names, result.paths, self.settings.lessons),
            ]
            if not result.lessons and (
                others := lessons_in(list(uploads)) - {*self.settings.lessons}
            ):
                self._other_lessons[frozenset(others)] += 1
            _keep_copies(result.paths or list(uploads)[:1], kept, Path(scratch))
        self.rows[row.number] = new
        self.folder.save(new)


def _row_for(old: Row, result: Result, settings: Settings) -> Row:
    row, count = Row(old.number, old.student, old.id, result.status), len(settings.lessons)
    verdicts = result.verdicts
    row.notes = list(result.notes)
    row.points = {name: int(bool(verdicts.get(name))) for name in settings.exercises}
    distinct = (pair for work in result.lessons for pair in work.distinct_verdicts)
    row.mistakes = {names[-1]: each.mistake for names, each in distinct if each.mistake}
    rules = (rule for work in result.lessons if work.rules for rule in work.rules.rules)
    row.rules = {rule.words: not rule.failure for rule in rules if rule.id != "other"}
    row.design, row.behaviour = result.design, result.behaviour(count)
    row.earned = result.mark(count, settings.assignment.design_share)
    row.html, row.text = reports.feedback_html(result), reports.feedback_text(result)
    return row


def _fingerprint(paths: list[Path]) -> str:
    digests = sorted(
        hashlib.sha256(path.name.encode() + path.read_bytes()).digest() for path in paths
    )
    return hashlib.sha256(b"".join(digests)).hexdigest()


def _keep_copies(paths: list[Path], kept: Path, scratch: Path) -> None:
    """Each in a numbered folder. They are gathered first, as some may be the old copies."""
    with TemporaryDirectory(dir=scratch) as gathered:
        for number, path in enumerate(paths):
            Path(gathered, str(number)).mkdir()
            shutil.copyfile(path, Path(gathered, str(number), path.name))
        shutil.rmtree(kept, ignore_errors=True)
        shutil.copytree(gathered, kept)


def _report(
    folder: RunFolder, settings: Settings, rows: list[Row], gradebook: "reports.Gradebook | None"
) -> None:
    """The table comes first, so that a later write that fails cannot cost it."""
    folder.write("grades.csv", reports.grades(rows, settings.exercises))
    folder.write("overrides.csv", reports.overrides_table(rows))
    folder.write("class.html", reports.class_page(rows, settings.lessons, settings.seed))
    for row in rows:
        folder.write(row.page, reports.student_page(row))
    copies = {row.number: sorted(folder.work_of(row).glob("*/*")) for row in rows}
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
