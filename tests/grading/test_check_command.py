import json

import pytest

from tests.grading.submissions import finished
from tests.students import PROGRAM, edited
from tests.support import ROOT, twentyone
from twentyone_widget.course import editions


def checked(tmp_path, text, *flags, name="game.py"):
    (tmp_path / name).write_text(text)
    return twentyone("check", name, "--seed", 1, *flags, cwd=tmp_path)


def test_a_right_program_passes_and_is_reviewed(tmp_path):
    done = checked(tmp_path, f"import sys; sys.stdout.reconfigure()\n{PROGRAM}    exit()\n")
    assert done.returncode == 0
    assert "Suggested mark: 10 out of 10" in done.stdout


def test_a_rule_that_the_sample_run_lets_through_is_caught(tmp_path):
    done = checked(tmp_path, edited("while total > limit", "if total > limit"))
    assert done.returncode == 1
    assert "is the first that differs" in done.stdout
    assert "only one ace can drop" in done.stdout
    assert "python game.py " in done.stdout


def test_a_program_in_two_files_starts_afresh_for_each_game(tmp_path):
    helper = PROGRAM.replace("Deck(seed), 100", "Deck(seed), purse.pop()") + "purse = [100]\n"
    (tmp_path / "parts.py").write_text(helper)
    assert checked(tmp_path, "import sys, parts\nparts.main(int(sys.argv[1]))").returncode == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (PROGRAM.split("if __name__")[0], "printed nothing"),
        ("x = 1\nwhile True:\n    try: int(input())\n    except: pass", "line 3"),
        ("print(", "cannot read line 1"),
        ("return", "outside function"),
        ("import os; os._exit(0)", "ended Python"),
        ("from twentyone_widget.supplied import main; main(9)", "package's own answer"),
        (" \n", "is empty"),
    ],
)
def test_what_is_no_working_program_fails_and_says_why(tmp_path, text, said):
    done = checked(tmp_path, text)
    assert done.returncode == 1
    assert said in done.stdout + done.stderr


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/0[2-9]*")), ids=lambda path: path.name)
def test_a_worked_lesson_passes(path):
    assert twentyone("check", path, "--seed", 1).returncode == 0


def test_saved_outputs_are_not_trusted(tmp_path):
    worked = editions.worked("02")
    for cell, blank in zip(worked["cells"], editions.for_students("02")["cells"], strict=True):
        cell["source"] = blank["source"]
    done = checked(tmp_path, json.dumps(worked), name="mine.ipynb")
    assert (done.returncode, done.stdout.count("not attempted")) == (1, 3)


def test_a_notebook_that_names_no_lesson_needs_the_flag(tmp_path):
    assert "--lesson" in checked(tmp_path, finished("03"), name="a.ipynb").stderr
    assert checked(tmp_path, finished("03"), "--lesson", 3, name="a.ipynb").returncode == 0
