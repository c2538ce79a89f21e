"""Adding a download to the class's records, and marking whatever is then waiting."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace

from tqdm import tqdm

from twentyone_widget.grading.folder import MarksFolder
from twentyone_widget.grading.intake import FileChoice, Student, arrival
from twentyone_widget.grading.marking import mark
from twentyone_widget.grading.marks import TRY_AGAIN, Marks
from twentyone_widget.grading.reports import remark
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.submitted_file import SubmittedFile
from twentyone_widget.grading.supervisor import Supervisor

MOST_WORKERS = 8


@dataclass
class HandIn:
    """One student's files in this download, newest first."""

    student: Student
    files: list[SubmittedFile]
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        contents = (file.path.name.encode() + file.path.read_bytes() for file in self.files)
        digests = sorted(hashlib.sha256(content).digest() for content in contents)
        self.digest = hashlib.sha256(b"".join(digests)).hexdigest()

    def is_older_than(self, marks: Marks) -> bool:
        """Whether later work has come already, as the system's names or an earlier update show."""
        newest = max((upload.number for upload in self.student.uploads), default=0)
        newest_kept = max((arrival(file.download_name) for file in marks.files), default=0)
        if newest and newest_kept:
            return newest < newest_kept
        return self.digest in marks.hand_ins[:-1]


def take_in(
    hand_ins: list[HandIn], students: list[Marks], folder: MarksFolder, settings: Settings
) -> list[str]:
    """Keep each student's new work, and clear the results that it replaces. Return remarks."""
    known = {marks.id or marks.student: marks for marks in students}
    renamed, outdated = [], []
    for hand_in in hand_ins:
        student = hand_in.student
        marks = known.get(student.id or student.name)
        if marks is None:
            number = max((each.number for each in students), default=0) + 1
            marks = Marks(number, student.name, student.id)
            students.append(marks)
        elif marks.student.replace("_", "") != student.name.replace("_", ""):
            renamed.append(f"{student.id}, {marks.student} and now {student.name}")

        # A hand-in may be for one lesson only, so the earlier files can still be chosen.
        earlier, is_older = FileChoice(marks.files, settings).chosen, hand_in.is_older_than(marks)
        choice = FileChoice(
            earlier + hand_in.files if is_older else hand_in.files + earlier, settings
        )
        work = choice.digest()
        outdated += [student.name] if is_older else []
        if work == marks.work and (is_older or marks.hand_ins[-1:] == [hand_in.digest]):
            continue
        kept = folder.keep(hand_in.files, marks, f"{hand_in.digest[:6]}{work[:6]}")
        earlier = [file for file in earlier if file in choice.chosen]
        marks.files = earlier + kept if is_older else kept + earlier
        marks.hand_ins += [] if is_older else [hand_in.digest]
        marks.work, marks.notes = work, student.notes
        marks.chosen, marks.doubts, marks.results = [], [], []
        folder.save(marks)
    return [
        *remark("These ids came with another name, and were taken for the same student", renamed),
        *remark("This download has older work than before. The newer work counts for", outdated),
    ]


def mark_waiting(students: list[Marks], folder: MarksFolder, supervisor: Supervisor) -> None:
    """Mark new work, several students at a time, and save each record as soon as it is done.

    Held work is tried again too, since the teacher may have installed a library that it needs.
    """

    def mark_one(place: int) -> None:
        marks = replace(students[place])
        if not supervisor.stopping.is_set():
            mark(marks, supervisor)
        if not supervisor.stopping.is_set():
            folder.save(marks)
            students[place] = marks

    waiting = [place for place, marks in enumerate(students) if _is_waiting(marks)]
    # A container may be allowed fewer processors than its machine has.
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor(min(allowed or 1, MOST_WORKERS)) as pool:
        try:
            jobs = [pool.submit(mark_one, place) for place in waiting]
            for job in tqdm(
                as_completed(jobs), total=len(jobs), unit=" students", disable=not jobs
            ):
                job.result()
        finally:
            supervisor.stopping.set()


def _is_waiting(marks: Marks) -> bool:
    could_change = marks.status in TRY_AGAIN or marks.earned is None
    return not marks.results or (could_change and bool(marks.files))
