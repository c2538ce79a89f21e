"""A teacher's folder of notebooks, as lessons to mark and as their students' editions."""

import ast
import json
import re
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from twentyone_widget import reading
from twentyone_widget.course import editions
from twentyone_widget.course.editions import BLANK, SOLUTION, WORKED_ONLY, Cell, Notebook
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.course.lesson import Lesson
from twentyone_widget.course.own import OWN, Own
from twentyone_widget.files import decoded
from twentyone_widget.running import Guard, nearest, registered

MOST_SECONDS = 30  # of processor time, for a cell
NOT_RUN = {"raises-exception", "skip-execution"}  # Jupyter's tags for such cells
# grades.csv has a column for each exercise, beside these.
COLUMNS = {"student", "status", "points", "out_of", "decomposition", "id", "late", "file"}
COLUMNS |= {"note", "feedback", "behaviour", "mark", "attention"}
_MARKER = re.compile(r"^\W*(BEGIN|END) +SOLUTION", re.I | re.M)


@dataclass(frozen=True)
class Built:
    file: str
    lesson: Lesson
    edition: Notebook


def build_course(folder: Path, solutions: bool = True) -> list[Built]:
    """A mistake is refused, with its file and its cell."""
    paths = sorted(path for path in folder.glob("*.ipynb") if not path.name.startswith("."))
    if not paths:
        raise ValueError(f"There is no notebook in {folder}, so it is no course.")
    return [_Draft(path).build(solutions) for path in paths]


class _Draft:
    def __init__(self, path: Path) -> None:
        reading.read_source(path)  # which says why, if it cannot be read
        self.path, self.own = path, dict[str, Own]()
        self.notebook: Notebook = json.loads(decoded(path.read_bytes(), path.name))
        self.cells: list[Cell] = self.notebook["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell.get("source", "")).replace("\r\n", "\n")
            cell.setdefault("metadata", {})
        self.code = [cell for cell in self.cells if cell["cell_type"] == "code"]

    def build(self, solutions: bool) -> Built:
        for cell in self.cells:
            self._check_markers(cell)
        self._run()
        names = self._checked()
        for cell in self.code:
            cell["source"] = self._with_results(cell)
            cell["source"] = SOLUTION.sub(self._blank, cell["source"])
            cell.setdefault("outputs", [])
        self._check_for_answers()
        metadata = self.notebook.setdefault("metadata", {})
        metadata.pop("widgets", None)
        metadata["twentyone"] = metadata.get("twentyone", {}) | {"lesson": self.path.stem}
        edition = editions.without_answers(self.notebook, solutions)
        own = {name: each.as_text() for name, each in self.own.items()}
        lesson = Lesson(self.path.stem, names, own, editions.imports_of(edition))
        return Built(self.path.name, lesson, edition)

    def _mistake(self, cell: Cell, words: str) -> ValueError:
        number = next(n for n, each in enumerate(self.cells, start=1) if each is cell)
        start = cell["source"].strip().partition("\n")[0][:50]
        return ValueError(f"{self.path}, cell {number} ({start}): {words}")

    def _check_markers(self, cell: Cell) -> None:
        text = cell["source"]
        inner = [found[2] for found in SOLUTION.finditer(text)]
        outer = SOLUTION.sub("", text) if cell["cell_type"] == "code" else text
        if any(map(_MARKER.search, [outer, *inner])):
            words = "In a code cell, put ### BEGIN SOLUTION above each answer and ### END SOLUTION"
            raise self._mistake(cell, f"{words} below it, each on a line of its own.")
        error = reading.notebook_cell(text).error if cell["cell_type"] == "code" else ""
        if error and not _tags(cell) & NOT_RUN:
            raise self._mistake(cell, error)

    def _run(self) -> None:
        """Up to the last exercise, for what the teacher's answers do."""
        setting = [n for n, cell in enumerate(self.code, start=1) if _calls(cell, "exercise")]
        shell = SimpleNamespace(**dict.fromkeys(_MAGICS, _nothing))
        names = {"__name__": "__main__", "display": _nothing, "get_ipython": lambda: shell}
        with _in_its_folder(self.path):
            for number, cell in enumerate(self.code[: max(setting, default=0)], start=1):
                read = reading.notebook_cell("" if _tags(cell) & NOT_RUN else cell["source"])
                code = compile(read.tree, registered(f"<cell {number}>", read.text), "exec")
                OWN.clear()
                with Guard(exec, steps=sys.maxsize, seconds=MOST_SECONDS) as guard:
                    error = guard.run(code, names).error
                if error and not error.lacks_answers:
                    is_ours = _calls(cell, "exercise") and type(error.raised) is ValueError
                    raise self._mistake(cell, str(error.raised if is_ours else error.about("It")))
                self._take_exercises(cell)

    def _take_exercises(self, cell: Cell) -> None:
        for name in OWN:
            if name in self.own or name in COLUMNS:
                why = "a column of grades.csv" if name in COLUMNS else "an exercise already"
                raise self._mistake(cell, f"{name} is {why}. Give it another name.")
        self.own |= OWN
        OWN.clear()

    def _checked(self) -> list[str]:
        """What its `check` calls name, but for our lessons' unmarked practice."""
        names = []
        for cell in self.code:
            for call in _calls(cell, "check"):
                name = reading.text(call.args[0]) if call.args else ""
                if name not in self.own and name not in EXERCISES:
                    words = f"check({name}) has no exercise({name}, ...) in this notebook."
                    raise self._mistake(cell, words + nearest(name, [*self.own]))
                is_marked = name in self.own or EXERCISES[name].is_marked
                names += [name] if is_marked and WORKED_ONLY not in _tags(cell) else []
        for cell in self.code:
            for name in {_subject(call) for call in _calls(cell, "exercise")} - {*names}:
                raise self._mistake(cell, f"No cell that students get has check({name}). Add one.")
        return list(dict.fromkeys(names))

    def _with_results(self, cell: Cell) -> str:
        """Its text, with each `exercise` call in the students' form."""
        text: str = cell["source"]
        read = reading.notebook_cell(text)
        for call in _calls(cell, "exercise"):
            code = ast.get_source_segment(read.text, call) or ""
            is_hidden = WORKED_ONLY in _tags(cell) or code not in SOLUTION.sub("", text)
            if _subject(call) not in self.own or call.col_offset or is_hidden:
                words = "Put exercise(name, ...) at the start of a line that students get"
                raise self._mistake(cell, f"{words}, with the function's own name in it.")
            self._check_unseen(cell, call)
            prefix = code.partition("exercise")[0]
            text = text.replace(code, prefix + self.own[_subject(call)].for_students())
        return text

    def _check_unseen(self, cell: Cell, call: ast.Call) -> None:
        unseen = [each.value for each in call.keywords if each.arg == "unseen"]
        used = {name for e in unseen for name in reading.read_names(e) - reading.stored_names(e)}
        for statement in self._statements_shown():
            is_code = isinstance(statement, ast.FunctionDef | ast.ClassDef)
            for name in set() if is_code else used & reading.stored_names(statement):
                words = (
                    f"Students would see {name}, and so the unseen cases. Write them in the call"
                )
                raise self._mistake(cell, f'{words}, or in a cell with the tag "{WORKED_ONLY}".')

    def _blank(self, answer: re.Match[str]) -> str:
        """An answer that takes in the def of an exercise leaves that def behind."""
        defs = [
            e for e in reading.python_cell(answer[2]).tree.body if isinstance(e, ast.FunctionDef)
        ]
        stubs = [f"def {e.name}({ast.unparse(e.args)}):\n    " for e in defs if e.name in self.own]
        blank = answer.expand(BLANK)
        return "\n\n\n".join(stub + blank for stub in stubs) or blank

    def _check_for_answers(self) -> None:
        for cell in self.code:
            tree = reading.notebook_cell("" if WORKED_ONLY in _tags(cell) else cell["source"]).tree
            for node in tree.body:
                is_theirs = isinstance(node, ast.FunctionDef) and node.name in self.own
                if is_theirs and "Replace this line" not in cell["source"]:
                    words = "Students would see this answer. Put it between ### BEGIN SOLUTION"
                    raise self._mistake(cell, f"{words} and ### END SOLUTION.")

    def _statements_shown(self) -> Iterator[ast.stmt]:
        for cell in self.code:
            if WORKED_ONLY not in _tags(cell):
                yield from reading.notebook_cell(SOLUTION.sub(BLANK, cell["source"])).tree.body


_MAGICS = ("run_line_magic", "run_cell_magic", "system", "getoutput")


def _nothing(*_: object, **__: object) -> None:
    pass


@contextmanager
def _in_its_folder(path: Path) -> Iterator[None]:
    sys.path.insert(0, str(path.parent.resolve()))
    try:
        with chdir(path.parent):
            yield
    finally:
        del sys.path[0]
        OWN.clear()


def _tags(cell: Cell) -> set[str]:
    return set(cell["metadata"].get("tags", []))


def _calls(cell: Cell, tool: str) -> list[ast.Call]:
    """Outside any def."""
    nodes = reading.walk(reading.notebook_cell(cell["source"]).tree.body)
    calls = (node for node in nodes if isinstance(node, ast.Call))
    return [
        call for call in calls if tool in (reading.called_name(call), reading.called_method(call))
    ]


def _subject(call: ast.Call) -> str:
    return reading.text(call.args[0]) if call.args else ""
