"""Small changes to a notebook's kernel that spare a beginner a frightening page of output."""

import ast
import sys
from collections.abc import Callable, Collection
from functools import cache, partial
from traceback import extract_tb, walk_tb
from types import CodeType, TracebackType
from typing import Any

from twentyone_widget.student_code.reading import (
    Line,
    functions_reached,
    is_our_frame,
    is_students_frame,
    students_frames,
)
from twentyone_widget.student_code.running.brake import Brake, Stopped
from twentyone_widget.student_code.running.errors import RunError

MAX_PRINTED = 100_000  # characters that an exercise may print in one cell
FLOOD = "It printed far too much and was stopped. Is there a print in a loop that never ends?"
INTERRUPTED = "You stopped this cell. Your functions are still there, and other cells can run."
_MAY_BE_OURS = (ValueError, TypeError, EOFError, KeyboardInterrupt, Stopped)

Names = dict[str, Any]


def prepare(exercises: Callable[[], Collection[str]]) -> None:
    """Does nothing outside IPython, and nothing the second time."""
    ipython: Any = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    if shell:
        _prepare(shell, exercises)


@cache
def _prepare(shell: Any, exercises: Callable[[], Collection[str]]) -> None:
    shell.ast_transformers.append(_HintsByName(shell.user_ns))
    # A shell has one handler. Colab has set its own, which still gets the errors that it asked for.
    others, other_handler = shell.custom_exceptions, shell.CustomTB

    def handle(shell: Any, kind: type, error: Any, traceback: Any, tb_offset: Any = None) -> Any:
        if not _shorten(kind, error, traceback) and issubclass(kind, others):
            return other_handler(kind, error, traceback, tb_offset)
        return shell.showtraceback((kind, error, traceback), tb_offset=tb_offset)

    shell.set_custom_exc((*_MAY_BE_OURS, *others), handle)
    meter = _Meter(partial(_code_of, exercises, shell.user_ns))
    shell.events.register("pre_run_cell", meter.start)
    shell.events.register("post_run_cell", meter.stop)
    meter.start()


def _is_ours(tool: str, names: Names) -> bool:
    return str(getattr(names.get(tool), "__module__", "")).startswith("twentyone_widget.")


def _code_of(exercises: Callable[[], Collection[str]], names: Names) -> set[CodeType]:
    """The exercises of a notebook that uses `check`, with their helpers."""
    if not _is_ours("check", names):
        return set()
    written = [names[name] for name in exercises() if name in names]
    return {each.__code__ for function in written for each in functions_reached(function)}


class _HintsByName(ast.NodeTransformer):
    """Lets `hint(f)` work in a cell above the one that defines `f`."""

    def __init__(self, names: Names) -> None:
        self._names = names

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("hint" | "solution" as tool), [ast.Name(name)]):
                if _is_ours(tool, self._names) and name not in self._names and not node.col_offset:
                    node.args = [ast.copy_location(ast.Constant(name), node)]
        return node


def _shorten(kind: type, error: Any, traceback: TracebackType) -> bool:
    """Show an interrupt, or an error that we raised on purpose, as a sentence and a line.

    Return whether it was one of those.
    """
    is_interrupt = isinstance(error, KeyboardInterrupt)
    if not is_interrupt and not (isinstance(error, _MAY_BE_OURS) and _was_raised_by_us(traceback)):
        return False
    lines = [f"{kind.__name__}: {INTERRUPTED if is_interrupt else error}"]
    theirs = [step for step in walk_tb(traceback) if is_students_frame(step[0])]
    has_its_line = isinstance(error, RunError) and error.line
    if theirs and not has_its_line:
        lines.append(f"{'It was at' if is_interrupt else 'Look at'} {Line.of(*theirs[-1])}")
    error._render_traceback_ = lambda: lines
    return True


def _was_raised_by_us(traceback: TracebackType) -> bool:
    *_, (frame, _) = walk_tb(traceback)
    return is_our_frame(frame) and (extract_tb(traceback)[-1].line or "").startswith("raise")


class _Meter:
    """Stands in front of a cell's output, and stops an exercise that floods it."""

    def __init__(self, find_exercises: Callable[[], set[CodeType]]) -> None:
        self._find_exercises = find_exercises
        self._output: Any = sys.stdout
        self._is_in_place = False
        self._brake: Brake | None = None

    def start(self, *_: object) -> None:
        self._length, self._exercises = 0, cache(self._find_exercises)
        if not self._is_in_place:  # it still is if a cell has put its own stream in front
            self._output, self._is_in_place, sys.stdout = sys.stdout, True, self

    def stop(self, *_: object) -> None:
        if self._brake:
            self._brake.release()
        if sys.stdout is self:
            sys.stdout, self._is_in_place = self._output, False
        self._brake = None

    def write(self, text: str) -> Any:
        self._length += len(text)
        if self._length > MAX_PRINTED:
            frames = list(students_frames(sys._getframe(), None))
            if any(frame.f_code in self._exercises() for frame in frames):
                self._brake = self._brake or Brake(frames[-1], FLOOD)
                self._brake.pull(frames[0])
                raise Stopped(FLOOD)
        return self._output.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._output, name)
