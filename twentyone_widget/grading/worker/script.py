"""Running a student's script as `python FILE SEED` would."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from io import IOBase
from pathlib import Path
from types import ModuleType

from twentyone_widget import running
from twentyone_widget.grading.worker.confinement import games_kept
from twentyone_widget.grading.worker.notebook import registered
from twentyone_widget.reading import Cell


def as_main(path: Path, script: Cell) -> Callable[[int], None]:
    """A script as a function of the seed, to be called under guard. Each call starts afresh."""
    code = compile(script.tree, registered(path.name, script.text), "exec", dont_inherit=True)

    def main(seed: int) -> None:
        guarded = running.running()
        assert guarded
        before, real_exit = dict(sys.modules), os._exit
        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__file__, sys.argv = str(path), [path.name, str(seed)]
        with guarded.terminal.on_descriptors():
            try:
                vars(os)["_exit"] = guarded.end
                with games_kept(), suppress(SystemExit):
                    exec(code, vars(module))
            finally:
                vars(os)["_exit"] = real_exit
                running.flush()
                _close_files(module)
                sys.modules["__main__"] = before["__main__"]
                for name in sys.modules.keys() - before.keys():
                    file = getattr(sys.modules[name], "__file__", None) or ""
                    if path.parent in Path(file).parents:
                        del sys.modules[name]

    return main


def _close_files(module: ModuleType) -> None:
    """As Python would on exit. Left open, `open(1)` would close descriptor 1 in a later game."""
    for value in list(vars(module).values()):
        if isinstance(value, IOBase):
            with suppress(ValueError, OSError):
                value.close()
