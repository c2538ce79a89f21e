"""A homework notebook gets its program's mark, however the student left it."""

import json
import re

import nbformat
import pytest
from nbclient import NotebookClient

from tests.grading.submissions import notebook
from tests.students import PROGRAM, examples
from tests.support import ROOT, twentyone

NOTEBOOKS = {label: text.split("\n# %%\n") for label, text in examples("notebooks.txt")}
REALLY_WRONG = {"old_version_below classic": 9, "own_function_named_play classic": 9.5}
EXPORTS = sorted((ROOT / "tests/data/exports").iterdir())
CHECK = "import twentyone_widget\ntwentyone_widget.check(main, assignment={})"


def marks_of(path, text):
    path.write_text(text, "utf-8")
    return json.loads(twentyone("check", path, "--json", "--seed", 1).stdout)


def outputs(folder, *cells):
    """Run the cells in a real kernel, where input() fails as no one is there to answer."""
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    client = NotebookClient(book, allow_errors=True, resources={"metadata": {"path": folder}})
    return [cell.outputs for cell in client.execute().cells]


@pytest.mark.slow
@pytest.mark.parametrize("label", NOTEBOOKS)
def test_the_file_gets_the_programs_mark(label, tmp_path):
    text = notebook(*NOTEBOOKS[label], twentyone={"homework": label.split()[1]})
    assert marks_of(tmp_path / "game.ipynb", text)["behaviour"] == REALLY_WRONG.get(label, 10)


@pytest.mark.slow
@pytest.mark.parametrize("path", EXPORTS, ids=lambda path: path.stem)
def test_a_colab_export_loses_no_code(path, tmp_path):
    assert marks_of(tmp_path / "game.py", path.read_text("utf-8"))["behaviour"] == 10


LIVE = r"global_named_a|helper_named|own_function|class_|own_rng|def_in_try|nb_write|starter_kept"


@pytest.mark.slow
@pytest.mark.parametrize("label", [label for label in NOTEBOOKS if re.match(LIVE, label)])
def test_the_notebooks_own_check_gives_the_mark_of_its_file(label, tmp_path):
    text = notebook(*NOTEBOOKS[label], twentyone={"homework": label.split()[1]})
    mark = marks_of(tmp_path / "game.ipynb", text)["mark"]
    check = CHECK.replace("{}", repr({"game": label.split()[1]}))
    said = outputs(tmp_path, *NOTEBOOKS[label], check)[-1][-1].data["text/plain"]
    assert f"Mark: {mark:g} out of 100." in said


def test_a_check_does_not_repeat_what_earlier_cells_did_to_files(tmp_path):
    log = 'with open("log.txt", "a") as log:\n    log.write("once")'
    folder = 'import os\nos.rename("old.txt", "new.txt")'
    (tmp_path / "old.txt").write_text("first")
    again = 'open("old.txt", "w").write("second")'
    program = PROGRAM.partition("if __name__")[0]
    said = outputs(tmp_path, log, folder, again, program, CHECK)[-1][-1].data["text/plain"]
    assert "Behaviour: 10 out of 10" in said
    files = {path.name: path.read_text() for path in tmp_path.glob("*.txt")}
    assert files == {"log.txt": "once", "new.txt": "first", "old.txt": "second"}


def test_a_crash_in_a_notebook_is_placed_by_its_cells_own_lines(tmp_path):
    cells = (
        PROGRAM.partition("if __name__")[0].replace("deck.shuffle", "dek.shuffle").split("\n\n\n")
    )
    (reason,) = marks_of(tmp_path / "game.ipynb", notebook(*cells))["attention"]
    assert "Look at line 2, in `play_hand`:\n    dek.shuffle()" in reason
