"""The standard streams of one guarded call."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from tempfile import TemporaryFile
from typing import IO, Any

from twentyone_widget.student_code.running.stand_ins import STAND_INS

MAX_PRINTED = 100_000  # bytes

Listener = Callable[[bytes], None]
# What is typed: a list, or a player, who is shown all that is printed so far at each question.
Answers = Sequence[str] | Callable[[str], str]


class Terminal:
    """Real text streams, over a keyboard that types one answer at a time and a screen."""

    def __init__(self, answers: Answers, on_flood: Callable[[], None]) -> None:
        """`on_flood` is called when too much has been printed."""
        self.on_write: Listener | None = None
        self.on_read: Listener | None = None
        self._player = answers if callable(answers) else None
        # A player's keyboard has one line, which only code that goes round `sys.stdin` can take.
        lines = ["0"] if callable(answers) else answers
        self.keyboard: IO[bytes] = io.BytesIO("\n".join([*lines, ""]).encode())
        self.reads: list[int] = []  # how many characters were out when each answer was read
        self.read_to_the_end = False
        self.length = 0  # of all that was written, in bytes
        self._screen: IO[bytes] = io.BytesIO()
        self._text, self._bytes_taken = "", 0
        self._on_flood = on_flood

    @cached_property
    def stdin(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BufferedReader(_Device(0, self._type)), "utf-8")

    @cached_property
    def stdout(self) -> io.TextIOWrapper:
        return _text(_Device(1, self._show))

    @cached_property
    def stderr(self) -> io.TextIOWrapper:
        return _text(_Device(2, self._discard))

    def printed(self) -> str:
        """All that is on the screen by now."""
        self._screen.seek(self._bytes_taken)
        new = self._screen.read(MAX_PRINTED - self._bytes_taken)
        self._screen.seek(0, os.SEEK_END)
        self._bytes_taken += len(new)
        self._text += new.decode(errors="replace").replace(os.linesep, "\n")
        return self._text

    def switch_off(self) -> None:
        """Let the streams go now. A stream that Python collects later swallows an interrupt."""
        for name in ("stdin", "stdout", "stderr"):
            vars(self).pop(name, None)

    @contextmanager
    def on_descriptors(self) -> Iterator[None]:
        """Also serve descriptors 0 and 1, as `open(0)` needs. Not for a kernel, which uses them."""
        before = os.dup(0), os.dup(1)
        with TemporaryFile(buffering=0) as keyboard, TemporaryFile(buffering=0) as screen:
            keyboard.write(self.keyboard.read())
            keyboard.seek(0)
            os.dup2(keyboard.fileno(), 0)
            os.dup2(screen.fileno(), 1)
            self.keyboard, self._screen = keyboard, screen
            try:
                yield
            finally:
                flush()
                self.printed()
                self._screen = io.BytesIO()
                self.read_to_the_end |= bool(self._player and keyboard.tell())
                for number, old in enumerate(before):
                    os.dup2(old, number)
                    os.close(old)

    def _type(self, space: Any) -> int:
        flush()
        if self._player:
            line = f"{self._player(self.printed())}\n".encode(errors="replace")[-len(space) :]
        else:
            line = self.keyboard.readline(len(space))
        space[: len(line)] = line
        if line:
            self.reads.append(len(self.printed()))
            if self.on_read:
                self.on_read(line)
        self.read_to_the_end = not line
        return len(line)

    def _show(self, data: bytes) -> int:
        self.length += len(data)
        if self.length > MAX_PRINTED:
            self._on_flood()
        if self.on_write and data:
            self.on_write(bytes(data))
        return self._screen.write(data)

    def _discard(self, data: bytes) -> int:
        self.length += len(data)
        if self.length > MAX_PRINTED:
            self._on_flood()
        return len(data)


def flush() -> None:
    """A program may have put a buffer of its own in front of the screen."""
    if sys.stdout is not STAND_INS["stdout"]:
        with suppress(AttributeError, ValueError, OSError):
            sys.stdout.flush()


def _text(device: Any) -> io.TextIOWrapper:
    return io.TextIOWrapper(device, "utf-8", "backslashreplace", "\n", write_through=True)


class _Device(io.RawIOBase):
    """Descriptor 0, 1 or 2. `transfer` fills a buffer with input, or takes the output in one."""

    def __init__(self, number: int, transfer: Callable[[Any], int]) -> None:
        self._number = number
        vars(self).update(readinto=transfer, write=transfer)

    def readable(self) -> bool:
        return self._number == 0

    def writable(self) -> bool:
        return self._number != 0

    def fileno(self) -> int:
        return self._number

    def close(self) -> None:
        """It outlives any wrapper that a program puts around it."""
