import nbformat
import pytest

from tests.support import ROOT

WORKED = sorted((ROOT / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", WORKED, ids=lambda path: path.name)
def test_a_worked_lesson_is_saved_executed_and_needs_no_kernel_to_read(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert "vnd.jupyter.widget" not in path.read_text("utf-8")
