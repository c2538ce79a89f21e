"""Writing the hand-out into a teacher's folder, and never over their own changes."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from twentyone_widget.course.editions import as_bytes
from twentyone_widget.grading.assignment import FILE_NAME, Assignment, read_assignment
from twentyone_widget.grading.handout.notebook import notebook
from twentyone_widget.grading.handout.sample import sample_of, table_sample
from twentyone_widget.grading.handout.sheet import as_a_page, sheet
from twentyone_widget.support.display.assets import asset, render
from twentyone_widget.support.files import Ledger, write_whole

LEDGER = ".handout.json"


def write_handout(folder: Path, game: str | None = None) -> list[str]:
    """Bring the folder up to date with its settings, and say what became of each file."""
    settings, said = folder / FILE_NAME, []
    if not settings.exists():
        usual = Assignment(game=game or Assignment.game)
        text = render(f"grading/handout/{FILE_NAME}", game=usual.game, names=usual.rules)
        write_whole(settings, text.encode())
        said.append(f"{FILE_NAME}: written. Edit it, and run this again.")
    assignment, ledger = read_assignment(settings), Ledger(folder / LEDGER)
    if game not in (None, assignment.game):
        raise ValueError(
            f'{settings} sets the {assignment.game} game. Put game = "{game}" at its top, '
            "or use another folder."
        )
    try:
        for name, content in _files(assignment).items():
            said.append(f"{name}: {_refresh(folder / name, content, ledger)}")
    finally:
        ledger.save()
    if not assignment.install_from:
        said.append(f"For Colab and students' own machines, set install_from in {FILE_NAME}.")
    return [f"The hand-out for the {assignment.game} game is in {folder}. {assignment}", *said]


def _files(assignment: Assignment) -> dict[str, bytes]:
    sample = table_sample() if assignment.game == "table" else sample_of(assignment.house)
    markdown, starter = sheet(assignment, sample), asset(f"grading/handout/{assignment.game}.txt")
    texts = {
        "README.md": markdown,
        "sheet.html": as_a_page(markdown),
        "game.py": starter,
        "sample_input.txt": sample.typed,
        "sample_output.txt": sample.printed,
    }
    game = notebook(assignment, sheet(assignment, sample, in_a_notebook=True), starter)
    return {name: text.encode() for name, text in texts.items()} | {"game.ipynb": as_bytes(game)}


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
