"""The standard streams of one guarded call."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile
from typing import IO, Any

MAX_PRINTED = 100_000  # bytes


class Terminal:
    """Real text streams, over a keyboard that types one answer at a time and a screen."""

    def __init__(
        self, answers: Sequence[str], on_write: Callable[[int], None], on_read: Callable[[], None]
    ) -> None:
        self.keyboard: IO[bytes] = io.BytesIO("".join(f"{each}\n" for each in answers).encode())
        self.screen: IO[bytes] = io.BytesIO()
        self.reads: list[int] = []  # how much had been printed when each answer was read
        self.read_to_the_end = False
        self._on_write, self._on_read = on_write, on_read
        self._length = 0
        self.stdin = io.TextIOWrapper(io.BufferedReader(_Device(0, self._type)), "utf-8")
        self.stdout = _text(_Device(1, self._show))
        self.stderr = _text(_Device(2, self._count))

    def printed(self) -> str:
        self.screen.seek(0)
        return self.screen.read(MAX_PRINTED).decode("utf-8", "replace")

    @contextmanager
    def on_descriptors(self) -> Iterator[None]:
        """Also serve descriptors 0 and 1, as `open(0)` needs. Not for a kernel, which uses them."""
        before = os.dup(0), os.dup(1)
        with TemporaryFile(buffering=0) as keyboard, TemporaryFile(buffering=0) as screen:
            keyboard.write(self.keyboard.read())
            keyboard.seek(0)
            os.dup2(keyboard.fileno(), 0)
            os.dup2(screen.fileno(), 1)
            self.keyboard, self.screen = keyboard, screen
            try:
                yield
            finally:
                flush()
                self.screen = io.BytesIO(self.printed().replace("\r\n", "\n").encode())
                self.screen.seek(0, os.SEEK_END)
                for number, old in enumerate(before):
                    os.dup2(old, number)
                    os.close(old)

    def _type(self, space: Any) -> int:
        flush()
        line = self.keyboard.readline(len(space))
        space[: len(line)] = line
        if line:
            self.reads.append(self.screen.tell())
            self._on_read()
        self.read_to_the_end = not line
        return len(line)

    def _show(self, data: bytes) -> int:
        self._count(data)
        return self.screen.write(data)

    def _count(self, data: bytes) -> int:
        self._length += len(data)
        self._on_write(self._length)
        return len(data)


def flush() -> None:
    """A program may have put a buffer of its own in front of the screen."""
    with suppress(AttributeError, ValueError, OSError):
        sys.stdout.flush()


def _text(device: Any) -> io.TextIOWrapper:
    return io.TextIOWrapper(device, "utf-8", "backslashreplace", "\n", write_through=True)


class _Device(io.RawIOBase):
    def __init__(self, number: int, transfer: Callable[[Any], int]) -> None:
        self._number, self._transfer = number, transfer

    def readinto(self, space: Any) -> int:
        return self._transfer(space)

    write = readinto

    def readable(self) -> bool:
        return self._number == 0

    def writable(self) -> bool:
        return self._number != 0

    def fileno(self) -> int:
        return self._number

    def close(self) -> None:
        """It outlives any wrapper that a program puts around it."""
