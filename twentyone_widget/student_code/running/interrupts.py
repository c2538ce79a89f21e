"""Keeping an interrupt away from the moments at which we patch, or undo a patch."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

Listener = Callable[[FrameType], None]


@dataclass
class _Held:
    listeners: list[Listener | None] = field(default_factory=list)  # one for each open block
    handler: Any = None  # the one to put back
    is_waiting: bool = False


_held = _Held()


@contextmanager
def held(listener: Listener | None = None) -> Iterator[None]:
    """An interrupt waits until the block ends or calls `let_through`. The listener hears it."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or not callable(signal.getsignal(signal.SIGINT)):
        yield
        return
    if not _held.listeners:
        _held.handler = signal.signal(signal.SIGINT, _hear)
    _held.listeners.append(listener)
    try:
        yield
    finally:
        _held.listeners.remove(listener)
        if not _held.listeners:
            signal.signal(signal.SIGINT, _held.handler)
            let_through()


def let_through() -> None:
    """Raise the interrupt that has been waiting, if there is one."""
    if _held.is_waiting and threading.current_thread() is threading.main_thread():
        _held.is_waiting = False
        raise KeyboardInterrupt


def _hear(_: int, frame: FrameType | None) -> None:
    _held.is_waiting = True
    for listener in filter(None, _held.listeners[::-1]):
        listener(frame or sys._getframe())
