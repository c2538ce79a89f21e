"""`Terminal`: the standard streams of one guarded call.

Every `print` and `input` of a check passes through here, so one more call slows down every check.
"""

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
# A list of answers, or a player: a function from all the output so far to the next answer.
Answers = Sequence[str] | Callable[[str], str]


class Terminal:
    """Real text streams, over a keyboard that gives one answer at a time, and a screen.

    `on_flood` is called when too much has been printed.
    """

    def __init__(self, answers: Answers, on_flood: Callable[[], None]) -> None:
        self.on_write: Listener | None = None
        self.on_read: Listener | None = None
        self._player = answers if callable(answers) else None
        # A player does not use the keyboard. Its one line is there to notice code that reads
        # descriptor 0 directly, and not through `sys.stdin`.
        lines = ["0"] if callable(answers) else answers
        self.keyboard: IO[bytes] = io.BytesIO("\n".join([*lines, ""]).encode())
        self.reads: list[int] = []  # how many characters were printed when each answer was read
        self.read_to_the_end = False
        self.length = 0  # of all that was written, in bytes
        self._screen: IO[bytes] = io.BytesIO()
        self._text = ""  # what `printed` has decoded so far
        self._bytes_taken = 0
        self._on_flood = on_flood

    @cached_property
    def stdin(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BufferedReader(_Device(0, self._read_answer)), "utf-8")

    @cached_property
    def stdout(self) -> io.TextIOWrapper:
        return _text_stream(_Device(1, self._write_to_screen))

    @cached_property
    def stderr(self) -> io.TextIOWrapper:
        return _text_stream(_Device(2, self._discard))

    def printed(self) -> str:
        """Return all that has been printed so far."""
        self._screen.seek(self._bytes_taken)
        new = self._screen.read(MAX_PRINTED - self._bytes_taken)
        self._screen.seek(0, os.SEEK_END)
        self._bytes_taken += len(new)
        self._text += new.decode(errors="replace").replace(os.linesep, "\n")
        return self._text

    def drop_streams(self) -> None:
        """Drop the streams now. If Python collected one later, it could lose an interrupt."""
        for name in ("stdin", "stdout", "stderr"):
            vars(self).pop(name, None)

    @contextmanager
    def on_descriptors(self) -> Iterator[None]:
        """Also take over file descriptors 0 and 1, which `open(0)` uses. Never in a kernel."""
        old_descriptors = os.dup(0), os.dup(1)
        with TemporaryFile(buffering=0) as keyboard, TemporaryFile(buffering=0) as screen:
            keyboard.write(self.keyboard.read())
            keyboard.seek(0)
            os.dup2(keyboard.fileno(), 0)
            os.dup2(screen.fileno(), 1)
            self.keyboard = keyboard
            self._screen = screen
            try:
                yield
            finally:
                flush()
                self.printed()  # take the last text before the file closes
                self._screen = io.BytesIO()
                if self._player and keyboard.tell():
                    self.read_to_the_end = True
                for number, old in enumerate(old_descriptors):
                    os.dup2(old, number)
                    os.close(old)

    def _read_answer(self, buffer: Any) -> int:
        """Put the next answer in the buffer, and return its length. That is 0 if none is left."""
        flush()
        if self._player:
            answer = self._player(self.printed())
            line = f"{answer}\n".encode(errors="replace")[-len(buffer) :]
        else:
            line = self.keyboard.readline(len(buffer))
        buffer[: len(line)] = line
        if line:
            self.reads.append(len(self.printed()))
            if self.on_read:
                self.on_read(line)
        self.read_to_the_end = not line
        return len(line)

    def _write_to_screen(self, data: bytes) -> int:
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
    """Flush `sys.stdout`, if the program has replaced ours with a stream of its own."""
    if sys.stdout is not STAND_INS["stdout"]:
        with suppress(AttributeError, ValueError, OSError):
            sys.stdout.flush()


def _text_stream(device: Any) -> io.TextIOWrapper:
    return io.TextIOWrapper(device, "utf-8", "backslashreplace", "\n", write_through=True)


class _Device(io.RawIOBase):
    """A raw stream for descriptor 0, 1 or 2.

    `transfer` fills a buffer with input, or takes a buffer of output, and returns how many bytes.
    """

    def __init__(self, number: int, transfer: Callable[[Any], int]) -> None:
        self._number = number
        # As attributes, and not methods that call `transfer`, these save a call on each print.
        vars(self).update(readinto=transfer, write=transfer)

    def readable(self) -> bool:
        return self._number == 0

    def writable(self) -> bool:
        return self._number != 0

    def fileno(self) -> int:
        return self._number

    def close(self) -> None:
        """Stay open, even when a program closes a wrapper that it has put around this stream."""
