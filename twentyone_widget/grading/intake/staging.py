"""Copying one student's files into a folder where their code can run."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from twentyone_widget.grading.intake.download import Entry, entries
from twentyone_widget.grading.intake.names import is_code, restored, version
from twentyone_widget.grading.intake.roster import MAX_FILES_EACH
from twentyone_widget.grading.intake.students import Student, Upload
from twentyone_widget.student_code.reading import MAX_FILE_BYTES

# On Windows these are devices, whatever the ending.
_RESERVED = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)", re.I)
_DEEPEST = 4  # folders, as Windows limits the length of a path


def stage(student: Student, folder: Path) -> dict[Path, Upload]:
    """Each copy and the upload that it came from, newest first. No copy replaces another."""
    files = {}
    with ExitStack() as archives:
        for original in student.uploads:
            for upload, entry in _unzipped(original, archives) or [(original, original.entry)]:
                path = _place(folder, upload.name if upload is original else "/".join(entry.parts))
                entry.copy_to(path)
                files[path] = upload
                _make_importable(entry, path.parent, PurePosixPath(upload.name).name)
    return files


def _make_importable(entry: Entry, folder: Path, name: str) -> None:
    """A program imports helpers, even if its newest version is helpers-1.py or helpers.py.txt."""
    module = folder / _safe(version(name)[0])
    if module.suffix == ".py" and not _is_taken(module):
        entry.copy_to(module)


def _unzipped(upload: Upload, archives: ExitStack) -> list[tuple[Upload, Entry]]:
    """The code in a student's own zip, or nothing if it is damaged or holds too much."""
    if not upload.name.lower().endswith(".zip"):
        return []
    copy = Path(archives.enter_context(TemporaryDirectory()), "inner.zip")
    upload.entry.copy_to(copy)
    try:
        inside = archives.enter_context(entries(copy))
    except (ValueError, OSError):
        return []
    code = [entry for entry in inside if is_code(entry.parts[-1])]
    if len(code) > MAX_FILES_EACH or sum(entry.size for entry in code) > 5 * MAX_FILE_BYTES:
        return []
    code.sort(key=lambda entry: (entry.saved, version(entry.parts[-1])[1]), reverse=True)
    return [(replace(upload, name="/".join([upload.name, *e.parts])), e) for e in code]


def _place(folder: Path, name: str) -> Path:
    """A free path below the folder, as close to the student's own as is safe."""
    *folders, file = map(_safe, name.split("/"))
    for part in folders[-_DEEPEST:]:
        folder = next(p for p in _choices(folder / part) if p.is_dir() or not _is_taken(p))
        folder.mkdir(exist_ok=True)
    return next(path for path in _choices(folder / file) if not _is_taken(path))


def _choices(path: Path) -> Iterator[Path]:
    yield path
    name = restored(path.name)
    for number in count(1):
        yield path.with_name(f"{name.stem} (older {number}){name.suffix}")


def _is_taken(path: Path) -> bool:
    """Whatever the case, so that every system stages the same names."""
    return path.name.casefold() in (each.name.casefold() for each in path.parent.iterdir())


def _safe(name: str) -> str:
    """A name that is one ordinary file on any system."""
    name = re.sub(r"[^\w .()-]", "_", name)[-60:].strip(" .") or "file"
    return f"_{name}" if _RESERVED.match(name) else name
