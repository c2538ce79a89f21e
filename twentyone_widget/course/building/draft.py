"""Reading a draft, which is a teacher's notebook that still has its answers in it."""

import ast
import json
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from twentyone_widget.course.editions import SOLUTION, WORKED_ONLY, Cell, Notebook
from twentyone_widget.student_code import reading
from twentyone_widget.support.files import decode_text

# This is looser than SOLUTION, so that it also finds a marker that is mistyped or has no partner.
_MARKER = re.compile(r"^\W*(BEGIN|END) +SOLUTION", re.I | re.M)
_TAGS_NOT_RUN = {"raises-exception", "skip-execution"}  # these tags are Jupyter's own
_parse = lru_cache(maxsize=500)(reading.notebook_cell)


@dataclass
class DraftCell:
    """A cell of a teacher's notebook, with its file and number for error messages."""

    path: Path
    number: int  # the first cell is 1
    saved: Cell  # the notebook's own dict, so a change to it changes the notebook

    @property
    def text(self) -> str:
        return str(self.saved["source"])

    @property
    def tags(self) -> list[str]:
        return list(self.saved["metadata"].get("tags", []))

    @property
    def is_code(self) -> bool:
        return self.saved.get("cell_type") == "code"

    @property
    def is_shown(self) -> bool:
        """Check whether students get this cell."""
        return WORKED_ONLY not in self.tags

    @property
    def code(self) -> reading.Cell:
        """Return the parsed code, which is empty for a cell that we do not run."""
        is_run = self.is_code and _TAGS_NOT_RUN.isdisjoint(self.tags)
        return _parse(self.text if is_run else "")

    def calls(self, tool: str) -> list[ast.Call]:
        """Return each call of the tool, "check" or "exercise", that is outside any def."""
        return [
            node
            for node in reading.walk(self.code.tree.body)
            if isinstance(node, ast.Call)
            and tool in (reading.called_name(node), reading.called_method(node))
        ]

    def names_given_to(self, tool: str) -> list[str]:
        """Return the exercise that each call of the tool names, such as "f" for `check(f)`."""
        return [exercise_named_in(call) for call in self.calls(tool)]

    def check_markers_and_syntax(self) -> None:
        """Raise a ValueError for a marker that is not in a proper pair, or for invalid Python."""
        inside_pairs = [match[2] for match in SOLUTION.finditer(self.text)]
        outside_pairs = SOLUTION.sub("", self.text) if self.is_code else self.text
        if any(map(_MARKER.search, [outside_pairs, *inside_pairs])):
            raise self.error(
                "In a code cell, put `### BEGIN SOLUTION` above each answer and `### END SOLUTION` "
                "below it, each on a line of its own."
            )
        if self.code.error:
            raise self.error(self.code.error)

    def error(self, message: str) -> ValueError:
        """Return an error to raise, which says where this cell is and how it starts."""
        start = self.text.strip().partition("\n")[0][:50]
        return ValueError(f"{self.path}, cell {self.number} ({start}): {message}")


def exercise_named_in(call: ast.Call) -> str:
    return reading.code_text(call.args[0]) if call.args else ""


def names_checked(cells: list[DraftCell]) -> set[str]:
    return {name for cell in cells for name in cell.names_given_to("check")}


def read_draft(path: Path) -> tuple[Notebook, list[DraftCell]]:
    """Return a notebook and its cells, or raise an error that says why it cannot be read."""
    if reading.read_source(path).is_export:
        raise ValueError(f"{path} is an export, and not the notebook itself.")
    notebook: Notebook = json.loads(decode_text(path.read_bytes(), path.name))
    cells = []
    for number, saved in enumerate(notebook["cells"], start=1):
        saved["source"] = "".join(saved.get("source", "")).replace("\r\n", "\n")
        saved.setdefault("metadata", {})
        cells.append(DraftCell(path, number, saved))
    return notebook, cells


def is_a_lesson(notebook: Notebook, cells: list[DraftCell]) -> bool:
    """Check for a sign of a lesson. Any other notebook may hold answers, so is not handed out."""
    has_metadata = "lesson" in notebook.get("metadata", {}).get("twentyone", {})
    has_exercise = any(cell.is_code and re.search(r"\bexercise\(", cell.text) for cell in cells)
    has_marker = any(_MARKER.search(cell.text) for cell in cells)
    return has_metadata or has_exercise or has_marker
