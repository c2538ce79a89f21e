"""What several test files need."""

import io
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from subprocess import CompletedProcess
from unittest.mock import patch

import ipywidgets

from twentyone_widget.cli.main import main

ROOT = Path(__file__).parent.parent
SAMPLE_IN = (ROOT / "tests/data/test1in").read_text()
SAMPLE_OUT = (ROOT / "tests/data/test1out").read_text()
COMMAND = [sys.executable, "-m", "twentyone_widget"]  # for where the process is the point


def twentyone(*args, typed=b"", cwd="."):
    """Run the command in this process, and return its status and output."""
    typed = typed.encode() if isinstance(typed, str) else typed
    keyboard = io.TextIOWrapper(io.BufferedReader(io.BytesIO(typed)))
    with (
        chdir(cwd),
        patch("sys.stdin", keyboard),
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
    ):
        try:
            status = main(list(map(str, args)))
        except SystemExit as ending:
            status = ending.code
    return CompletedProcess(args, status, out.getvalue(), err.getvalue())


def parts(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from parts(child)


def state(panel):
    """All that the browser is told about a panel."""
    return str([part.get_state() for part in parts(panel)])


def shown(panel):
    """The panel's HTML."""
    view = panel.children[0].shown
    notes = [part.value for part in parts(panel) if isinstance(part, ipywidgets.HTML)]
    return "".join([view["picture"], view["words"], *notes])


def buttons(panel):
    return {b.description: b for b in parts(panel) if isinstance(b, ipywidgets.Button)}


def enabled(panel):
    return {name for name, button in buttons(panel).items() if not button.disabled}


def log(panel):
    (entry,) = panel.log_output.outputs
    return entry["text"]


SAMPLE_CARDS = "5 2 9 3 8 10 3 10 8"
SAMPLE_ROUND = """\
Manny takes 5 (hidden)
Moe takes 2 (hidden)
Jack takes 9 (hidden)
Manny takes 3
Moe takes 8
Jack takes 10
Manny takes 3
Moe takes 10
Jack passes.
Manny takes 8
Moe passes.
Manny passes.
  Moe wins with 20!
  Manny has 19, Moe has 20, Jack has 19.
"""
