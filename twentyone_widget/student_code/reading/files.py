"""Reading a student's file as people really save it, without running it."""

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
from twentyone_widget.support.files import NotText, decoded_code

MAX_FILE_BYTES = 20 * 2**20
MAX_CODE_CHARACTERS = 200_000

_CODE_NAME = re.compile(r"\.(?:py|ipynb)(?: ?\(\d+\))?(?:\.(?:txt|json|bin|download))*$", re.I)
_VAGUE_ENDINGS = ("", ".txt", ".json")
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
# Colab marks no border between two code cells. There may be one wherever this is.
_NEW_STATEMENT = re.compile(r"(?<=\n\n)(?=[\w@!%])(?!(?:else|elif|except|finally)\b)")


class Damage(StrEnum):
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
    cells: list[Cell]
    is_notebook: bool
    lesson: str | None = None
    is_export: bool = False  # a notebook that was saved as a script
    homework: str | None = None  # the game, if it is the notebook from a hand-out
    stamp: str = ""  # of the cases that its edition of a teacher's lesson was built with

    @cached_property
    def takes_a_seed(self) -> bool:
        """Whether this is a script that reads its command line, as a whole program must."""
        return not self.is_notebook and any(map(_reads_its_command_line, self.cells))

    @property
    def text(self) -> str:
        return "\n".join(cell.text for cell in self.cells)

    def defines(self, name: str) -> bool:
        return any(cell.defines(name) for cell in self.cells)


def _reads_its_command_line(script: Cell) -> bool:
    if script.error:
        return bool(_COMMAND_LINE.search(script.text))
    nodes = (node for node in ast.walk(script.tree) if not isinstance(node, ast.Constant))
    names = (value for node in nodes for _, value in ast.iter_fields(node))
    return any(name in ("argv", "argparse") for name in names)


def _is_code_name(name: str) -> bool:
    """Whether this ends in .py or .ipynb, but for what a browser has added."""
    return bool(_CODE_NAME.search(name))


def read_source(path: Path) -> Source:
    """The content decides between a notebook and a script, as endings get changed."""
    text = _text_of(path)
    if _is_notebook(path.name, text):
        return _notebook(path, text)
    texts = _exported_cells(text)
    if texts:
        cells = list(map(notebook_cell, _within_limit(path, texts)))
        return replace(_by_its_title(cells, text), is_export=True)
    script = Source(list(map(python_cell, _within_limit(path, [text]))), False)
    if not _is_code_name(path.name) and (script.cells[0].error or not _PYTHON_LINE.search(text)):
        raise _wrong_file(path)
    return script


def _wrong_file(path: Path) -> Unreadable:
    return Unreadable(Damage.WRONG_FILE, path.name, "is not a .py or .ipynb file")


def _text_of(path: Path) -> str:
    """A file with a vague ending counts only if it turns out to hold code."""
    if _is_code_name(path.name):
        return _sound_text(path)
    if path.suffix.lower() in _VAGUE_ENDINGS:
        with suppress(Unreadable):
            text = _sound_text(path)
            if _PYTHON_LINE.search(text) or _is_notebook(path.name, text):
                return text
    raise _wrong_file(path)


def _sound_text(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Unreadable(Damage.TOO_LARGE, path.name, f"is over {MAX_FILE_BYTES // 2**20} MB")
    try:
        text = decoded_code(path.read_bytes(), path.name)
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
    if sum(map(len, texts)) > MAX_CODE_CHARACTERS:
        limit = f"{MAX_CODE_CHARACTERS:,} characters of code"
        raise Unreadable(Damage.TOO_LARGE, path.name, f"has over {limit}")
    return texts


def _is_notebook(name: str, text: str) -> bool:
    if text.lstrip().startswith(("{", "<<<<<<<")) and re.search('"(nbformat|cell_type)"', text):
        return True
    named = _CODE_NAME.search(name)
    return bool(named and "ipynb" in named[0].lower() and not _PYTHON_LINE.search(text))


def _notebook(path: Path, text: str) -> Source:
    """Only the code is read, so a notebook that is invalid in any other part still counts."""
    try:
        notebook = json.loads(text)
        texts = {kind: _sources(notebook["cells"], kind) for kind in ("code", "markdown")}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        advice = git_conflict(text) or "Save it again from Jupyter."
        problem = f"is not a whole notebook. {advice.removesuffix('.')}"
        raise Unreadable(Damage.CORRUPT, path.name, problem) from None
    cells = list(map(notebook_cell, _within_limit(path, texts["code"])))
    match notebook:
        case {"metadata": {"twentyone": {"homework": str(game)}}}:
            return Source(cells, True, homework=game)
        case {"metadata": {"twentyone": {"lesson": str(lesson), **others}}}:
            return Source(cells, True, lesson, stamp=str(others.get("cases", "")))
    return _by_its_title(cells, "\n".join(texts["markdown"]))


def _sources(cells: list[dict[str, Any]], kind: str) -> list[str]:
    own = [cell.get("source") or "" for cell in cells if cell.get("cell_type") == kind]
    return ["".join(source) for source in own if kind == "code" or isinstance(source, str | list)]


def _by_its_title(cells: list[Cell], text: str) -> Source:
    """An export loses the metadata, and so do some editors, but the title stays."""
    homework, lesson = _HOMEWORK_TITLE.search(text), _LESSON_TITLE.search(text)
    if homework:
        return Source(cells, True, homework=homework[1])
    return Source(cells, True, lesson[1] if lesson else None)


def _exported_cells(text: str) -> list[str]:
    """Nothing for a program, even one that was written in cells."""
    if "Automatically generated by Colab" in text[:500]:
        runs = _between_colabs_texts(_COLAB_MAGIC.sub(_uncommented, text))
        return [cell for run in runs for cell in _sound_apart_from_broken(run)]
    is_titled = _LESSON_TITLE.search(text) or _HOMEWORK_TITLE.search(text)
    needs_a_kernel = re.search(r"^(?:check\(|get_ipython\(\))", text, re.M)
    if _COMMAND_LINE.search(text) and not needs_a_kernel and not _HOMEWORK_TITLE.search(text):
        return []
    if _JUPYTER_BREAK.search(text):
        return _JUPYTER_BREAK.split(text)[1:]
    if is_titled or (needs_a_kernel and _EDITOR_BREAK.search(text)):
        return _EDITOR_BREAK.split(text)
    return []


def _between_colabs_texts(export: str) -> list[str]:
    """Colab writes each text cell as a string at the start of a line. Return the code between them.

    Three quotes at the start of a line may instead end a string of the student's.
    """
    runs, start, position = [], 0, 0
    while found := _COLAB_TEXT.search(export, position):
        if _ends_inside_a_string(export[start : found.start()]):
            position = found.start() + 3
        else:
            runs.append(export[start : found.start()])
            start = position = found.end()
    return [*runs, export[start:]]


def _ends_inside_a_string(code: str) -> bool:
    """Python's tokenizer decides. Indentation is removed first, as a slip in it would stop that."""
    lines = (line.lstrip(" \t") for line in code.splitlines(keepends=True))
    try:
        for _ in tokenize.generate_tokens(lambda: next(lines, "")):
            pass
    except (tokenize.TokenError, SyntaxError) as error:
        return "multi-line string" in str(error) or "triple-quoted" in str(error)
    return False


def _uncommented(cell: re.Match[str]) -> str:
    """Colab comments out a cell that starts with a magic, such as %%time. Put it between breaks."""
    return '""""""\n' + re.sub(r"^# ?", "", cell[1], flags=re.M) + '\n""""""\n'


def _sound_apart_from_broken(code: str) -> list[str]:
    """So that a slip in one cell costs no other."""
    if len(code) > MAX_CODE_CHARACTERS or not notebook_cell(code).error:
        return [code.lstrip("\n")]
    return [cell for piece in _NEW_STATEMENT.split(code) for cell in _apart_from_indented(piece)]


def _apart_from_indented(code: str) -> list[str]:
    """A kernel runs a cell that is indented as a whole. In an export, Python trips at its start."""
    lines, start = code.split("\n"), python_cell(code).error_line - 1
    if start < 1 or lines[start - 1].strip():
        return [code]
    halves = ["\n".join(lines[:start]), "\n".join(lines[start:])]
    return [code] if any(notebook_cell(half).error for half in halves) else halves
