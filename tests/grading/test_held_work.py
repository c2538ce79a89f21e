"""Only a mark that a run has earned goes to the gradebook, and doubt stops the run."""

import json

import nbformat
import pytest

from tests.grading.submissions import (
    ONE_ACE,
    final_marks,
    finished,
    grade,
    in_gradebook,
    page_of,
    rows,
    type_overrides,
)
from tests.grading.test_homework import RIGHT, TABLE, filled, hand_out
from tests.students import PROGRAM, edited
from tests.support import ROOT, twentyone
from twentyone_widget.course import editions

TABLE_GAME = next(iter(TABLE.values()))
STARTER = (ROOT / "twentyone_widget/grading/handout/classic.txt").read_text()
# For each student: the file, what `attention` says, and whether reading gives a design mark.
HELD = {
    "colon": ("game.py", edited("while money > 0:", "while money > 0"), "expected ':'", False),
    "library": ("game.py", f"import not_installed\n{PROGRAM}", "not_installed", True),
    "assertion": ("game.py", f"assert 1 + 1 == 3\n{PROGRAM}", "AssertionError", True),
    "uncalled": ("game.py", PROGRAM.partition("if __name__")[0], "main", True),
    "pdf": ("game.pdf", "%PDF", "is not a .py or .ipynb file", False),
    "japanese": ("game.py", f"# あ、\n{PROGRAM}".encode("shift_jis"), "UTF-8", False),
    "damaged": ("game.ipynb", finished()[:500], "not a whole notebook", False),
    "empty": ("game.py", "", "is empty", False),
    "table": ("game.py", TABLE_GAME, "looks like the table game", True),
    "lesson": ("a.ipynb", json.dumps(editions.worked("06")), "looks like a lesson", False),
    "begun": (
        "game.py",
        STARTER.replace("deck = ", "bet = int(input(), 1)\n    deck = "),
        "0 for",
        True,
    ),
}
MARKED = {
    "right": PROGRAM,
    "starter": f"# By a student who did nothing.\n{STARTER}",
    "russian": f"# coding: cp1251\nassert 'Туз'.lower() == '\\u0442\\u0443\\u0437'\n{RIGHT}".encode(
        "cp1251"
    ),
    "chinese": f"# -*- coding: gbk -*-\nassert len('二十一点') == 4\n{RIGHT}".encode("gbk"),
    "plotter": f"import matplotlib.pyplot as plt\n{RIGHT}",
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    work = {name: case[:2] for name, case in HELD.items()}
    work |= {name: ("game.py", text) for name, text in MARKED.items()}
    numbered = list(enumerate(work, start=1))
    lines = [f'"{name.title()}, A.",{number},A,' for number, name in numbered]
    export = ["Student,ID,Section,Game (8)", "Points Possible,,,100", *lines]
    (folder / "export.csv").write_text("\n".join(export))
    files = {f"{name}a_{number}_9_{work[name][0]}": work[name][1] for number, name in numbered}
    assert grade(folder, files, "--gradebook", "export.csv").returncode == 0
    return folder / "out"


@pytest.mark.parametrize("name", HELD)
def test_work_that_no_run_could_mark_is_held_with_its_reason(out, name):
    row, (_, _, reason, has_design) = rows(out)[f"{name}a"], HELD[name]
    assert (row["mark"], row["behaviour"]) == ("", "")
    assert reason in row["attention"]
    assert bool(row["decomposition"]) == has_design
    page = page_of(out, f"{name}a")
    assert f"Feedback for {name.title()}, A." in page
    assert "No mark yet" in page and "exercises" not in page


def test_the_gradebook_has_only_marks_that_were_earned(out):
    assert in_gradebook(out) == {
        "Right, A.": "80",
        "Starter, A.": "0",
        **dict.fromkeys(["Russian, A.", "Chinese, A.", "Plotter, A."], "100"),
    }


def test_a_right_game_that_cannot_start_keeps_its_design_mark(out):
    assert int(rows(out)["librarya"]["decomposition"]) >= 7


def test_the_class_page_opens_with_who_needs_the_teacher_by_their_real_names(out):
    summary = (out / "class.html").read_text().partition('<h2 id="held">')[0]
    assert f"{len(HELD)} students with no mark" in summary
    assert "Assertion, A." in summary and "Right, A." not in summary.partition("worth a look")[0]
    assert "The median is <b>100</b>" in summary


def test_a_student_who_is_given_a_mark_no_longer_needs_attention(tmp_path):
    grade(tmp_path, {"ada.pdf": "%PDF"})
    type_overrides(tmp_path / "out", "ada,,50,")
    grade(tmp_path, {"ada.pdf": "%PDF"}, "--update")
    assert rows(tmp_path / "out")["ada"]["attention"] == ""
    assert "Every student has a mark." in (tmp_path / "out/class.html").read_text()


def test_a_damaged_resubmission_takes_the_earlier_mark_out_of_the_gradebook(tmp_path):
    grade(tmp_path, {"ada_1_10_game.py": PROGRAM})
    flags = ["--update", "--gradebook", "export.csv"]
    assert "Ada: 80, and now no mark" in grade(tmp_path, {"ada_1_11_a.ipynb": "{"}, *flags).stdout
    assert in_gradebook(tmp_path / "out") == {}


def test_the_classic_game_as_the_table_homework_is_held(tmp_path):
    flags = "--assignment", hand_out(tmp_path, 'game = "table"') / "assignment.toml"
    grade(tmp_path, {"ada.py": RIGHT}, *flags)
    row = rows(tmp_path / "out")["ada"]
    assert (row["mark"], row["status"]) == ("", "wrong-file")
    assert "looks like the classic game" in row["attention"]


def test_a_lesson_whose_only_exercise_cannot_be_read_is_held(tmp_path):
    broken = finished("08").replace("def play_round(cards):", "def play_round(cards)")
    blank = json.dumps(editions.for_students("08"))
    grade(tmp_path, {"ada.ipynb": broken, "bo.ipynb": blank}, "--lesson", "08")
    assert final_marks(tmp_path / "out") == {"ada": "", "bo": "0"}


def test_a_missing_lesson_counts_0_unless_a_file_may_have_been_meant_for_it(tmp_path):
    files = dict.fromkeys(["ada/a.ipynb", "bo/a.ipynb"], finished("02")) | {"bo/b.pdf": "%PDF"}
    grade(tmp_path, files, "--lesson", "02", "03")
    assert final_marks(tmp_path / "out") == {"ada": "50", "bo": ""}


def assert_stops(folder, files, flag):
    done = grade(folder, files)
    assert (done.returncode, (folder / "out").exists()) == (1, False)
    assert flag in done.stderr


@pytest.mark.parametrize(
    "names",
    [
        ["prog_3_44100_game.py", "prog_3_44101_game.py", "prog_3_44102_game.py"],
        ["prog_3_44100_game.py", "prog_3_44101_game.py", "program_4_44102_game.py"],
        ["hw_6_101_ada.py", "hw_6_102_bo.py", "lab_7_103_cy.py"],
        ["xyz_1234_55_ada.py", "xyz_1234_56_bob.pdf"],
        ["game.py", "main.py"],
        ["ada.py", "ada (1).py"],
    ],
)
def test_names_that_may_merge_students_stop_the_run_and_a_flag_parts_them(tmp_path, names):
    files = dict.fromkeys(names, "print(")
    assert_stops(tmp_path, files, "--system plain")
    grade(tmp_path, files, "--system", "plain")
    assert sorted(rows(tmp_path / "out")) == sorted(name.partition(".")[0] for name in names)


@pytest.mark.parametrize("form", ["{}.py", "{}/game.py"])
def test_a_folder_for_each_section_stops_the_run(tmp_path, form):
    names = [form.format(each) for each in ("monday/ada", "monday/bo", "friday/cy")]
    assert_stops(tmp_path, dict.fromkeys(names, ONE_ACE), "sections")


def test_notebooks_that_carry_other_rules_ask_for_the_assignment(tmp_path):
    book = filled(hand_out(tmp_path, '[rules]\nties = "dealer"'), RIGHT)
    (tmp_path / "homework/assignment.toml").unlink()
    assert_stops(tmp_path, {"ada.ipynb": nbformat.writes(book), "bo.py": RIGHT}, "--assignment")


@pytest.mark.parametrize("place", ["assignment.toml", "homework/assignment.toml"])
def test_an_assignment_nearby_is_asked_for_unless_it_changes_nothing(tmp_path, place):
    twentyone("assignment", (tmp_path / place).parent)
    usual = (tmp_path / place).read_text()
    (tmp_path / place).write_text(usual.replace('ties = "push"', 'ties = "dealer"'))
    assert_stops(tmp_path, {"ada.py": "print("}, "--assignment")
    (tmp_path / place).write_text(usual)
    assert grade(tmp_path, {"ada.py": "print("}).returncode == 0


def test_a_class_that_handed_in_other_lessons_stops_the_run(tmp_path):
    work = {path.name: path.read_text() for path in ROOT.glob("notebooks/0[23]_*")}
    files = {f"{who}/{name}": text for who in ("ada", "bo") for name, text in work.items()}
    assert_stops(tmp_path, files, "--lesson 02 03")
