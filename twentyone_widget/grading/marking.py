"""Marking one student's files. `check`, `grade` and Gradescope all come through here."""

from dataclasses import dataclass, field
from pathlib import Path

from twentyone_widget.course.lesson import Lesson
from twentyone_widget.grading import reports
from twentyone_widget.grading.intake import choose, program_in
from twentyone_widget.grading.record import Record, Status
from twentyone_widget.grading.supervisor import Stop, Supervisor
from twentyone_widget.grading.work import Job, Work
from twentyone_widget.student_code.reading import Unreadable

MOST_SKIPPED = 5
NOT_THEIR_FAULT = "This is no judgement of the work, which has no mark yet."


@dataclass
class Marking:
    """A student's record, and what it was made from."""

    record: Record
    paths: list[Path] = field(default_factory=list)  # the files that were chosen
    works: list[Work] = field(default_factory=list)  # for those that could be run


def mark(files: list[Path], supervisor: Supervisor) -> Marking:
    """Choose among the files, which come newest first, and mark one for each lesson."""
    marking = Marking(Record(status=Status.MARKED))
    for lesson in supervisor.settings.chosen:
        _mark_lesson(marking, lesson, files, supervisor)
    record = marking.record
    if record.status != Status.NOT_MARKED:
        record.add_up(marking.works, supervisor.settings)
        reports.add_feedback(record, marking.works, supervisor.settings)
    return marking


def _mark_lesson(
    marking: Marking, lesson: Lesson, files: list[Path], supervisor: Supervisor
) -> None:
    try:
        path, source = choose(files, lesson, only_lesson=len(supervisor.settings.lessons) == 1)
    except Unreadable as reason:
        marking.record.trouble(Status(reason.kind), str(reason))
        return
    if path not in marking.paths:
        marking.paths.append(path)
    assignment = supervisor.settings.assignment
    if source.lesson and lesson.game == "classic" and assignment.house.changes:
        doubt = f"{path.name} is lesson {lesson.name}, so it was marked by that lesson's own rules."
        marking.record.notes.append(doubt)
        marking.record.doubts.append(doubt)
    source = program_in(source, lesson, assignment) or source
    if not source.is_notebook and source.cells[0].error:
        marking.record.trouble(Status.SYNTAX_ERROR, f"{path.name}: {source.cells[0].error}")
        return
    work = _run(Job(lesson.name, str(path.absolute()), []), marking.record, supervisor)
    if work:
        marking.works.append(work)


def _run(job: Job, record: Record, supervisor: Supervisor) -> Work | None:
    """If a step of the student's hangs or ends Python, start again and leave that step out."""
    while len(job.skipped) <= MOST_SKIPPED:
        outcome = supervisor.run(job)
        if isinstance(outcome, Stop) and outcome.status is Status.CRASHED:
            outcome = _confirmed(outcome, supervisor.run(job))
        if isinstance(outcome, Work):
            return outcome
        if outcome.status is Status.NOT_MARKED:
            record.trouble(outcome.status, f"Marking {outcome.reason}. {NOT_THEIR_FAULT}")
            return None
        record.trouble(outcome.status, f"Left out {outcome.step}, which {outcome.reason}.")
        job.skipped.append(outcome.step)
    return None


def _confirmed(crash: Stop, second_try: Work | Stop) -> Work | Stop:
    """Something outside can end a process, so a crash is the student's only if it repeats."""
    if isinstance(second_try, Work) or second_try == crash:
        return second_try
    if second_try.status is Status.CRASHED:
        return Stop(Status.NOT_MARKED, "ended twice, and each time at another place")
    return second_try
