"""A student's own file, with their feedback at the top."""

import json
import re
import textwrap

from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.reports.class_list import printable
from twentyone_widget.grading.reports.student_page import feedback_text
from twentyone_widget.support.display.feedback import INDENT

WIDTH = 96


def annotated_notebook(original: str, row: Marks) -> bytes | None:
    """None if it is not a notebook that can be read."""
    text = "\n".join(_feedback(row))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])  # none can close it
    cell = {"cell_type": "markdown", "metadata": {}}
    cell["source"] = f"# Feedback\n\n{fence}text\n{text}\n{fence}"
    try:
        notebook = json.loads(original)
        if notebook.get("nbformat_minor", 0) >= 5:  # before that, an id is not allowed
            cell["id"] = f"feedback-{len(notebook['cells'])}"
        notebook["cells"].insert(0, cell)
        return json.dumps(notebook, indent=1).encode()
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def annotated_program(code: str, row: Marks) -> bytes:
    """In UTF-8. Python looks for an encoding in the first two lines, so those are fixed."""
    lines = [
        "Feedback. Line numbers are those of the file that you handed in.",
        "",
        *_feedback(row),
    ]
    comment = "".join(f"# {line}".rstrip() + "\n" for line in lines)
    return f"{comment}\n{code}".encode("utf-8", "replace")


def _feedback(row: Marks) -> list[str]:
    """Return the feedback in short lines. A line of code stays whole, so that it can be run."""
    lines = []
    for line in map(printable, feedback_text(row).splitlines()):
        lines += [line] if line.startswith(INDENT) or not line else textwrap.wrap(line, WIDTH)
    return lines
