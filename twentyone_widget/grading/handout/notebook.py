"""game.ipynb: the sheet, the starter, the check and the panel in one file."""

import ast
from pprint import pformat

from twentyone_widget.classic import STANDARD
from twentyone_widget.course import editions
from twentyone_widget.course.editions import Cell, Notebook, code_cell
from twentyone_widget.grading.assignment import Assignment

PROGRAM_TEXT = """## Your program

Run each cell, from the top. Add as many cells as you like. When we mark your work, we skip any
line outside your functions that fails, or that only tests your game."""
PLAY_TEXT = """## Play it

The next cell runs your `main`. After you change a function, run that function's cell and
press **Replay**."""
CHECK_TEXT = """## Check it

The next cell shows your mark so far, and what to fix first.

When you have finished, press **Ctrl+S** to save. Then choose **File → Download**, and hand in that
`.ipynb` file."""
# A student may have a function called play, check or trace, so we import only the package's name.
IMPORT = "import twentyone_widget\n\n"


def notebook(assignment: Assignment, sheet: str, starter: str) -> Notebook:
    """Return game.ipynb. Its cells hold the assignment's rules, so it needs no other file."""
    rules = "" if assignment.house == STANDARD else f", rules=twentyone_widget.{assignment.house!r}"
    tables = pformat(assignment.tables, sort_dicts=False)
    cells = [
        _text_cell(sheet),
        _text_cell(PROGRAM_TEXT),
        code_cell(_without_the_command_line(starter)),
        _text_cell(PLAY_TEXT),
        code_cell(f"{IMPORT}twentyone_widget.play(9, program=main{rules})"),
        _text_cell(CHECK_TEXT),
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
    """Return the starter without its docstring, `import sys` and the last `if`, which runs it."""
    statements = ast.parse(starter).body[1:-1]
    sources = [ast.get_source_segment(starter, statement) or "" for statement in statements]
    return "\n\n\n".join(source for source in sources if source != "import sys")
