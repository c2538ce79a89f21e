"""Small changes to a notebook's kernel that spare a beginner a frightening page of output."""

import ast
import sys
from collections.abc import Callable
from functools import cache
from traceback import extract_tb, walk_tb
from types import CodeType, TracebackType
from typing import Any

from twentyone_widget.reading import Line, is_students_frame, students_frames

MAX_PRINTED = 100_000  # characters that a game may print in one cell
_OUR_ERRORS = (ValueError, TypeError, EOFError)


def _shell() -> Any:
    ipython: Any = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def prepare() -> None:
    """Does nothing outside IPython, and nothing the second time."""
    if shell := _shell():
        _prepare(shell)


@cache
def _prepare(shell: Any) -> "_Meter":
    shell.ast_transformers.append(_HintsByName(shell.user_ns))
    if not shell.custom_exceptions:
        shell.set_custom_exc(_OUR_ERRORS, _show_briefly)
    meter = _Meter()
    shell.events.register("pre_run_cell", meter.start)
    shell.events.register("post_run_cell", meter.stop)
    return meter


def limit_output_of(game: Callable[..., Any]) -> None:
    """Stop this function if it floods the notebook when a cell calls it directly."""
    if (shell := _shell()) and hasattr(game, "__code__"):
        meter = _prepare(shell)
        meter.games.add(game.__code__)
        meter.start()


class _HintsByName(ast.NodeTransformer):
    """Lets `hint(f)` work in a cell above the one that defines `f`."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("hint" | "solution" as tool), [ast.Name(name)]):
                is_ours = getattr(self._names.get(tool), "__module__", "").startswith(__package__)
                if is_ours and name not in self._names and node.col_offset == 0:
                    node.args = [ast.copy_location(ast.Constant(name), node)]
        return node


def _show_briefly(
    shell: Any, kind: type, error: Any, traceback: TracebackType, tb_offset: object = None
) -> None:
    """An error that this package raised on purpose shows its sentence and the student's line."""
    *_, (last, _) = steps = list(walk_tb(traceback))
    is_ours = last.f_globals.get("__name__", "").startswith("twentyone_widget.")
    if is_ours and (extract_tb(traceback)[-1].line or "").startswith("raise"):
        theirs = [f"Look at {Line.of(*step)}" for step in steps if is_students_frame(step[0])]
        place = [] if "\nLook at " in str(error) else theirs[-1:]
        error._render_traceback_ = lambda: [f"{kind.__name__}: {error}", *place]
    shell.showtraceback((kind, error, traceback), tb_offset=tb_offset)


class _Meter:
    """Stands in front of a cell's output, once a game has been checked."""

    def __init__(self) -> None:
        self.games: set[CodeType] = set()
        self._output: Any = None

    def start(self, *_: object) -> None:
        if self.games and sys.stdout is not self:
            self._output, self._length = sys.stdout, 0
            sys.stdout = self

    def stop(self, *_: object) -> None:
        if sys.stdout is self:
            sys.stdout = self._output

    def write(self, text: str) -> Any:
        self._length += len(text)
        if self._length > MAX_PRINTED and any(
            frame.f_code in self.games for frame in students_frames(sys._getframe(), None)
        ):
            raise ValueError("The game printed far too much. Is a print in a loop that never ends?")
        return self._output.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._output, name)
