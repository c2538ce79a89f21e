"""What `input`, `sleep`, `exit`, `display` and the standard streams become under guard.

A stand-in serves the call that is running in its thread, and is the real thing when there is none.
So guards can overlap, and code that has kept a stand-in under another name goes on working.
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
    guard: Any = None  # the one whose call is in progress


current = _Current()
_real: dict[str, Any] = {}
_users: list[object] = []
_replaced: list[tuple[object, str, object]] = []


class _Stream(threading.local):
    """A standard stream. Its attributes are each thread's own."""

    def __init__(self, name: str) -> None:
        self._name, self._stream = name, name.strip("_")

    def _target(self) -> Any:
        guard = current.guard
        return getattr(guard.terminal, self._stream) if guard else _real[self._name]

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._target(), name)
        if current.guard and (self._name, name) == ("stdout", "write"):
            # Most of a game's time goes on `print`. Until `serve` is next called, it can now
            # find this method without running any of our Python.
            self.write = value
        return value

    def __iter__(self) -> Any:
        return iter(self._target())

    def __next__(self) -> Any:
        return next(self._target())


def _function(name: str, guarded: Callable[..., Any]) -> Callable[..., Any]:
    def stand_in(*args: Any, **keywords: Any) -> Any:
        return (guarded if current.guard else _real[name])(*args, **keywords)

    stand_in.__name__ = name
    return stand_in


def _do_nothing(*_: object, **__: object) -> None:
    pass


def _system(command: str) -> Any:
    """There is no screen to clear."""
    return 0 if str(command).strip().lower() in ("clear", "cls") else _real["system"](command)


STAND_INS: dict[str, Any] = {
    "system": _function("system", _system),
    "input": _function("input", lambda prompt="": current.guard.answer(prompt)),
    **{name: _function(name, sys.exit) for name in ("exit", "quit")},
    **{name: _function(name, _do_nothing) for name in ("sleep", "display", "clear_output")},
    **{name: _Stream(name) for name in ("stdin", "stdout", "stderr", "__stdin__", "__stdout__")},
}


def serve(guard: Any) -> None:
    """Make the stand-ins of this thread serve this guard's call, or with None, no call."""
    current.guard = guard
    vars(STAND_INS["stdout"]).pop("write", None)


@contextmanager
def in_place(function: object) -> Iterator[None]:
    """Put the stand-ins in their modules, and wherever a function holds the real things."""
    if not _users:
        _replace_in_modules()
    _users.append(function)
    with ExitStack() as undo:
        undo.callback(_leave)
        for each in list(references_from(function)):
            stand_in = _stand_in_for(each.name, each.value)
            if stand_in:
                each.put(stand_in)
                undo.callback(each.put, each.value)
        yield


def _replace_in_modules() -> None:
    for module in (builtins, os, sys, time, sys.modules.get("IPython.display")):
        for name, stand_in in STAND_INS.items():
            real = getattr(module, name, stand_in)
            if real is not stand_in and (module, name) != (sys, "exit"):
                _real[name] = real
                _replaced.append((module, name, real))
                setattr(module, name, stand_in)


def _leave() -> None:
    _users.pop()
    while _replaced and not _users:
        module, name, real = _replaced.pop()
        if getattr(module, name) is STAND_INS[name]:  # or a kernel has put a newer one there
            setattr(module, name, real)


def _stand_in_for(name: object, value: object) -> object:
    for real_name, real in _real.items():
        if value is real and real is not None:
            return STAND_INS[real_name]
    # A kernel makes its input anew for each cell, and gives a notebook an exit of its own.
    if callable(value) and getattr(value, "__name__", "") in ("raw_input", "input"):
        return None if _is_students(value) else STAND_INS["input"]
    if name in ("exit", "quit") and callable(value) and not _is_students(value):
        return STAND_INS[name]
    return None


def _is_students(function: object) -> bool:
    code = getattr(function, "__code__", None)
    return code is not None and is_students_file(code.co_filename)
