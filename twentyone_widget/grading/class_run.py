"""Marking the students of a download, several at a time, each into a row that is saved at once."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from twentyone_widget.grading import reports
from twentyone_widget.grading.intake import Download, Student, lessons_in, stage, why_not_marked
from twentyone_widget.grading.reports import Row
from twentyone_widget.grading.results import Result, Status
from twentyone_widget.grading.run_folder import RunFolder, Settings
from twentyone_widget.grading.supervisor import Supervisor

MOST_WORKERS = 8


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
            earlier = dict(zip(self.folder.copies_of(row), row.files, strict=False))
            result = supervisor.mark([*uploads, *earlier])
            if result.status is Status.NOT_MARKED:
                return
            names = {path: upload.name for path, upload in uploads.items()}
            sources = {path: "/".join(upload.entry.parts) for path, upload in uploads.items()}
            sources |= dict(zip(earlier, row.sources, strict=False))
            new = _row_for(row, result, self.settings)
            new.fingerprint = fingerprint
            new.files = [(names | earlier)[path] for path in result.paths]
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
            self.folder.keep_copies(row, result.paths or list(uploads)[:1])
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
