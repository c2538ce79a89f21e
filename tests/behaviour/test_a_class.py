"""The two marks for whole programs of every kind, through the real worker."""

import re
from types import SimpleNamespace

import pytest

from tests.students import PROGRAM, cell, edited, examples
from twentyone_widget import review
from twentyone_widget.grading import marking
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.supervisor import Supervisor

# The lowest and the highest mark for behaviour, and then for design.
BANDS = {
    "clean": (10, 10, 9, 10),
    "words": (9, 9.9, 9, 10),
    "one-rule": (6, 9, 9, 10),
    "one-rule-words": (6, 9, 9, 10),
    "one-rule-parts": (6, 9, 7, 8),  # a helper does only a part of some job
    "three-rules": (4, 7, 8, 10),
    "names": (10, 10, 5, 8),
    "one-global": (10, 10, 5, 8),
    "globals": (10, 10, 0, 4),
    "chained": (10, 10, 0, 4),
    "one-function": (10, 10, 0, 3),
    "starter": (0, 1, 0, 1),
}
CLASS = examples("class.txt")


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    def mark(text):
        folder = tmp_path_factory.mktemp("student")
        for name, code in re.findall(r"# file: (\S+)\n(.*?)(?=# file: |\Z)", text, re.S):
            (folder / name).write_text(code)
        is_table = (folder / "table.py").exists()
        path = folder / ("table.py" if is_table else "game.py")
        (work,) = marking.mark([path], table if is_table else classic).works
        ((rules,), (review,)) = work.games.values(), work.reviews.values()
        return SimpleNamespace(**vars(work), rules=rules, review=review)

    with Supervisor(Settings(["06"], 1)) as classic, Supervisor(Settings(["08"], 1)) as table:
        yield mark


def broken(work):
    return {rule.id for rule in work.rules.broken}


@pytest.mark.slow
@pytest.mark.parametrize(("label", "text"), CLASS, ids=[label[:30] for label, _ in CLASS])
def test_each_kind_of_program_gets_its_marks(marked, label, text):
    work = marked(text)
    low, high, least, most = BANDS[label.split()[0].removeprefix("table-")]
    assert low <= work.behaviour <= high, work.rules
    assert least <= work.design <= most, work.review
    assert 10 - sum(each.cost for each in work.review.findings) == pytest.approx(
        work.design, abs=0.5
    )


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
def test_one_bug_costs_only_its_own_rule_and_leaves_the_design_alone(marked, rule):
    work = marked(f"# file: game.py\n{edited(*BUGS[rule])}")
    assert broken(work) == {rule}, work.rules
    assert work.behaviour == (9.5 if rule in ("seed", "wording") else 9)
    assert work.design == marked(f"# file: game.py\n{PROGRAM}").design


def test_three_bugs_are_all_reported_each_with_a_hand(marked):
    text = PROGRAM
    for rule in ("tie", "deal", "dealer"):
        text = text.replace(*BUGS[rule])
    work = marked(f"# file: game.py\n{text}")
    assert (broken(work), work.behaviour) == ({"tie", "deal", "dealer"}, 7)
    tie = (
        "You get 10, 9. The dealer has 10, 9. You should neither win nor lose, but it made you win."
    )
    assert tie in [rule.judgement.message for rule in work.rules.broken]


def test_what_supplied_does_for_a_script_earns_nothing(marked):
    text = edited(
        "def prompt", "from twentyone_widget.supplied import hand_value as score\ndef prompt"
    )
    work = marked(f"# file: game.py\n{text}")
    assert broken(work) == {"aces", "faces"}
    assert "The supplied hand_value" in repr(work.review)


def test_review_with_run_gives_the_mark_that_check_gives(marked, tmp_path):
    (tmp_path / "game.py").write_text(PROGRAM)
    live = review(cell(PROGRAM, __name__="game")["main"], run=True)
    assert live.score == review(tmp_path / "game.py", run=True).score
    assert live.score == marked(f"# file: game.py\n{PROGRAM}").design
    assert [job.name for job in live.jobs if job.is_alone] == ["score a hand", "settle the result"]
    assert "inside play_hand (one of its 3 jobs)" in live._repr_html_()
