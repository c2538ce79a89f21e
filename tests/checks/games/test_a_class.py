"""The two marks for whole programs of every kind, as `twentyone check` gives them."""

import pytest

from tests.students import PROGRAM, cell, edited, examples
from tests.verdicts import marks_in_short, marks_of, rules_that_are, saved
from twentyone_widget import review

# The lowest and the highest mark for behaviour, and then for design.
BANDS = {
    "clean": (10, 10, 9, 10),
    "words": (9, 9.9, 9, 10),
    "one-rule": (6, 9.5, 9, 10),
    "one-rule-words": (6, 9, 9, 10),
    "one-rule-parts": (6, 9, 7, 8),  # a helper does only a part of some job
    "three-rules": (4, 7, 8, 10),
    "names": (10, 10, 5, 8),
    "one-global": (10, 10, 5, 8),
    "globals": (10, 10, 0, 4),
    "chained": (10, 10, 0, 4),
    "one-function": (10, 10, 0, 3),
}
# Where the table of deductions disagrees with the label's band, this is its mark for design.
OUTSIDE_THEIR_BAND = {"03": 8, "26": 9, "29": 5, "45": 10}
FOR_A_PERSON = ("35", "36", "41")  # two that play no game, and one with a log in other words
CLASS = examples("class.txt")


@pytest.mark.slow
@pytest.mark.parametrize(("label", "text"), CLASS, ids=[label[:30] for label, _ in CLASS])
def test_each_kind_of_program_gets_its_marks(label, text):
    marks = marks_of(text)
    kind, number = label.split(":")[0].removeprefix("table-").split()
    if number in FOR_A_PERSON:
        assert marks["mark"] is None
    else:
        low, high, least, most = BANDS[kind]
        assert low <= marks["behaviour"] <= high, marks["rules"]
        if number in OUTSIDE_THEIR_BAND:
            assert marks["design"] == OUTSIDE_THEIR_BAND[number]
        else:
            assert least <= marks["design"] <= most, marks["findings"]
    assert marks_in_short(marks) == saved("class.txt", text)


@pytest.fixture(scope="module")
def design_of_the_right_program():
    return marks_of(PROGRAM)["design"]


BUGS = {
    "tie": ('"push" if mine == theirs else "win"', '"win"'),
    "deal": ("(me, house, me, house)", "(me, me, house, house)"),
    "shuffle": ("    deck.shuffle()\n", ""),
    "money": ("money += bet", "money + bet"),
    "end": ("while money > 0", "while money > 1"),
    "draw": ("score(me) <= limit and prompt", "score(me) < limit and prompt"),
    "dealer": ("score(house) < 17", "score(house) < 16"),
    "after-bust": ("score(me) <= limit and score(house)", "score(house)"),
    "aces": ("while total > limit and aces", "if total > limit and aces"),
    "seed": ("Deck(seed)", "Deck(9)"),
    "start": ("Deck(seed), 100", "Deck(seed), 500"),
    "wording": ("You win.", "You win!"),
}


@pytest.mark.slow
@pytest.mark.parametrize("rule", BUGS)
def test_one_bug_costs_only_its_own_rule_and_leaves_the_design_alone(
    rule, design_of_the_right_program
):
    marks = marks_of(edited(*BUGS[rule]))
    assert rules_that_are("broken", marks) == [rule], marks["rules"]
    lost = {"seed": 0.5, "wording": 0.5, "dealer": 2, "money": 4}  # unpaid bets hide `end`
    assert marks["behaviour"] == 10 - lost.get(rule, 1)
    assert marks["design"] == design_of_the_right_program


def test_three_bugs_are_all_reported_each_with_a_hand():
    text = PROGRAM
    for rule in ("tie", "deal", "dealer"):
        text = text.replace(*BUGS[rule])
    marks = marks_of(text)
    assert (rules_that_are("broken", marks), marks["behaviour"]) == (["deal", "dealer", "tie"], 6)
    tie = (
        "You get 10, 9. The dealer has 10, 9. "
        "You should neither win nor lose, but your program made you win."
    )
    assert tie in [rule["message"] for rule in marks["rules"]]


def test_what_supplied_does_for_a_script_earns_nothing():
    text = edited(
        "def prompt", "from twentyone_widget.supplied import hand_value as score\ndef prompt"
    )
    marks = marks_of(text)
    assert rules_that_are("broken", marks) == ["aces", "faces"]
    assert "uses the supplied `hand_value`" in str(marks["findings"])


def test_review_with_run_gives_the_mark_that_check_gives(tmp_path, design_of_the_right_program):
    (tmp_path / "game.py").write_text(PROGRAM)
    live = review(cell(PROGRAM, __name__="game")["main"], run=True)
    assert live.score == review(tmp_path / "game.py", run=True).score
    assert live.score == design_of_the_right_program
    assert 10 - sum(each.cost for each in live.findings) == pytest.approx(live.score, abs=0.5)
    assert [job.name for job in live.jobs if job.is_alone] == ["score a hand", "settle the result"]
    assert "inside play_hand (one of its 3 jobs)" in live._repr_html_()
