"""Small changes to a notebook's kernel, so that a beginner does not get pages of output.

They shorten the tracebacks of our errors, stop an exercise that prints without end, and let `hint`
name a function that is not defined yet. Start with `prepare`.
"""

import ast
import sys
from collections.abc import Callable, Collection
from functools import cache, partial
from traceback import extract_tb, walk_tb
from types import CodeType, TracebackType
from typing import Any

from twentyone_widget.student_code.reading import functions_reached, is_our_frame, students_frames
from twentyone_widget.student_code.running.brake import Brake, Stopped
from twentyone_widget.student_code.running.errors import RunError, last_students_line

MAX_PRINTED = 100_000  # characters that an exercise may print in one cell
FLOOD_MESSAGE = (
    "Your function printed far too much and was stopped. "
    "Is there a `print` in a loop that never ends?"
)
INTERRUPT_MESSAGE = (
    "You stopped this cell. Your functions are still there, and other cells can run."
)
_MAY_BE_OURS = (ValueError, TypeError, EOFError, KeyboardInterrupt, Stopped)

Names = dict[str, Any]


def prepare(exercises: Callable[[], Collection[str]]) -> None:
    """Make the changes, once, if this is IPython. `exercises` returns the exercises' names."""
    ipython: Any = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    if shell:
        _prepare_shell(shell, exercises)


@cache
def _prepare_shell(shell: Any, exercises: Callable[[], Collection[str]]) -> None:
    shell.ast_transformers.append(_HintsByName(shell.user_ns))
    # A shell has only one handler of errors. Colab sets its own, so pass on what Colab asked for.
    other_exceptions = shell.custom_exceptions
    other_handler = shell.CustomTB

    def handle(shell: Any, kind: type, error: Any, traceback: Any, tb_offset: Any = None) -> Any:
        if not _shorten_traceback(kind, error, traceback) and issubclass(kind, other_exceptions):
            return other_handler(kind, error, traceback, tb_offset)
        return shell.showtraceback((kind, error, traceback), tb_offset=tb_offset)

    shell.set_custom_exc((*_MAY_BE_OURS, *other_exceptions), handle)
    limiter = _OutputLimiter(partial(_code_of_exercises, exercises, shell.user_ns))
    shell.events.register("pre_run_cell", limiter.start)
    shell.events.register("post_run_cell", limiter.stop)
    limiter.start()


def _is_our_tool(tool: str, names: Names) -> bool:
    return str(getattr(names.get(tool), "__module__", "")).startswith("twentyone_widget.")


def _code_of_exercises(exercises: Callable[[], Collection[str]], names: Names) -> set[CodeType]:
    """Return the code of the exercises and their helpers, if the notebook uses our `check`."""
    if not _is_our_tool("check", names):
        return set()
    functions = [names[name] for name in exercises() if name in names]
    return {reached.__code__ for function in functions for reached in functions_reached(function)}


class _HintsByName(ast.NodeTransformer):
    """Turns `hint(f)` into `hint("f")` while `f` is not defined, and likewise `solution(f)`."""

    def __init__(self, names: Names) -> None:
        self._names = names

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("hint" | "solution" as tool), [ast.Name(name)]):
                starts_its_line = node.col_offset == 0
                if starts_its_line and _is_our_tool(tool, self._names) and name not in self._names:
                    node.args = [ast.copy_location(ast.Constant(name), node)]
        return node


def _shorten_traceback(kind: type, error: Any, traceback: TracebackType) -> bool:
    """Show an interrupt, or an error that we raised on purpose, as a sentence and a line.

    Return whether the error was one of those.
    """
    if isinstance(error, KeyboardInterrupt):
        message = INTERRUPT_MESSAGE
        before_line = "It was at"
    elif isinstance(error, _MAY_BE_OURS) and _was_raised_by_us(traceback):
        message = str(error)
        before_line = "Look at"
    else:
        return False
    lines = [f"{kind.__name__}: {message}"]
    students_line = last_students_line(traceback)
    message_has_a_line = isinstance(error, RunError) and error.line
    if students_line and not message_has_a_line:
        lines.append(f"{before_line} {students_line}")
    error._render_traceback_ = lambda: lines  # IPython shows these in place of a traceback
    return True


def _was_raised_by_us(traceback: TracebackType) -> bool:
    """Return whether the error came from a `raise` in our code, and so has a message of ours."""
    last_frame, _ = list(walk_tb(traceback))[-1]
    last_line = extract_tb(traceback)[-1].line or ""
    return is_our_frame(last_frame) and last_line.startswith("raise")


class _OutputLimiter:
    """A wrapper around a cell's `sys.stdout`, which stops an exercise that prints too much."""

    def __init__(self, find_exercises: Callable[[], set[CodeType]]) -> None:
        self._find_exercises = find_exercises
        self._output: Any = sys.stdout
        self._is_in_place = False
        self._brake: Brake | None = None

    def start(self, *_: object) -> None:
        self._length = 0
        self._exercises = cache(self._find_exercises)
        # If an earlier cell put its own stream in front of this one, `stop` left this one in place.
        if not self._is_in_place:
            self._output = sys.stdout
            self._is_in_place = True
            sys.stdout = self

    def stop(self, *_: object) -> None:
        if self._brake:
            self._brake.release()
        if sys.stdout is self:
            sys.stdout = self._output
            self._is_in_place = False
        self._brake = None

    def write(self, text: str) -> Any:
        self._length += len(text)
        if self._length > MAX_PRINTED:
            frames = list(students_frames(sys._getframe(), None))
            if any(frame.f_code in self._exercises() for frame in frames):
                self._brake = self._brake or Brake(frames[-1], FLOOD_MESSAGE)
                self._brake.pull(frames[0])
                raise Stopped(FLOOD_MESSAGE)
        return self._output.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._output, name)
