"""Which of a student's files is marked, and what is said of the others."""

import io
import json

import pytest

from tests.grading.submissions import finished, grade, rows, zipped
from tests.students import PROGRAM
from tests.support import ROOT
from twentyone_widget.course import editions

# It fits as the work does, and is quick to mark, as it cannot start.
GAME = "import sys\nseed = sys.argv[1]\ndef main(seed)\n"


def row_for(folder, files, *flags):
    """The row of one Canvas student, who uploaded these files in this order."""
    named = {f"ada_41_{n}_{name}": text for n, (name, text) in enumerate(files, start=1)}
    done = grade(folder, named, "--system", "canvas", *flags)
    assert done.returncode == 0, done.stderr
    return rows(folder / "out")["ada"]


@pytest.mark.slow
def test_each_lesson_finds_its_notebook_among_them_all(tmp_path):
    lessons = [f"0{number}" for number in range(2, 10)]
    files = [(path.name, path.read_text()) for path in sorted(ROOT.glob("notebooks/*.ipynb"))]
    row = row_for(tmp_path, files, "--lesson", *lessons)
    assert [name.partition("_")[0] for name in row["file"].split(", ")] == lessons
    assert row["mark"] == "100"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("try_it.py", "from game import main"),
        ("test_game.py", "assert True"),
        ("Untitled.ipynb", ""),
        ("notes.txt", "import this"),
        ("notes.pdf", "%PDF"),
        ("03_decisions.ipynb", "{"),
        ("06_whole_game-Copy1.ipynb", json.dumps(editions.for_students("06"))),
    ],
    ids=lambda value: value[:20],
)
def test_a_newer_side_file_does_not_displace_the_work(tmp_path, name, text):
    assert row_for(tmp_path, [("game.py", GAME), (name, text)])["file"] == "game.py"


def test_an_empty_module_that_the_program_imports_does_not_displace_it(tmp_path):
    row = row_for(tmp_path, [("game.py", f"import words\n{PROGRAM}"), ("words.py", "")])
    assert (row["file"], row["behaviour"]) == ("game.py", "10")


@pytest.mark.parametrize(("name", "text"), [("final.py", "print('hello'"), ("final.ipynb", "{")])
def test_newer_work_counts_even_if_it_is_worse(tmp_path, name, text):
    row = row_for(tmp_path, [("game.py", PROGRAM), (name, text)])
    assert (row["file"], row["mark"]) == (name, "")
    assert "Not marked: game.py, because a newer file" in row["note"]


@pytest.mark.parametrize("second", ["homework-1.ipynb", "homework.ipynb", "HOMEWORK.ipynb"])
def test_a_later_lesson_under_the_same_name_drops_nothing(tmp_path, second):
    files = [("homework.ipynb", finished("02")), (second, finished("03"))]
    assert row_for(tmp_path, files, "--lesson", "02", "03")["points"] == "6"


def test_the_newest_helper_is_the_one_imported(tmp_path):
    game = f"from parts import new\n{PROGRAM}"
    files = [("game.py", game), ("parts.py", "old = 1"), ("parts-1.py.txt", "new = 1")]
    assert row_for(tmp_path, files)["behaviour"] == "10"


def test_an_inner_zip_keeps_its_folders_and_its_data_and_stays_inside(tmp_path):
    game = f"import parts.a\nopen('art/ace.txt').close()\n{PROGRAM}"
    inner = {"w/game.py": game, "w/parts/a.py": "A = 1", "w/art/ace.txt": "A"}
    inner |= dict.fromkeys(["../../test_up.py", "C:/aux.txt", "nul/test_b.py"], "pass")
    row = row_for(tmp_path, [("game.zip", zipped(io.BytesIO(), inner).getvalue())])
    assert (row["file"], row["behaviour"]) == ("game.zip/w/game.py", "10")
    (kept,) = (tmp_path / "out/records/0001").iterdir()
    paths = {path.relative_to(kept).as_posix() for path in kept.rglob("*.*")}
    assert paths == {*list(inner)[:3], "test_up.py", "C_/_aux.txt", "_nul/test_b.py"}


def test_every_file_not_marked_has_its_reason(tmp_path):
    files = [
        ("old.ipynb", finished()),
        ("game.ipynb", finished()),
        ("game.py", "# In[1]:\ndef main(seed):\n    return 1"),
        ("early.ipynb", finished("02")),
        ("essay.pdf", "%PDF"),
        ("more.zip", "PK"),
    ]
    assert row_for(tmp_path, files, "--lesson", "06")["note"] == (
        "Not marked: more.zip, because it is a zip that is damaged, is too large or holds no code. "
        "Not marked: essay.pdf, because it is not a .py or .ipynb file. "
        "Not marked: early.ipynb, because it is lesson 02. "
        "Not marked: game.py, because it is an export of a notebook, and the notebook was marked. "
        "Not marked: old.ipynb, because a newer file was marked in its place."
    )


def test_a_folder_named_worked_is_skipped_only_where_it_holds_our_answers(tmp_path):
    blank, ours = (json.dumps(each("06")) for each in (editions.for_students, editions.worked))
    files = {
        "worked/game.py": PROGRAM,
        "bo/worked/game.py": PROGRAM,
        "cy/06_whole_game.ipynb": blank,
        "cy/worked/06_whole_game.ipynb": ours,
    }
    grade(tmp_path, files, "--lesson", "06")
    found = rows(tmp_path / "out")
    assert {name: row["points"] for name, row in found.items()} == {
        "bo": "2",
        "cy": "0",
        "worked": "2",
    }
    assert "Skipped the course's own answers" in found["cy"]["note"]
