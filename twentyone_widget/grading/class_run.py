"""Marking a download's students, several at a time, each into a record that is saved at once."""

import hashlib
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from twentyone_widget.grading.intake import (
    Student,
    arrival,
    lessons_in,
    passed_over,
    stage,
    why_not_marked,
)
from twentyone_widget.grading.marking import mark
from twentyone_widget.grading.record import UNSETTLED, Record, Status
from twentyone_widget.grading.reports import listed
from twentyone_widget.grading.run_folder import HandedIn, RunFolder
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.supervisor import Supervisor

MOST_WORKERS = 8
_CHANGED = "Marked again, with another result"
_RENAMED = "WARNING: these ids came with another name, and were taken for the same student"
_OUTDATED = "This download has older work than was marked before. The newer work still counts for"
_CROWDED = (
    "WARNING: these hold several pieces of work on one lesson, and only the newest is marked. "
    "If they are by different students, name each file for its student and add --system plain"
)


@dataclass
class ClassRun:
    folder: RunFolder
    settings: Settings
    records: dict[int, Record]
    _remarks: dict[str, list[str]] = field(default_factory=dict)  # and whom each is about
    _other_lessons: Counter[frozenset[str]] = field(default_factory=Counter)

    def mark(self, students: list[Student]) -> None:
        """Mark new work, and the kept work of anyone whose last try was unsettled."""
        waiting = self._with_records(students)
        with Supervisor(self.settings) as supervisor, ThreadPoolExecutor(_workers()) as pool:
            try:
                jobs = [pool.submit(self._mark, supervisor, *each) for each in waiting]
                for job in tqdm(as_completed(jobs), total=len(jobs), unit=" students"):
                    job.result()
            finally:
                supervisor.stopping.set()

    def remarks(self, students: int) -> list[str]:
        lines = [
            line for words, who in self._remarks.items() for line in listed(words, sorted(who))
        ]
        if self._other_lessons.total() > students / 2:
            handed_in = " ".join(sorted(frozenset().union(*self._other_lessons)))
            lines.append(
                f"WARNING: most of the class handed in lesson {handed_in}, and not "
                f"{' '.join(self.settings.lessons)}. "
                f"Run this again with --lesson {handed_in} and a new folder."
            )
        return lines

    def _with_records(self, students: list[Student]) -> list[tuple[Student, Record]]:
        absent = {each.id or each.student: each for each in self.records.values()}
        pairs = []
        for student in students:
            record = absent.pop(student.id or student.name, None) or self._enrol(student)
            if record.student.replace("_", "") != student.name.replace("_", ""):
                self._remark(_RENAMED, f"{student.id}, {record.student} and now {student.name}")
            pairs.append((student, record))
        for record in absent.values():
            if record.status in UNSETTLED and self.folder.kept_work(record):
                pairs.append((Student(record.student, record.id, []), record))
        return pairs

    def _enrol(self, student: Student) -> Record:
        record = Record(max(self.records, default=0) + 1, student.name, student.id)
        self._save(record)
        return record

    def _mark(self, supervisor: Supervisor, student: Student, old: Record) -> None:
        if supervisor.stopping.is_set():
            return
        with TemporaryDirectory(prefix="twentyone-", ignore_cleanup_errors=True) as scratch:
            uploads = _staged(student, Path(scratch))
            fingerprint, kept = _fingerprint(uploads), self.folder.kept_work(old)
            if fingerprint == old.fingerprint and old.status not in UNSETTLED:
                return
            # A hand-in may be for one lesson only, so the older files stay in the running.
            files = uploads + kept
            if _is_outdated(student, fingerprint, old):
                self._remark(_OUTDATED, student.name)
                files = kept + uploads
            elif uploads or not kept:
                old = _with_fingerprint(old, fingerprint)
            new, chosen = self._marked(files, uploads, supervisor)
            if new.status == Status.NOT_MARKED and supervisor.stopping.is_set():
                return
            new.notes += student.notes
            if passed_over([each.path for each in uploads], self.settings.chosen):
                self._remark(_CROWDED, student.name)
            self._replace(old, new, chosen)

    def _marked(
        self, files: list[HandedIn], uploads: list[HandedIn], supervisor: Supervisor
    ) -> tuple[Record, list[HandedIn]]:
        """A new record, and the files that it is about."""
        marking = mark([each.path for each in files], supervisor)
        record = marking.record
        chosen = [each for path in marking.paths for each in files if each.path == path]
        record.files = [each.name for each in chosen]
        record.sources = [each.source for each in chosen or files[:1]]
        record.late = any(each.is_late for each in chosen or files)
        names = {each.path: each.name for each in uploads}
        record.notes += why_not_marked(names, marking.paths, self.settings.chosen)
        if not marking.works:
            handed_in, chosen_lessons = lessons_in(list(names)), self.settings.chosen
            others = {
                name for name in handed_in if not any(e.goes_by(name) for e in chosen_lessons)
            }
            self._other_lessons.update([frozenset(others)] if others else [])
        return record, chosen or files[:1]

    def _replace(self, old: Record, new: Record, chosen: list[HandedIn]) -> None:
        new.number, new.student, new.id = old.number, old.student, old.id
        new.fingerprint, new.replaced = old.fingerprint, old.replaced
        if old.earned is not None and new.earned not in (None, old.earned):
            self._remark(_CHANGED, f"{old.student}, {old.earned:g} and now {new.earned:g}")
        self.folder.keep_work(new, chosen)
        self._save(new)

    def _save(self, record: Record) -> None:
        self.records[record.number] = record
        self.folder.save(record)

    def _remark(self, words: str, who: str) -> None:
        self._remarks.setdefault(words, []).append(who)


def _workers() -> int:
    """A container may be allowed fewer processors than its machine has."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, MOST_WORKERS)


def _staged(student: Student, folder: Path) -> list[HandedIn]:
    return [
        HandedIn(path, upload.name, "/".join(upload.entry.parts), upload.late)
        for path, upload in stage(student, folder).items()
    ]


def _is_outdated(student: Student, fingerprint: str, record: Record) -> bool:
    """Whether later work has been marked, as the system's names or an earlier update show."""
    newest = max((upload.number for upload in student.uploads), default=0)
    newest_marked = max(map(arrival, record.sources), default=0)
    if newest and newest_marked:
        return newest < newest_marked
    return bool(student.uploads) and fingerprint in record.replaced


def _with_fingerprint(record: Record, fingerprint: str) -> Record:
    if record.fingerprint in ("", fingerprint):
        return replace(record, fingerprint=fingerprint)
    return replace(record, fingerprint=fingerprint, replaced=[*record.replaced, record.fingerprint])


def _fingerprint(files: list[HandedIn]) -> str:
    contents = (each.path.name.encode() + each.path.read_bytes() for each in files)
    digests = sorted(hashlib.sha256(content).digest() for content in contents)
    return hashlib.sha256(b"".join(digests)).hexdigest()
