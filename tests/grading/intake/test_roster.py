import zipfile

import pytest

from twentyone_widget.grading.intake import System, download, read_download

BOARD = "Week_6_{}_attempt_2025-10-{}-09-00-00{}"
METADATA = """\
submission_7:
  :submitters:
  - {':name': Ada, ':sid': 0012}
  - {':name': Bo, ':sid': '13'}
submission_8:
  :submitters:
  - :name: Cy
    :sid:
"""


@pytest.fixture(params=["zip", "folder"])
def read(request, tmp_path):
    def read(names, system=None, earlier=None):
        files = names if isinstance(names, dict) else dict.fromkeys(names, "x")
        with zipfile.ZipFile(path := tmp_path / "class.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(zipfile.ZipInfo(name), text)
            if request.param == "folder":
                archive.extractall(path := tmp_path / "class")
        with read_download(path, system, earlier) as found:
            return found

    return read


def rows(found):
    return [(each.name, each.id, [u.name for u in each.uploads]) for each in found.students]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("a_1_5_x.py a_1_5_x-2.py a_1_5_x-1.py", [("a", "1", ["x-2.py", "x-1.py", "x.py"])]),
        ("a_1_5_x.py a_2_6_x.py", [("a", "1", ["x.py"]), ("a", "2", ["x.py"])]),
        ("a_1_text.html a_1_5_x.py", [("a", "1", ["x.py", "text.html"])]),
        ("anon_aB3_91_a.py anon_aB3_92_b.py", [("anon_aB3", "aB3", ["b.py", "a.py"])]),
        ("team_3_41_91_a.py team_3_41_92_b.py", [("team_3", "41", ["b.py", "a.py"])]),
        ("li_ada41_question_7_91_a.py", [("li_ada", "41", ["a.py"])]),
        ("ada_41_91_hw1_question_2_3_a.py", [("ada", "41", ["hw1_question_2_3_a.py"])]),
        (
            "owls_2_410_9001_a.py bo_411_9002_2024_a.py cy_412_9003_a.py",
            [("bo", "411", ["2024_a.py"]), ("cy", "412", ["a.py"]), ("owls_2", "410", ["a.py"])],
        ),
    ],
)
def test_canvas(read, names, expected):
    found = read(names.split())
    assert (found.system, rows(found)) == ("Canvas", expected)


def test_canvas_lateness(read):
    found = read(["LATE_anon_aB3xZ_91_a.py", "team_3_LATE_41_92_a.py", "z_42_93_a.py"])
    late = [(each.id, each.uploads[0].late) for each in found.students]
    assert late == [("aB3xZ", True), ("41", True), ("42", False)]


@pytest.mark.parametrize(
    "names",
    [
        "lesson_6_20231234_ada.ipynb lesson_6_20231235_bob.ipynb",
        "blatt_6_101_ada.py blatt_6_102_bob.py",
        "ada_6_2023_game.py bob_6_2023_game.py",
        "h_6_1_a.py h_6_1_b.py",
        "prog_3_44100_game.py prog_3_44101_game.py prog_3_44102_game.py",
    ],
)
def test_names_that_fit_canvas_by_chance_raise_a_doubt_and_a_flag_settles_them(read, names):
    found = read(names.split())
    assert found.system == "Canvas"
    assert found.doubt or len(found.students) == len(names.split())
    for settled in read(names.split(), System.PLAIN), read(names.split(), earlier=System.PLAIN):
        assert (settled.system, len(settled.students)) == ("plain files", len(names.split()))


def test_a_name_with_three_numbers_is_shown_as_it_was_read(read):
    (warning,) = read(
        ["team_3_410_9001_a.py", "bo_411_9002_2024_a.py", "cy_412_9003_a.py"]
    ).warnings
    assert warning.endswith("read correctly: bo with id 411, team_3 with id 410.")


@pytest.mark.parametrize(
    "names",
    [
        "ada_6_2023_final.py bo.py cy.py",
        "homework.ipynb homework(1).ipynb",
        "02_values.ipynb 03_decisions.ipynb 02_values(1).ipynb",
    ],
)
def test_ambiguous_names_get_a_row_each_and_a_warning(read, names):
    found = read(names.split())
    assert (found.system, len(found.students)) == ("plain files", len(names.split()))
    assert found.warnings or found.doubt


@pytest.mark.parametrize(
    ("names", "students"),
    [
        ("a/h_6_1_x.py b/h_6_1_x.py", ["a", "b"]),
        ("week/a.py week/a.ipynb.json week/b.py week/index.html marks.csv", ["a", "b"]),
        ("01_ada.ipynb 02_bob.ipynb", ["01_ada", "02_bob"]),
        ("a/submission_1/x.py b/submission_1/x.py", ["a", "b"]),
        ("02_values.ipynb 03_decisions.ipynb Untitled1.ipynb game.py", ["class"]),
        ("ada/02_values.ipynb ada/03_decisions.ipynb", ["ada"]),
        ("ada/game.py bo.docx", ["ada", "bo"]),
        ("late/ada/src/game.py", ["ada"]),
    ],
)
def test_plain_names(read, names, students):
    assert [each.name for each in read(names.split()).students] == students


def test_a_single_file_is_one_student(tmp_path):
    (tmp_path / "ada.py").write_text("x")
    with read_download(tmp_path / "ada.py") as found:
        assert rows(found) == [("ada", "", ["ada.py"])]


def test_moodle(read):
    found = read(
        [
            "A B_7_assignsubmission_file_/src/hw_6_1_x.py",
            "A B_8_assignsubmission_file_x.py",
            "Default group_assignsubmission_file/x.py",
        ]
    )
    assert rows(found) == [
        ("A B", "7", ["src/hw_6_1_x.py"]),
        ("A B", "8", ["x.py"]),
        ("Default group", "", ["x.py"]),
    ]
    assert "may hold several students" in found.warnings[0]


def test_blackboard(read):
    files = {
        BOARD.format("2001", 11, ".txt"): "Name: Ada Li (2001)\r\nAssignment: Week_6",
        BOARD.format("2001", 11, "_new.py"): "x",
        BOARD.format("2001", 10, "_old.py"): "x",
        BOARD.format("b_wu", 10, "_x.py"): "x",
        BOARD.format("c_wu", 10, "_x.py"): "x",
    }
    assert rows(read(files)) == [
        ("Ada Li", "2001", ["new.py", "old.py"]),
        ("b_wu", "b_wu", ["x.py"]),
        ("c_wu", "c_wu", ["x.py"]),
    ]


def test_brightspace(read):
    found = read(
        [
            "41-9 - Ada Li-Wu - Oct 10, 2025 105 PM - c - final.py",
            "41-9 - Ada Li-Wu - Oct 10, 2025 1222 AM - b.py",
            "41-9 - Ada Li-Wu- Sep 30, 2025 1122 PM/a.py",
            "42-9 - Bo - 3 octobre 2025 1422 - a.py",
            "index.html",
        ]
    )
    assert rows(found) == [
        ("Ada Li-Wu", "41", ["c - final.py", "b.py", "a.py"]),
        ("Bo", "42", ["a.py"]),
    ]
    assert found.warnings == ["These are no student's work, and have no row: index.html."]


def test_gradescope(read):
    files = {"e/submission_7/a.py": "x", "e/submission_8/b.py": "x"}
    found = read(files | {"e/submission_metadata.yml": METADATA})
    assert rows(found) == [("Ada", "0012", ["a.py"]), ("Bo", "13", ["a.py"]), ("Cy", "8", ["b.py"])]


def test_added_files_get_rows_that_no_id_can_be_mistaken_for(read):
    found = read(["a_1_5_x.py", "b_2_6_x.py", "C_1_assignsubmission_file_x.py", "2.py"])
    assert [each.id or each.name for each in found.students] == ["2 (added)", "1", "2", "C"]
    assert "not named as Canvas does" in found.warnings[0]


@pytest.mark.parametrize("folder", ["venv/a", ".venv/a", "node_modules/a", "mine/lib", "data"])
def test_one_student_cannot_get_the_class_refused(read, monkeypatch, folder):
    monkeypatch.setattr(download, "MAX_FILES", 250)
    many = [f"ada/{folder}/{n}.py" for n in range(300)]
    ada, bo = read([*many, "ada/mine/pyvenv.cfg", "ada/game.py", "bo/game.py"]).students
    assert "game.py" in [each.name for each in ada.uploads]
    assert (len(ada.uploads), len(bo.uploads)) == (200 if folder == "data" else 1, 1)
    assert ada.notes[0].startswith("Skipped")
