"""Finding the program in a notebook, by running its statements.

Each statement is tried once, in order. It is left out if it fails, calls one of our tools, touches
a file, or tries the game out. What is left is run again at the start of every game.
"""

import __future__

import ast
import dis
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, redirect_stdout
from dataclasses import dataclass, replace
from functools import cached_property, partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from twentyone_widget.cards import Deck
from twentyone_widget.student_code.reading import (
    Cell,
    Source,
    is_unwritten,
    python_cell,
    stored_names,
)
from twentyone_widget.student_code.running.guard import MAX_STEPS, Guard, Run
from twentyone_widget.student_code.running.patches import without_side_effects

PACKAGE = "twentyone_widget"
MOST_STEPS = 5000  # a statement that takes more is an experiment, and would slow every game
MOST_LIBRARY_FUNCTIONS = 200  # and so is one that runs more of these, as drawing a chart does
_MOVES = {id(Deck.draw.__code__), id(Deck.shuffle.__code__)}
_Definition = ast.FunctionDef | ast.ClassDef

Names = dict[str, Any]


@dataclass(eq=False)
class TopStatement:
    """One statement at the top level of a cell."""

    cell: int
    node: ast.stmt
    code: CodeType
    is_quiet: bool = False  # whether to hide what it prints

    @cached_property
    def sets(self) -> set[str]:
        return {
            step.argval for step in dis.get_instructions(self.code) if step.opname == "STORE_NAME"
        }


class NotebookProgram:
    """`new_names` gives the empty global names of a new `__main__`, for the length of a block."""

    def __init__(
        self, cells: list[Cell], main: str, new_names: Callable[[], AbstractContextManager[Names]]
    ) -> None:
        self._modules = TemporaryDirectory(prefix="twentyone-", ignore_cleanup_errors=True)
        self._cells = [self._with_written_module(cell, cells) for cell in cells]
        self._statements = list(_statements(self._cells))
        self._has_main = any(main in each.sets for each in self._statements)
        # The second trial drops what worked only because of a statement that is now left out.
        for _ in range(2):
            with new_names() as names:
                self._try_each(names)
                self.main = names.get(main) if callable(names.get(main)) else None
        missing = {main, *_global_names(self._statements, "LOAD_GLOBAL")} - names.keys()
        broken = [cell for cell in self._cells if cell.error and any(map(cell.defines, missing))]
        self.syntax_error = broken[-1].error if broken else ""

    def run(self, names: Names) -> None:
        """Run the statements that were kept."""
        self._prepare(names)
        for statement in self._statements:
            if statement.is_quiet:
                with redirect_stdout(StringIO()):
                    exec(statement.code, names)
            else:
                exec(statement.code, names)

    @property
    def source(self) -> Source:
        """The cells, with only the statements that count. A later value replaces an earlier one."""
        latest: dict[object, TopStatement] = {}
        for each in self._statements:
            is_one_name = isinstance(each.node, ast.FunctionDef | ast.Assign) and each.sets
            latest[frozenset(each.sets) if is_one_name else each] = each
        cells = []
        for number, cell in enumerate(self._cells):
            own = [each.node for each in latest.values() if each.cell == number]
            own.sort(key=lambda node: node.lineno)
            cells.append(replace(cell, tree=ast.Module(own, [])))
        return Source(cells, is_notebook=True)

    def _with_written_module(self, cell: Cell, cells: list[Cell]) -> Cell:
        """A `%%writefile` cell makes a module. If nothing imports it, it is an ordinary cell."""
        if not cell.writes:
            return cell
        file = Path(Path(cell.writes_to).name)
        if not any(
            f"{word} {file.stem}" in each.text for word in ("import", "from") for each in cells
        ):
            return python_cell(cell.writes)
        Path(self._modules.name, file).write_text(cell.writes, "utf-8")
        return cell

    def _prepare(self, names: Names) -> None:
        """Give the notebook what its kernel would. Colab's `output.clear()` does nothing here."""
        sys.path.insert(0, self._modules.name)
        names.update(display=lambda *_, **__: None, get_ipython=None)
        colab = ModuleType("google.colab")
        vars(colab).update(__file__="colab", output=SimpleNamespace(clear=names["display"]))
        sys.modules.setdefault("google.colab", colab)

    def _try_each(self, names: Names) -> None:
        """Run every statement, and keep those that belong to the program."""
        self._prepare(names)
        runs: dict[TopStatement, Run] = {}
        too_early = []
        for statement in self._statements:
            run = self._try(statement, names)
            if run.error and isinstance(run.error.raised, NameError):
                too_early.append(statement)
            else:
                runs[statement] = run
        for statement in too_early:  # the cell that it needs may be further down
            later = self._statements[self._statements.index(statement) + 1 :]
            if not any(each.sets & statement.sets for each in later if each in runs):
                runs[statement] = self._try(statement, names)

        if not self._has_main:  # then the loose code is the game, with any fault that it has
            self._statements = [
                each for each in self._statements if _is_loose_game(each, runs.get(each))
            ]
            return
        ran = [each for each in runs if not runs[each].error]
        kept = [each for each in ran if not _tries_the_game_out(each, runs[each])]
        # A line such as NAME = input("Your name? ") is kept if the program has no other NAME.
        needed = _global_names(kept, "LOAD_GLOBAL")
        defined = _global_names(kept, "STORE_GLOBAL").union(*(each.sets for each in kept))
        for statement in reversed(ran):
            if statement.sets & needed and (statement in kept or statement.sets & needed - defined):
                needed |= _global_names([statement], "LOAD_NAME")
                defined |= statement.sets
                kept.append(statement)
        self._statements = [each for each in ran if each in kept]
        for statement in self._statements:
            statement.is_quiet = bool(runs[statement].printed) and not runs[statement].reads

    def _try(self, statement: TopStatement, names: Names) -> Run:
        is_an_import = _imports(statement.node)
        call = partial(exec, statement.code, names)
        with (
            without_side_effects(allows_files=is_an_import),
            Guard(call, steps=MAX_STEPS if is_an_import else MOST_STEPS) as guard,
        ):
            return guard.run(answers=["1"])  # this will do for a name or for a number


def register_source(filename: str, text: str) -> str:
    """Let a message quote this code's lines, and return the file's name."""
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
    return filename


def _statements(cells: list[Cell]) -> Iterator[TopStatement]:
    """Yield each statement, but not the starter of a function that is written elsewhere."""
    nodes = [node for cell in cells for node in cell.tree.body]
    written = {n.name for n in nodes if isinstance(n, _Definition) and not is_unwritten(n)}
    own = written.union(
        *(stored_names(node) for node in nodes if not isinstance(node, _Definition))
    )
    for number, cell in enumerate(cells):
        filename = register_source(f"code cell {number + 1}", cell.text)
        for node in cell.tree.body:
            if isinstance(node, ast.FunctionDef) and node.name in written and is_unwritten(node):
                continue
            tree = ast.Module(_without_our_tools(node, own), [])
            try:  # with this flag, a type hint cannot keep a def from running
                code = compile(tree, filename, "exec", __future__.annotations.compiler_flag, True)
            except (SyntaxError, RecursionError):
                continue
            yield TopStatement(number, node, code)


def _without_our_tools(node: ast.stmt, own: set[str]) -> list[ast.stmt]:
    """Our imports must not replace a student's own `play`, `answers` or `twentyone`."""
    tools = {"*", *sys.modules[PACKAGE].__all__} - {"HouseRules"}
    match node:
        case ast.ImportFrom(module, aliases) if module == PACKAGE:
            kept = [alias for alias in aliases if alias.name not in tools]
            return [ast.copy_location(ast.ImportFrom(module, kept, 0), node)] if kept else []
        case ast.Import([ast.alias(name, nickname)]) if name == PACKAGE and nickname in own:
            return []
    return [node]


def _imports(node: ast.stmt) -> bool:
    """Whether it is an import, or a `try` around one."""
    statements = node.body if isinstance(node, ast.Try) else [node]
    return all(isinstance(each, ast.Import | ast.ImportFrom) for each in statements)


def _tries_the_game_out(statement: TopStatement, run: Run) -> bool:
    if _imports(statement.node):
        return False
    is_a_call = isinstance(statement.node, ast.Expr | ast.Assign)
    uses_cards = not _MOVES.isdisjoint(run.borrowed)
    is_heavy = len(run.borrowed) > MOST_LIBRARY_FUNCTIONS
    return bool(run.reads or uses_cards or is_heavy or (is_a_call and run.printed))


def _is_loose_game(statement: TopStatement, run: Run | None) -> bool:
    """Whether a statement is part of a game that has no `main`. One that fails at once is not."""
    has_begun = run is not None and bool(run.printed or run.reads)
    return run is not None and (not run.error or run.error.lacks_answers or has_begun)


def _global_names(statements: list[TopStatement], instruction: str) -> set[str]:
    """Return the names that these statements and their functions use with this instruction."""
    codes, names = [statement.code for statement in statements], set()
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
        names |= {step.argval for step in dis.get_instructions(code) if step.opname == instruction}
    return names
