"""Copying one student's files into a folder where their code can run."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from twentyone_widget.grading.intake.download import Entry, entries
from twentyone_widget.grading.intake.names import is_code, restored, version
from twentyone_widget.grading.intake.students import Student, Upload
from twentyone_widget.grading.submitted_file import MAX_FILES_EACH, SubmittedFile
from twentyone_widget.student_code.reading import MAX_FILE_BYTES

# On Windows these are devices, whatever the ending.
_RESERVED = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)", re.I)
_LARGEST_DATA_FILE = 2**20  # in a student's own zip
_DEEPEST = 4  # folders, as Windows limits the length of a path


def stage(student: Student, folder: Path) -> list[SubmittedFile]:
    """Copy a student's files into a folder, and return them newest first. None replaces another."""
    folder.mkdir(exist_ok=True)
    files = []
    with ExitStack() as archives:
        for upload in student.uploads:
            unzipped = _unzipped(upload, archives)
            for entry in unzipped or [upload.entry]:
                name = "/".join(entry.parts) if unzipped else upload.name
                path = _place(folder, name)
                entry.copy_to(path)
                _make_importable(entry, path.parent, PurePosixPath(name).name)
                if unzipped and not is_code(name):
                    continue  # a program may read it, but it is no work to choose from
                own_name = f"{upload.name}/{name}" if unzipped else name
                inside, in_download = (
                    path.relative_to(folder).as_posix(),
                    "/".join(upload.entry.parts),
                )
                files.append(SubmittedFile(folder, inside, own_name, in_download, upload.late))
    return files


def _make_importable(entry: Entry, folder: Path, name: str) -> None:
    """A program imports helpers, even if its newest version is helpers-1.py or helpers.py.txt."""
    module = folder / _safe(version(name)[0])
    if module.suffix == ".py" and not _is_taken(module):
        entry.copy_to(module)


def _unzipped(upload: Upload, archives: ExitStack) -> list[Entry]:
    """Return the files in a student's own zip, or none if it is damaged or has too much code."""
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
    data = [entry for entry in inside if not is_code(entry.parts[-1]) and not entry.is_skipped]
    small = [entry for entry in data if entry.size <= _LARGEST_DATA_FILE]
    return (code + small)[:MAX_FILES_EACH] if code else []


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
