"""The manual's commands and code, as printed, in order and in a real shell. Also its links."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest

from tests.example_class import DISPUTED, PROGRAMS, hand_in
from tests.grading.submissions import notebook, zipped
from tests.grading.test_homework import filled
from tests.students import PROGRAM, cell, edited
from tests.support import ROOT, SAMPLE_IN, SAMPLE_OUT
from twentyone_widget import HouseRules, check, odds, solution
from twentyone_widget.checks.games import COSTS, TABLE_RULES, classic_rules_for

TIES_LOSE = edited('"push" if mine == theirs', '"lose" if mine == theirs')
EXPORT = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Twenty-one (8)
    Points Possible,,,,,10.00,100.00
"Clubs, King",101,1,k,A,9.00,
"Hearts, Queen",102,2,q,A,8.00,
"Spades, Jack",103,3,j,A,7.00,
"Diamonds, Ace",104,4,a,A,6.00,
"""


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.S)
    return [line.strip() for block in blocks for line in block.strip().splitlines()]


def shell(command, folder, typed=""):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": folder, "env": os.environ | {"PATH": path}, "input": typed, "text": True}
    return subprocess.run(command, shell=True, capture_output=True, **options)


def download(folder, files):
    with ZipFile(folder / "submissions.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def column(path, key, name):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row[name] for row in csv.DictReader(file) if row[key]}


def change(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_the_readmes_python_runs():
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.S)
    names = cell(code)
    assert names["check"](names["is_bust"]).mistake == "bust-at-21"


def test_the_readmes_commands(tmp_path):
    for name in ("any_program.py", "my_game.py"):
        (tmp_path / name).write_text(PROGRAM)
    download(tmp_path, {"ada.py": PROGRAM})
    said = ""
    for command in commands("README.md"):
        if command.startswith("make"):  # these install and serve, and have tests of their own
            done = shell(command.replace("make", "make --dry-run", 1), ROOT)
        else:
            done = shell(command, tmp_path, SAMPLE_IN)
        assert done.returncode == 0, (command, done.stderr)
        said += done.stdout
    assert SAMPLE_OUT in said
    assert (tmp_path / "homework/game.py").exists()
    assert column(tmp_path / "marks/grades.csv", "student", "behaviour") == {"ada": "10"}


def test_a_teachers_week_ends_with_the_right_gradebook(tmp_path):
    set_it, check_it, mark_it, update_it = commands("docs/teaching.md")[:4]

    def run(command):
        done = shell(command, tmp_path)
        assert done.returncode == 0, (command, done.stdout, done.stderr)
        return done.stdout

    def gradebook():
        marks = column(tmp_path / "marks/gradebook.csv", "ID", "Twenty-one (8)")
        return {student: float(mark) for student, mark in marks.items()}

    run(set_it)
    change(tmp_path / "homework/assignment.toml", 'ties = "push"', 'ties = "dealer"')
    change(tmp_path / "homework/assignment.toml", "# [costs]\n# wording", "[costs]\nwording")
    assert "The rule wording costs 0 marks." in run(set_it)
    assert shell(check_it, tmp_path).returncode == 1  # the starter is not yet a game
    (tmp_path / "homework/game.py").write_text(TIES_LOSE)
    seen = float(re.search(r"Mark: ([\d.]+) out of 100", run(check_it))[1])

    on_time = {
        "clubsking_101_9001_game.ipynb": nbformat.writes(filled(tmp_path / "homework", TIES_LOSE)),
        "heartsqueen_102_9002_game.py": PROGRAM,
        "spadesjack_103_9003_game.py": PROGRAM,
    }
    download(tmp_path, on_time)
    (tmp_path / "export.csv").write_text(EXPORT)
    assert "Ties go to the dealer." in run(mark_it)
    copies = column(tmp_path / "marks/grades.csv", "student", "attention")
    assert [student for student in copies if copies[student]] == [
        "clubsking",
        "heartsqueen",
        "spadesjack",
    ]
    one_rule_less = seen - 5
    assert gradebook() == {"101": seen, "102": one_rule_less, "103": one_rule_less}

    change(tmp_path / "marks/overrides.csv", "spadesjack,103,,", "spadesjack,103,91,Well argued.")
    late = ["heartsqueen_LATE_102_9010_game-1.py", "diamondsace_LATE_104_9011_game.py"]
    download(tmp_path, on_time | dict.fromkeys(late, TIES_LOSE))
    run(update_it)
    assert gradebook() == {"101": seen, "102": seen, "103": 91, "104": seen}
    assert (tmp_path / "export.csv").read_text() == EXPORT
    with ZipFile(tmp_path / "marks/feedback.zip") as feedback:
        assert len(feedback.namelist()) == 4
        assert b"Well argued." in feedback.read("for-spadesjack_103_9003_feedback.py")


def test_the_guides_table_game(tmp_path):
    set_it, mark_it = commands("docs/teaching.md")[4:6]
    assert shell(set_it, tmp_path).returncode == 0
    program = repr(solution("table_game")).replace("table_game", "main")
    work = nbformat.writes(filled(tmp_path / "table", program))
    zipped(
        tmp_path / "table.zip",
        {"ada.ipynb": work, "bo.py": (tmp_path / "table/game.py").read_text()},
    )
    assert shell(mark_it, tmp_path).returncode == 0
    assert column(tmp_path / "table-marks/grades.csv", "student", "mark") == {
        "ada": "100",
        "bo": "0",
    }


def test_the_guides_own_exercise(tmp_path):
    build_it, mark_it = commands("docs/teaching.md")[6:]
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/teaching.md").read_text(), re.S)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/names.ipynb").write_text(notebook(code))
    assert shell(build_it, tmp_path).returncode == 0
    blank = (tmp_path / "week1/names.ipynb").read_text()
    done = blank.replace("...", "return ''.join(w[0] for w in name.title().split())")
    zipped(tmp_path / "week1.zip", {"ada.ipynb": done, "bo.ipynb": blank})
    assert shell(mark_it, tmp_path).returncode == 0
    assert column(tmp_path / "week1-marks/grades.csv", "student", "mark") == {
        "ada": "100",
        "bo": "0",
    }


PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def shown_outputs(page, language="sh"):
    """Each block of code that the page follows with its output."""
    pattern = rf"```{language}\n([^`]*)```\n\n```text\n(.*?)```"
    return re.findall(pattern, (ROOT / page).read_text(), re.S)


def assert_is_as_shown(actual, shown):
    """In the manual, ... stands for any text."""
    pattern = ".*".join(map(re.escape, re.split(r"\s*\.\.\.\s*", shown.strip())))
    assert re.fullmatch(pattern, actual.strip(), re.S), actual


@pytest.mark.slow
def test_the_guide_shows_what_its_commands_print(tmp_path):
    hand_in(tmp_path)
    override = re.search(r"```csv\n.*\n(.*)", (ROOT / "docs/teaching.md").read_text())[1]
    steps = shown_outputs("docs/teaching.md") + shown_outputs("docs/grading.md")
    assert len(steps) == 4
    for command, shown in steps:
        if "--update" in command:
            change(tmp_path / "marks/overrides.csv", "spadesjack,102,,", override)
        assert_is_as_shown(shell(command, tmp_path).stdout, shown)


@pytest.mark.slow
def test_the_disputed_mark_and_its_two_fixes(tmp_path):
    ((command, shown),) = shown_outputs("docs/marks.md")
    one_fix = DISPUTED.replace('time.")\n        return 0', 'time.")\n        return -bet')
    outputs = []
    for program in (DISPUTED, one_fix, PROGRAMS["01"]):
        (tmp_path / "game.py").write_text(program)
        outputs.append(shell(command, tmp_path).stdout)
    assert_is_as_shown(outputs[0], shown)
    assert [re.search(r"Mark: (\d+)", output)[1] for output in outputs] == ["75", "95", "100"]


@pytest.mark.parametrize("page", ["docs/course.md", "docs/strategy.md"])
def test_a_page_shows_what_its_python_gives(page):
    ((code, shown),) = shown_outputs(page, "python")
    *before, last = code.strip().splitlines()
    names = cell("\n".join([*before, f"result = {last}"]), check=check, odds=odds)
    assert_is_as_shown(repr(names["result"]), shown)


def test_the_lecture_runs_and_its_answers_are_right():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/lecture.md").read_text(), re.S)
    names = cell("\n".join(blocks))
    assert names["turn"]() == ([10, 4, 5], 14)
    cuts = [names["extract"](names["report"], first, 5) for first in (3, 4)]
    assert [(sorted(cut.needs), cut.gives) for cut in cuts] == [
        (["values"], ["total"]),
        (["total", "values"], ["total"]),
    ]
    with pytest.raises(ValueError, match="if"):
        names["extract"](names["report"], 6, 6)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', page.read_text())
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            anchors = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in anchors, (path, anchor)


def test_the_tour_names_files_that_exist():
    text = (ROOT / "docs/development.md").read_text()
    paths = re.findall(r"\b[a-z_]+/[a-z_/]*[a-z_]+\.(?:py|js|toml|txt|sh)\b", text)
    assert len(paths) > 30
    folders = ROOT, ROOT / "twentyone_widget"
    assert [path for path in paths if not any((top / path).exists() for top in folders)] == []


def test_the_rules_and_costs_on_the_page_are_the_markers():
    page = (ROOT / "docs/marks.md").read_text()
    for game, rules in {"classic": classic_rules_for(HouseRules()), "table": TABLE_RULES}.items():
        for name, sentence in rules.items():
            assert f"| {sentence} | `{name}` | {COSTS[game][name]:g} |" in page
