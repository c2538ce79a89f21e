"""The worked notebooks, the students' edition that is made from them, and handing lessons out.

Start with `without_answers`, which makes an edition, and `hand_out`, which writes it.
"""

import ast
import hashlib
import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from twentyone_widget.student_code.reading import notebook_cell
from twentyone_widget.support.files import write_atomically

Notebook = dict[str, Any]
Cell = dict[str, Any]

# Group 1 is the indentation, and group 2 is the answer.
SOLUTION = re.compile(
    r"^([ \t]*)### BEGIN SOLUTION *\n(.*?)^[ \t]*### END SOLUTION *$", re.M | re.S
)
BLANK = r"\1...  # Replace this line with your code."
WORKED_ONLY = "worked"  # the tag of a cell that students do not get
# These replacements are applied in order. They take every mention of `solution` out of a lesson,
# and leave its sentences whole.
_CODE_WITHOUT_SOLUTION = [
    (r"^ +solution,\n", ""),
    (r"^(from twentyone_widget import .*), solution\b", r"\1"),
    (r"\n?^# *solution\(.*", ""),
]
_TEXT_WITHOUT_SOLUTION = [
    (r"a line below and run the cell\. Both work", "the line below and run the cell. It works"),
    (r" and `solution\(\w+\)` are there if you need them", " is there if you need it"),
    (r" or `solution\(\w+\)`", ""),
    (r"run `solution\(\S+\)` in a new cell and copy that", "finish it first"),
    (r"[^.?!\n]*`solution\b[^`]*`[^.?!\n]*[.?!]?", ""),  # any other sentence is dropped
]
_PACKAGE = Path(__file__).parent.parent
# The first line is how we recognise this cell in an earlier hand-out, so it must not change.
# It has --no-deps because Colab has all that we need, and a newer ipywidgets would break it.
_INSTALL = """\
# Run this first. It installs the course where that is missing, as on Colab.
import importlib.util
import subprocess
import sys

if importlib.util.find_spec("twentyone_widget") is None:
    pip = subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", "--", {address!r}],
        capture_output=True,
        text=True,
    )
    if pip.returncode != 0:
        raise RuntimeError("The course did not install. Show your teacher this:\\n" + pip.stderr)
    importlib.invalidate_caches()"""


def lesson_files() -> list[Path]:
    """Return the worked notebooks. They are inside an installed package, or beside a checkout's."""
    folder = _PACKAGE / "notebooks"
    if not folder.is_dir():
        folder = _PACKAGE.parent / "notebooks"
    return sorted(folder.glob("[0-9][0-9]*_*.ipynb"), key=lesson_of)


def lesson_of(path: Path) -> str:
    """Return the lesson that a file holds, such as "02" for 02_values.ipynb."""
    return path.name.partition("_")[0]


def worked(lesson: str) -> Notebook:
    """Return the worked edition of a lesson such as "02"."""
    (path,) = (path for path in lesson_files() if lesson_of(path) == lesson)
    notebook: Notebook = json.loads(path.read_text("utf-8"))
    return notebook


def for_students(lesson: str, solutions: bool = True) -> Notebook:
    """Return the students' edition of a lesson such as "02"."""
    return without_answers(worked(lesson), solutions)


def our_editions(solutions: bool) -> dict[str, Notebook]:
    """Return every notebook of our course that is handed out, by its path in the hand-out."""
    editions = {path.name: for_students(lesson_of(path), solutions) for path in lesson_files()}
    if solutions:
        editions |= {f"worked/{path.name}": worked(lesson_of(path)) for path in lesson_files()}
    return editions


def without_answers(notebook: Notebook, solutions: bool) -> Notebook:
    """Return the notebook with a blank for each answer. This edits the cells that it is given.

    If `solutions` is false, every mention of the function `solution` is taken out too.
    """
    cells = [
        cell for cell in notebook["cells"] if WORKED_ONLY not in cell["metadata"].get("tags", [])
    ]
    for cell in cells:
        is_code = cell["cell_type"] == "code"
        if is_code:
            cell["source"] = SOLUTION.sub(BLANK, "".join(cell["source"]))
            _keep_only_panel_pictures(cell)
        if not solutions:
            edits = _CODE_WITHOUT_SOLUTION if is_code else _TEXT_WITHOUT_SOLUTION
            for pattern, replacement in edits:
                cell["source"] = re.sub(pattern, replacement, "".join(cell["source"]), flags=re.M)
    notebook["metadata"]["twentyone"]["edition"] = _fingerprint(cells)
    return notebook | {"cells": cells}


def _keep_only_panel_pictures(cell: Cell) -> None:
    cell["outputs"] = [
        output
        for output in cell.get("outputs", [])
        if output.get("metadata", {}).get("twentyone", {}).get("panel")
    ]
    # nbval refuses outputs in a cell with no count, and Jupyter shows a count of 0 as not yet run.
    cell["execution_count"] = 0 if cell["outputs"] else None
    for output in cell["outputs"]:
        if "execution_count" in output:
            output["execution_count"] = None


def _fingerprint(cells: list[Cell]) -> str:
    """Return a short hash of the lesson's text and code, by which an older copy is recognised."""
    text = json.dumps(["".join(cell["source"]) for cell in cells if not _is_install_cell(cell)])
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def code_in(notebook: Notebook) -> list[str]:
    """Return the text of each code cell."""
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]


def imports_of(notebook: Notebook) -> str:
    """Return the lines that import from this package, which a student may have deleted."""
    return "\n".join(
        ast.unparse(node)
        for code in code_in(notebook)
        for node in notebook_cell(code).tree.body
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith(_PACKAGE.name)
    )


def as_bytes(notebook: Notebook) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def code_cell(source: str) -> Cell:
    return {
        "cell_type": "code",
        "metadata": {},
        "source": source,
        "execution_count": None,
        "outputs": [],
    }


def hand_out(
    folder: Path,
    editions: dict[str, Notebook],
    install_from: str | None = None,
    renew: bool = False,
) -> int:
    """Write each lesson that is not in the folder yet, and return how many were written.

    With `renew`, an earlier edition is replaced too, unless someone has changed it.
    """
    address = None if install_from is None else pip_address(install_from)
    written = 0
    for name, notebook in editions.items():
        if address:
            _add_install_cell(notebook, address)
        path = folder / name
        is_replaced = renew and _is_outdated(path, notebook) and not _was_edited(path)
        if is_replaced or not os.path.lexists(path):
            write_atomically(path, as_bytes(notebook))
            written += 1
    return written


def is_outdated_and_edited(path: Path, edition: Notebook) -> bool:
    """Check whether the file is an earlier edition that must stay, because someone changed it."""
    return _is_outdated(path, edition) and _was_edited(path)


def _is_outdated(path: Path, edition: Notebook) -> bool:
    """Check whether the file was handed out as a different edition of the lesson."""
    with suppress(ValueError, OSError):
        match json.loads(path.read_bytes()):
            case {"cells": list(), "metadata": {"twentyone": dict(old)}} if old.get("edition"):
                new = edition["metadata"]["twentyone"]
                return any(old.get(key) != new.get(key) for key in ("edition", "cases"))
    return False


def _was_edited(path: Path) -> bool:
    """Check whether the text or code of an edition has changed since it was handed out."""
    notebook = json.loads(path.read_bytes())
    return bool(_fingerprint(notebook["cells"]) != notebook["metadata"]["twentyone"]["edition"])


def solutions_in(folder: Path) -> list[str]:
    """Return what an earlier hand-out left in the folder that has the answers or leads to them."""
    lessons = [folder / path.name for path in lesson_files()]
    names = [path.name for path in lessons if path.exists() and b"solution" in path.read_bytes()]
    return ["worked/", *names] if (folder / "worked").exists() else names


def damaged_lessons(folder: Path, names: Iterable[str]) -> list[str]:
    """Return those of the lessons that cannot be opened, as after a write that failed halfway."""
    damaged = []
    for name in names:
        try:
            json.loads((folder / name).read_bytes())
        except (ValueError, IsADirectoryError, FileNotFoundError):
            damaged.append(name)
    return damaged


def install_cell(address: str) -> Cell:
    """Return a cell that installs this package from the address, if it is missing."""
    return code_cell(_INSTALL.format(address=address))


def _is_install_cell(cell: Cell) -> bool:
    return "".join(cell.get("source", "")).startswith(_INSTALL.partition("\n")[0])


def _add_install_cell(notebook: Notebook, address: str) -> None:
    """Put the install cell first, in place of any that an earlier hand-out added."""
    cells = [cell for cell in notebook["cells"] if not _is_install_cell(cell)]
    new_cell = install_cell(address)
    if notebook.get("nbformat_minor", 0) >= 5:  # from this version, each cell needs a unique id
        new_cell["id"] = "install"
        while new_cell["id"] in [cell.get("id") for cell in cells]:
            new_cell["id"] += "-2"
    notebook["cells"] = [new_cell, *cells]


def pip_address(address: str) -> str:
    """Return the address in the form that pip needs, or raise a ValueError.

    A bad address is refused now, so that it does not fail later in front of a class.
    """
    address = address.strip()
    if address.isprintable() and not address.startswith("-"):
        parts = urlsplit(address)
        if address.startswith("git+") or parts.path.endswith((".whl", ".zip", ".tar.gz")):
            return address
        if parts.scheme and parts.path.endswith(".git"):
            return f"git+{address}"
    raise ValueError(
        f"cannot install from {address!r}. Give a git URL, as in git+https://HOST/OWNER/NAME, "
        "or the address of a .whl, .zip or .tar.gz file."
    )
