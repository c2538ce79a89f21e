"""No file that a teacher gave or edited is lost, and no old gradebook is left to be imported."""

import pytest

from tests.grading.submissions import EXPORT, grade, zipped
from tests.students import PROGRAM
from tests.support import twentyone

ADA = {"ada_1_10_game.py": PROGRAM}


@pytest.fixture
def out(tmp_path):
    (tmp_path / "export.csv").write_text(EXPORT)
    grade(tmp_path, ADA, "--gradebook", "export.csv")
    return tmp_path / "out"


def test_an_update_without_the_gradebook_leaves_no_old_one(out):
    typed = b"student;id;mark;comment\r\nada;1;55;\r\n"
    (out / "overrides.csv").write_bytes(typed)
    assert "gradebook.csv would be out of date" in grade(out.parent, ADA, "--update").stdout
    assert not list(out.rglob("gradebook*"))
    assert (out / "overrides.csv").read_bytes() == typed


@pytest.mark.parametrize(
    "name", ["gradebook.csv", "grades.csv", "class.html", "feedback/001_ada.html", "overrides.csv"]
)
def test_a_file_that_was_edited_is_kept(out, name):
    edited = (out / name).read_bytes() + b"\r\n,,,\r\n"
    (out / name).write_bytes(edited)
    grade(out.parent, {"bo_2_11_game.py": PROGRAM}, "--update", "--gradebook", "export.csv")
    (kept,) = (each for each in out.rglob("*.*") if each.is_file() and each.read_bytes() == edited)
    assert "previous" in str(kept.relative_to(out))
    assert (out / name).exists()


@pytest.mark.parametrize(
    "flags", [["in.zip", "--gradebook", "gradebook.csv"], ["feedback.zip"], ["in.zip"]]
)
def test_a_teachers_file_with_one_of_our_names_is_not_replaced(tmp_path, flags):
    (tmp_path / "gradebook.csv").write_text(EXPORT)
    for name in ("in.zip", "feedback.zip"):
        zipped(tmp_path / name, ADA)
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    done = twentyone("grade", *flags, "-o", ".", cwd=tmp_path)
    assert (done.returncode, "another folder with -o" in done.stderr) == (1, True)
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_moodle_is_given_the_marks_before_the_feedback(tmp_path):
    said = grade(tmp_path, {"Ada_1_assignsubmission_file_/game.py": PROGRAM}).stdout
    assert said.index("Import the marks first") < said.index("Upload multiple feedback files")
