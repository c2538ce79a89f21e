"""Marking a file that holds a whole program, as homework."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from twentyone_widget import supplied
from twentyone_widget.checks.functions import SAMPLE, CheckResult, attempt_once
from twentyone_widget.classic import STANDARD
from twentyone_widget.course.games import review_file
from twentyone_widget.course.lesson import Lesson
from twentyone_widget.grading.deductions import add_exercise, add_review
from twentyone_widget.grading.homework import mark_homework
from twentyone_widget.grading.jobs import Reply
from twentyone_widget.grading.marks import FileResult, Status
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.submitted_file import is_starter
from twentyone_widget.grading.worker.lessons import check_exercise, stopped
from twentyone_widget.grading.worker.notebook import Begin, Notebook
from twentyone_widget.grading.worker.own_files import OwnFiles
from twentyone_widget.student_code.reading import Source, with_imports
from twentyone_widget.student_code.running import program_in_file


def mark_program(
    path: Path,
    source: Source,
    own_files: OwnFiles,
    lesson: Lesson,
    settings: Settings,
    begin: Begin,
) -> Reply:
    """The lesson gives only the game, and the names of the columns for points in grades.csv."""
    result = FileResult(lesson.name, path.name)
    if source.is_notebook:
        result.code = {f"code cell {n}": cell.text for n, cell in enumerate(source.cells, start=1)}
    else:
        result.code = {name: each.text for name, each in with_imports(path, source).items()}
    if not begin(path.name):
        review = review_file(path, source)
        result.held, result.design = stopped(path.name).message, review.score
        add_review(result, review)
        return Reply(result, [review])
    found = program_in_file(path, source)
    if found.syntax_error:
        result.status, result.held = Status.SYNTAX_ERROR, f"{path.name}: {found.syntax_error}"
        result.notes.append(result.held)
        return Reply(result)

    def main(seed: int) -> None:
        own_files.put_back()
        os.chdir(path.parent)
        found.play(seed)

    program, restart_clock = replace(found, play=main), partial(begin, path.name)
    verdict, review = mark_homework(result, program, settings, is_starter(source), restart_clock)

    # A right program earns every point. A wrong classic one may still have a right `play_hand`.
    verdicts = dict.fromkeys(lesson.names, verdict)
    if lesson.game == "classic" and verdict:
        if id(supplied.play_hand.__code__) in attempt_once(main, SAMPLE).run.borrowed:
            verdicts["play_hand"] = CheckResult.borrowed("play_hand")
    elif (
        "play_hand" in verdicts
        and source.defines("play_hand")
        and settings.assignment.house == STANDARD
    ):
        notebook = Notebook(source, lesson, ["play_hand"], begin)
        judge = partial(lesson.exercises["play_hand"].check, seed=settings.seed)
        verdicts["play_hand"] = check_exercise(notebook, "play_hand", judge, begin) or verdict
    for name in verdicts:
        add_exercise(result, name, verdicts[name], is_charged=False)
    return Reply(result, [review])
