"""Copying one student's files into a folder where their code can run."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from twentyone_widget.grading.intake.download import Entry, open_entries
from twentyone_widget.grading.intake.names import is_code, split_version, without_added_ending
from twentyone_widget.grading.intake.students import Student, Upload
from twentyone_widget.grading.submitted_file import MAX_FILES_PER_STUDENT, SubmittedFile
from twentyone_widget.student_code.reading import MAX_FILE_BYTES

# On Windows these names are devices, whatever the ending.
_DEVICE_NAME = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)", re.I)
_LARGEST_DATA_FILE = 2**20  # in a student's own zip
_DEEPEST = 4  # folders, because Windows limits the length of a path


def stage(student: Student, folder: Path) -> list[SubmittedFile]:
    """Copy a student's files into a folder, and return them newest first.

    No file replaces another. If two have the same name, the older file gets a new name.
    """
    folder.mkdir(exist_ok=True)
    files = []
    with ExitStack() as archives:
        for upload in student.uploads:
            unzipped = _unzipped(upload, archives)
            for entry in unzipped or [upload.entry]:
                name = entry.path if unzipped else upload.name
                path = _free_path(folder, name)
                entry.copy_to(path)
                _make_importable(entry, path.parent, PurePosixPath(name).name)
                if unzipped and not is_code(name):
                    continue  # a program may read it, but it is never the file to mark
                own_name = f"{upload.name}/{name}" if unzipped else name
                inside = path.relative_to(folder).as_posix()
                files.append(
                    SubmittedFile(folder, inside, own_name, upload.entry.path, upload.late)
                )
    return files


def _make_importable(entry: Entry, folder: Path, name: str) -> None:
    """Copy helpers-1.py or helpers.py.txt to helpers.py too, so that `import helpers` works."""
    module = folder / _safe_name(split_version(name)[0])
    if module.suffix == ".py" and not _is_taken(module):
        entry.copy_to(module)


def _unzipped(upload: Upload, archives: ExitStack) -> list[Entry]:
    """Return the files in a student's own zip. A zip with no code or too much code gives none."""
    if not upload.name.lower().endswith(".zip"):
        return []
    copy = Path(archives.enter_context(TemporaryDirectory()), "inner.zip")
    upload.entry.copy_to(copy)
    try:
        entries = archives.enter_context(open_entries(copy))
    except (ValueError, OSError):  # the zip is damaged
        return []
    code = [entry for entry in entries if is_code(entry.name)]
    code_size = sum(entry.size for entry in code)
    if not code or len(code) > MAX_FILES_PER_STUDENT or code_size > 5 * MAX_FILE_BYTES:
        return []
    code.sort(key=lambda entry: (entry.saved_at, split_version(entry.name)[1]), reverse=True)
    data = [entry for entry in entries if not is_code(entry.name) and not entry.is_skipped]
    small_data = [entry for entry in data if entry.size <= _LARGEST_DATA_FILE]
    return (code + small_data)[:MAX_FILES_PER_STUDENT]


def _free_path(folder: Path, name: str) -> Path:
    """Return an unused path below the folder, as close to the student's own name as is safe."""
    *folders, file = map(_safe_name, name.split("/"))
    for part in folders[-_DEEPEST:]:
        folder = next(
            path for path in _paths_to_try(folder / part) if path.is_dir() or not _is_taken(path)
        )
        folder.mkdir(exist_ok=True)
    return next(path for path in _paths_to_try(folder / file) if not _is_taken(path))


def _paths_to_try(path: Path) -> Iterator[Path]:
    yield path
    name = without_added_ending(path.name)
    for number in count(1):
        yield path.with_name(f"{name.stem} (older {number}){name.suffix}")


def _is_taken(path: Path) -> bool:
    """Return whether the name is in use. Letter case is ignored, as it is on Windows and macOS."""
    return path.name.casefold() in (other.name.casefold() for other in path.parent.iterdir())


def _safe_name(name: str) -> str:
    """Return a version of the name that is one ordinary file on any operating system."""
    name = re.sub(r"[^\w .()-]", "_", name)[-60:].strip(" .") or "file"
    return f"_{name}" if _DEVICE_NAME.match(name) else name
