"""game.ipynb: the sheet, the starter, the check and the panel in one file."""

import ast
from pprint import pformat

from twentyone_widget.classic import STANDARD
from twentyone_widget.course import editions
from twentyone_widget.course.editions import Cell, Notebook, code_cell
from twentyone_widget.grading.assignment import Assignment

PROGRAM = """## Your program

Run each cell, from the top. Add as many cells as you like. A line that fails, or that only tries
your game out, is not marked and does no harm."""
PLAY = """## Play it

This runs your `main`. After you change a function, run its cell and press **Replay**."""
CHECK = """## Check it

This gives your mark so far, and what to do first.
To hand in, save, and choose **File → Download**."""
# A student may well have a function called play, check or trace, so we set no other name.
IMPORT = "import twentyone_widget\n\n"


def notebook(assignment: Assignment, sheet: str, starter: str) -> Notebook:
    rules = "" if assignment.house == STANDARD else f", rules=twentyone_widget.{assignment.house!r}"
    tables = pformat(assignment.tables, sort_dicts=False)
    cells = [
        _text_cell(sheet),
        _text_cell(PROGRAM),
        code_cell(_without_the_command_line(starter)),
        _text_cell(PLAY),
        code_cell(f"{IMPORT}twentyone_widget.play(9, program=main{rules})"),
        _text_cell(CHECK),
        code_cell(f"{IMPORT}twentyone_widget.check(main, assignment={tables})"),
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
