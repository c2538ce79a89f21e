"""What a student's file is: a lesson, or a whole program of one of the games."""

import ast
import re
from collections import Counter

from twentyone_widget import supplied
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.course.lesson import GAMES, Lesson
from twentyone_widget.grading.assignment import Assignment
from twentyone_widget.student_code.reading import Source, as_script, called_name
from twentyone_widget.table.rules import COMPUTERS

STARTERS_LINE = "There is no game here yet."
_LESSONS = {game: lesson for lesson, game in GAMES.items()}


def lesson_in(source: Source) -> str | None:
    """The lesson that a file names, or else the one that its code looks like."""
    if source.lesson or source.homework:
        return source.lesson or _LESSONS.get(source.homework or "")
    if is_joined_game(source) or source.takes_a_seed:
        return _LESSONS["table" if is_joined_game(source) else "classic"]
    marked = [each for each in EXERCISES.values() if each.is_marked]
    found = Counter(each.lesson for each in marked if defines(source.text, each.name))
    return max(found, key=found.__getitem__, default=None)


def program_in(source: Source, lesson: Lesson, assignment: Assignment) -> Source | None:
    """The file as a script, if it is a whole program, and not a copy of the lesson itself."""
    if not lesson.game or source.lesson:
        return None
    if not source.is_notebook:
        return source
    is_set = bool(source.homework or assignment.house.changes or assignment.costs)
    is_a_lesson = _leans_on_supplied(source) or defines(source.text, "table_game")
    return as_script(source) if is_set or not is_a_lesson else None


def holds_a_program(notebook: Source) -> bool:
    asks = "input(" in notebook.text and ("Deck" in notebook.text or is_joined_game(notebook))
    return bool(notebook.homework) or defines(notebook.text, "main") or asks


def is_one_round(source: Source) -> bool:
    """Whether a script is the game of lesson 08, which is given its cards."""
    is_a_program = source.takes_a_seed or is_joined_game(source)
    return defines(source.text, "play_round") and not is_a_program


def is_joined_game(source: Source) -> bool:
    """Whether it is the table game with cards of its own, and a seat for the user."""
    nodes = [node for cell in source.cells for node in ast.walk(cell.tree)]
    has_seats = any(COMPUTERS[0] in str(e.value) for e in nodes if isinstance(e, ast.Constant))
    is_given_cards = re.search(r"^def play_round\(cards\)", source.text, re.M)
    return has_seats and "random" in source.text and not is_given_cards


def is_a_starter(source: Source) -> bool:
    return STARTERS_LINE in source.text and len(re.findall(r"\b(def|class) ", source.text)) < 2


def defines(text: str, name: str) -> bool:
    """By the text, so that it also works where the text is not valid Python."""
    return bool(re.search(rf"^ ?def\s+{name}\b|^{name}\s*=", text, re.M))


def _leans_on_supplied(source: Source) -> bool:
    """As lesson 06 does, with or without its cell of imports."""
    called = {called_name(node) for cell in source.cells for node in ast.walk(cell.tree)}
    return any(name in called and not defines(source.text, name) for name in supplied.__all__)
