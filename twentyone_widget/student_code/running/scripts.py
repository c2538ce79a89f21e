"""Running a student's script as `python FILE SEED` would."""

import inspect
import linecache
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from importlib import import_module
from io import IOBase
from pathlib import Path
from types import ModuleType

from twentyone_widget.student_code.reading import Cell, starting_variables
from twentyone_widget.student_code.running import stand_ins
from twentyone_widget.student_code.running.patches import afresh, games_kept
from twentyone_widget.student_code.running.terminal import flush


def as_main(path: Path, script: Cell, in_a_kernel: bool = False) -> Callable[[int], None]:
    """A script as a function of the seed, to be called under guard. Each call starts afresh."""
    code = compile(script.tree, registered(path.name, script.text), "exec", dont_inherit=True)
    if "IPython.display" in script.text:  # now, so that every run finds its stand-ins there
        import_module("IPython.display")

    def main(seed: int) -> None:
        terminal = stand_ins.current.guard.terminal
        program = _as_the_program(path, seed)
        descriptors = nullcontext() if in_a_kernel else terminal.on_descriptors()
        with descriptors, program as module, games_kept(), suppress(SystemExit):
            exec(code, vars(module))

    return main


def like_a_script(main: Callable[..., object]) -> Callable[[int], None]:
    """A notebook's `main`, as `as_main` gives a file: it starts afresh, and it may `exit()`."""
    variables, is_seeded = starting_variables(main), takes_a_seed(main)

    def program(seed: int) -> None:
        with stand_ins.in_place(main), afresh(variables, seed), suppress(SystemExit):
            main(*[seed] if is_seeded else [])

    return program


def takes_a_seed(main: Callable[..., object]) -> bool:
    return bool(inspect.signature(main).parameters)


def registered(filename: str, text: str) -> str:
    """Let a message quote this code's lines."""
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
    return filename


@contextmanager
def _as_the_program(path: Path, seed: int) -> Iterator[ModuleType]:
    """A new `__main__`, which leaves none of the student's modules or open files behind."""
    before, real_exit, argv = dict(sys.modules), os._exit, sys.argv
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__, sys.argv = str(path), [path.name, str(seed)]
    vars(os)["_exit"] = stand_ins.current.guard.end
    search_path, sys.path = sys.path, [str(path.parent), *sys.path]
    try:
        yield module
    finally:
        sys.path = search_path
        vars(os)["_exit"], sys.argv = real_exit, argv
        flush()
        _close_files(module)
        sys.modules["__main__"] = before["__main__"]
        for name in sys.modules.keys() - before.keys():
            file = getattr(sys.modules[name], "__file__", None) or ""
            if path.parent in Path(file).parents:
                del sys.modules[name]


def _close_files(module: ModuleType) -> None:
    """As Python would on exit. Left open, `open(1)` would close descriptor 1 in a later game."""
    for value in list(vars(module).values()):
        if isinstance(value, IOBase):
            with suppress(ValueError, OSError):
                value.close()
