"""A mark that a teacher types belongs to one piece of work, and is never dropped silently."""

import csv
import shutil
import threading
import time

import pytest

from tests.grading.submissions import (
    ONE_ACE,
    final_marks,
    grade,
    in_gradebook,
    page_of,
    rows,
    type_overrides,
)
from tests.students import PROGRAM

FIRST = {"ada_1_10_game.py": ONE_ACE, "bo_2_11_game.py": ONE_ACE}
FIXED = FIRST | {"ada_1_20_game-1.py": PROGRAM}
UPDATE = ("--update", "--gradebook", "export.csv")


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    grade(folder, FIRST)
    assert final_marks(folder / "out") == {"ada": "75", "bo": "75"}
    return folder / "out"


@pytest.fixture
def out(first_run, tmp_path):
    """A folder of marks that has been moved, in which Ada's mark of 60 has been typed."""
    shutil.copytree(first_run, tmp_path / "out")
    type_overrides(tmp_path / "out", "ada,1,60,Count the aces.", "bo,2,,")
    return tmp_path / "out"


def update(out, files=FIRST):
    done = grade(out.parent, files, *UPDATE)
    assert done.returncode == 0, done.stderr
    return done.stdout


def type_in_the_table(out, student, mark):
    table = rows(out)
    table[student]["mark"] = mark
    with (out / "grades.csv").open("w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, table[student], delimiter=";")
        writer.writeheader()
        writer.writerows(reversed(table.values()))


def test_an_update_prints_each_final_mark_that_changes_and_no_other(out):
    assert "Final marks that changed (1):\n  Ada: 75, and now 60\n" in update(out)
    assert in_gradebook(out) == {"Ada": "60", "Bo": "75"}
    assert "Final marks" not in update(out)


@pytest.mark.parametrize("is_taken_in_first", [True, False])
def test_new_work_is_held_until_the_override_is_settled(out, is_taken_in_first):
    if is_taken_in_first:
        update(out)
    for _ in range(2):
        assert "New work arrived after your override" in update(out, FIXED)
        assert (final_marks(out)["ada"], in_gradebook(out)) == ("", {"Bo": "75"})
        assert "Your mark of 60 was for earlier work" in rows(out)["ada"]["attention"]
        assert "Count the aces" not in page_of(out, "ada")


@pytest.mark.parametrize(
    ("cell", "mark"), [("keep", "60"), ("Keep 60", "60"), ("70", "70"), ("", "80")]
)
def test_the_teacher_confirms_changes_or_clears_it(out, cell, mark):
    update(out, FIXED)
    type_overrides(out, f"ada,1,{cell},", "bo,2,81,")
    assert f"Ada: no mark, and now {mark}\n" in update(out, FIXED)
    update(out, FIXED)
    assert in_gradebook(out) == {"Ada": mark, "Bo": "81"}


def test_a_confirmation_is_for_one_hand_in(out):
    update(out, FIXED)
    type_overrides(out, "ada,1,keep,")
    update(out, FIXED | {"ada_1_30_game-2.py": f"{PROGRAM}\n# again"})
    assert final_marks(out)["ada"] == ""


def test_a_late_essay_is_not_new_work(out):
    update(out, FIRST | {"ada_1_20_essay.pdf": "%PDF"})
    assert final_marks(out)["ada"] == "60"


@pytest.mark.parametrize("copy", [["ada,1,,", "bo,2,90,"], ["bo,2,90,"]])
def test_an_assistants_copy_adds_its_marks_and_loses_none(out, copy):
    update(out)
    type_overrides(out, *copy)
    assert "did not have these earlier overrides, so they were put back" in update(out)
    assert in_gradebook(out) == {"Ada": "60", "Bo": "90"}
    assert "ada,1,60,Count the aces." in (out / "overrides.csv").read_text()


def test_a_deleted_file_of_overrides_comes_back(out):
    update(out)
    (out / "overrides.csv").unlink()
    update(out)
    assert "ada,1,60,Count the aces." in (out / "overrides.csv").read_text()


def test_a_mark_that_is_cleared_is_removed_and_named(out):
    update(out)
    type_overrides(out, "ada,1,,", "bo,2,,")
    assert "no longer count (1): Ada, 60." in update(out)
    assert final_marks(out)["ada"] == "75"


def test_a_mark_that_is_typed_in_the_table_becomes_an_override(out):
    type_in_the_table(out, "bo", "77,5")
    assert "are now in overrides.csv (1): bo, 77.5." in update(out)
    update(out)
    assert in_gradebook(out) == {"Ada": "60", "Bo": "77.5"}


@pytest.mark.parametrize(
    ("mark", "words"), [("70", "70 in grades.csv and 60 in overrides.csv"), ("A", "0 to 100")]
)
def test_a_mark_in_the_table_that_cannot_be_taken_stops_the_run(out, mark, words):
    type_in_the_table(out, "ada", mark)
    before = (out / "grades.csv").read_bytes()
    assert words in grade(out.parent, FIRST, *UPDATE).stderr
    assert (out / "grades.csv").read_bytes() == before


def test_an_override_that_is_typed_during_a_run_is_kept(tmp_path):
    def type_it():
        while not (tmp_path / "out/records/0001.json").exists():
            time.sleep(0.01)
        type_overrides(tmp_path / "out", "ada,,40,")

    threading.Thread(target=type_it, daemon=True).start()
    grade(tmp_path, {"ada.py": PROGRAM})
    assert final_marks(tmp_path / "out") == {"ada": "40"}


# These students hand in essays, so that the only marks are the typed ones.
ESSAYS = {
    f"{name}_{id_}_assignsubmission_file_/a.pdf": "%PDF"
    for name, id_ in [("=Queen", "007"), ("Jack", 8), ("Jack", 9), ("Дама", 5)]
}
ESSAYS["0042.pdf"] = "%PDF"


@pytest.fixture
def typed(tmp_path):
    def typed(content):
        """Update with this overrides.csv, and return the marks by id or the error."""
        (tmp_path / "out/overrides.csv").write_bytes(content.encode("cp1252"))
        done = grade(tmp_path, ESSAYS, "--update")
        if done.returncode:
            return done.stderr
        with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as file:
            return {row["id"]: row["mark"] for row in csv.DictReader(file) if row["mark"]}

    grade(tmp_path, ESSAYS)
    return typed


@pytest.mark.parametrize("comment", ["=1", "- a\n\n- b", "'tis", 'a;-b;+c, "d"', "é\t♠"])
def test_what_was_typed_survives_every_update(tmp_path, comment):
    grade(tmp_path, ESSAYS)
    quoted = comment.replace('"', '""')
    type_overrides(tmp_path / "out", f'Jack,8,83.3333333,"{quoted}"')
    pages = set()
    for number in range(3):  # a new student's line means writing the file again
        grade(tmp_path, ESSAYS | {f"Ace_2{number}_assignsubmission_file_/a.pdf": ""}, "--update")
        pages.add((tmp_path / "out/feedback/003_Jack.html").read_text())
    (page,) = pages
    assert "From your teacher" in page
    table = (tmp_path / "out/overrides.csv").read_bytes()
    assert b"83.3333333" in table and b"\n=" not in table and b",=" not in table


def test_a_file_that_excel_saved_again_is_read(typed):
    text = "student;id;mark;comment\r\n'=Queen;7;85,5;Très bien\r\n;;;\r\nJack;9;85%\r\n42;;1;\r\n"
    assert typed(f"{text}????;5;70") == {"007": "85.5", "9": "85", "": "1", "5": "70"}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Jack,8,101,", "0 to 100"),
        ("Jack,8,-1,", "0 to 100"),
        ("Jack,8,nan,", "0 to 100"),
        ("Jack,8,keep,", "0 to 100"),
        ("Jack,,50,", "2 students"),
        ("Joker,,,Good", "no student"),
        ("Joker,8,50,", "no student"),
        ("Jack,007,50,", "no student"),
        ("Jack,9,50,", "earlier line"),
        ("Jack,8,50,Good, but late", "would be lost"),
        ("Jack,8,,#NAME?", "formula"),
        ('Jack,8,,"Good', "quotation marks"),
    ],
)
def test_a_line_that_could_not_be_kept_is_refused_by_number(typed, line, words):
    error = typed(f"student,id,mark,comment\nJack,9,1,\n{line}\n")
    assert "line 3" in error and words in error
