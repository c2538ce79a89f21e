"""The worked notebooks, and the students' edition that is derived from them."""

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
from twentyone_widget.support.files import write_whole

Notebook = dict[str, Any]
Cell = dict[str, Any]

SOLUTION = re.compile(
    r"^([ \t]*)### BEGIN SOLUTION *\n(.*?)^[ \t]*### END SOLUTION *$", re.M | re.S
)
BLANK = r"\1...  # Replace this line with your code."
WORKED_ONLY = "worked"  # the tag of a cell that is all answer
# Applied in order, these take `solution` out of a lesson and leave its sentences whole.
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
    (r"[^.?!\n]*`solution\b[^`]*`[^.?!\n]*[.?!]?", ""),  # any other sentence goes whole
]
_PACKAGE = Path(__file__).parent.parent
# Colab has all that the package needs, and a newer ipywidgets would break its widgets.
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
    """The worked notebooks: inside the package when installed, beside it in a checkout."""
    folder = _PACKAGE / "notebooks"
    if not folder.is_dir():
        folder = _PACKAGE.parent / "notebooks"
    return sorted(folder.glob("[0-9][0-9]*_*.ipynb"), key=lesson_of)


def lesson_of(path: Path) -> str:
    """The lesson that a file holds: "02" for 02_values.ipynb."""
    return path.name.partition("_")[0]


def worked(lesson: str) -> Notebook:
    """The worked edition of a lesson such as "02"."""
    (path,) = (path for path in lesson_files() if lesson_of(path) == lesson)
    notebook: Notebook = json.loads(path.read_text("utf-8"))
    return notebook


def for_students(lesson: str, solutions: bool = True) -> Notebook:
    return without_answers(worked(lesson), solutions)


def without_answers(notebook: Notebook, solutions: bool = True) -> Notebook:
    """Of its outputs, only the pictures of a table stay."""
    cells = [
        cell for cell in notebook["cells"] if WORKED_ONLY not in cell["metadata"].get("tags", [])
    ]
    for cell in cells:
        if cell["cell_type"] == "code":
            cell["source"] = SOLUTION.sub(BLANK, "".join(cell["source"]))
            _keep_only_pictures(cell)
        if not solutions:
            _take_out_solution(cell)
    notebook["metadata"]["twentyone"]["edition"] = _fingerprint(cells)
    return notebook | {"cells": cells}


def imports_of(notebook: Notebook) -> str:
    """What it imports from this package, which a student's copy may have lost."""
    cells = (
        notebook_cell("".join(e["source"])) for e in notebook["cells"] if e["cell_type"] == "code"
    )
    imports = (
        node for cell in cells for node in cell.tree.body if isinstance(node, ast.ImportFrom)
    )
    return "\n".join(ast.unparse(e) for e in imports if str(e.module).startswith(_PACKAGE.name))


def our_editions(solutions: bool) -> dict[str, Notebook]:
    """By their paths in a hand-out."""
    editions = {path.name: for_students(lesson_of(path), solutions) for path in lesson_files()}
    if solutions:
        editions |= {f"worked/{path.name}": worked(lesson_of(path)) for path in lesson_files()}
    return editions


def hand_out(
    folder: Path,
    editions: dict[str, Notebook],
    install_from: str | None = None,
    renew: bool = False,
) -> int:
    """Write each lesson that is absent, and return how many that was.

    With `renew`, an earlier edition is replaced too, unless someone has changed it.
    """
    address = None if install_from is None else for_pip(install_from)
    written = 0
    for name, notebook in editions.items():
        if address:
            notebook["cells"] = _with_install_cell(notebook, address)
        path = folder / name
        if not os.path.lexists(path) or (
            renew and _is_outdated(path, notebook) and _is_untouched(path)
        ):
            write_whole(path, as_bytes(notebook))
            written += 1
    return written


def is_in_the_way(path: Path, edition: Notebook) -> bool:
    """Whether this file is an earlier edition that cannot be replaced, as it has been changed."""
    return _is_outdated(path, edition) and not _is_untouched(path)


def _is_outdated(path: Path, edition: Notebook) -> bool:
    """Whether this file was handed out as another edition of the lesson."""
    stamps = [each.get("metadata", {}).get("twentyone", {}) for each in (_saved(path), edition)]
    old, new = ((each.get("edition"), each.get("cases")) for each in stamps)
    return bool(old[0]) and old != new


def _is_untouched(path: Path) -> bool:
    notebook = _saved(path)
    return bool(_fingerprint(notebook["cells"]) == notebook["metadata"]["twentyone"]["edition"])


def _saved(path: Path) -> Notebook:
    with suppress(ValueError, OSError):
        match json.loads(path.read_bytes()):
            case {"cells": list(), "metadata": {"twentyone": dict()}} as notebook:
                return dict(notebook)
    return {}


def _with_install_cell(notebook: Notebook, address: str) -> list[Cell]:
    """It takes the place of one from an earlier hand-out. No two cells may have the same id."""
    cells = [cell for cell in notebook["cells"] if not _is_install_cell(cell)]
    first, name = install_cell(address), "install"
    while name in [cell.get("id") for cell in cells]:
        name += "-2"
    return [first | {"id": name} if notebook.get("nbformat_minor", 0) >= 5 else first, *cells]


def _is_install_cell(cell: Cell) -> bool:
    return "".join(cell.get("source", "")).startswith(_INSTALL.partition("\n")[0])


def solutions_in(folder: Path) -> list[str]:
    """What an earlier hand-out left there that has the answers, or points to them."""
    lessons = [folder / path.name for path in lesson_files()]
    names = [path.name for path in lessons if path.exists() and b"solution" in path.read_bytes()]
    return ["worked/", *names] if (folder / "worked").exists() else names


def damaged_in(folder: Path, names: Iterable[str]) -> list[str]:
    """The lessons there that are not whole, as after a write that failed halfway."""
    damaged = []
    for name in names:
        try:
            json.loads((folder / name).read_bytes())
        except (ValueError, IsADirectoryError, FileNotFoundError):
            damaged.append(name)
    return damaged


def as_bytes(notebook: Notebook) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def code_cell(source: str) -> Cell:
    cell = {"cell_type": "code", "metadata": {}, "source": source}
    return cell | {"execution_count": None, "outputs": []}


def install_cell(address: str) -> Cell:
    return code_cell(_INSTALL.format(address=address))


def _take_out_solution(cell: Cell) -> None:
    edits = _CODE_WITHOUT_SOLUTION if cell["cell_type"] == "code" else _TEXT_WITHOUT_SOLUTION
    for pattern, replacement in edits:
        cell["source"] = re.sub(pattern, replacement, "".join(cell["source"]), flags=re.M)


def _keep_only_pictures(cell: Cell) -> None:
    cell["outputs"] = [each for each in cell.get("outputs", []) if _is_table(each)]
    # nbval refuses outputs in a cell with no count, and Jupyter shows a count of 0 as not yet run.
    cell["execution_count"] = 0 if cell["outputs"] else None
    for output in cell["outputs"]:
        if "execution_count" in output:
            output["execution_count"] = None


def _fingerprint(cells: list[Cell]) -> str:
    """Changes with the lesson's words and code, so that the site can tell an older copy."""
    text = json.dumps(["".join(cell["source"]) for cell in cells if not _is_install_cell(cell)])
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def for_pip(address: str) -> str:
    """Refuse now what pip would refuse later, in front of a class."""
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


def _is_table(output: dict[str, Any]) -> bool:
    return bool(output.get("metadata", {}).get("twentyone", {}).get("panel"))
