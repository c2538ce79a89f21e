"""Reads a student's file, in any of the forms that people really save, without running it.

Start at `read_source`. The second half of this module recovers the cells of a notebook that was
exported as a script.
"""

import ast
import json
import re
import tokenize
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from twentyone_widget.student_code.reading.cells import (
    Cell,
    git_conflict,
    notebook_cell,
    python_cell,
)
from twentyone_widget.support.files import NotText, decode_python_source

MAX_FILE_BYTES = 20 * 2**20
MAX_CODE_CHARACTERS = 200_000

# A browser may add to a name, as in "game.py (1).txt".
_CODE_NAME = re.compile(r"\.(?:py|ipynb)(?: ?\(\d+\))?(?:\.(?:txt|json|bin|download))*$", re.I)
_VAGUE_SUFFIXES = ("", ".txt", ".json")
_PYTHON_LINE = re.compile(r"^(?:def \w+\(|import \w+[\w., ]*$|from [\w.]+ import |print\()", re.M)
_COMMAND_LINE = re.compile(r"^[^#\n]*\b(?:argv|argparse)\b", re.M)
_LESSON_TITLE = re.compile(r'^(?:# |""")?# (\d\d[a-z]?)\. .*\n[#\s]*\*\*Goals?\b', re.M)
_HOMEWORK_TITLE = re.compile(r'^(?:# |""")?# Homework: twenty-one, the (\w+) game$', re.M)
# Where Jupyter, VS Code and Colab start a new cell when they export a notebook as a script.
_JUPYTER_BREAK = re.compile(r"^# In\[[ \d*]*\]:?$", re.M)
_EDITOR_BREAK = re.compile(r"^# ?%%(?: .*)?$", re.M)
_COLAB_TEXT = re.compile(r'(?:\A|(?<=\n))""".*?"""$', re.M | re.S)
_COLAB_MAGIC = re.compile(
    r"^# Commented out IPython magic.*\n((?:# #.*\n)*# %%.*\n(?:#.*\n?)*)", re.M
)
# Colab does not mark where one code cell ends and the next starts. It may be at any of these.
_NEW_STATEMENT = re.compile(r"(?<=\n\n)(?=[\w@!%])(?!(?:else|elif|except|finally)\b)")


class Damage(StrEnum):
    """The reason why a file cannot be read."""

    EMPTY = "empty"
    CORRUPT = "corrupt"
    WRONG_FILE = "wrong-file"
    TOO_LARGE = "too-large"


class Unreadable(ValueError):
    """A file that holds no program. Its message is one sentence: the file, and then its problem."""

    def __init__(self, kind: Damage, file: str, problem: str) -> None:
        super().__init__(f"{file} {problem}.")
        self.kind = kind
        self.problem = problem


@dataclass(frozen=True)
class Source:
    """The code in one file: a notebook's code cells, or a script as a single cell."""

    cells: list[Cell]
    is_notebook: bool
    lesson: str | None = None  # such as "02"
    is_export: bool = False  # a notebook that was saved as a script
    homework: str | None = None  # the game, if it is the notebook from a hand-out
    stamp: str = ""  # for a teacher's lesson, identifies the cases that this copy was built with

    @cached_property
    def takes_a_seed(self) -> bool:
        """Check whether this is a script that reads its command line, as a whole program must."""
        return not self.is_notebook and any(map(_reads_its_command_line, self.cells))

    @property
    def text(self) -> str:
        return "\n".join(cell.text for cell in self.cells)

    def defines(self, name: str) -> bool:
        return any(cell.defines(name) for cell in self.cells)


def _reads_its_command_line(script: Cell) -> bool:
    """Check whether the code names `argv` or `argparse`, other than in a string or a comment."""
    if script.error:
        return bool(_COMMAND_LINE.search(script.text))
    nodes = (node for node in ast.walk(script.tree) if not isinstance(node, ast.Constant))
    names = (value for node in nodes for _, value in ast.iter_fields(node))
    return any(name in ("argv", "argparse") for name in names)


def read_source(path: Path) -> Source:
    """Return the code in a file, or raise Unreadable.

    The content decides between a notebook and a script, because a file's suffix is often changed.
    """
    text = _text_of(path)
    if _is_notebook(path.name, text):
        return _read_notebook(path, text)
    texts = _exported_cells(text)
    if texts:
        cells = list(map(notebook_cell, _within_limit(path, texts)))
        return replace(_notebook_by_title(cells, text), is_export=True)
    (script,) = map(python_cell, _within_limit(path, [text]))
    if not _CODE_NAME.search(path.name) and (script.error or not _PYTHON_LINE.search(text)):
        raise _wrong_file_error(path)
    return Source([script], is_notebook=False)


def _wrong_file_error(path: Path) -> Unreadable:
    return Unreadable(Damage.WRONG_FILE, path.name, "is not a .py or .ipynb file")


def _text_of(path: Path) -> str:
    """Return a file's text. A file with a vague suffix, such as .txt, must look like code."""
    if _CODE_NAME.search(path.name):
        return _checked_text(path)
    if path.suffix.lower() in _VAGUE_SUFFIXES:
        with suppress(Unreadable):
            text = _checked_text(path)
            if _PYTHON_LINE.search(text) or _is_notebook(path.name, text):
                return text
    raise _wrong_file_error(path)


def _checked_text(path: Path) -> str:
    """Return a file's text, or raise Unreadable if it is too large, empty or damaged."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Unreadable(Damage.TOO_LARGE, path.name, f"is over {MAX_FILE_BYTES // 2**20} MB")
    try:
        text = decode_python_source(path.read_bytes(), path.name)
    except NotText as error:
        raise Unreadable(Damage.CORRUPT, path.name, error.problem) from None
    if not text.strip():
        raise Unreadable(Damage.EMPTY, path.name, "is empty")
    if "\0" in text:
        raise Unreadable(Damage.CORRUPT, path.name, "is damaged, or is not text")
    if text.lstrip().lower().startswith(("<!doctype html", "<html")):
        problem = "is a saved web page. Use Jupyter's File > Download"
        raise Unreadable(Damage.CORRUPT, path.name, problem)
    return text


def _within_limit(path: Path, texts: list[str]) -> list[str]:
    """Return the texts, or raise Unreadable if together they are too long."""
    if sum(map(len, texts)) > MAX_CODE_CHARACTERS:
        limit = f"{MAX_CODE_CHARACTERS:,} characters of code"
        raise Unreadable(Damage.TOO_LARGE, path.name, f"has over {limit}")
    return texts


def _is_notebook(name: str, text: str) -> bool:
    """Check whether the text is a notebook, or is named like one and is not plain Python."""
    if text.lstrip().startswith(("{", "<<<<<<<")) and re.search('"(nbformat|cell_type)"', text):
        return True
    suffix = _CODE_NAME.search(name)
    return bool(suffix and "ipynb" in suffix[0].lower() and not _PYTHON_LINE.search(text))


def _read_notebook(path: Path, text: str) -> Source:
    """Return a notebook's code. A notebook that is invalid in any other part still counts."""
    try:
        notebook = json.loads(text)
        texts = {kind: _cell_texts(notebook["cells"], kind) for kind in ("code", "markdown")}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        advice = git_conflict(text) or "Save it again from Jupyter."
        problem = f"is not a whole notebook. {advice.removesuffix('.')}"
        raise Unreadable(Damage.CORRUPT, path.name, problem) from None
    cells = list(map(notebook_cell, _within_limit(path, texts["code"])))
    match notebook:
        case {"metadata": {"twentyone": {"homework": str(game)}}}:
            return Source(cells, is_notebook=True, homework=game)
        case {"metadata": {"twentyone": {"lesson": str(lesson), **others}}}:
            return Source(
                cells, is_notebook=True, lesson=lesson, stamp=str(others.get("cases", ""))
            )
    return _notebook_by_title(cells, "\n".join(texts["markdown"]))


def _cell_texts(cells: list[dict[str, Any]], kind: str) -> list[str]:
    """Return the text of each cell of one kind, which is "code" or "markdown"."""
    sources = [cell.get("source") or "" for cell in cells if cell.get("cell_type") == kind]
    if kind != "code":  # a damaged text cell is skipped, but a damaged code cell is an error
        sources = [source for source in sources if isinstance(source, str | list)]
    return ["".join(source) for source in sources]


def _notebook_by_title(cells: list[Cell], text: str) -> Source:
    """Return a notebook whose title tells its lesson or homework.

    An export loses the metadata, and so do some editors, but the title stays.
    """
    if homework := _HOMEWORK_TITLE.search(text):
        return Source(cells, is_notebook=True, homework=homework[1])
    lesson = _LESSON_TITLE.search(text)
    return Source(cells, is_notebook=True, lesson=lesson[1] if lesson else None)


def _exported_cells(text: str) -> list[str]:
    """Return the cells of an exported notebook. A program gives none, even one written in cells."""
    if "Automatically generated by Colab" in text[:500]:
        pieces = _code_between_colab_texts(_COLAB_MAGIC.sub(_uncommented, text))
        return [cell for piece in pieces for cell in _split_if_broken(piece)]
    is_titled = _LESSON_TITLE.search(text) or _HOMEWORK_TITLE.search(text)
    needs_a_kernel = re.search(r"^(?:check\(|get_ipython\(\))", text, re.M)
    if _COMMAND_LINE.search(text) and not needs_a_kernel and not _HOMEWORK_TITLE.search(text):
        return []
    if _JUPYTER_BREAK.search(text):
        return _JUPYTER_BREAK.split(text)[1:]
    if is_titled or (needs_a_kernel and _EDITOR_BREAK.search(text)):
        return _EDITOR_BREAK.split(text)
    return []


def _code_between_colab_texts(export: str) -> list[str]:
    """Return the code between Colab's text cells, each of which is a string that starts a line.

    Three quotes at the start of a line may instead end a string of the student's.
    """
    pieces = []
    start = position = 0
    while text_cell := _COLAB_TEXT.search(export, position):
        if _ends_inside_a_string(export[start : text_cell.start()]):
            position = text_cell.start() + 3
        else:
            pieces.append(export[start : text_cell.start()])
            start = position = text_cell.end()
    return [*pieces, export[start:]]


def _ends_inside_a_string(code: str) -> bool:
    """Check whether the code ends inside a triple-quoted string.

    Indentation is removed first, because a mistake in it would stop Python's tokenizer early.
    """
    lines = (line.lstrip(" \t") for line in code.splitlines(keepends=True))
    try:
        for _ in tokenize.generate_tokens(lambda: next(lines, "")):
            pass
    except (tokenize.TokenError, SyntaxError) as error:
        return "multi-line string" in str(error) or "triple-quoted" in str(error)
    return False


def _uncommented(cell: re.Match[str]) -> str:
    """Restore a cell that Colab commented out because it starts with a magic, such as %%time.

    An empty text cell is put on each side, so that it becomes a cell of its own.
    """
    return '""""""\n' + re.sub(r"^# ?", "", cell[1], flags=re.M) + '\n""""""\n'


def _split_if_broken(code: str) -> list[str]:
    """Return the code as one cell if it is valid. If not, split it so that the rest can run."""
    if len(code) > MAX_CODE_CHARACTERS or not notebook_cell(code).error:
        return [code.lstrip("\n")]
    return [
        cell for piece in _NEW_STATEMENT.split(code) for cell in _split_before_indented_cell(piece)
    ]


def _split_before_indented_cell(code: str) -> list[str]:
    """Split the code at its syntax error, if that gives two valid cells.

    A kernel runs a cell that is indented as a whole, but in an export that is a syntax error.
    """
    lines = code.split("\n")
    start = python_cell(code).error_line - 1
    if start < 1 or lines[start - 1].strip():
        return [code]
    halves = ["\n".join(lines[:start]), "\n".join(lines[start:])]
    return [code] if any(notebook_cell(half).error for half in halves) else halves
