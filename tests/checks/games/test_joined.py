"""The table game as homework, with cards of its own and a seat for the user."""

import json

import pytest

from tests.students import busy_for, cell, examples
from tests.support import twentyone
from tests.verdicts import marks_in_short, marks_of, rules_that_are, saved
from twentyone_widget import check, solution

PROGRAMS = examples("joined.txt")
IN_OTHER_WORDS = ("27", "31")  # their logs are nothing like the sample, so they go to a person
WORKED = repr(solution("table_game"))


def table_marks(text):
    return marks_of(text, "--lesson", "08c")


def changed(*edits):
    text = WORKED
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text + "\ntable_game(None)\n"


@pytest.mark.slow
@pytest.mark.parametrize(("label", "text"), PROGRAMS, ids=[label[:2] for label, _ in PROGRAMS])
def test_each_program_breaks_just_the_rules_of_its_label(label, text):
    marks, rules = table_marks(text), label.split("|")[1].split()
    if label[:2] in IN_OTHER_WORDS:
        assert marks["mark"] is None
        assert "We could not" in marks["attention"][0]
    else:
        assert rules_that_are("broken", marks) == sorted({*rules} - {"none", "unfinished"})
        assert marks["mark"] is not None or "unfinished" in rules
    assert marks_in_short(marks) == saved("joined.txt", text)


HOW_MANY = 'for _ in range(int(input("How many rounds? "))):'
ALL_BUST = (
    "        best = 0\n",
    "        best = min(p.total for p in self.players if p.total < 22) - 1\n",
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("broken", "edits"),
    [
        ("", ['Game("Ada")', 'Game("Player 4")']),
        ("", ['Game("Ada")', 'Game(input("Who are you? "))']),
        ("", ["answer = input()", 'answer = input()\n        print("Wins: Manny 1\\nMoe 2")']),
        ("", ["self.total < 17", "self.total < 22 and random.random() < 0.6"]),
        (
            "wording",
            [
                'while answer == "y":',
                HOW_MANY,
                'print("Play another round?[y/n]")',
                "",
                "answer = input()",
                "",
                "takes a card",
                "gets a card",
            ],
        ),
        ("answers", ['return input() == "y"', 'return input() == "n"']),
        ("answers", ["if self.total > 21:", "if self.total >= 21:"]),
        (
            "hidden",
            [
                'if self.is_person:\n            print(f"{self.name} takes {card} (',
                'if False:\n            print(f"(',
            ],
        ),
        ("totals", ["waiting.append(player)", "waiting.append(player); player.total += 1"]),
        ("turns", ["waiting.append(player)", "waiting.insert(0, player)"]),
        ("tie", ["elif player.total == best:", "elif False:"]),
        ("bust", ALL_BUST),
        ("cards", ["9, 10, 10, 10, 10]", "9, 10, 10, 10, 10, 10]"]),
        (
            "cards",
            ["        self.dealer.deal(", "        random.seed(3)\n        self.dealer.deal("],
        ),
        ("wording", ["{winner.name} wins", "{winner.name} {winner} wins"]),
        ("rounds", ['while answer == "y":', "while answer:"]),
    ],
)
def test_one_fault_breaks_one_rule(broken, edits):
    marks = table_marks(changed(*edits))
    assert rules_that_are("broken", marks) == broken.split()
    assert marks["mark"] is not None


@pytest.mark.slow
def test_a_right_game_that_is_slow_goes_to_a_person_and_gets_no_zero(tmp_path):
    (tmp_path / "game.py").write_text(f"import random\n{busy_for(0.7)}{changed()}")
    found = json.loads(twentyone("check", tmp_path / "game.py", "--json").stdout)
    assert (found["status"], found["mark"]) == ("marked", None)
    assert "more than 25 seconds" in found["attention"][0]


def test_a_mark_repeats_whatever_seeds_the_program_uses():
    text = changed("random.choice", "random.Random().choice", "elif player.total == best", "elif 0")
    assert table_marks(text) == table_marks(text)


def test_cards_that_cannot_be_seeded_go_to_a_person():
    marks = table_marks(changed("random.choice", "random.SystemRandom().choice"))
    assert "different cards on each run" in marks["attention"][0]


def test_the_packages_own_game_earns_nothing():
    code = """from twentyone_widget import console, table
def table_game(seed):
    console.play_table(table.Game(seed, name="Ada"), None, iter(input, None))"""
    assert "package's own answer" in check(cell(code)["table_game"]).message


def test_check_knows_the_game_without_an_assignment_and_classes_earn_full_marks(tmp_path):
    (tmp_path / "game.py").write_text(changed())
    marks = json.loads(twentyone("check", tmp_path / "game.py", "--json").stdout)
    assert (marks["lesson"], marks["mark"]) == ("08c", 100)
