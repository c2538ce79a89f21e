"""A teacher's notebook, as cells that know their place in it."""

import ast
import json
import re
from dataclasses import dataclass
from pathlib import Path

from twentyone_widget.course.editions import SOLUTION, WORKED_ONLY, Cell, Notebook
from twentyone_widget.student_code import reading
from twentyone_widget.support.files import decoded

_MARKER = re.compile(r"^\W*(BEGIN|END) +SOLUTION", re.I | re.M)
_NOT_RUN = {"raises-exception", "skip-execution"}  # Jupyter's tags for such cells


@dataclass
class DraftCell:
    path: Path
    number: int
    saved: Cell

    @property
    def text(self) -> str:
        return str(self.saved["source"])

    @property
    def is_code(self) -> bool:
        return bool(self.saved.get("cell_type") == "code")

    @property
    def is_shown(self) -> bool:
        """Whether students get it."""
        return WORKED_ONLY not in self.saved["metadata"].get("tags", [])

    @property
    def code(self) -> reading.Cell:
        """Nothing, if it is not one to run."""
        is_run = self.is_code and _NOT_RUN.isdisjoint(self.saved["metadata"].get("tags", []))
        return reading.notebook_cell(self.text if is_run else "")

    def calls(self, tool: str) -> dict[str, ast.Call]:
        """Of `check` or `exercise`, outside any def, by the name that each is given."""
        found = {}
        for node in reading.walk(self.code.tree.body):
            is_one = tool in (reading.called_name(node), reading.called_method(node))
            if is_one and isinstance(node, ast.Call):
                found[reading.text(node.args[0]) if node.args else ""] = node
        return found

    def mistake(self, words: str) -> ValueError:
        start = self.text.strip().partition("\n")[0][:50]
        return ValueError(f"{self.path}, cell {self.number} ({start}): {words}")


def read_draft(path: Path) -> tuple[Notebook, list[DraftCell]]:
    if reading.read_source(path).is_export:  # or it says why it cannot be read
        raise ValueError(f"{path} is an export, and not the notebook itself.")
    notebook: Notebook = json.loads(decoded(path.read_bytes(), path.name))
    cells = []
    for number, saved in enumerate(notebook["cells"], start=1):
        saved["source"] = "".join(saved.get("source", "")).replace("\r\n", "\n")
        saved.setdefault("metadata", {})
        cells.append(DraftCell(path, number, saved))
        _check_its_form(cells[-1])
    return notebook, cells


def _check_its_form(cell: DraftCell) -> None:
    inner = [found[2] for found in SOLUTION.finditer(cell.text)]
    outer = SOLUTION.sub("", cell.text) if cell.is_code else cell.text
    if any(map(_MARKER.search, [outer, *inner])):
        raise cell.mistake(
            "In a code cell, put ### BEGIN SOLUTION above each answer and ### END SOLUTION "
            "below it, each on a line of its own."
        )
    if cell.code.error:
        raise cell.mistake(cell.code.error)
