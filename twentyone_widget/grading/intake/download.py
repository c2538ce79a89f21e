"""Reading a zip or a folder of submissions, without trusting a name or a size in it."""

import os
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import IO

from twentyone_widget.grading.intake.names import is_code
from twentyone_widget.student_code.reading import MAX_FILE_BYTES

MAX_FILES = 10_000
MAX_TOTAL_BYTES = 2**30
# What systems add, which is not a student's work.
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "pyvenv.cfg"}
_INSTALLED = {"venv", ".venv", "site-packages", "dist-packages", "node_modules", "__pypackages__"}
# An environment may have any name, and may even be the folder that holds the work.
_ENVIRONMENT_SIGNS = {"pyvenv.cfg", "conda-meta"}
_ENVIRONMENT_PARTS = {
    "bin",
    "scripts",
    "lib",
    "lib64",
    "library",
    "include",
    "share",
    "etc",
    "dlls",
}
_UTF8_NAME = 0x800


@dataclass(frozen=True)
class Entry:
    """One file of a download."""

    parts: tuple[str, ...]
    size: int
    saved: tuple[float, ...]
    open: Callable[[], IO[bytes]]
    is_skipped: bool = False  # it stands for a whole folder of installed packages

    def content(self) -> bytes:
        """A file that cannot be unpacked reads as damaged."""
        try:
            with self.open() as file:
                return file.read(self.size)
        except Exception:  # each compression method has errors of its own
            return b"\0"

    def copy_to(self, path: Path) -> None:
        """A copy for `read_source` to judge: one that is too large or damaged stays so."""
        with path.open("wb") as copy:
            if self.size > MAX_FILE_BYTES:
                copy.truncate(MAX_FILE_BYTES + 1)
                return
            copy.write(self.content())


@contextmanager
def entries(download: Path) -> Iterator[list[Entry]]:
    if download.is_dir():
        yield _wanted(_in_folder(download))
    elif is_code(download.name):
        yield [_on_disk(download, download.parent)]
    else:
        try:
            archive = zipfile.ZipFile(download)
        except (zipfile.BadZipFile, UnicodeDecodeError, NotImplementedError):
            raise ValueError(
                f"{download} is not a folder, a whole zip file, a .py file or a notebook."
            ) from None
        with archive:
            yield _wanted(_in_zip(archive))


def check_limits(found: list[Entry]) -> None:
    """A large video or data set is never unpacked, so its size does not count."""
    if len(found) > MAX_FILES:
        raise _too_many()
    unpacked = (e.size for e in found if e.size <= MAX_FILE_BYTES or is_code(e.parts[-1]))
    if sum(unpacked) > MAX_TOTAL_BYTES:
        raise ValueError(f"The download is over {MAX_TOTAL_BYTES // 2**30} GB unpacked. Split it.")


def _too_many() -> ValueError:
    return ValueError(f"The download has more than {MAX_FILES:,} files. Split it.")


def _wanted(every: Iterable[Entry]) -> list[Entry]:
    """Without clutter, and with one entry in place of each folder of installed packages."""
    found = list(islice(every, 50 * MAX_FILES + 1))
    if len(found) > 50 * MAX_FILES:  # not a class, but something like a whole disk
        raise _too_many()
    environments = {
        entry.parts[:depth]
        for entry in found
        for depth, part in enumerate(entry.parts)
        if part in _ENVIRONMENT_SIGNS
        or (part in ("bin", "Scripts") and entry.parts[-1] in ("activate", "activate_this.py"))
    }
    wanted: list[Entry] = []
    skipped: dict[tuple[str, ...], Entry] = {}
    for entry in found:
        folder = _installed_folder(entry.parts, environments)
        if folder:
            skipped[folder] = Entry(folder, 0, (), BytesIO, is_skipped=True)
        elif entry.parts and not any(map(_is_clutter, entry.parts)):
            wanted.append(entry)
    return [*wanted, *skipped.values()]


def _installed_folder(
    parts: tuple[str, ...], environments: set[tuple[str, ...]]
) -> tuple[str, ...]:
    for depth, part in enumerate(parts[:-1]):
        is_part = part.lower() in _ENVIRONMENT_PARTS or part in _ENVIRONMENT_SIGNS
        if part in _INSTALLED or (is_part and parts[:depth] in environments):
            return parts[: depth + 1]
        if _is_clutter(part):
            break
    return ()


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _CLUTTER


def _in_folder(folder: Path) -> Iterator[Entry]:
    for here, folders, names in os.walk(folder):
        inside = Path(here).relative_to(folder).as_posix()
        if "run.json" in names and ("grades.csv" in names or "records" in folders):  # our results
            folders.clear()
            continue
        for name in _INSTALLED.intersection(folders):  # one entry shows that it is there
            yield Entry((*_parts(inside), name, "*"), 0, (), BytesIO)
        folders[:] = sorted(n for n in folders if not _is_clutter(n) and n not in _INSTALLED)
        if not names and not folders:
            yield from _empty_submission(inside)
        paths = (Path(here, name) for name in sorted(names))
        for path in filter(Path.is_file, paths):
            # A link could lead to a teacher's file, which would then count as the student's own.
            if path.is_symlink() and not path.resolve().is_relative_to(path.parent.resolve()):
                yield Entry((*_parts(inside), f"{path.name} (a link)"), 0, (), BytesIO)
            else:
                yield _on_disk(path, folder)


def _on_disk(path: Path, folder: Path) -> Entry:
    parts, info = _parts(path.relative_to(folder).as_posix()), path.stat()
    return Entry(parts, info.st_size, (info.st_mtime,), partial(_open, path))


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
