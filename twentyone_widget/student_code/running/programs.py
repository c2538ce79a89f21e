"""`WholeProgram`: a student's game, which can be started from the beginning again and again.

The marker, a notebook's own check and the panel all get their program here. So a script, a
notebook and its export are played in the same way, and get the same mark. Start with
`program_in_file` and `program_of`.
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
    sources_with_imports,
    variables_of,
)
from twentyone_widget.student_code.running import stand_ins
from twentyone_widget.student_code.running.notebook_program import NotebookProgram, register_source
from twentyone_widget.student_code.running.patches import restoring_games, with_fresh_globals
from twentyone_widget.student_code.running.scratch_files import with_scratch_files
from twentyone_widget.student_code.running.terminal import flush


@dataclass
class WholeProgram:
    """A student's program. Call `play(seed)` under guard for one game. No game affects the next."""

    play: Callable[[int], None]
    sources: dict[str, Source] = field(default_factory=dict)  # its code, by the names of its files
    main: Callable[..., Any] | None = None  # the function that starts it, unless it starts itself
    syntax_error: str = ""  # the error in a cell that the program needs, if there is one


def program_in_file(path: Path, source: Source, in_a_kernel: bool = False) -> WholeProgram:
    """Return the program in a script, a notebook or an export. A script gets the seed in argv."""
    if source.is_notebook:
        return _program_in_cells(source.cells, "main", path)
    script = source.cells[0]
    students_modules = _modules_below(path.parent)
    code = compile(script.tree, register_source(path.name, script.text), "exec", dont_inherit=True)
    _import_display_for([script])

    def play(seed: int) -> None:
        with ExitStack() as stack:
            if in_a_kernel:
                stack.enter_context(with_scratch_files())
            else:  # a script may use descriptors 0 and 1, but a kernel needs those for itself
                stack.enter_context(stand_ins.current.guard.terminal.on_descriptors())
            exec(code, stack.enter_context(_new_main_module(path, seed, students_modules)))

    return WholeProgram(play, sources_with_imports(path, source))


def program_of(function: Callable[..., Any]) -> WholeProgram:
    """Return the program that a function starts, from the cells that its kernel has run."""
    names = getattr(function, "__globals__", {})
    aliases = [name for name, value in names.items() if value is function]
    if aliases and "_ih" in names:  # where IPython keeps every cell that has run
        latest_first = dict.fromkeys(reversed(names["_ih"]))  # a cell that ran twice counts once
        cells = [notebook_cell(text) for text in reversed(latest_first) if text]
        program = _program_in_cells(cells, aliases[0], Path("notebook.ipynb").absolute())
        if program.main:
            return _using_scratch_files(program)
    return _using_scratch_files(program_that_calls(function))


def _using_scratch_files(program: WholeProgram) -> WholeProgram:
    def play(seed: int) -> None:
        with with_scratch_files():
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
            stand_ins.installed(function),
            with_fresh_globals(variables, seed),
            suppress(SystemExit),
        ):
            _call_main(function, argument(seed))

    return WholeProgram(play, main=function)


def _program_in_cells(cells: list[Cell], main: str, path: Path) -> WholeProgram:
    students_modules = _modules_below(path.parent)
    _import_display_for(cells)
    notebook = NotebookProgram(cells, main, lambda: _new_main_module(path, 0, students_modules))

    def play(seed: int) -> None:
        with _new_main_module(path, seed, students_modules) as names:
            notebook.run(names)
            if notebook.main:
                _call_main(names[main], seed)

    sources = sources_with_imports(path, notebook.source)
    return WholeProgram(play, sources, notebook.main, notebook.syntax_error)


def _call_main(main: Callable[..., Any], seed: object) -> None:
    """Call `main` with the seed, or with nothing if it has no parameter."""
    if inspect.signature(main).parameters:
        main(seed)
    else:
        main()


def _import_display_for(cells: list[Cell]) -> None:
    """Import `IPython.display` now if a cell uses it, so that each run has its stand-ins."""
    if any("IPython.display" in cell.text for cell in cells):
        import_module("IPython.display")


@contextmanager
def _new_main_module(
    path: Path, seed: int, students_modules: list[str]
) -> Iterator[dict[str, Any]]:
    """Yield the globals of a new `__main__`, as `python FILE SEED` makes it. Then undo it all.

    `students_modules` are those that a kernel has already imported. The game imports them again.
    """
    old_modules = dict(sys.modules)
    old_exit = os._exit
    old_argv = sys.argv
    old_path = sys.path
    old_handlers = {logger: list(logger.handlers) for logger in _loggers()}
    for name in students_modules:
        sys.modules.pop(name, None)
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = str(path)
    sys.argv = [path.name, str(seed)]
    sys.path = [str(path.parent), *sys.path]
    if stand_ins.current.guard:
        vars(os)["_exit"] = stand_ins.current.guard.end
    try:
        with with_fresh_globals([], seed), restoring_games(), suppress(SystemExit):
            yield vars(module)
    finally:
        flush()
        for value in list(vars(module).values()):
            # If an `open(1)` were collected later, it would close a later game's output.
            if isinstance(value, IOBase):
                with suppress(ValueError, OSError):
                    value.close()
        for logger in _loggers():
            logger.handlers = old_handlers.get(logger, [])
        # Test them all before deleting any, since a package's path needs its parent module.
        imported = sys.modules.keys() - old_modules.keys()
        for name in list(filter(_is_students_module, imported)):
            del sys.modules[name]
        for name in ("__main__", *students_modules):
            if name in old_modules:
                sys.modules[name] = old_modules[name]
        vars(os)["_exit"] = old_exit
        sys.argv = old_argv
        sys.path = old_path


def _modules_below(folder: Path) -> list[str]:
    """Return the names of the student's modules that are already imported from this folder."""
    return [
        name
        for name, module in list(sys.modules.items())
        if str(getattr(module, "__file__", "")).startswith(str(folder))
        and _is_students_module(name)
    ]


def _is_students_module(name: str) -> bool:
    """Return whether a module is the student's. A folder of modules has a path but no file."""
    names = getattr(sys.modules[name], "__dict__", {})
    paths = [names["__file__"]] if names.get("__file__") else list(names.get("__path__", []))
    return name != "__main__" and any(map(is_students_file, paths))


def _loggers() -> list[Any]:
    """Return every logger, without importing `logging` if nothing else has."""
    logging: Any = sys.modules.get("logging")
    loggers = [logging.root, *logging.root.manager.loggerDict.values()] if logging else []
    return [logger for logger in loggers if hasattr(logger, "handlers")]
