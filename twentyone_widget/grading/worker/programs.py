"""Marking a file that holds a whole program, as homework."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from twentyone_widget import supplied
from twentyone_widget.checks.functions import SAMPLE, Verdict, attempt_once
from twentyone_widget.classic import STANDARD
from twentyone_widget.course.games import LIBRARY, review_file
from twentyone_widget.course.lesson import Lesson
from twentyone_widget.grading.deductions import add_exercise, add_review
from twentyone_widget.grading.homework import Homework
from twentyone_widget.grading.marks import FileResult
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.submitted import is_starter
from twentyone_widget.grading.supervisor import Reply
from twentyone_widget.grading.worker.lessons import check_exercise, stopped
from twentyone_widget.grading.worker.notebook import Begin, Notebook
from twentyone_widget.grading.worker.own_files import OwnFiles
from twentyone_widget.student_code.reading import Source, as_script, from_sources, with_imports
from twentyone_widget.student_code.running import as_main


def mark_program(
    path: Path,
    source: Source,
    own_files: OwnFiles,
    lesson: Lesson,
    settings: Settings,
    begin: Begin,
) -> Reply:
    """The lesson gives only the game, and the names of the columns for points in grades.csv."""
    script = as_script(source) if source.is_notebook else source
    sources, run_script = with_imports(path, script), as_main(path, script.cells[0])
    result = FileResult(lesson.name, path.name)
    result.code = {name: each.text for name, each in sources.items()}

    def main(seed: int) -> None:
        own_files.put_back()
        os.chdir(path.parent)
        run_script(seed)

    if begin(path.name):
        homework = Homework(main, from_sources(sources, LIBRARY), is_starter(source))
        assignment = replace(settings.assignment, game=lesson.game or "")
        verdict, review = homework.mark(
            result, assignment, settings.seed, partial(begin, path.name)
        )
    else:
        verdict, review = stopped(path.name), review_file(path, script)
        result.held, result.design = verdict.message, review.score
        add_review(result, review)

    # A right program earns every point. A wrong classic one may still have a right `play_hand`.
    verdicts = dict.fromkeys(lesson.names, verdict)
    if lesson.game == "classic" and verdict:
        if id(supplied.play_hand.__code__) in attempt_once(main, SAMPLE).run.borrowed:
            verdicts["play_hand"] = Verdict.borrowed("play_hand")
    elif (
        "play_hand" in verdicts
        and script.defines("play_hand")
        and settings.assignment.house == STANDARD
    ):
        notebook = Notebook(script, lesson, ["play_hand"], begin)
        verdicts["play_hand"] = (
            check_exercise(notebook, "play_hand", settings.seed, begin) or verdict
        )
    for name in verdicts:
        add_exercise(result, name, verdicts[name], is_charged=False)
    return Reply(result, [review])
