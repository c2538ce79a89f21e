"""Marking one student's files. `check`, `grade` and Gradescope all come through `mark`.

Only a run can earn a mark. Work that cannot be run is held for a person, and never gets 0.
"""

from threading import Lock

from twentyone_widget.checks.design import Review
from twentyone_widget.course.games import review_file
from twentyone_widget.course.lesson import Lesson
from twentyone_widget.grading.deductions import add_review
from twentyone_widget.grading.intake import FileChoice, Fit
from twentyone_widget.grading.jobs import MarkingJob, Reply
from twentyone_widget.grading.marks import (
    FULL_MARK,
    Deduction,
    FileResult,
    Marks,
    SavedExercise,
    Status,
)
from twentyone_widget.grading.submitted_file import SubmittedFile
from twentyone_widget.grading.supervisor import Supervisor

# In some releases of Python 3.11, `ast.parse` can fail if two threads call it at once.
_reading_code = Lock()


def mark(marks: Marks, supervisor: Supervisor) -> list[Review]:
    """Choose one of `marks.files` for each lesson, and fill in the results.

    This returns the reviews of any whole games, which are not part of the record.
    """
    with _reading_code:
        return _mark(marks, supervisor)


def _run(job: MarkingJob, supervisor: Supervisor) -> Reply:
    """Run a job, and let other threads read code while this one waits for its worker."""
    _reading_code.release()
    try:
        return supervisor.run(job)
    finally:
        _reading_code.acquire()


def _mark(marks: Marks, supervisor: Supervisor) -> list[Review]:
    settings = supervisor.settings
    choice = FileChoice(marks.files, settings)
    results, reviews, doubts = [], [], []
    for lesson in settings.chosen:
        file = choice.file_for(lesson)
        if file is None:
            results.append(_missing(lesson, choice))
            continue
        result = _cannot_run(file, lesson, settings.is_homework)
        if result is None:
            as_program = bool(lesson.game and file.is_program)
            reply = _run(
                MarkingJob(lesson.name, str(file.folder), file.inside, as_program), supervisor
            )
            result = reply.result
            reviews += reply.reviews
        if choice.fit(file, lesson) is Fit.UNLIKELY and result.is_lesson and result.behaviour < 10:
            result.held = f"{file.name} looks like work on something other than {lesson.title}."
        if file.source.stamp not in ("", lesson.stamp) and result.behaviour < 10:
            result.held = (
                f"{file.name} is an earlier edition, whose exercises or cases were not these."
            )
        if result.is_lesson and lesson.game == "classic" and settings.assignment.house.changes:
            doubts.append(f"{file.name} is a lesson, so it was marked by that lesson's own rules.")
        results.append(result)

    for lesson, result in zip(settings.chosen, results, strict=True):
        failed = [SavedExercise(name, False, " ".join(result.notes)) for name in lesson.names]
        result.exercises = result.exercises or failed
    results[-1].notes += doubts + choice.notes()
    marks.chosen, marks.doubts = choice.chosen, doubts
    marks.set_results(results)
    return reviews


def _held(lesson: Lesson, status: Status, reason: str) -> FileResult:
    return FileResult(lesson.name, status=status, held=reason, notes=[reason])


def _missing(lesson: Lesson, choice: FileChoice) -> FileResult:
    """A lesson that was not handed in counts 0, unless some file might have been meant for it."""
    if not choice.files:
        return _held(lesson, Status.EMPTY, "No .py or .ipynb file was handed in.")
    problem = choice.files[0].problem
    if problem and not choice.chosen:
        return _held(lesson, Status(problem.kind), str(problem))
    reason = f"No file is for {lesson.title}, which asks for {', '.join(lesson.names)}."
    if lesson.game:
        reason = f"No file holds {lesson.title}."
    if choice.has_unexplained_file or not choice.chosen:
        return _held(lesson, Status.WRONG_FILE, reason)
    deduction = Deduction(FULL_MARK, "Missing", ["No work on this lesson was handed in."])
    return FileResult(lesson.name, status=Status.WRONG_FILE, notes=[reason], deductions=[deduction])


def _cannot_run(file: SubmittedFile, lesson: Lesson, is_homework: bool) -> FileResult | None:
    """Return the result for a file that cannot be read or is not what was set, or else None."""
    if file.problem:
        return _held(lesson, Status(file.problem.kind), str(file.problem))
    if is_homework and not file.is_program:
        reason = f"{file.name} looks like a lesson, and the homework is a whole program."
        return _held(lesson, Status.WRONG_FILE, reason)
    if not file.source.is_notebook and file.source.cells[0].error:
        return _held(lesson, Status.SYNTAX_ERROR, f"{file.path.name}: {file.source.cells[0].error}")
    if lesson.game and file.is_program and file.game not in (None, lesson.game):
        reason = f"{file.name} looks like the {file.game} game, and {lesson.title} was set."
        result = _held(lesson, Status.WRONG_FILE, reason)
        review = review_file(file.path, file.source)
        add_review(result, review)
        result.design = review.score
        return result
    return None
