import json

import pytest

from tests.students import PROGRAM
from tests.support import ROOT
from twentyone_widget.course import editions
from twentyone_widget.course.lesson import our_lesson
from twentyone_widget.grading.intake.choice import choose
from twentyone_widget.student_code.reading import Unreadable


@pytest.mark.parametrize("lesson", [f"0{number}" for number in range(2, 10)])
def test_each_lesson_finds_its_notebook_among_them_all(lesson):
    newest_first = sorted(ROOT.glob("notebooks/*.ipynb"), reverse=True)
    assert choose(newest_first, our_lesson(lesson), only_lesson=True)[0].name.startswith(lesson)


def newer_beside_a_program(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    (tmp_path / "game.py").write_text(PROGRAM)
    return choose([tmp_path / name, tmp_path / "game.py"], our_lesson("06"), only_lesson=True)[
        0
    ].name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("try_it.py", "from game import main"),
        ("test_game.py", "assert True"),
        ("Untitled.ipynb", ""),
        ("sys.py", ""),
        ("notes.txt", "import this"),
        ("notes.pdf", "%PDF"),
        ("03_decisions.ipynb", "{"),
        ("06_whole_game-Copy1.ipynb", json.dumps(editions.for_students("06"))),
    ],
    ids=lambda value: value[:20],
)
def test_a_newer_side_file_does_not_displace_the_work(tmp_path, name, text):
    assert newer_beside_a_program(tmp_path, name, text) == "game.py"


def test_newer_work_counts_even_if_it_is_worse(tmp_path):
    assert newer_beside_a_program(tmp_path, "final.py", "print('hello')") == "final.py"
    with pytest.raises(Unreadable, match="not a whole notebook"):
        newer_beside_a_program(tmp_path, "final.ipynb", "{")
