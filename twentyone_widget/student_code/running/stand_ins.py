"""What `input`, `sleep`, `exit`, `display` and the standard streams become under guard.

A stand-in works for the guarded call that is running in its thread. When there is no such call, it
acts as the real thing. So guards can overlap, and code that has kept a stand-in under another name
goes on working. Start with `installed`.
"""

import builtins
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from twentyone_widget.student_code.reading import is_students_file, references_from


class _Current(threading.local):
    guard: Any = None  # the guard whose call is in progress in this thread


current = _Current()
_real: dict[str, Any] = {}  # by name, what each stand-in has replaced
_open_blocks: list[object] = []  # the function of each `installed` block that is open
_replaced: list[tuple[object, str, object]] = []  # each module, name and value to put back


class _Stream(threading.local):
    """The stand-in for a standard stream. Each thread has its own attributes."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._stream = name.strip("_")  # `__stdout__` is the terminal's `stdout` too

    def _target(self) -> Any:
        guard = current.guard
        return getattr(guard.terminal, self._stream) if guard else _real[self._name]

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._target(), name)
        if current.guard and (self._name, name) == ("stdout", "write"):
            # A game spends most of its time in `print`. Keeping `write` here lets `print` skip
            # `__getattr__`, until `set_current_guard` removes it.
            self.write = value
        return value

    def __iter__(self) -> Any:
        return iter(self._target())

    def __next__(self) -> Any:
        return next(self._target())


def _stand_in_function(name: str, guarded: Callable[..., Any]) -> Callable[..., Any]:
    """Return a function that calls `guarded` during a guarded call, and else the real function."""

    def stand_in(*args: Any, **keywords: Any) -> Any:
        return (guarded if current.guard else _real[name])(*args, **keywords)

    stand_in.__name__ = name
    return stand_in


def _do_nothing(*_: object, **__: object) -> None:
    pass


def _system(command: str) -> Any:
    """Run a command as `os.system` does, unless it would clear the screen."""
    return 0 if str(command).strip().lower() in ("clear", "cls") else _real["system"](command)


STAND_INS: dict[str, Any] = {
    "system": _stand_in_function("system", _system),
    "input": _stand_in_function("input", lambda prompt="": current.guard.answer(prompt)),
    **{name: _stand_in_function(name, sys.exit) for name in ("exit", "quit")},
    **{
        name: _stand_in_function(name, _do_nothing) for name in ("sleep", "display", "clear_output")
    },
    **{name: _Stream(name) for name in ("stdin", "stdout", "stderr", "__stdin__", "__stdout__")},
}


def set_current_guard(guard: Any) -> None:
    """Make this thread's stand-ins work for this guard. With None, they act as the real things."""
    current.guard = guard
    vars(STAND_INS["stdout"]).pop("write", None)


@contextmanager
def installed(function: object) -> Iterator[None]:
    """Put the stand-ins in their modules, and wherever the function has kept the real things."""
    if not _open_blocks:
        _replace_in_modules()
    _open_blocks.append(function)
    with ExitStack() as undo:
        undo.callback(_close_block)
        for reference in list(references_from(function)):
            stand_in = _stand_in_for(reference.name, reference.value)
            if stand_in:
                reference.put(stand_in)
                undo.callback(reference.put, reference.value)
        yield


def _replace_in_modules() -> None:
    for module in (builtins, os, sys, time, sys.modules.get("IPython.display")):
        for name, stand_in in STAND_INS.items():
            real = getattr(module, name, stand_in)
            if real is not stand_in and (module, name) != (sys, "exit"):
                _real[name] = real
                _replaced.append((module, name, real))
                setattr(module, name, stand_in)


def _close_block() -> None:
    """Put the real things back in their modules, if this was the last open block."""
    _open_blocks.pop()
    while _replaced and not _open_blocks:
        module, name, real = _replaced.pop()
        if getattr(module, name) is STAND_INS[name]:  # a kernel may have put a newer one there
            setattr(module, name, real)


def _stand_in_for(name: object, value: object) -> object:
    """Return the stand-in for the value of this variable, or None if it needs none."""
    for real_name, real in _real.items():
        if value is real and real is not None:
            return STAND_INS[real_name]
    # A kernel makes a new `input` for each cell, and has its own `exit`, so look at names too.
    if callable(value) and getattr(value, "__name__", "") in ("raw_input", "input"):
        return None if _is_students_function(value) else STAND_INS["input"]
    if name in ("exit", "quit") and callable(value) and not _is_students_function(value):
        return STAND_INS[name]
    return None


def _is_students_function(function: object) -> bool:
    code = getattr(function, "__code__", None)
    return code is not None and is_students_file(code.co_filename)
