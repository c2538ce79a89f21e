"""Programs that are much alike are pointed out to the teacher, and keep their marks."""

import re

import nbformat
import pytest

from tests.grading.submissions import grade, page_of, rows
from tests.grading.test_homework import RIGHT, filled, hand_out
from tests.students import PROGRAM, examples
from twentyone_widget import solution


def disguised(text):
    text = text.replace("purse", "cash").replace("score", "worth").replace(":\n", ":  # mine\n")
    first, _ = text[text.index("def worth") :].split("\n\n\n", 1)
    return text.replace(first, "").replace("def main", f"{first}\n\ndef main")


COPIES = {
    "disguised": disguised(RIGHT),
    "alias": RIGHT.replace("import Deck", "import Deck as Pack").replace("Deck(", "Pack("),
    "annotated": RIGHT.replace("purse = 100", "purse: int = 50"),
    "author": f'__author__ = "A. Student"\n{RIGHT}',
    "fprefix": RIGHT.replace('print("', 'print(f"'),
    "padded": RIGHT
    + PROGRAM.partition("if __name__")[0]
    .replace("def ", "def spare_")[:700]
    .rpartition("\n\n\n")[0],
    "edited": RIGHT.replace("< 17", "<= 16")
    .replace("purse > 0", "purse >= 1")
    .replace("me == them", "not me - them"),
}
OURS = "from twentyone_widget.cards import Deck, Hand\n" + repr(solution("soft_17"))


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    homework = hand_out(folder, "")
    files = {f"{name}.py": text for name, text in COPIES.items()}
    files |= {
        "a.py": RIGHT,
        "book.ipynb": nbformat.writes(filled(homework, RIGHT)),
        "own.py": PROGRAM,
        "ours.py": f"{OURS.replace('bankroll = 100', 'bankroll = 50 + 50')}\nsoft_17(9)",
        **dict.fromkeys(["starter1.py", "starter2.py"], (homework / "game.py").read_text()),
    }
    grade(folder, files)
    return folder / "out"


@pytest.mark.parametrize("name", [*COPIES, "book"])
def test_a_few_changed_lines_do_not_hide_a_copy(out, name):
    assert "much like the program of" in rows(out)[name]["attention"]
    assert rows(out)[name]["mark"]
    assert "much like" not in page_of(out, name)


def test_a_copy_of_our_own_answer_is_found(out):
    assert "own answer to soft_17" in rows(out)["ours"]["attention"]


def test_own_work_and_the_starter_are_no_copies(out):
    assert [rows(out)[name]["attention"] for name in ("own", "starter1", "starter2")] == [""] * 3


def test_the_class_page_has_them_side_by_side_and_never_calls_them_the_same(out):
    page = (out / "class.html").read_text()
    assert "def worth" in page
    assert "the same as" not in page


@pytest.mark.slow
def test_programs_that_were_written_apart_are_not_flagged(tmp_path):
    texts = [text for label, text in examples("class.txt") if not label.startswith("table")]
    files = {
        f"s{number}/{name}": code
        for number, text in enumerate(texts)
        for name, code in re.findall(r"# file: (\S+)\n(.*?)(?=# file: |\Z)", text, re.S)
    }
    grade(tmp_path, files, "--system", "plain")
    assert len(rows(tmp_path / "out")) == len(texts)
    assert not [row for row in rows(tmp_path / "out").values() if "much like" in row["attention"]]
