"""feedback.zip, in the form that each system takes back."""

import ast
import io
import json
import zipfile

import nbformat
import pytest

from tests.grading.submissions import grade, rows, type_overrides, zipped

# It cannot start, so its feedback quotes this line. Nothing in it may leave the feedback.
AWKWARD = "coding: utf-7\x0c\u2028y = 2 ``` <b>\\"
BROKEN = f"x = ({AWKWARD}"


def returned(folder, files, *flags):
    done = grade(folder, files, *flags)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(folder / "out/feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}, done.stdout


def canvas_finds(name):
    pieces = [piece for piece in name.split("_") if piece != "LATE"]
    assert not pieces[-1].startswith("link")
    return pieces[1:3] if pieces[0] == "anon" else [each for each in pieces if each.isdigit()][:2]


@pytest.mark.parametrize(
    ("source", "id_"),
    [
        ("all/queen_LATE_41_900_my_7_link.py", "41"),
        ("team_41_41_900_game.py", "41"),
        ("12_41_900_game.py", "41"),
        ("anon_41_900_game.py", "41"),
        ("LATE_anon_aB3x9_900_game.py", "aB3x9"),
        ("queen_41_900_work.zip", "41"),
    ],
)
def test_canvas_finds_the_user_and_the_attachment(tmp_path, source, id_):
    inner = zipped(io.BytesIO(), {"game.py": BROKEN}).getvalue()
    files, _ = returned(tmp_path, {source: inner if source.endswith(".zip") else BROKEN})
    assert [canvas_finds(name) for name in files] == [[id_, "900"]]


@pytest.mark.parametrize(
    "code",
    [
        b"# coding: latin-1\nx = '\xe9'\n",
        "# coding: cp1251\nx = 'Туз'\n".encode("cp1251"),
        "x = 'é'\r\n".encode("utf-8-sig"),
    ],
)
def test_a_returned_program_is_the_same_program(tmp_path, code):
    grade(tmp_path, {"queen_41_900_game.py": code})
    type_overrides(tmp_path / "out", f'queen,41,80,"{AWKWARD}\nimport os"')
    files, _ = returned(tmp_path, {"queen_41_900_game.py": code}, "--update")
    (program,) = files.values()
    assert ast.dump(ast.parse(program)) == ast.dump(ast.parse(code))
    assert b"# Mark: 80 out of 100." in program


@pytest.mark.parametrize("minor", [4, 5])
def test_a_returned_notebook_is_valid_and_its_feedback_stays_text(tmp_path, minor):
    cell = nbformat.v4.new_code_cell("def main(``` <b>")
    if minor == 4:
        del cell["id"]
    notebook = {"nbformat": 4, "nbformat_minor": minor, "metadata": {}, "cells": [cell]}
    files, _ = returned(tmp_path, {"queen_41_900_a.ipynb": json.dumps(notebook)})
    (notebook,) = map(json.loads, files.values())
    nbformat.validate(notebook)
    text = notebook["cells"][0]["source"]
    assert text.count("````") == 2
    assert "<b>" in text.split("````")[1]


@pytest.mark.parametrize(
    "source",
    [
        "queen_41_text.html",
        "queen41_question_41_900_a.py",
        "queen_41_9_a.pdf",
        "queen_41_9_a.ipynb",
    ],
)
def test_the_teacher_is_told_whom_canvas_cannot_reach(tmp_path, source):
    files, said = returned(tmp_path, {source: BROKEN})
    assert files == {}
    assert "queen (feedback/001_queen.html)" in said


@pytest.mark.parametrize(
    ("form", "name"),
    [
        ("{}_4{}_assignsubmission_file_/a.pdf", "Queen 5_42_assignsubmission_file_/feedback.html"),
        ("4{1}-77 - {0} - Oct 10, 2025 105 PM - a.pdf", "42-77 - Queen 5 - feedback.html"),
        ("{}{}.pdf", "Queen 52_001.html"),
    ],
)
def test_each_student_gets_their_own_page(tmp_path, form, name):
    files, _ = returned(tmp_path, {form.format("Jack", 1): "x", form.format(",Queen_5", 2): "x"})
    assert len(files) == len(rows(tmp_path / "out")) == 2
    assert b"Queen" in files[name] and b"Jack" not in files[name]


def test_moodle_groups_get_pages_that_moodle_would_not_send_to_anyone(tmp_path):
    names = ["Team_41_assignsubmission_file_/a.pdf", "Default group_assignsubmission_file/a.pdf"]
    files, _ = returned(tmp_path, dict.fromkeys(names, "x"))
    assert list(files) == ["Default group_001.html", "Team 41_002.html"]
