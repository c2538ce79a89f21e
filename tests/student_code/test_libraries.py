"""A slow library does not change a mark, and its code is not taken for the student's."""

import sys
from textwrap import indent

import pytest

from tests.students import PROGRAM, busy_for, last_function
from tests.support import twentyone
from tests.verdicts import marks_of
from twentyone_widget import check

# Python writes the methods of these two classes, so they have no file of the library's.
CLASSES = """\
import collections, dataclasses
Size = collections.namedtuple("Size", "width height")
@dataclasses.dataclass(order=True)
class Font:
    size: object
usual = Font(Size(1, 2))
"""


@pytest.fixture
def library(tmp_path, monkeypatch):
    """Install a library named `fonts`, and return the path at which to write its code."""
    folder = tmp_path / "site-packages"
    (folder / "fonts-1.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    yield folder / "fonts.py"
    sys.modules.pop("fonts", None)


def test_a_homework_keeps_its_mark_when_a_library_is_slow_to_import(library):
    library.write_text((busy_for(0.7) + CLASSES) * 3)
    marks = marks_of("import fonts\n" + PROGRAM)
    assert (marks["behaviour"], marks["attention"]) == (10, [])


def test_a_homework_keeps_its_mark_when_a_librarys_first_call_is_slow(library):
    library.write_text(
        f"import functools\n@functools.cache\ndef load():\n{indent(busy_for(1.5), ' ')}"
    )
    marks = marks_of("import fonts\nfonts.load()\n" + PROGRAM)
    assert (marks["behaviour"], marks["attention"]) == (10, [])


@pytest.mark.slow
def test_an_exercise_passes_when_an_import_takes_longer_than_a_whole_check_may(library):
    library.write_text(busy_for(5.5) + CLASSES)
    assert check(last_function("def is_bust(hand):\n import fonts\n return hand_value(hand) > 21"))


def test_an_endless_loop_after_an_import_is_still_stopped(library):
    library.write_text(CLASSES)
    answer = "def spin():\n while True:\n  pass\ndef is_bust(hand):\n import fonts\n spin()"
    assert "ran for too long" in check(last_function(answer)).message


def test_an_endless_loop_in_the_students_own_module_is_stopped(tmp_path, monkeypatch):
    (tmp_path / "spinning.py").write_text("while True:\n    count = 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    message = check(last_function("def is_bust(hand):\n import spinning")).message
    assert "ran for too long" in message
    assert "of spinning.py" in message


def test_an_error_in_a_librarys_dataclass_points_at_the_students_line(library, tmp_path):
    library.write_text(CLASSES)
    (tmp_path / "game.py").write_text("import fonts\nfonts.Font('a') > fonts.Font(1)\n" + PROGRAM)
    said = twentyone("check", tmp_path / "game.py").stdout
    assert "fonts.Font('a') > fonts.Font(1)" in said
    assert "__gt__" not in said
