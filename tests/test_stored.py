"""What users stored with earlier releases still runs, and earns what it earned.

format_1.zip was made by commit c35bd39, format_2.zip by c7926a4, and format_3.zip by ccc5ff0.
"""

import csv
import re
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from tests.grading.submissions import ONE_ACE, rows, zipped
from tests.support import ROOT, twentyone

POINTS = {1: {"02": 3, "03": 3, "04": 2, "05": 3, "06": 2, "07": 1, "08": 1, "09": 2}}
POINTS[2] = POINTS[1] | {"03b": 2, "06b": 2, "07b": 1, "08b": 2}
POINTS[3] = POINTS[2] | {"08c": 1}
MARKED = [(version, lesson) for version in POINTS for lesson in POINTS[version]]
PLAYED = [(version, lesson) for version in POINTS for lesson in ("00", "01")]


@pytest.fixture
def stored(tmp_path):
    def stored(version, lesson=None):
        with zipfile.ZipFile(ROOT / f"tests/data/format_{version}.zip") as archive:
            archive.extractall(tmp_path)
        return next(tmp_path.glob(f"lessons/{lesson}_*")) if lesson else tmp_path

    return stored


@pytest.mark.parametrize(("version", "lesson"), MARKED)
def test_a_finished_lesson_earns_its_points(stored, version, lesson):
    done, points = twentyone("check", stored(version, lesson)), POINTS[version][lesson]
    assert f"{points} of {points} right" in done.stdout
    assert done.returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(("version", "lesson"), PLAYED + MARKED)
def test_a_finished_lesson_runs_in_a_kernel(stored, version, lesson):
    notebook = nbformat.read(stored(version, lesson), 4)
    failures_on_purpose = str(notebook).count("Not yet")
    assert str(NotebookClient(notebook).execute()).count("Not yet") == failures_on_purpose


def test_a_folder_of_the_first_release_keeps_its_rows_and_pages(stored):
    folder = stored(1)
    before = rows(folder / "marks")
    zipped(folder / "in.zip", {"two_4102_9003_game.py": ONE_ACE})
    assert twentyone("grade", "in.zip", "-o", "marks", "--update", cwd=folder).returncode == 0
    now = rows(folder / "marks")
    kept = before["one"].keys() - {"note"}
    assert [now["one"][key] for key in kept] == [before["one"][key] for key in kept]
    assert (now["one"]["mark"], now["two"]["behaviour"]) == ("", "9")
    assert "play_hand is right" in (folder / "marks" / now["one"]["feedback"]).read_text()


@pytest.mark.parametrize(
    ("marks", "download"), [("marks", "second"), ("damaged", "second"), ("damaged", "first")]
)
def test_a_folder_of_the_second_release_updates_and_its_lost_marks_come_back(
    stored, marks, download
):
    folder = stored(2)
    before = rows(folder / marks)
    flags = ["-o", marks, "--update", "--gradebook", "export.csv"]
    assert twentyone("grade", download, *flags, cwd=folder).returncode == 0
    now = rows(folder / marks)
    assert now["one"].items() >= before["one"].items()
    assert [(now[who]["status"], now[who]["behaviour"]) for who in ("two", "three")] == [
        ("marked", "10")
    ] * 2
    lines = csv.reader((folder / marks / "gradebook.csv").read_text("utf-8-sig").splitlines())
    assert {line[0]: line[-1] for line in lines}.items() >= {
        ("One", "88"),
        ("Two", now["two"]["mark"]),
    }


def test_a_hand_out_of_the_second_release_keeps_its_rules_and_edits(stored):
    folder = stored(2)
    said = twentyone("assignment", "homework", cwd=folder).stdout
    assert "Ties go to the dealer." in said
    assert "sample_output.txt: up to date." in said
    assert (folder / "homework/README.md").read_text("utf-8").endswith("Due on Friday.\n")


@pytest.mark.parametrize(
    ("work", "homework"),
    [("first/one_4101_9001_game.ipynb", "homework"), ("table-work/one.ipynb", "table")],
)
def test_a_finished_homework_of_the_third_release_earns_full_marks(stored, work, homework):
    flags = ["--assignment", f"{homework}/assignment.toml"]
    assert "Mark: 100 out of 100." in twentyone("check", work, *flags, cwd=stored(3)).stdout


def test_a_hand_out_of_the_third_release_keeps_its_rules_and_edits(stored):
    folder = stored(3)
    said = twentyone("assignment", "homework", cwd=folder).stdout
    assert "Ties go to the dealer. The rule tie costs 10 marks." in said
    assert (folder / "homework/README.md").read_text("utf-8").endswith("Due on Friday.\n")


def test_a_course_of_the_third_release_marks_the_work_that_was_done_on_it(stored):
    folder = stored(3)
    twentyone("grade", "week1-work", "-o", "new", "--course", "mine", cwd=folder)
    assert [row["mark"] for row in rows(folder / "new").values()] == ["100", "0"]


@pytest.mark.parametrize(
    ("marks", "download"),
    [
        ("marks", "first"),
        ("table-marks", "table-work"),
        ("week1-marks", "week1-work"),
        ("lesson-marks", "lesson-work"),
    ],
)
def test_a_folder_of_the_third_release_keeps_its_marks_and_its_feedback(stored, marks, download):
    folder = stored(3)

    def results():
        by_student = {}
        for student, row in rows(folder / marks).items():
            page = (folder / marks / row["feedback"]).read_text("utf-8")
            columns = [
                row[key] for key in ("status", "points", "behaviour", "decomposition", "mark")
            ]
            by_student[student.lower()] = columns, re.findall(r"<b>(.*?\(-[\d.]+\))</b>", page)
        return by_student

    before = results()
    assert twentyone("grade", download, "-o", marks, "--update", cwd=folder).returncode == 0
    assert results() == before
