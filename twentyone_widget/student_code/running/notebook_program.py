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
from twentyone_widget.student_code.running.guard import STEPS_PER_CALL, Guard, Run
from twentyone_widget.student_code.running.patches import without_side_effects

PACKAGE = "twentyone_widget"
# A statement past either limit is an experiment, such as a simulation or a chart.
# It would slow down every game.
MAX_STATEMENT_STEPS = 5000
MAX_LIBRARY_FUNCTIONS = 200
_DRAW_AND_SHUFFLE = {id(Deck.draw.__code__), id(Deck.shuffle.__code__)}
_LAZY_TYPE_HINTS = __future__.annotations.compiler_flag  # so that a wrong hint cannot break a def
_Definition = ast.FunctionDef | ast.ClassDef

Names = dict[str, Any]


@dataclass(eq=False)
class TopStatement:
    """One statement at the top level of a cell."""

    cell_index: int
    node: ast.stmt
    code: CodeType
    is_quiet: bool = False  # whether to hide what it prints

    @cached_property
    def assigned_names(self) -> set[str]:
        instructions = dis.get_instructions(self.code)
        return {step.argval for step in instructions if step.opname == "STORE_NAME"}


class NotebookProgram:
    """The statements of a notebook that make up its program.

    `main` is the name of the function that starts the game. `new_names` returns a context manager,
    which gives the empty globals of a new `__main__` module.
    """

    def __init__(
        self, cells: list[Cell], main: str, new_names: Callable[[], AbstractContextManager[Names]]
    ) -> None:
        self._module_folder = TemporaryDirectory(prefix="twentyone-", ignore_cleanup_errors=True)
        self._cells = [self._handle_writefile(cell, cells) for cell in cells]
        self._statements = list(_statements(self._cells))
        self._has_main = any(main in statement.assigned_names for statement in self._statements)
        # The second trial drops what worked only because of a statement that is now left out.
        for _ in range(2):
            with new_names() as names:
                self._select_statements(names)
                self.main = names.get(main) if callable(names.get(main)) else None
        missing = {main, *_global_names(self._statements, "LOAD_GLOBAL")} - names.keys()
        broken_cells = [
            cell for cell in self._cells if cell.error and any(map(cell.defines, missing))
        ]
        self.syntax_error = broken_cells[-1].error if broken_cells else ""

    def run(self, names: Names) -> None:
        """Run the statements that were kept."""
        self._imitate_kernel(names)
        for statement in self._statements:
            if statement.is_quiet:
                with redirect_stdout(StringIO()):
                    exec(statement.code, names)
            else:
                exec(statement.code, names)

    @property
    def source(self) -> Source:
        """Return the cells, with only the statements that were kept.

        If a function or a variable is defined twice, only the later definition is there.
        """
        latest: dict[object, TopStatement] = {}
        for statement in self._statements:
            is_definition = isinstance(statement.node, ast.FunctionDef | ast.Assign)
            if is_definition and statement.assigned_names:
                latest[frozenset(statement.assigned_names)] = statement
            else:
                latest[statement] = statement
        cells = []
        for index, cell in enumerate(self._cells):
            nodes = [kept.node for kept in latest.values() if kept.cell_index == index]
            nodes.sort(key=lambda node: node.lineno)
            cells.append(replace(cell, tree=ast.Module(nodes, [])))
        return Source(cells, is_notebook=True)

    def _handle_writefile(self, cell: Cell, cells: list[Cell]) -> Cell:
        """Write a `%%writefile` cell's module. If nothing imports it, return the cell as code."""
        if not cell.writes:
            return cell
        file = Path(Path(cell.writes_to).name)
        imports = f"import {file.stem}", f"from {file.stem}"
        if not any(phrase in other.text for phrase in imports for other in cells):
            return python_cell(cell.writes)
        Path(self._module_folder.name, file).write_text(cell.writes, "utf-8")
        return cell

    def _imitate_kernel(self, names: Names) -> None:
        """Give the notebook what a kernel would. Colab's `output.clear()` does nothing here."""
        sys.path.insert(0, self._module_folder.name)
        names.update(display=lambda *_, **__: None, get_ipython=None)
        colab = ModuleType("google.colab")
        vars(colab).update(__file__="colab", output=SimpleNamespace(clear=names["display"]))
        sys.modules.setdefault("google.colab", colab)

    def _select_statements(self, names: Names) -> None:
        """Try every statement, and keep those that belong to the program."""
        runs = self._try_all(names)
        if not self._has_main:  # the top-level code is then the game, with any fault that it has
            self._statements = [
                statement
                for statement in self._statements
                if statement in runs and _is_part_of_top_level_game(runs[statement])
            ]
            return
        self._statements = _needed_with_main(runs)
        for statement in self._statements:
            statement.is_quiet = bool(runs[statement].printed) and not runs[statement].reads

    def _try_all(self, names: Names) -> dict[TopStatement, Run]:
        """Return what each statement did, in the order in which they ran.

        A statement that needs an unknown name is tried again at the end, since the cell with that
        name may be further down. It is dropped if a later statement assigns to the same name.
        """
        self._imitate_kernel(names)
        runs: dict[TopStatement, Run] = {}
        too_early = []
        for statement in self._statements:
            run = _try(statement, names)
            if run.error and isinstance(run.error.raised, NameError):
                too_early.append(statement)
            else:
                runs[statement] = run
        for statement in too_early:
            below = self._statements[self._statements.index(statement) + 1 :]
            is_replaced = any(
                later.assigned_names & statement.assigned_names for later in below if later in runs
            )
            if not is_replaced:
                runs[statement] = _try(statement, names)
        return runs


def _try(statement: TopStatement, names: Names) -> Run:
    """Run one statement under guard, without letting it use our tools or change a file."""
    is_import = _is_import(statement.node)
    call = partial(exec, statement.code, names)
    with (
        without_side_effects(allows_files=is_import),
        Guard(call, steps=STEPS_PER_CALL if is_import else MAX_STATEMENT_STEPS) as guard,
    ):
        return guard.run(answers=["1"])  # "1" works as a name and as a number


def _needed_with_main(runs: dict[TopStatement, Run]) -> list[TopStatement]:
    """Return the statements to run before `main`: those that work, and do not try the game out.

    A line such as `NAME = input("Your name? ")` looks like a try of the game. It is still kept if
    the program needs `NAME` and has no other.
    """
    working = [statement for statement, run in runs.items() if not run.error]
    kept = [
        statement for statement in working if not _tries_the_game_out(statement, runs[statement])
    ]
    needed = _global_names(kept, "LOAD_GLOBAL")
    defined = _global_names(kept, "STORE_GLOBAL").union(
        *(statement.assigned_names for statement in kept)
    )
    for statement in reversed(working):
        provided = statement.assigned_names & needed
        if provided and (statement in kept or provided - defined):
            needed |= _global_names([statement], "LOAD_NAME")
            defined |= statement.assigned_names
            kept.append(statement)
    return [statement for statement in working if statement in kept]


def register_source(filename: str, text: str) -> str:
    """Let a message quote this code's lines, and return the file's name."""
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
    return filename


def _statements(cells: list[Cell]) -> Iterator[TopStatement]:
    """Yield each statement that compiles, but not the starter of a function written elsewhere."""
    nodes = [node for cell in cells for node in cell.tree.body]
    written = {
        node.name for node in nodes if isinstance(node, _Definition) and not is_unwritten(node)
    }
    students_names = written.union(
        *(stored_names(node) for node in nodes if not isinstance(node, _Definition))
    )
    for index, cell in enumerate(cells):
        filename = register_source(f"code cell {index + 1}", cell.text)
        for node in cell.tree.body:
            if isinstance(node, ast.FunctionDef) and node.name in written and is_unwritten(node):
                continue
            tree = ast.Module(_without_our_tools(node, students_names), [])
            try:
                code = compile(tree, filename, "exec", _LAZY_TYPE_HINTS, dont_inherit=True)
            except (SyntaxError, RecursionError):
                continue
            yield TopStatement(index, node, code)


def _without_our_tools(node: ast.stmt, students_names: set[str]) -> list[ast.stmt]:
    """Return the statement without any import of our tools, as a list that may be empty.

    Such an import could replace a student's own `play`, `answers` or `twentyone`.
    """
    tools = {"*", *sys.modules[PACKAGE].__all__} - {"HouseRules"}
    match node:
        case ast.ImportFrom(module, aliases) if module == PACKAGE:
            kept = [alias for alias in aliases if alias.name not in tools]
            return [ast.copy_location(ast.ImportFrom(module, kept, 0), node)] if kept else []
        case ast.Import([ast.alias(name, nickname)]) if (
            name == PACKAGE and nickname in students_names
        ):
            return []
    return [node]


def _is_import(node: ast.stmt) -> bool:
    """Return whether a statement is an import, or a `try` around imports."""
    statements = node.body if isinstance(node, ast.Try) else [node]
    return all(isinstance(statement, ast.Import | ast.ImportFrom) for statement in statements)


def _tries_the_game_out(statement: TopStatement, run: Run) -> bool:
    """Return whether a statement asks, uses a deck, does much work, or is a call that prints."""
    if _is_import(statement.node):
        return False
    is_a_call = isinstance(statement.node, ast.Expr | ast.Assign)
    uses_cards = not _DRAW_AND_SHUFFLE.isdisjoint(run.borrowed)
    is_heavy = len(run.borrowed) > MAX_LIBRARY_FUNCTIONS
    return bool(run.reads or uses_cards or is_heavy or (is_a_call and run.printed))


def _is_part_of_top_level_game(run: Run) -> bool:
    """Return whether a statement belongs to a game with no `main`: it must not fail at once."""
    return not run.error or run.error.lacks_answers or bool(run.printed or run.reads)


def _global_names(statements: list[TopStatement], instruction: str) -> set[str]:
    """Return the names that these statements and their functions use with this instruction."""
    codes = [statement.code for statement in statements]
    names = set()
    for code in codes:  # this list grows as each inner function is found
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        names |= {step.argval for step in dis.get_instructions(code) if step.opname == instruction}
    return names
