"""Postponing an interrupt (Ctrl-C), so that it cannot leave a patch half made or half undone."""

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
class _State:
    listeners: list[Listener | None] = field(default_factory=list)  # one for each open block
    old_handler: Any = None
    is_pending: bool = False


_state = _State()


@contextmanager
def postponed(listener: Listener | None = None) -> Iterator[None]:
    """Keep an interrupt waiting until the outermost such block ends, or `raise_if_pending` runs.

    The listener is called as soon as the interrupt comes, with the frame that was running.
    """
    is_main_thread = threading.current_thread() is threading.main_thread()
    if not is_main_thread or not callable(signal.getsignal(signal.SIGINT)):
        yield
        return
    if not _state.listeners:
        _state.old_handler = signal.signal(signal.SIGINT, _on_signal)
    _state.listeners.append(listener)
    try:
        yield
    finally:
        _state.listeners.remove(listener)
        if not _state.listeners:
            signal.signal(signal.SIGINT, _state.old_handler)
            raise_if_pending()


def raise_if_pending() -> None:
    """Raise the interrupt that has been waiting, if there is one."""
    if _state.is_pending and threading.current_thread() is threading.main_thread():
        _state.is_pending = False
        raise KeyboardInterrupt


def _on_signal(_: int, frame: FrameType | None) -> None:
    _state.is_pending = True
    for listener in _state.listeners[::-1]:
        if listener:
            listener(frame or sys._getframe())
