"""Writing the hand-out into a teacher's folder, without replacing a file that they have edited."""

from pathlib import Path

from twentyone_widget.course.editions import as_bytes
from twentyone_widget.grading.assignment import FILE_NAME, Assignment, read_assignment
from twentyone_widget.grading.handout.notebook import notebook
from twentyone_widget.grading.handout.sample import classic_sample, table_sample
from twentyone_widget.grading.handout.sheet import as_a_page, sheet
from twentyone_widget.support.display.assets import asset, render
from twentyone_widget.support.files import Ledger, write_atomically

LEDGER_FILE = ".handout.json"


def write_handout(folder: Path, game: str | None = None) -> list[str]:
    """Bring the folder up to date with its settings, and say what became of each file."""
    settings = folder / FILE_NAME
    lines = []
    if not settings.exists():
        usual = Assignment(game=game or Assignment.game)
        text = render(f"grading/handout/{FILE_NAME}", game=usual.game, names=usual.rules)
        write_atomically(settings, text.encode())
        lines.append(f"{FILE_NAME}: written. Edit it, and run this command again.")
    assignment = read_assignment(settings)
    if game not in (None, assignment.game):
        raise ValueError(
            f'{settings} sets the {assignment.game} game. Put game = "{game}" at its top, '
            "or use another folder."
        )
    ledger = Ledger(folder / LEDGER_FILE)
    try:
        for name, content in _files(assignment).items():
            lines.append(f"{name}: {_refresh(folder / name, content, ledger)}")
    finally:
        ledger.save()
    if not assignment.install_from:
        lines.append(f"For Colab and students' own machines, set install_from in {FILE_NAME}.")
    return [f"The hand-out for the {assignment.game} game is in {folder}. {assignment}", *lines]


def _files(assignment: Assignment) -> dict[str, bytes]:
    sample = table_sample() if assignment.game == "table" else classic_sample(assignment.house)
    markdown = sheet(assignment, sample)
    starter = asset(f"grading/handout/{assignment.game}.txt")
    texts = {
        "README.md": markdown,
        "sheet.html": as_a_page(markdown),
        "game.py": starter,
        "sample_input.txt": sample.typed,
        "sample_output.txt": sample.printed,
    }
    game_notebook = notebook(assignment, sheet(assignment, sample, in_a_notebook=True), starter)
    return {name: text.encode() for name, text in texts.items()} | {
        "game.ipynb": as_bytes(game_notebook)
    }


def _refresh(path: Path, content: bytes, ledger: Ledger) -> str:
    """Write a file, or write beside it if the teacher has edited it. Return what was done."""
    if ledger.is_free(path.name, content):
        return "written." if ledger.write(path.name, content) else "up to date."
    new_path = path.with_stem(f"{path.stem}-new")
    if ledger.wrote(path.name, content) and not new_path.exists():
        return "kept, since you changed it. There is no newer version."
    number = 1
    while not ledger.is_free(new_path.name, content):
        number += 1
        new_path = path.with_stem(f"{path.stem}-new-{number}")
    ledger.write(new_path.name, content)
    return (
        f"kept, since you changed it. The new version is {new_path.name}. "
        f"Copy what you need from it, and then delete {new_path.name}."
    )
