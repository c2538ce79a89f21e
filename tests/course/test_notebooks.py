import re
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support import ROOT, twentyone
from twentyone_widget.course.editions import SOLUTION, lesson_of
from twentyone_widget.course.exercises import EXERCISES

WORKED = sorted((ROOT / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", WORKED, ids=lambda path: path.name)
def test_a_worked_lesson_is_saved_executed_and_needs_no_kernel_to_read(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    typed_into = [
        cell for cell in notebook.cells if "skip-execution" in cell.metadata.get("tags", [])
    ]
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell not in typed_into]
    counts = [cell.execution_count for cell in code]
    assert counts == list(range(1, len(counts) + 1))
    assert "vnd.jupyter.widget" not in path.read_text("utf-8")


@pytest.fixture(scope="module")
def handed_out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    twentyone("lessons", folder)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("path", WORKED, ids=lambda path: path.name)
def test_a_students_edition_holds_no_answer_and_runs_untouched(path, handed_out):
    worked = nbformat.read(handed_out / "worked" / path.name, as_version=4)
    assert worked == nbformat.read(path, as_version=4)
    edition = nbformat.read(handed_out / path.name, as_version=4)
    nbformat.validate(edition)
    code = [cell for cell in edition.cells if cell.cell_type == "code"]
    text = "\n".join(cell.source for cell in edition.cells)
    assert "SOLUTION" not in text
    for cell in worked.cells:
        for _, answer in SOLUTION.findall(cell.source):
            assert answer.strip() not in text or answer.strip() == "untangled(seed)"
    saved = [output.data for cell in code for output in cell.outputs]
    shown = [each.get("data", {}) for cell in worked.cells for each in cell.get("outputs", [])]
    assert saved == [data for data in shown if data.get("text/plain") == "<twenty-one panel>"]
    assert all(cell.execution_count == (0 if cell.outputs else None) for cell in code)

    if path.name < "09":
        no_numpy = "import sys; assert not {'numpy', 'matplotlib'} & sys.modules.keys()"
        edition.cells.append(nbformat.v4.new_code_cell(no_numpy))
    NotebookClient(edition).execute()
    verdicts = [cell.outputs for cell in code if re.search(r"\bcheck\(", cell.source)]
    assert len(verdicts) == sum(each.lesson == lesson_of(path) for each in EXERCISES.values())
    for (verdict,) in verdicts:
        assert "not attempted" in verdict.data["text/plain"]


def test_a_students_edition_with_saved_pictures_passes_nbval_lax(handed_out):
    nbval = ["pytest", "--nbval-lax", "--nbval-current-env", "00_play.ipynb"]
    done = subprocess.run([sys.executable, "-m", *nbval], cwd=handed_out, capture_output=True)
    assert done.returncode == 0, done.stdout
    assert b"skipped" not in done.stdout
