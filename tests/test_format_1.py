"""What users stored with the first release (commit c35bd39) still runs and earns what it earned."""

import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support import ROOT, twentyone

POINTS = {"02": 3, "03": 3, "04": 2, "05": 3, "06": 2, "07": 1, "08": 1, "09": 2}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format_1")
    with zipfile.ZipFile(ROOT / "tests/data/format_1.zip") as archive:
        archive.extractall(folder)
    return folder


@pytest.mark.parametrize("lesson", ["00", "01", *POINTS])
def test_a_finished_lesson_runs_and_earns_its_points(stored, lesson):
    (path,) = (stored / "lessons").glob(f"{lesson}_*.ipynb")
    assert "Not yet" not in str(NotebookClient(nbformat.read(path, 4)).execute())
    if lesson in POINTS:
        done = twentyone("check", path)
        assert f"{POINTS[lesson]} of {POINTS[lesson]} right" in done.stdout
        assert done.returncode == 0
