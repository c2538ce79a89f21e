"""Adding a download to the class's records, and then marking the work that has no result yet."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace

from tqdm import tqdm

from twentyone_widget.grading.folder import MarksFolder
from twentyone_widget.grading.intake import FileChoice, Student, upload_number_of
from twentyone_widget.grading.marking import mark
from twentyone_widget.grading.marks import TRY_AGAIN, Marks
from twentyone_widget.grading.reports import line_about
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.submitted_file import SubmittedFile
from twentyone_widget.grading.supervisor import Supervisor

MAX_WORKERS = 8


@dataclass
class HandIn:
    """One student's files in this download, newest first."""

    student: Student
    files: list[SubmittedFile]
    digest: str = field(init=False)  # a hash of the files' names and contents

    def __post_init__(self) -> None:
        contents = (file.path.name.encode() + file.path.read_bytes() for file in self.files)
        digests = sorted(hashlib.sha256(content).digest() for content in contents)
        self.digest = hashlib.sha256(b"".join(digests)).hexdigest()

    @property
    def has_a_program(self) -> bool:
        return any(file.is_program for file in self.files)

    def is_older_than(self, marks: Marks) -> bool:
        """Return whether the student's record already has later work than this.

        The numbers in the system's file names show that. If there are none, this hand-in is older
        if an earlier run saw it and then saw another.
        """
        newest = max((upload.number for upload in self.student.uploads), default=0)
        newest_kept = max((upload_number_of(file.download_name) for file in marks.files), default=0)
        if newest and newest_kept:
            return newest < newest_kept
        return self.digest in marks.hand_ins[:-1]


def add_hand_ins(
    hand_ins: list[HandIn], students: list[Marks], folder: MarksFolder, settings: Settings
) -> list[str]:
    """Keep each student's new work, and clear the results that it replaces. Return remarks."""
    known = {marks.id or marks.student: marks for marks in students}
    renamed, outdated = [], []
    for hand_in in hand_ins:
        student = hand_in.student
        marks = known.get(student.id or student.name)
        if marks is None:
            last_number = max((earlier.number for earlier in students), default=0)
            marks = Marks(last_number + 1, student.name, student.id)
            students.append(marks)
        elif marks.student.replace("_", "") != student.name.replace("_", ""):
            renamed.append(f"{student.id}, {marks.student} and now {student.name}")
        if hand_in.is_older_than(marks):
            outdated.append(student.name)
        _update_record(marks, hand_in, folder, settings)
    return [
        *line_about(
            "These ids now have another name. Each is still treated as one student", renamed
        ),
        *line_about(
            "This download has older work than before. The newer work counts for", outdated
        ),
    ]


def _update_record(marks: Marks, hand_in: HandIn, folder: MarksFolder, settings: Settings) -> None:
    """Add a hand-in to the student's record, unless it changes nothing."""
    is_older = hand_in.is_older_than(marks)
    # A hand-in may be for one lesson only, so the earlier files can still be chosen.
    earlier = FileChoice(marks.files, settings).chosen
    newest_first = earlier + hand_in.files if is_older else hand_in.files + earlier
    choice = FileChoice(newest_first, settings)
    work = choice.digest()
    is_repeat = marks.hand_ins[-1:] == [hand_in.digest]
    if work == marks.work and (is_older or is_repeat):
        return

    stored = folder.store_files(hand_in.files, marks, f"{hand_in.digest[:6]}{work[:6]}")
    still_chosen = [file for file in earlier if file in choice.chosen]
    if is_older:
        marks.files = still_chosen + stored
    else:
        marks.files = stored + still_chosen
        marks.hand_ins.append(hand_in.digest)
    marks.work = work
    marks.notes = hand_in.student.notes
    marks.chosen, marks.doubts, marks.results = [], [], []
    folder.save(marks)


def mark_waiting(students: list[Marks], folder: MarksFolder, supervisor: Supervisor) -> None:
    """Mark new work, several students at a time, and save each record as soon as it is done.

    Held work is tried again too, since the teacher may have installed a library that it needs.
    """

    def mark_one(index: int) -> None:
        marks = replace(students[index])  # a copy, so that an interrupted job changes nothing
        if not supervisor.stopping.is_set():
            mark(marks, supervisor)
        if not supervisor.stopping.is_set():
            folder.save(marks)
            students[index] = marks

    waiting = [index for index, marks in enumerate(students) if _is_waiting(marks)]
    # A container may be allowed fewer processors than its machine has.
    processors = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    )
    with ThreadPoolExecutor(min(processors or 1, MAX_WORKERS)) as pool:
        try:
            jobs = [pool.submit(mark_one, index) for index in waiting]
            progress = tqdm(as_completed(jobs), total=len(jobs), unit=" students", disable=not jobs)
            for job in progress:
                job.result()  # this raises the job's error, if it had one
        finally:
            supervisor.stopping.set()


def _is_waiting(marks: Marks) -> bool:
    """Return whether the work is not marked yet, or another try could change its result."""
    could_change = marks.status in TRY_AGAIN or marks.earned is None
    return not marks.results or (could_change and bool(marks.files))
