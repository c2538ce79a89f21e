import json
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from tests.grading.submissions import finished, notebook, worked_cells
from tests.students import PROGRAM, edited
from tests.support import ROOT, SAMPLE_IN, SAMPLE_OUT, twentyone
from twentyone_widget.course import editions


def checked(tmp_path, text, *flags, name="game.py"):
    (tmp_path / name).write_text(text)
    return twentyone("check", name, "--seed", 1, *flags, cwd=tmp_path)


def test_a_right_program_passes_and_is_reviewed(tmp_path):
    done = checked(tmp_path, f"import sys; sys.stdout.reconfigure()\n{PROGRAM}    exit()\n")
    assert done.returncode == 0
    assert "Behaviour: 10 out of 10" in done.stdout
    assert "deal: inside play_hand" in done.stdout


def test_a_rule_that_the_sample_run_lets_through_is_caught(tmp_path):
    done = checked(tmp_path, edited("while total > limit", "if total > limit"))
    assert done.returncode == 1
    assert "is the first that is different" in done.stdout
    assert "only one ace can change" in done.stdout
    assert "python game.py " in done.stdout


def test_a_program_in_two_files_starts_again_for_each_game(tmp_path):
    helper = PROGRAM.replace("Deck(seed), 100", "Deck(seed), purse.pop()") + "purse = [100]\n"
    (tmp_path / "parts.py").write_text(helper)
    assert checked(tmp_path, "import sys, parts\nparts.main(int(sys.argv[1]))").returncode == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (PROGRAM.split("if __name__")[0], "never calls it"),
        ("x = 1\nwhile True:\n    try: int(input())\n    except: pass", "line 3"),
        ("print(", "cannot read line 1"),
        ("return", "outside function"),
        ("import os; os.abort()", "ended Python"),
        ("main()\ndef main():\n    print(1)", "before Python has reached its `def`, on line 2"),
        ("from twentyone_widget.supplied import main; main(9)", "package's own answer"),
        (" \n", "is empty"),
    ],
)
def test_what_is_no_working_program_fails_and_says_why(tmp_path, text, said):
    done = checked(tmp_path, text)
    assert done.returncode == 1
    assert said in done.stdout + done.stderr


@pytest.mark.slow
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


STREAMS = [
    ("typed = iter(open(0).read().split())\ninput = lambda: next(typed)", ""),
    ("import sys\ninput = lambda: sys.stdin.buffer.readline().decode().strip()", ""),
    ("import sys\nsys.stdin.reconfigure(errors='ignore')\nsys.stdout.encoding.lower()", ""),
    ("import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)", ""),
    ("import functools\nout = open(1, 'w')\nprint = functools.partial(print, file=out)", ""),
    ("import os", "    sys.stdout.flush()\n    os._exit(0)"),
    ("from time import sleep as pause\npause(0.01)", ""),
]


@pytest.mark.slow
@pytest.mark.parametrize(("before", "after"), STREAMS)
def test_what_matches_the_sample_under_plain_python_passes(tmp_path, before, after):
    done = checked(tmp_path, f"{before}\n{PROGRAM}{after}")
    plain = [sys.executable, tmp_path / "game.py", "9"]
    assert subprocess.check_output(plain, input=SAMPLE_IN, text=True) == SAMPLE_OUT
    assert done.returncode == 0, done.stdout


FIRST, *_ = worked_cells("03")
HITS = "def dealer_should_hit(hand):\n    return hand_value(hand) < 17"
NOTEBOOKS = [
    ["def dealer_should_hit(hand):\n    display(hand)\n    return hand_value(hand) < 17"],
    [f"{HITS}\n?dealer_should_hit"],
    [">>> def dealer_should_hit(hand):\n...     return hand_value(hand) < 17"],
    [f"!echo one \\\n  two\n{HITS}"],
    ["from __future__ import annotations", HITS.replace("hand):", "hand: Unknown):")],
    ["%%writefile mine.py\nLIMIT = 17", "from mine import LIMIT", HITS.replace("17", "LIMIT")],
    [HITS, "dealer_should_hit = dealer_should_hit(Hand('K 5'))"],
    [HITS, "hand_value = hand_value(Hand('K 5'))"],
    ["def dealer_should_hit(h): return low(h)", "def low(h): return hand_value(h) < 17", "low = 1"],
]


@pytest.mark.slow
@pytest.mark.parametrize("cells", NOTEBOOKS)
def test_what_passes_in_a_kernel_earns_its_point(tmp_path, cells):
    scratch = cells[-1:] if " = " in cells[-1] else []
    cells = [
        FIRST,
        *cells[: len(cells) - len(scratch)],
        "assert check(dealer_should_hit)",
        *scratch,
    ]
    text = notebook(*cells)
    NotebookClient(nbformat.reads(text, 4), resources={"metadata": {"path": tmp_path}}).execute()
    (tmp_path / "mine.py").unlink(missing_ok=True)
    done = checked(tmp_path, text, "--lesson", "03", name="a.ipynb")
    assert "ok: `dealer_should_hit` is right" in done.stdout


def test_a_cell_that_python_cannot_read_is_not_said_to_call_no_helper(tmp_path):
    cells = [
        each.replace("return hand_value(hand)", "return\xa0hand_value(hand)")
        for each in worked_cells("02")
    ]
    (tmp_path / "a.ipynb").write_text(notebook(*cells, twentyone={"lesson": "02"}))
    said = twentyone("check", tmp_path / "a.ipynb").stdout
    assert "`is_bust` has no code of yours that runs" in said
    assert "does not call" not in said
