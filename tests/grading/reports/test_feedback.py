"""What a student's page and the class page say."""

import re
import zipfile

import pytest

from tests.grading.submissions import finished, grade, page_of, rows, type_overrides
from tests.grading.test_homework import GAMES, RIGHT, hand_out
from tests.support import twentyone
from twentyone_widget.grading.marks import Deduction, FileResult, Marks, SavedFinding
from twentyone_widget.grading.reports import class_page, student_page
from twentyone_widget.grading.settings import Settings

TIES_WIN = RIGHT.replace("if me == them:", "if False:")


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    settings = "[rules]\ndealer_hits_soft = true\n[costs]\nwording = 0\nsoft = 0"
    programs = [
        GAMES["05_stops_at_21"],
        TIES_WIN,
        TIES_WIN.replace("You win.", "Won!"),
        GAMES["02_h_or_s"],
    ]
    files = {f"{name}_{n}_9_my game.py": programs[n - 1] for n, name in enumerate("abcd", start=1)}
    grade(folder, files, "--assignment", hand_out(folder, settings) / "assignment.toml")
    return folder / "out"


@pytest.mark.parametrize("student", "abcd")
def test_the_mark_is_100_less_the_deductions_on_the_page(out, student):
    costs = re.findall(r"\(-([\d.]+)\)</b>", page_of(out, student))
    assert float(rows(out)[student]["mark"]) == pytest.approx(100 - sum(map(float, costs)))


@pytest.mark.parametrize("student", "abc")
def test_the_page_shows_the_sum_that_gives_the_mark(out, student):
    page = page_of(out, student)
    costs = re.findall(r"\(-([\d.]+)\)</b>", page)
    assert "shows how many marks you lost" in page
    assert f"Your mark is 100 - {' - '.join(costs)} = {rows(out)[student]['mark']}." in page


def test_a_page_with_no_cost_shows_no_sum(out):
    assert "You start with 100 marks" not in page_of(out, "d")


def test_the_sum_is_not_called_the_mark_when_the_teacher_has_set_another(tmp_path):
    grade(tmp_path, {"ada.py": TIES_WIN})
    earned = rows(tmp_path / "out")["ada"]["mark"]
    type_overrides(tmp_path / "out", "ada,,12,")
    grade(tmp_path, {"ada.py": TIES_WIN}, "--update")
    page = page_of(tmp_path / "out", "ada")
    assert f"Our own checks gave 100 - 5 = {earned}." in page
    assert "Your mark is" not in page


def test_backticks_become_code_in_every_message_on_both_pages():
    result = FileResult(
        "06",
        "game.py",
        held="Held for `a<b`.",
        deductions=[Deduction(5, "About `title`", ["About `explanation`"], "About `topic`")],
        findings=[SavedFinding("poor-name", "game.py", 1, "About `finding`")],
        code={"game.py": "pass"},
    )
    marks = Marks(1, "ada", notes=["About `note`"], doubts=["About `doubt`"], results=[result])
    for page, names in [
        (student_page(marks), ["a&lt;b", "title", "explanation", "finding", "note"]),
        (class_page([marks], Settings(["06"], 1), []), ["a&lt;b", "topic", "doubt"]),
    ]:
        assert b"`" not in page
        for name in names:
            assert f"<code>{name}</code>" in page.decode()


def test_a_rule_that_costs_nothing_is_not_the_first_thing_to_do(out):
    page = page_of(out, "d")
    assert "Do this first" not in page
    assert page.index("These cost no marks") < page.index("Every line is worded")


def test_the_things_to_teach_again_are_the_rules_that_most_students_broke(out):
    page = (out / "class.html").read_text()
    topics = re.findall(r"<li>(.*?) <b>(\d) students?</b>", page)
    assert topics == [
        ("Equal totals are a push.", "2"),
        ("You draw for as long as you like, also on 21.", "1"),
    ]
    assert "as bust" not in page


def test_a_command_in_a_returned_program_can_be_run_as_it_stands(out):
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        lines = archive.read("for-b_2_9_feedback.py").decode().splitlines()
    commands = [line.lstrip("# ") for line in lines if "play(program=" in line]
    assert commands
    for command in commands:
        compile(command, "", "eval")


def test_a_file_name_with_a_space_is_quoted_for_cmd_and_for_a_unix_shell(tmp_path):
    (tmp_path / "my game.py").write_text(TIES_WIN)
    assert 'python "my game.py" ' in twentyone("check", tmp_path / "my game.py").stdout


def test_a_lesson_groups_students_by_exercise_and_cause(tmp_path):
    at_21 = finished("02").replace("hand_value(hand) > 21", "hand_value(hand) >= 21")
    grade(tmp_path, dict.fromkeys(["ada.ipynb", "bo.ipynb"], at_21), "--lesson", "02")
    page = (tmp_path / "out/class.html").read_text()
    assert "is_bust: students treat 21 as bust. <b>2 students</b>" in page
