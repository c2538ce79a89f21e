"""Reading a zip or a folder of submissions, without trusting a name or a size in it."""

import os
import shutil
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import IO

from twentyone_widget.source import MAX_FILE_BYTES

MAX_FILES = 10_000
MAX_TOTAL_BYTES = 2**30
# What systems add, and the worked lessons, which are not a student's work.
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "worked"}
_UTF8_NAME = 0x800


@dataclass(frozen=True)
class Entry:
    """One file of a download."""

    parts: tuple[str, ...]
    size: int
    saved: tuple[float, ...]
    open: Callable[[], IO[bytes]]

    def copy_to(self, path: Path) -> None:
        """A copy for `read_source` to judge: one that is too large or damaged stays so."""
        with path.open("wb") as copy:
            if self.size > MAX_FILE_BYTES:
                copy.truncate(MAX_FILE_BYTES + 1)
                return
            try:
                with self.open() as original:
                    shutil.copyfileobj(original, copy)
            except Exception:  # each compression method has errors of its own
                copy.write(b"\0")


@contextmanager
def entries(download: Path) -> Iterator[list[Entry]]:
    if download.is_dir():
        yield _checked(_in_folder(download))
        return
    try:
        archive = zipfile.ZipFile(download)
    except (zipfile.BadZipFile, UnicodeDecodeError, NotImplementedError):
        raise ValueError(f"{download} is neither a folder nor a whole zip file.") from None
    with archive:
        yield _checked(_in_zip(archive))


def _checked(every: Iterator[Entry]) -> list[Entry]:
    found = list(islice(every, MAX_FILES + 1))
    if len(found) > MAX_FILES:
        raise ValueError(f"The download has more than {MAX_FILES:,} files. Split it.")
    if sum(entry.size for entry in found) > MAX_TOTAL_BYTES:
        raise ValueError(f"The download is over {MAX_TOTAL_BYTES // 2**30} GB unpacked. Split it.")
    wanted = [entry for entry in found if entry.parts and not any(map(_is_clutter, entry.parts))]
    if not wanted:
        raise ValueError("The download holds no submissions.")
    return wanted


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _in_folder(folder: Path) -> Iterator[Entry]:
    for here, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        if {"grades.csv", "run.json"} <= {*names}:  # the results of an earlier run
            folders.clear()
            continue
        if not names and not folders:
            yield from _empty_submission(Path(here).relative_to(folder).as_posix())
        for path in (Path(here, name) for name in sorted(names)):
            if path.is_file():
                parts, info = _parts(path.relative_to(folder).as_posix()), path.stat()
                yield Entry(parts, info.st_size, (info.st_mtime,), partial(_open, path))


def _empty_submission(folder: str) -> Iterator[Entry]:
    """Moodle's folder for a student stands for them even with nothing in it."""
    parts = _parts(folder)
    if parts and "_assignsubmission_" in parts[-1]:
        yield Entry((*parts, "An empty folder"), 0, (), BytesIO)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _in_zip(archive: zipfile.ZipFile) -> Iterator[Entry]:
    parents = {name.rstrip("/").rpartition("/")[0] + "/" for name in archive.namelist()}
    for info in archive.infolist():
        name = info.filename.replace("\\", "/")
        if not info.flag_bits & _UTF8_NAME:
            with suppress(UnicodeError):  # a Mac writes UTF-8 without saying so
                name = name.encode("cp437").decode()
        if not name.endswith("/"):
            yield Entry(_parts(name), info.file_size, info.date_time, partial(archive.open, info))
        elif info.filename not in parents:
            yield from _empty_submission(name)


def _parts(path: str) -> tuple[str, ...]:
    try:
        path.encode()
    except UnicodeEncodeError:  # a name on disk that is not UTF-8
        path = os.fsencode(path).decode("cp1252", "replace")
    parts = unicodedata.normalize("NFC", path).split("/")
    return tuple(part for part in parts if part not in ("", ".", ".."))
