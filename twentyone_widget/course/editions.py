"""The worked notebooks, and the students' edition that is derived from them."""

import json
import re
from pathlib import Path
from typing import Any

Notebook = dict[str, Any]

SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n(.*?)^ *### END SOLUTION$", re.M | re.S)
BLANK = r"\1...  # Replace this line with your code."
WORKED_ONLY = "worked"  # the tag of a cell that is all answer
_PACKAGE = Path(__file__).parent.parent


def lesson_files() -> list[Path]:
    """The worked notebooks: inside the package when installed, beside it in a checkout."""
    folder = _PACKAGE / "notebooks"
    if not folder.is_dir():
        folder = _PACKAGE.parent / "notebooks"
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def worked(lesson: str) -> Notebook:
    """The worked edition of a lesson such as "02"."""
    (path,) = (path for path in lesson_files() if path.name.startswith(lesson))
    notebook: Notebook = json.loads(path.read_text("utf-8"))
    return notebook


def for_students(lesson: str) -> Notebook:
    """A lesson with its answers taken out, and of its outputs only the pictures of a table."""
    notebook = worked(lesson)
    cells = [
        cell for cell in notebook["cells"] if WORKED_ONLY not in cell["metadata"].get("tags", [])
    ]
    for cell in cells:
        if cell["cell_type"] == "code":
            cell["source"] = SOLUTION.sub(BLANK, "".join(cell["source"]))
            cell["outputs"] = [each for each in cell["outputs"] if _is_table(each)]
            for counted in (cell, *cell["outputs"]):
                if "execution_count" in counted:
                    counted["execution_count"] = None
    return notebook | {"cells": cells}


def hand_out(folder: Path) -> tuple[int, int]:
    """Write each lesson that is absent. Return how many were written, and how many kept."""
    written = []
    for path in lesson_files():
        lesson = path.name[:2]
        written.append(write_new(folder / path.name, for_students(lesson)))
        written.append(write_new(folder / "worked" / path.name, worked(lesson)))
    return written.count(True), written.count(False)


def write_new(path: Path, notebook: Notebook) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n")
    except FileExistsError:
        return False
    return True


def _is_table(output: dict[str, Any]) -> bool:
    return "".join(output.get("data", {}).get("text/plain", "")) == "<twenty-one panel>"
