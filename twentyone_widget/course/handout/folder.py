"""Writing the hand-out into a teacher's folder, and never over their own changes."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from twentyone_widget.assets import asset
from twentyone_widget.course.assignment import FILE_NAME, Assignment, read_assignment
from twentyone_widget.course.handout.sample import sample_of
from twentyone_widget.course.handout.sheet import sheet

RECORD = ".handout.json"  # a digest of each file as it was written, to tell an edit by

Record = dict[str, str]


def write_handout(folder: Path) -> list[str]:
    """Bring the folder up to date with its settings, and say what became of each file."""
    folder.mkdir(parents=True, exist_ok=True)
    settings, said = folder / FILE_NAME, []
    if not settings.exists():
        settings.write_text(asset(f"course/handout/{FILE_NAME}"), "utf-8")
        said.append(f"{FILE_NAME}: written. Edit it, and run this again.")
    assignment, record = read_assignment(settings), _read_record(folder)
    try:
        for name, text in _files(assignment).items():
            said.append(f"{name}: {_refresh(folder / name, text.encode(), record)}")
    finally:
        (folder / RECORD).write_text(json.dumps(record, indent=1), "utf-8")
    return [f"The hand-out is in {folder}. {assignment}", *said]


def _files(assignment: Assignment) -> dict[str, str]:
    sample = sample_of(assignment.house)
    return {
        "README.md": sheet(assignment, sample),
        "game.py": asset("course/handout/starter.txt"),
        "sample_input.txt": sample.typed,
        "sample_output.txt": sample.printed,
    }


def _refresh(path: Path, new: bytes, record: Record) -> str:
    if _is_ours(path, new, record):
        return _write(path, new, record)
    if record.get(path.name) == _digest(new) and not next(_names_beside(path)).exists():
        return "kept, since you changed it. There is nothing new for it."
    beside = next(each for each in _names_beside(path) if _is_ours(each, new, record))
    _write(beside, new, record)
    return f"kept, since you changed it. The new one is {beside.name}: merge it, and delete it."


def _is_ours(path: Path, new: bytes, record: Record) -> bool:
    """Whether writing here would lose nothing of the teacher's."""
    return not path.exists() or _digest(path.read_bytes()) in (record.get(path.name), _digest(new))


def _write(path: Path, new: bytes, record: Record) -> str:
    is_current = path.exists() and _digest(path.read_bytes()) == _digest(new)
    if not is_current:
        path.write_bytes(new)
    record[path.name] = _digest(new)
    return "up to date." if is_current else "written."


def _names_beside(path: Path) -> Iterator[Path]:
    yield path.with_stem(f"{path.stem}-new")
    yield from (path.with_stem(f"{path.stem}-new-{number}") for number in count(2))


def _read_record(folder: Path) -> Record:
    """Without one, every file that differs counts as the teacher's."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / RECORD).read_bytes()))
    return {}


def _digest(data: bytes) -> str:
    """Git on Windows changes the ends of lines, which is no edit."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
