"""Listing the files in a zip or a folder of submissions. Start at `open_entries`.

Students chose the names and the sizes, so neither is trusted.
"""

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
_MOST_ENTRIES = 50 * MAX_FILES  # more than this is not a class, but something like a whole disk
_TOO_MANY_FILES = f"The download has more than {MAX_FILES:,} files. Split it into smaller ones."
# Operating systems and tools add these files, so they are not a student's work.
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "pyvenv.cfg"}
_INSTALLED = {"venv", ".venv", "site-packages", "dist-packages", "node_modules", "__pypackages__"}
# A Python environment may have any name, and may even be the folder that holds the work. So we
# recognise it by these signs, and skip only its usual subfolders.
_ENVIRONMENT_SIGNS = {"pyvenv.cfg", "conda-meta"}
_ENVIRONMENT_SUBFOLDERS = {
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
_UTF8_NAME = 0x800  # the flag by which a zip says that a name is in UTF-8


@dataclass(frozen=True)
class Entry:
    """One file of a download. An entry that is given only its parts is an empty file."""

    parts: tuple[str, ...]  # its folders, and then its name
    size: int = 0
    saved_at: tuple[float, ...] = ()
    open: Callable[[], IO[bytes]] = BytesIO
    is_skipped: bool = False  # it stands for a whole folder of installed packages

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def content(self) -> bytes:
        """Return the file's bytes. If they cannot be read, a zero byte marks it as damaged."""
        try:
            with self.open() as file:
                return file.read(self.size)
        except Exception:  # each compression method has errors of its own
            return b"\0"

    def copy_to(self, path: Path) -> None:
        """Copy the file. One that is too large becomes zeros that are still too large to read."""
        with path.open("wb") as copy:
            if self.size > MAX_FILE_BYTES:
                copy.truncate(MAX_FILE_BYTES + 1)
            else:
                copy.write(self.content())


@contextmanager
def open_entries(download: Path) -> Iterator[list[Entry]]:
    """List the files of a folder, a zip or a single file. Read them inside the `with` block."""
    if download.is_dir():
        yield _without_clutter(_in_folder(download))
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
            yield _without_clutter(_in_zip(archive))


def check_limits(entries: list[Entry]) -> None:
    """Raise a ValueError if there are too many files, or if they are too large in all."""
    if len(entries) > MAX_FILES:
        raise ValueError(_TOO_MANY_FILES)
    # A large video or data set is never unpacked, so its size does not count.
    sizes = [entry.size for entry in entries if entry.size <= MAX_FILE_BYTES or is_code(entry.name)]
    if sum(sizes) > MAX_TOTAL_BYTES:
        raise ValueError(
            f"The download is over {MAX_TOTAL_BYTES // 2**30} GB unpacked. "
            "Split it into smaller ones."
        )


def _without_clutter(all_entries: Iterable[Entry]) -> list[Entry]:
    """Drop the clutter, and put one entry in place of each folder of installed packages."""
    entries = list(islice(all_entries, _MOST_ENTRIES + 1))
    if len(entries) > _MOST_ENTRIES:
        raise ValueError(_TOO_MANY_FILES)
    environments = {
        entry.parts[:depth]
        for entry in entries
        for depth, part in enumerate(entry.parts)
        if part in _ENVIRONMENT_SIGNS
        or (part in ("bin", "Scripts") and entry.name in ("activate", "activate_this.py"))
    }
    kept: list[Entry] = []
    skipped: dict[tuple[str, ...], Entry] = {}
    for entry in entries:
        folder = _installed_folder(entry.parts, environments)
        if folder:
            skipped[folder] = Entry(folder, is_skipped=True)
        elif entry.parts and not any(map(_is_clutter, entry.parts)):
            kept.append(entry)
    return [*kept, *skipped.values()]


def _installed_folder(
    parts: tuple[str, ...], environments: set[tuple[str, ...]]
) -> tuple[str, ...]:
    """Return the folder of installed packages that holds this file, or () if there is none."""
    for depth, part in enumerate(parts[:-1]):
        is_usual_subfolder = part.lower() in _ENVIRONMENT_SUBFOLDERS or part in _ENVIRONMENT_SIGNS
        if part in _INSTALLED or (is_usual_subfolder and parts[:depth] in environments):
            return parts[: depth + 1]
        if _is_clutter(part):
            break
    return ()


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _CLUTTER


def _in_folder(root: Path) -> Iterator[Entry]:
    for folder, subfolders, names in os.walk(root):
        parts = _parts(Path(folder).relative_to(root).as_posix())
        is_our_output = "run.json" in names and ("grades.csv" in names or "records" in subfolders)
        if is_our_output:
            subfolders.clear()
            continue
        # Installed packages can be thousands of files, so one made-up entry stands for them all.
        for name in _INSTALLED.intersection(subfolders):
            yield Entry((*parts, name, "*"))
        subfolders[:] = sorted(
            name for name in subfolders if not _is_clutter(name) and name not in _INSTALLED
        )
        if not names and not subfolders:
            yield from _empty_submission(parts)
        paths = (Path(folder, name) for name in sorted(names))
        for path in filter(Path.is_file, paths):
            # A link could lead to a teacher's file, which would then count as the student's own.
            if path.is_symlink() and not path.resolve().is_relative_to(path.parent.resolve()):
                yield Entry((*parts, f"{path.name} (a link)"))
            else:
                yield _on_disk(path, root)


def _on_disk(path: Path, root: Path) -> Entry:
    parts = _parts(path.relative_to(root).as_posix())
    info = path.stat()
    return Entry(parts, info.st_size, (info.st_mtime,), lambda: path.open("rb"))


def _empty_submission(folder: tuple[str, ...]) -> Iterator[Entry]:
    """Yield an entry if this empty folder is a Moodle student's, so that they still get a row."""
    if folder and "_assignsubmission_" in folder[-1]:
        yield Entry((*folder, "An empty folder"))


def _in_zip(archive: zipfile.ZipFile) -> Iterator[Entry]:
    filled_folders = {name.rstrip("/").rpartition("/")[0] + "/" for name in archive.namelist()}
    for info in archive.infolist():
        name = info.filename.replace("\\", "/")
        if not info.flag_bits & _UTF8_NAME:
            with suppress(UnicodeError):  # a Mac writes UTF-8 without saying so
                name = name.encode("cp437").decode()
        if not name.endswith("/"):
            yield Entry(_parts(name), info.file_size, info.date_time, partial(archive.open, info))
        elif info.filename not in filled_folders:
            yield from _empty_submission(_parts(name))


def _parts(path: str) -> tuple[str, ...]:
    """Split a path into its folders and its name. A `..` is dropped, so no path leads outside."""
    try:
        path.encode()
    except UnicodeEncodeError:  # a name on disk that is not UTF-8
        path = os.fsencode(path).decode("cp1252", "replace")
    parts = unicodedata.normalize("NFC", path).split("/")
    return tuple(part for part in parts if part not in ("", ".", ".."))
