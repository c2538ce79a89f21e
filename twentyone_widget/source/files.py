"""Reading a student's file as people really save it, without running it."""

import codecs
import json
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from twentyone_widget.source.cells import Cell, notebook_cell, python_cell

MAX_FILE_BYTES = 20 * 2**20
MAX_CODE_CHARACTERS = 200_000


class Damage(StrEnum):
    EMPTY = "empty"
    CORRUPT = "corrupt"
    WRONG_FILE = "wrong-file"
    TOO_LARGE = "too-large"


class Unreadable(ValueError):
    """A file that holds no program."""

    def __init__(self, kind: Damage, message: str) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass(frozen=True)
class Source:
    cells: list[Cell]
    is_notebook: bool
    lesson: str | None = None


def read_source(path: Path) -> Source:
    kind = path.suffix.lower()
    if kind not in (".py", ".ipynb"):
        raise Unreadable(Damage.WRONG_FILE, f"{path.name} is not a .py or .ipynb file.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Unreadable(Damage.TOO_LARGE, f"{path.name} is over {MAX_FILE_BYTES // 2**20} MB.")
    text = _decode(path.read_bytes())
    if not text.strip():
        raise Unreadable(Damage.EMPTY, f"{path.name} is empty.")
    if "\0" in text:
        raise Unreadable(Damage.CORRUPT, f"{path.name} is damaged, or is not text.")
    is_notebook = kind == ".ipynb" or (text.lstrip().startswith("{") and '"nbformat"' in text)
    texts, lesson = _code_cells(path.name, text) if is_notebook else ([text], None)
    if sum(map(len, texts)) > MAX_CODE_CHARACTERS:
        limit = f"{MAX_CODE_CHARACTERS:,} characters of code"
        raise Unreadable(Damage.TOO_LARGE, f"{path.name} has over {limit}.")
    return Source(
        [(notebook_cell if is_notebook else python_cell)(t) for t in texts], is_notebook, lesson
    )


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _code_cells(name: str, text: str) -> tuple[list[str], str | None]:
    """Only the code is read, so a notebook that is invalid in any other part still counts."""
    try:
        notebook = json.loads(text)
        cells = [cell for cell in notebook["cells"] if cell.get("cell_type") == "code"]
        texts = ["".join(cell.get("source") or "") for cell in cells]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        message = f"{name} is not a whole notebook. Save it again from Jupyter."
        raise Unreadable(Damage.CORRUPT, message) from None
    match notebook:
        case {"metadata": {"twentyone": {"lesson": str(lesson)}}}:
            return texts, lesson
    return texts, None
