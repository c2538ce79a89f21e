import csv
import json
import re
import subprocess
import sys
from dataclasses import asdict, replace
from itertools import product

import pytest

from tests.students import PROGRAM
from tests.support import twentyone
from twentyone_widget import console
from twentyone_widget.classic import STANDARD, Game, HouseRules
from twentyone_widget.grading.assignment import Assignment, read_assignment
from twentyone_widget.grading.handout import write_handout

HOUSES = [HouseRules(*each) for each in product(range(15, 20), (False, True), ("push", "dealer"))]
TIES = '[rules]\nties = "dealer"\n\n[weights]\nbehaviour = 75\ndesign = 25\n'


def settings(folder, text):
    (folder / "assignment.toml").write_text(text, "utf-8")
    return folder / "assignment.toml"


def test_the_first_settings_are_the_usual_ones(tmp_path):
    assert twentyone("assignment", tmp_path / "new").returncode == 0
    assert read_assignment(tmp_path / "new/assignment.toml") == Assignment()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_settings_are_read_as_people_save_them(tmp_path, encoding):
    (path := tmp_path / "a.toml").write_text(f"# Café\n{TIES}", encoding, newline="\r\n")
    assert read_assignment(path) == Assignment(HouseRules(ties="dealer"), 0.25)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("# [rule]\n[rule]", "line 2: There is no table [rule]. Did you mean rules?"),
        ("[rules]\n\ntie = 1", "line 3: [rules] has no key tie. Did you mean ties?"),
        ("[weights]\nbehavior = 1", "line 2: [weights] has no key behavior. Did you mean behav"),
        ("[rules]\ndesign = 1", "line 2: design belongs under [weights]"),
        ('ties = "push"', "line 1: ties belongs under [rules]"),
        ("[rules]\ndealer_stands_on = 21", "line 2: dealer_stands_on is a whole number from 15"),
        ("[rules]\nties = dealer", "line 2: Cannot read 'ties = dealer'. Write, for example, ties"),
        ("[rules]\ndealer_hits_soft = True", "dealer_hits_soft = true"),
        ('[rules]\nties = "push"\nties = "dealer"', "line 3: 'ties = \"dealer\"' repeats"),
        ("[rules", "line 1: Cannot read '[rules'. Write [rules]"),
        ("[weights]\nbehaviour = 1\ndesign = nan", "line 3: design is a number"),
        ("[weights]\ndesign = 30", "line 1: Give both"),
        ("[weights]\nbehaviour = 0\ndesign = 0", "at least one above 0"),
    ],
)
def test_a_mistake_names_its_line_and_what_would_be_right(tmp_path, text, said):
    with pytest.raises(ValueError, match=re.escape(said)):
        read_assignment(settings(tmp_path, text))


@pytest.mark.parametrize("house", HOUSES, ids=repr)
def test_the_sample_shows_each_changed_rule(tmp_path, capsys, house):
    lines = [f"{key} = {json.dumps(value)}" for key, value in asdict(house).items()]
    settings(tmp_path, "\n".join(["[rules]", *lines]))
    write_handout(tmp_path)
    seed = int(re.search(r"With the seed (\d+)", (tmp_path / "README.md").read_text("utf-8"))[1])
    typed = (tmp_path / "sample_input.txt").read_text().split()
    one_undone = [replace(house, **{key: usual}) for key, usual in asdict(STANDARD).items()]
    for rules in (house, STANDARD, *one_undone):
        console.play_classic(Game(seed, rules=rules), iter(typed))
        is_same = capsys.readouterr().out == (tmp_path / "sample_output.txt").read_text()
        assert is_same == (rules == house)


def test_the_starter_runs_on_its_seed_and_earns_next_to_nothing(tmp_path):
    write_handout(tmp_path)
    game = tmp_path / "game.py"
    runs = [subprocess.check_output([sys.executable, game, seed]) for seed in ("9", "9", "10")]
    assert runs[0] == runs[1] != runs[2]
    marks = json.loads(twentyone("check", game, "--json").stdout)
    assert marks["status"] == "marked"
    assert max(marks["behaviour"], marks["design"]) <= 1
    assert (
        "We found no question that offers you a card. This is what your program printed:"
        in marks["rules"][0]["message"]
    )


def test_a_second_run_refreshes_only_what_the_teacher_has_not_touched(tmp_path):
    write_handout(tmp_path)
    before = (tmp_path / "sample_output.txt").read_text()
    for name in ("README.md", "game.py"):
        (tmp_path / name).write_text("mine")
    settings(tmp_path, TIES)
    assert "The new version is README-new.md" in "".join(write_handout(tmp_path))
    assert "Equal totals go to the dealer" in (tmp_path / "README-new.md").read_text("utf-8")
    assert (tmp_path / "sample_output.txt").read_text() != before
    assert not (tmp_path / "game-new.py").exists()

    (tmp_path / "README-new.md").write_text("mine")
    (tmp_path / ".handout.json").write_text("damaged")
    assert "README-new-2.md" in "".join(write_handout(tmp_path))
    for name in ("README.md", "README-new.md", "game.py"):
        assert (tmp_path / name).read_text() == "mine"


def test_play_follows_the_assignment(tmp_path):
    path = settings(tmp_path, TIES)
    assert "Better luck" in twentyone("play", 142, "--assignment", path, typed="10\nn\n").stdout
    assert "a push" in twentyone("play", 142, typed="10\nn\n", cwd=tmp_path).stdout


def test_check_uses_the_settings_beside_the_file_unless_given_others(tmp_path):
    (game := tmp_path / "game.py").write_text(PROGRAM)
    (usual := tmp_path / "usual.toml").write_text("[rules]")
    path, said = settings(tmp_path, TIES), twentyone("check", game).stdout
    assert said.startswith(f"Using {path}. Ties go to the dealer.")
    assert re.findall(r"A rule is broken: (.*) \(-", said) == ["Equal totals go to the dealer."]
    assert twentyone("check", game, "--assignment", usual).returncode == 0


@pytest.mark.parametrize(("text", "mark"), [("[rules]", 10), (TIES, 9)])
def test_grade_uses_only_the_teachers_settings(tmp_path, text, mark):
    for student in ("ada", "bo"):
        (folder := tmp_path / "class" / student).mkdir(parents=True)
        (folder / "game.py").write_text(PROGRAM)
        settings(folder, "[rules]\ndealer_stands_on = 15")
    twentyone("grade", "class", "-o", "out", "--assignment", settings(tmp_path, text), cwd=tmp_path)
    rows = csv.DictReader((tmp_path / "out/grades.csv").read_text("utf-8-sig").splitlines())
    assert [float(row["behaviour"]) for row in rows] == [mark, mark]
