"""`twentyone check`: marking one file."""

import signal
from pathlib import Path

from twentyone_widget.course.assignment import Assignment
from twentyone_widget.course.exercises import exercises_of
from twentyone_widget.grading.intake import WHOLE_PROGRAM, defines
from twentyone_widget.grading.reports import feedback_text
from twentyone_widget.grading.results import Result
from twentyone_widget.grading.supervisor import Supervisor, fresh_seed
from twentyone_widget.source import read_source


def lesson_of(path: Path) -> str:
    source = read_source(path)
    if source.lesson:
        return source.lesson
    if source.is_notebook:
        raise ValueError(f"{path.name} does not say which lesson it is. Add, say, --lesson 06.")
    code = source.cells[0].text
    return "08" if defines(code, "play_round") and "argv" not in code else WHOLE_PROGRAM


def mark_file(path: Path, lesson: str, seed: int, assignment: Assignment) -> Result:
    read_source(path)  # which says why, if it cannot be read
    with Supervisor([lesson], seed, assignment.house) as supervisor:
        return supervisor.mark([path.resolve()])


def check_file(path: Path, lesson: str | None, seed: int | None, assignment: Assignment) -> bool:
    """Print what a student's file gets right and wrong, and return whether all is right."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that workers are ended too
    lesson, seed = lesson or lesson_of(path), fresh_seed() if seed is None else seed
    result, out_of = mark_file(path, lesson, seed, assignment), len(exercises_of(lesson))
    summary = f"{result.points} of {out_of} right. To repeat: --seed {seed}"
    print(*filter(None, [*result.notes, feedback_text(result), summary]), sep="\n\n")
    return result.points == out_of and result.behaviour(1) == 10
