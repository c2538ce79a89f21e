"""game.ipynb: the sheet, the starter, the check and the panel in one file."""

import ast
from pprint import pformat

from twentyone_widget.classic import STANDARD
from twentyone_widget.course import editions
from twentyone_widget.course.editions import Cell, Notebook, code_cell
from twentyone_widget.grading.assignment import Assignment

PROGRAM = """## Your program

Run each cell, from the top. Add as many cells as you like. Only your functions and classes, and
what they use, are marked. A cell that tries something out does no harm, unless it sets a global
variable that they use."""
PLAY = """## Play it

This runs your `main`. After you change a function, run its cell and press **Replay**."""
CHECK = """## Check it

This gives your mark so far, and what to do first.
To hand in, save, and choose **File → Download**."""
# By a name of its own, as a student may well call a function play or check.
IMPORT = "import twentyone_widget as twentyone\n"
FOR_ADVICE = "from twentyone_widget import answers, trace\n"


def notebook(assignment: Assignment, sheet: str, starter: str) -> Notebook:
    rules = "" if assignment.house == STANDARD else f", rules=twentyone.{assignment.house!r}"
    tables = pformat(assignment.tables, sort_dicts=False)
    cells = [
        _text_cell(sheet),
        _text_cell(PROGRAM),
        code_cell(_without_the_command_line(starter)),
        _text_cell(PLAY),
        code_cell(f"{IMPORT}\ntwentyone.play(9, program=main{rules})"),
        _text_cell(CHECK),
        code_cell(f"{IMPORT}{FOR_ADVICE}\ntwentyone.check(main, assignment={tables})"),
    ]
    if assignment.install_from:
        cells.insert(1, editions.install_cell(assignment.install_from))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {
        "cells": [cell | {"id": f"c{number}"} for number, cell in enumerate(cells)],
        "metadata": {"kernelspec": kernel, "twentyone": {"homework": assignment.game}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _text_cell(source: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _without_the_command_line(starter: str) -> str:
    _, *statements, _ = ast.parse(starter).body
    parts = [ast.get_source_segment(starter, each) or "" for each in statements]
    return "\n\n\n".join(each for each in parts if each != "import sys")
