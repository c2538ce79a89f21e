import json

import pytest

from tests.students import PROGRAM
from tests.support import twentyone

KEYS = [
    *("status", "notes", "lesson", "seed", "points", "out_of", "behaviour", "design", "mark"),
    *("attention", "exercises", "rules", "findings"),
]


def test_stdout_is_one_object_with_the_marks_and_their_reasons(tmp_path):
    (tmp_path / "game.py").write_text(PROGRAM)
    (tmp_path / "assignment.toml").write_text(
        '[rules]\nties = "dealer"\n[weights]\nbehaviour = 3\ndesign = 1'
    )
    done = twentyone("check", "game.py", "--json", cwd=tmp_path)
    summary = json.loads(done.stdout)
    assert (done.returncode, list(summary)) == (1, KEYS)
    assert "Using assignment.toml" in done.stderr
    assert summary["mark"] == 7.5 * 9 + 2.5 * summary["design"]
    assert [rule["name"] for rule in summary["rules"] if not rule["passed"]] == ["tie"]
    assert [exercise["name"] for exercise in summary["exercises"]] == ["play_hand", "main"]
    assert list(summary["findings"][0]) == ["name", "file", "line", "message"]


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        ("game.py", None, "not-marked"),
        ("game.py", "", "empty"),
        ("game.py", "def (", "syntax-error"),
        ("game.ipynb", "{", "corrupt"),
        ("game.ipynb", '{"cells": []}', "not-marked"),
    ],
)
def test_a_file_that_cannot_be_marked_gets_the_same_keys(tmp_path, name, text, status):
    if text is not None:
        (tmp_path / name).write_text(text)
    done = twentyone("check", name, "--json", cwd=tmp_path)
    summary = json.loads(done.stdout)
    assert (done.returncode, list(summary)) == (1, KEYS)
    assert (summary["status"], summary["mark"]) == (status, None)
    assert name in summary["notes"][0]
    assert (summary["behaviour"], summary["design"]) == (None, None)
