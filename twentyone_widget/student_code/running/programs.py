"""From a student's work to a whole program that can be started afresh, again and again.

The marker, a notebook's own check and the panel all get their program here. So a script, a
notebook and its export are played in the same way, and get the same mark.
"""

import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from io import IOBase
from pathlib import Path
from types import ModuleType
from typing import Any

from twentyone_widget.student_code.reading import (
    Cell,
    Source,
    is_students_file,
    notebook_cell,
    variables_of,
    with_imports,
)
from twentyone_widget.student_code.running import stand_ins
from twentyone_widget.student_code.running.notebook_program import NotebookProgram, register_source
from twentyone_widget.student_code.running.patches import restoring_games, with_fresh_globals
from twentyone_widget.student_code.running.scratch_files import leaving_no_trace
from twentyone_widget.student_code.running.terminal import flush


@dataclass
class WholeProgram:
    """Call `play(seed)` under guard to play one game. No game leaves anything for the next."""

    play: Callable[[int], None]
    sources: dict[str, Source] = field(default_factory=dict)  # its code, by the names of its files
    main: Callable[..., Any] | None = None  # the function that starts it, unless it starts itself
    syntax_error: str = ""  # in a cell that it needs


def program_in_file(path: Path, source: Source, in_a_kernel: bool = False) -> WholeProgram:
    """Return the program in a script, a notebook or an export. A script gets the seed in argv."""
    if source.is_notebook:
        return _program_in_cells(source.cells, "main", path)
    script, own_modules = source.cells[0], _modules_below(path.parent)
    code = compile(script.tree, register_source(path.name, script.text), "exec", dont_inherit=True)
    _import_display_for([script])

    def play(seed: int) -> None:
        with ExitStack() as stack:
            if in_a_kernel:
                stack.enter_context(leaving_no_trace())
            else:  # a script may use descriptors 0 and 1, which a kernel needs
                stack.enter_context(stand_ins.current.guard.terminal.on_descriptors())
            exec(code, stack.enter_context(_new_main_module(path, seed, own_modules)))

    return WholeProgram(play, with_imports(path, source))


def program_of(function: Callable[..., Any]) -> WholeProgram:
    """Return the program that a function starts, from the cells that its kernel has run."""
    names = getattr(function, "__globals__", {})
    aliases = [name for name, value in names.items() if value is function]
    if aliases and "_ih" in names:  # where IPython keeps every cell that has run
        latest_first = dict.fromkeys(reversed(names["_ih"]))  # a cell that ran twice counts once
        cells = [notebook_cell(text) for text in reversed(latest_first) if text]
        program = _program_in_cells(cells, aliases[0], Path("notebook.ipynb").absolute())
        if program.main:
            return _with_no_trace(program)
    return _with_no_trace(program_that_calls(function))


def _with_no_trace(program: WholeProgram) -> WholeProgram:
    def play(seed: int) -> None:
        with leaving_no_trace():
            program.play(seed)

    return replace(program, play=play)


def program_that_calls(
    function: Callable[..., Any], argument: Callable[[int], object] = int
) -> WholeProgram:
    """Return a program that calls the function, each time on copies of its global variables.

    `argument` turns the seed into what the function is given.
    """
    variables = variables_of(function)

    def play(seed: int) -> None:
        with (
            stand_ins.in_place(function),
            with_fresh_globals(variables, seed),
            suppress(SystemExit),
        ):
            _call(function, argument(seed))

    return WholeProgram(play, main=function)


def _program_in_cells(cells: list[Cell], main: str, path: Path) -> WholeProgram:
    own_modules = _modules_below(path.parent)
    _import_display_for(cells)
    notebook = NotebookProgram(cells, main, lambda: _new_main_module(path, 0, own_modules))

    def play(seed: int) -> None:
        with _new_main_module(path, seed, own_modules) as names:
            notebook.run(names)
            if notebook.main:
                _call(names[main], seed)

    sources = with_imports(path, notebook.source)
    return WholeProgram(play, sources, notebook.main, notebook.syntax_error)


def _call(main: Callable[..., Any], seed: object) -> None:
    """A `main` may do without a seed."""
    main(*[seed] if inspect.signature(main).parameters else [])


def _import_display_for(cells: list[Cell]) -> None:
    """Import it before any run, so that every run finds our stand-ins in it."""
    if any("IPython.display" in cell.text for cell in cells):
        import_module("IPython.display")


@contextmanager
def _new_main_module(path: Path, seed: int, own_modules: list[str]) -> Iterator[dict[str, Any]]:
    """Give the names of a new `__main__`, as `python FILE SEED` would, and then undo all of it.

    `own_modules` are the student's, which a kernel has already imported. The game gets new ones.
    """
    before, real_exit, argv, search_path = dict(sys.modules), os._exit, sys.argv, sys.path
    handlers = {logger: list(logger.handlers) for logger in _loggers()}
    for name in own_modules:
        sys.modules.pop(name, None)
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__, sys.argv = str(path), [path.name, str(seed)]
    sys.path = [str(path.parent), *sys.path]
    if stand_ins.current.guard:
        vars(os)["_exit"] = stand_ins.current.guard.end
    try:
        with with_fresh_globals([], seed), restoring_games(), suppress(SystemExit):
            yield vars(module)
    finally:
        flush()
        for value in list(vars(module).values()):
            if isinstance(value, IOBase):  # left open, `open(1)` would close it in a later game
                with suppress(ValueError, OSError):
                    value.close()
        for logger in _loggers():
            logger.handlers = handlers.get(logger, [])
        for name in [name for name in sys.modules.keys() - before.keys() if _is_own(name)]:
            del sys.modules[name]
        sys.modules.update({name: before[name] for name in {"__main__", *own_modules} & {*before}})
        vars(os)["_exit"], sys.argv, sys.path = real_exit, argv, search_path


def _modules_below(folder: Path) -> list[str]:
    """Return the names of the student's modules that are already imported from this folder."""
    files = {
        name: str(getattr(module, "__file__", "")) for name, module in list(sys.modules.items())
    }
    return [name for name in files if files[name].startswith(str(folder)) and _is_own(name)]


def _is_own(name: str) -> bool:
    """Whether a module is the student's. A folder of modules has a path but no file."""
    names = getattr(sys.modules[name], "__dict__", {})
    places = [names["__file__"]] if names.get("__file__") else list(names.get("__path__", []))
    return name != "__main__" and any(map(is_students_file, places))


def _loggers() -> list[Any]:
    logging: Any = sys.modules.get("logging")
    loggers = [logging.root, *logging.root.manager.loggerDict.values()] if logging else []
    return [logger for logger in loggers if hasattr(logger, "handlers")]
