"""Marking a file that holds a whole program, as homework."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from twentyone_widget import supplied
from twentyone_widget.checks.functions import SAMPLE_RUN, CheckResult, attempt_once
from twentyone_widget.classic import STANDARD
from twentyone_widget.course.games import review_file
from twentyone_widget.course.lesson import Lesson
from twentyone_widget.grading.deductions import add_exercise, add_review
from twentyone_widget.grading.homework import mark_homework
from twentyone_widget.grading.jobs import Reply
from twentyone_widget.grading.marks import FileResult, Status
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.submitted_file import is_starter
from twentyone_widget.grading.worker.lessons import check_exercise, stopped_message
from twentyone_widget.grading.worker.notebook import BeginStep, NotebookRun, cell_texts
from twentyone_widget.grading.worker.student_files import StudentFiles
from twentyone_widget.student_code.reading import Source, sources_with_imports
from twentyone_widget.student_code.running import program_in_file


def mark_program(
    path: Path,
    source: Source,
    files: StudentFiles,
    lesson: Lesson,
    settings: Settings,
    begin_step: BeginStep,
) -> Reply:
    """Mark a whole program. The lesson only names the game, and the columns for its points."""
    result = FileResult(lesson.name, path.name)
    if source.is_notebook:
        result.code = cell_texts(source)
    else:
        result.code = {
            name: module.text for name, module in sources_with_imports(path, source).items()
        }
    if not begin_step(path.name):  # it hung or crashed on an earlier try, so only read it
        review = review_file(path, source)
        result.held = stopped_message(path.name)
        result.design = review.score
        add_review(result, review)
        return Reply(result, [review])
    program = program_in_file(path, source)
    if program.syntax_error:
        result.status = Status.SYNTAX_ERROR
        result.held = f"{path.name}: {program.syntax_error}"
        result.notes.append(result.held)
        return Reply(result)

    def main(seed: int) -> None:
        files.restore()
        os.chdir(path.parent)
        program.play(seed)

    restart_clock = partial(begin_step, path.name)
    check_result, review = mark_homework(
        result, replace(program, play=main), settings, is_starter(source), restart_clock
    )

    # A right program earns every point. A wrong classic one may still have a right `play_hand`.
    check_results = dict.fromkeys(lesson.names, check_result)
    if lesson.game == "classic" and check_result.passed:
        if id(supplied.play_hand.__code__) in attempt_once(main, SAMPLE_RUN).run.borrowed:
            check_results["play_hand"] = CheckResult.borrowed("play_hand")
    elif (
        "play_hand" in check_results
        and source.defines("play_hand")
        and settings.assignment.house == STANDARD
    ):
        notebook = NotebookRun(source, lesson, ["play_hand"], begin_step)
        check = partial(lesson.exercises["play_hand"].check, seed=settings.seed)
        play_hand_result = check_exercise(notebook, "play_hand", check)
        if play_hand_result.passed:
            check_results["play_hand"] = play_hand_result
    for name in check_results:
        add_exercise(result, name, check_results[name], deduct_if_wrong=False)
    return Reply(result, [review])
