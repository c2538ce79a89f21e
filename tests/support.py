"""What several test files need."""

import subprocess
import sys
from pathlib import Path

import ipywidgets

ROOT = Path(__file__).parent.parent
SAMPLE_IN = (ROOT / "tests/data/test1in").read_text()
SAMPLE_OUT = (ROOT / "tests/data/test1out").read_text()
COMMAND = [sys.executable, "-m", "twentyone_widget"]


def twentyone(*args, typed=b"", **options):
    """Run the real command. Its output comes back as text."""
    typed = typed.encode() if isinstance(typed, str) else typed
    done = subprocess.run(
        [*COMMAND, *map(str, args)], input=typed, capture_output=True, timeout=300, **options
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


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
    return "".join([view["felt"], view["words"], *notes])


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
