"""What the lessons promise of each other."""

import ast
import json
import re

import pytest

from tests.students import cell, examples, last_function
from tests.support import twentyone
from twentyone_widget import check, extract, review, solution
from twentyone_widget.course import changes, editions

FINISHED = {label: text.split("# ---- lesson 08") for label, text in examples("finished_plans.txt")}
# Beyond variables, if, loops, lists and functions: how it looks, and the words that teach it.
TAUGHT = {
    r"for _ in": "`_` is the usual name",
    r" in \[.*\]:\n +return": "whether a value is in a list",
    r"\bassert ": "starts with `assert`",
    r"return \w+(\[.*\])?, \w": "return two results",
    r"\bf[\"']": "*f-string*",
    r"while True": "`while True:` repeats",
    r"^ *with ": "indented under `with",
    r"\bbreak\b": "`break` leaves",
    r"\w+ <=? \w+ <=? \w+": "`a < b <= c` is short",
    r"\+=": "`total += 5` is short",
    r" is None": "`seat is None`",
    r"\.join\(": '`", ".join(parts)`',
    r"\] \* ": "`[0] * 3`",
    r"import random": "`import random`",
    r"^class ": "A *class*",
    r"\w\[-\d|\w\[\w*:|lambda|\[\w+ for |:=|^ *(try|global|yield)\b| if .* else ": "never",
}


def sources(notebook, kind):
    return ["".join(each["source"]) for each in notebook["cells"] if each["cell_type"] == kind]


def test_no_lesson_uses_python_that_it_has_not_taught():
    said = ""
    for lesson in map(editions.lesson_of, editions.lesson_files()):
        worked = editions.worked(lesson)
        said += "".join(sources(worked, "markdown"))
        code = "\n".join(ast.unparse(ast.parse(each)) for each in sources(worked, "code"))
        code = re.sub(r'""".*?"""', "", code)
        for looks, words in TAUGHT.items():
            is_taught = words != "never" and words in said
            assert is_taught or not re.search(looks, code, re.M), (lesson, looks)


def test_lesson_00_is_only_play():
    for code in sources(editions.worked("00"), "code"):
        assert re.fullmatch(r"(from .*\n\n)?play\w*\(.*\)", code)


@pytest.mark.parametrize("label", FINISHED)
def test_a_plan_that_passes_is_finished_for_full_marks_unless_it_was_warned(label):
    plan, program = map(last_function, FINISHED[label])
    verdict = check(plan)
    assert verdict
    assert check(program)
    assert review(program, run=True).score == 10 or "But for full marks" in verdict.message


def test_most_plans_need_no_warning():
    messages = [check(last_function(plan)).message for plan, _ in FINISHED.values()]
    assert sum("But for" in each for each in messages) <= 2


def plan_with(*edits):
    notebook = editions.worked("07b")
    (plan,) = (each for each in notebook["cells"] if "def plan_round" in "".join(each["source"]))
    plan["source"] = "".join(plan["source"])
    for old, new in edits:
        assert old in plan["source"]
        plan["source"] = plan["source"].replace(old, new)
    return notebook, last_function(plan["source"])


SAYS_ONLY_THE_WINNER = [
    ("Rules 9 and 10.", "Rule 10."),
    ("assert wants", 'def say_winner(winner):\n    "Rule 9."\n\n\nassert wants'),
    ("    report(names", "    say_winner(winner)\n    report(names"),
]


def test_a_stub_that_could_not_print_its_line_gets_its_point_and_a_warning(tmp_path):
    notebook, plan = plan_with(*SAYS_ONLY_THE_WINNER)
    assert (
        "Rule 9 prints the names and totals, which its stub does not have." in check(plan).message
    )
    (tmp_path / "plan.ipynb").write_text(json.dumps(notebook))
    assert twentyone("check", tmp_path / "plan.ipynb").returncode == 0


def test_a_winner_may_bring_its_name_and_total_along():
    pair = [("find_winner(totals)", "find_winner(names, totals)"), ("return 1", 'return "Moe", 20')]
    assert check(plan_with(*SAYS_ONLY_THE_WINNER, *pair)[1])


def test_dealing_and_taking_turns_in_one_loop_gets_a_warning():
    steps = "totals = deal_round(cards, names)\n    totals = take"
    looped = "for name in names:\n        totals = deal_round(cards, names)\n        totals = take"
    verdict = check(plan_with((steps, looped))[1])
    assert "One loop does dealing and taking turns." in verdict.message


def test_a_blank_game_gets_no_lecture_on_design():
    assert repr(review(last_function("def main(seed): ..."), run=True)) == "`main` has no body yet."


@pytest.fixture
def one_copy():
    """Lesson 08b's game as a student edits it in place, and the notebook that they hand in."""
    changes._definitions_by_rules.clear()  # noqa: SLF001
    notebook = editions.for_students("08b")
    code = [each for each in notebook["cells"] if each["cell_type"] == "code"]
    code[1]["source"] = sources(editions.worked("08b"), "code")[1]
    exercises = [each for each in code if "check(" in each["source"]]
    for each in exercises:
        each["source"] = each["source"].replace("...", "untangled(seed)")

    def edit(old="", new=""):
        assert old in code[1]["source"]
        code[1]["source"] = code[1]["source"].replace(old, new)
        names = cell(code[1]["source"])
        return cell("\n".join(each["source"].partition("check(")[0] for each in exercises), **names)

    return edit, notebook


SOFT = (
    "while best_total(hand) < 17:",
    "while best_total(hand) < 17 or hand.value_ace1() == 7 != best_total(hand):",
)
TIES = "player_total < dealer_total <= 21", "player_total <= dealer_total <= 21"


def test_one_copy_edited_in_place_is_counted_truly_and_earns_both_points(one_copy, tmp_path):
    edit, notebook = one_copy
    assert "has noted your functions" in check(edit()["soft_17"]).message
    assert "1 of your 9 functions:\n    draw_for_dealer:" in check(edit(*SOFT)["soft_17"]).message
    both = edit(*TIES)
    assert "1 of your 9 functions:\n    winnings:" in check(both["dealer_wins_ties"]).message
    assert check(both["soft_17"])
    (tmp_path / "08b.ipynb").write_text(json.dumps(notebook))
    marks = json.loads(twentyone("check", tmp_path / "08b.ipynb", "--json").stdout)
    assert (marks["points"], marks["mark"]) == (2, 100)


def test_a_change_that_no_check_saw_coming_is_not_counted(one_copy):
    assert (
        "cannot list the functions that you edited" in check(one_copy[0](*SOFT)["soft_17"]).message
    )


def test_the_second_change_alone_breaks_only_the_rule_of_the_first(one_copy, tmp_path):
    edit, notebook = one_copy
    edit(*TIES)
    (tmp_path / "08b.ipynb").write_text(json.dumps(notebook))
    marks = json.loads(twentyone("check", tmp_path / "08b.ipynb", "--json").stdout)
    assert {each["name"] for each in marks["rules"] if not each["passed"]} == {"soft"}


def test_one_box_becomes_seven_and_full_marks_leave_nothing_to_fix():
    (code,) = (each for each in sources(editions.worked("07"), "code") if "def tangled" in each)
    code = code.replace("tangled", "untangled")
    for name, first, last in [
        ("settle", "        if pt > 21 or", "            m = m + b"),
        ("dealer_turn", '        print("Dealer has', "                ht = h.value_ace1()"),
        ("player_turn", "        pt = p.value_ace11()", "                pt = p.value_ace1()"),
        ("deal", "        d.shuffle()", '        print("The dealer is'),
        ("take_bet", "        b = -1", "            b = int(input())"),
    ]:
        helpers, top = code.split("def untangled")
        lines = f"def untangled{top}".splitlines()
        start, end = (
            next(n for n, e in enumerate(lines, 1) if e.startswith(s)) for s in (first, last)
        )
        code = helpers + extract(last_function("\n".join(lines)), start, end, name).code
    adding_up = r"( +)(\w+) = (\w)\.value_ace11\(\)\n.*\n.*value_ace1\(\)"
    code = re.sub(adding_up, r"\1\2 = total_of(\3)", code)
    for letter, word in zip("bdhmp", ["bet", "deck", "dealer", "money", "player"], strict=True):
        code = re.sub(rf"(?<![\w'])({letter})(t?)\b", rf"{word}\2", code)
    scoring = repr(solution("untangled")).partition("def get_bet")[0]
    game = last_function(scoring.replace("best_total", "total_of") + code)
    found = review(game, run=True)
    assert check(game)
    assert (len({box.name for box in found.boxes}), found.score, found.findings) == (7, 10, [])
