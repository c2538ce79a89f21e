import ast
import io
import json
import zipfile

import nbformat
import pytest

from twentyone_widget.grading.record import Record
from twentyone_widget.grading.reports import feedback_zip

AWKWARD = "coding: utf-7\rx = 1\x0c\0\u2028y = 2\n```\n<b>\ud800\\"


def unzipped(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def canvas_finds(name):
    pieces = [piece for piece in name.split("_") if piece != "LATE"]
    assert not pieces[-1].startswith("link")
    return pieces[1:3] if pieces[0] == "anon" else [each for each in pieces if each.isdigit()][:2]


@pytest.fixture
def canvas(tmp_path):
    def canvas(source, content=b"pass\n", name="queen", id_="41"):
        (tmp_path / "copy").write_bytes(content)
        row = Record(1, name, id_, "marked", sources=[source], earned=80, text=AWKWARD)
        archive, remarks = feedback_zip([row], "Canvas", {1: [tmp_path / "copy"]})
        return unzipped(archive), remarks

    return canvas


@pytest.mark.parametrize(
    ("source", "name", "id_"),
    [
        ("all/queen_LATE_41_900_my_7_link.py", "queen", "41"),
        ("team_41_41_900_game.py", "team_41", "41"),
        ("12_41_900_game.py", "12", "41"),
        ("anon_41_900_game.py", "anon", "41"),
        ("LATE_anon_aB3x9_900_game.py", "anonymous", "aB3x9"),
        ("queen_41_900_work.zip/game.py", "queen", "41"),
    ],
)
def test_canvas_finds_the_user_and_the_attachment(canvas, source, name, id_):
    files, _ = canvas(source, name=name, id_=id_)
    assert [canvas_finds(each) for each in files] == [[id_, "900"]]


@pytest.mark.parametrize(
    "code", [b"# coding: latin-1\nx = '\xe9'\n", "x = 'é'\r\n".encode("utf-8-sig")]
)
def test_a_returned_program_is_the_same_program(canvas, code):
    [returned] = canvas("queen_41_900_game.py", code)[0].values()
    assert ast.dump(ast.parse(returned)) == ast.dump(ast.parse(code))
    assert b"# Mark: 80 out of 100." in returned


@pytest.mark.parametrize("minor", [4, 5])
def test_a_returned_notebook_is_valid_and_its_feedback_stays_text(canvas, minor):
    notebook = {"nbformat": 4, "nbformat_minor": minor, "metadata": {}, "cells": []}
    [returned] = canvas("queen_41_900_a.ipynb", json.dumps(notebook).encode())[0].values()
    nbformat.validate(json.loads(returned))
    text = json.loads(returned)["cells"][0]["source"]
    assert text.count("````") == 2
    assert "<b>" in text.split("````")[1]


@pytest.mark.parametrize(
    "source",
    ["queen_41_text.html", "queen41_question_41_900_a.py", "q_41_9_a.pdf", "q_41_9_bad.ipynb"],
)
def test_the_teacher_is_told_whom_canvas_cannot_reach(canvas, source):
    files, remarks = canvas(source)
    assert files == {}
    assert "queen (feedback/001_queen.html)" in remarks[-1]


@pytest.mark.parametrize(
    ("system", "name"),
    [
        ("Moodle", "Queen 5_41_assignsubmission_file_/feedback.html"),
        ("Brightspace", "41-77 - Queen 5 - feedback.html"),
        ("Blackboard", "Queen 5 41_001.html"),
    ],
)
def test_each_marked_student_gets_their_own_page(system, name):
    rows = [
        Record(1, "../Queen_5", "41", "marked", sources=["41-77 - Queen - date - a.py"], earned=80),
        Record(2, "Jack", "42", "marked", sources=["42-77 - Jack - date/a.py"], earned=10),
        Record(3, "King", "43"),
    ]
    files = unzipped(feedback_zip(rows, system, {})[0])
    assert len(files) == 2
    assert b"Queen" in files[name] and b"Jack" not in files[name]


def test_moodle_groups_get_pages_that_moodle_would_not_send_to_anyone():
    rows = [Record(1, "Team", "41", "marked"), Record(2, "Default group", "", "marked")]
    files = unzipped(feedback_zip(rows, "Moodle", {})[0])
    assert list(files) == ["Team 41_001.html", "Default group_002.html"]
