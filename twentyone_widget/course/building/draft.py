"""A teacher's notebook, as cells that know their place in it."""

import ast
import json
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from twentyone_widget.course.editions import SOLUTION, WORKED_ONLY, Cell, Notebook
from twentyone_widget.student_code import reading
from twentyone_widget.support.files import decoded

_MARKER = re.compile(r"^\W*(BEGIN|END) +SOLUTION", re.I | re.M)
_NOT_RUN = {"raises-exception", "skip-execution"}  # Jupyter's tags for such cells
_read = lru_cache(maxsize=500)(reading.notebook_cell)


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
        return _read(self.text if is_run else "")

    def calls(self, tool: str) -> list[tuple[str, ast.Call]]:
        """Each call of `check` or `exercise` outside any def, with the name that it is given."""
        nodes = (node for node in reading.walk(self.code.tree.body) if isinstance(node, ast.Call))
        calls = [e for e in nodes if tool in (reading.called_name(e), reading.called_method(e))]
        return [(reading.code_text(call.args[0]) if call.args else "", call) for call in calls]

    def check_its_form(self) -> None:
        inner = [found[2] for found in SOLUTION.finditer(self.text)]
        outer = SOLUTION.sub("", self.text) if self.is_code else self.text
        if any(map(_MARKER.search, [outer, *inner])):
            raise self.mistake(
                "In a code cell, put ### BEGIN SOLUTION above each answer and ### END SOLUTION "
                "below it, each on a line of its own."
            )
        if self.code.error:
            raise self.mistake(self.code.error)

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
    return notebook, cells


def is_a_lesson(notebook: Notebook, cells: list[DraftCell]) -> bool:
    """Any other notebook may be a page of answers, so it is not handed out."""
    says_so = "lesson" in notebook.get("metadata", {}).get("twentyone", {})
    sets_one = any(cell.is_code and re.search(r"\bexercise\(", cell.text) for cell in cells)
    return says_so or sets_one or any(_MARKER.search(cell.text) for cell in cells)
