"""Stopping `grade` before it writes anything, when a flag is needed to get the marks right."""

import ast
from contextlib import suppress
from pathlib import Path

from twentyone_widget.course.lesson import Lesson
from twentyone_widget.grading.assignment import (
    FILE_NAME,
    Assignment,
    assignment_from_tables,
    read_assignment,
)
from twentyone_widget.grading.intake import Download, FileChoice, Fit, System, short_list
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.submitted_file import SubmittedFile
from twentyone_widget.grading.updating import HandIn
from twentyone_widget.support.display import shell_quote


def refuse_merged_students(download: Download, hand_ins: list[HandIn], settings: Settings) -> None:
    """Stop if the file names may have put several students in one row, or one in several."""
    # These students have several pieces of work for one lesson.
    crowded = [
        hand_in for hand_in in hand_ins if FileChoice(hand_in.files, settings).has_rival_work
    ]
    names = short_list([hand_in.student.name for hand_in in crowded])
    doubt = download.doubt
    if download.system is System.PLAIN and crowded:
        doubt = (
            f"Several pieces of work were read as one student's: {names}. If each file or folder "
            "at the top is one student's, add --system plain, and their newest work is marked. If "
            "the folders are sections, grade each one by itself, with its own -o."
        )
    # Real Canvas downloads have a few such students too, but only a few.
    if download.system is System.CANVAS and len(crowded) >= len(download.students) / 2:
        doubt = (
            f"Several pieces of work were read as one Canvas student's: {names}. Add --system "
            "plain if each file is from a different student, or --system canvas if the files are "
            "from Canvas."
        )
    if doubt:
        raise ValueError(f"{doubt} Nothing was marked.")


def refuse_forgotten_assignment(hand_ins: list[HandIn], download: Path) -> None:
    """Stop if whole programs would be marked by the usual rules, and there are signs of others."""
    if not any(hand_in.has_a_program for hand_in in hand_ins):
        return
    files = [file for hand_in in hand_ins for file in hand_in.files]
    nearby = [Path(FILE_NAME), *sorted(Path().glob(f"*/{FILE_NAME}")), download.parent / FILE_NAME]
    signs = [(str(path), _read_or_usual(path)) for path in nearby]
    signs += [(f"The file {file.download_name}", _assignment_handed_in(file)) for file in files]
    for place, assignment in signs:
        if assignment != Assignment():
            raise ValueError(
                f"{place} sets its own homework, the {assignment.game} game: {assignment} "
                f"Add --assignment and the path of your {FILE_NAME}. For the usual rules, "
                f"`twentyone assignment usual` writes usual/{FILE_NAME}. Nothing was marked."
            )


def refuse_other_lessons(hand_ins: list[HandIn], settings: Settings) -> None:
    """Stop if most of the class handed in work on something other than what is being marked."""
    other_lessons: set[str] = set()
    student_count = 0
    for hand_in in hand_ins:
        choice = FileChoice(hand_in.files, settings)
        lessons = {file.lesson for file in hand_in.files if file.lesson}
        if lessons and all(choice.best_fit(file) <= Fit.UNLIKELY for file in hand_in.files):
            other_lessons |= lessons
            student_count += 1
    if student_count > len(hand_ins) / 2:
        names = " ".join(sorted(other_lessons))
        raise ValueError(
            f"Most of the class handed in something other than {settings.title}. To mark what they "
            f"handed in, add --lesson {names}, or the --assignment or --course that you set. "
            "Nothing was marked."
        )


def refuse_lessons_not_handed_in(hand_ins: list[HandIn], settings: Settings) -> None:
    """Stop if most of the class has no work for some lesson of a course, such as next week's."""
    choices = [FileChoice(hand_in.files, settings) for hand_in in hand_ins]
    handed_in = [
        lesson.name
        for lesson in settings.lessons_to_mark
        if _count_with_work(choices, lesson) >= len(choices) / 2
    ]
    missing = [name for name in settings.lessons if name not in handed_in]
    if missing and len(settings.lessons) > 1:
        suggestion = " ".join(map(shell_quote, handed_in or missing[:1]))
        raise ValueError(
            f"Most of the class handed in nothing for {', '.join(missing)}, which would count 0. "
            f"Name the lessons to mark, as in --lesson {suggestion}. Nothing was marked."
        )


def _count_with_work(choices: list[FileChoice], lesson: Lesson) -> int:
    """Count the students who have work on this lesson. A blank copy of the lesson is not work."""
    return sum(
        any(choice.fit(file, lesson) > Fit.BLANK for file in choice.files) for choice in choices
    )


def _read_or_usual(path: Path) -> Assignment:
    """Return the assignment in this file, or the usual one if the file cannot be read."""
    with suppress(OSError, ValueError):
        return read_assignment(path)
    return Assignment()


def _assignment_handed_in(file: SubmittedFile) -> Assignment:
    """Return the assignment that a student's file carries, or else the usual one.

    The file may be assignment.toml itself, or a notebook with `check(main, assignment={...})`.
    """
    if file.path.name == FILE_NAME:
        return _read_or_usual(file.path)
    cells = [cell for cell in file.source.cells if "assignment" in cell.text]
    nodes = [node for cell in cells for node in ast.walk(cell.tree)]
    for node in nodes:
        if isinstance(node, ast.keyword) and node.arg == "assignment":
            with suppress(ValueError, TypeError, AttributeError):
                return assignment_from_tables(ast.literal_eval(node.value))
    return Assignment()
