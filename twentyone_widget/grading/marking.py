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
    held_result,
)
from twentyone_widget.grading.submitted_file import SubmittedFile
from twentyone_widget.grading.supervisor import Supervisor

# In some releases of Python 3.11, `ast.parse` can fail if two threads call it at once.
_parse_lock = Lock()


def mark(marks: Marks, supervisor: Supervisor) -> list[Review]:
    """Choose one of `marks.files` for each lesson, and fill in the results.

    Return the reviews of the design, which are not part of the record.
    """
    settings = supervisor.settings
    results, reviews, doubts = [], [], []
    with _parse_lock:
        choice = FileChoice(marks.files, settings)
        for lesson in settings.lessons_to_mark:
            file = choice.file_for(lesson)
            if file is None:
                results.append(_result_without_a_file(lesson, choice))
                continue
            reply = _mark_file(file, lesson, supervisor)
            result = reply.result
            if result.behaviour < 10:
                _hold_if_for_other_exercises(result, file, lesson, choice)
            if result.is_lesson and lesson.game == "classic" and settings.assignment.house.changes:
                doubts.append(
                    f"{file.name} is a lesson, so it was marked by that lesson's own rules."
                )
            results.append(result)
            reviews += reply.reviews
        notes_on_files = choice.notes()
        marks.chosen = choice.chosen

    for lesson, result in zip(settings.lessons_to_mark, results, strict=True):
        if not result.exercises:  # nothing ran, but grades.csv still needs a 0 for each exercise
            reason = " ".join(result.notes)
            result.exercises = [SavedExercise(name, False, reason) for name in lesson.names]
    results[-1].notes += doubts + notes_on_files
    marks.doubts = doubts
    marks.set_results(results)
    return reviews


def _mark_file(file: SubmittedFile, lesson: Lesson, supervisor: Supervisor) -> Reply:
    """Give the file to a worker if it can be run. The caller must hold `_parse_lock`."""
    held = _result_if_not_runnable(file, lesson, supervisor.settings.is_homework)
    if held:
        return Reply(held)
    as_program = bool(lesson.game and file.is_program)
    job = MarkingJob(lesson.name, str(file.folder), file.inside, as_program)
    _parse_lock.release()  # other threads may read code while this one waits for its worker
    try:
        return supervisor.run(job)
    finally:
        _parse_lock.acquire()


def _hold_if_for_other_exercises(
    result: FileResult, file: SubmittedFile, lesson: Lesson, choice: FileChoice
) -> None:
    """Hold a file that may have lost marks only because it answers other exercises than these."""
    if file.source.stamp not in ("", lesson.stamp):
        result.held = f"{file.name} is an earlier edition, which had other exercises or cases."
    elif result.is_lesson and choice.fit(file, lesson) is Fit.UNLIKELY:
        result.held = f"{file.name} looks like work on something other than {lesson.title}."


def _result_without_a_file(lesson: Lesson, choice: FileChoice) -> FileResult:
    """Return 0 for a missing lesson, or hold it if some file might have been meant for it."""
    if not choice.files:
        return held_result(lesson.name, Status.EMPTY, "No .py or .ipynb file was handed in.")
    problem = choice.files[0].problem
    if problem and not choice.chosen:
        return held_result(lesson.name, Status(problem.kind), str(problem))
    reason = f"We found no file for {lesson.title}, which asks for {', '.join(lesson.names)}."
    if lesson.game:
        reason = f"We found no file with {lesson.title} in it."
    if choice.has_unexplained_file or not choice.chosen:
        return held_result(lesson.name, Status.WRONG_FILE, reason)
    deduction = Deduction(FULL_MARK, "Missing", ["No work on this lesson was handed in."])
    return FileResult(lesson.name, status=Status.WRONG_FILE, notes=[reason], deductions=[deduction])


def _result_if_not_runnable(
    file: SubmittedFile, lesson: Lesson, is_homework: bool
) -> FileResult | None:
    """Return a held result if the file is unreadable or the wrong kind of work, or else None."""
    if file.problem:
        return held_result(lesson.name, Status(file.problem.kind), str(file.problem))
    if is_homework and not file.is_program:
        reason = f"{file.name} looks like a lesson, but the homework is a whole program."
        return held_result(lesson.name, Status.WRONG_FILE, reason)
    if not file.source.is_notebook and file.source.cells[0].error:
        return held_result(
            lesson.name, Status.SYNTAX_ERROR, f"{file.path.name}: {file.source.cells[0].error}"
        )
    if lesson.game and file.is_program and file.game not in (None, lesson.game):
        reason = f"{file.name} looks like the {file.game} game, but the task is {lesson.title}."
        result = held_result(lesson.name, Status.WRONG_FILE, reason)
        review = review_file(file.path, file.source)
        add_review(result, review)
        result.design = review.score
        return result
    return None
