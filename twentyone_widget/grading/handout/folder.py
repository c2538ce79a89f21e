"""Writing the hand-out into a teacher's folder, and never over their own changes."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from twentyone_widget.display.assets import asset
from twentyone_widget.files import Ledger, write_whole
from twentyone_widget.grading.assignment import FILE_NAME, Assignment, read_assignment
from twentyone_widget.grading.handout.sample import sample_of
from twentyone_widget.grading.handout.sheet import sheet

LEDGER = ".handout.json"


def write_handout(folder: Path) -> list[str]:
    """Bring the folder up to date with its settings, and say what became of each file."""
    settings, said = folder / FILE_NAME, []
    if not settings.exists():
        write_whole(settings, asset(f"grading/handout/{FILE_NAME}").encode())
        said.append(f"{FILE_NAME}: written. Edit it, and run this again.")
    assignment, ledger = read_assignment(settings), Ledger(folder / LEDGER)
    try:
        for name, text in _files(assignment).items():
            said.append(f"{name}: {_refresh(folder / name, text.encode(), ledger)}")
    finally:
        ledger.save()
    return [f"The hand-out is in {folder}. {assignment}", *said]


def _files(assignment: Assignment) -> dict[str, str]:
    sample = sample_of(assignment.house)
    return {
        "README.md": sheet(assignment, sample),
        "game.py": asset("grading/handout/starter.txt"),
        "sample_input.txt": sample.typed,
        "sample_output.txt": sample.printed,
    }


def _refresh(path: Path, new: bytes, ledger: Ledger) -> str:
    if ledger.is_free(path.name, new):
        return "written." if ledger.write(path.name, new) else "up to date."
    if ledger.wrote(path.name, new) and not next(_names_beside(path)).exists():
        return "kept, since you changed it. There is nothing new for it."
    beside = next(each for each in _names_beside(path) if ledger.is_free(each.name, new))
    ledger.write(beside.name, new)
    return f"kept, since you changed it. The new one is {beside.name}: merge it, and delete it."


def _names_beside(path: Path) -> Iterator[Path]:
    yield path.with_stem(f"{path.stem}-new")
    for number in count(2):
        yield path.with_stem(f"{path.stem}-new-{number}")
