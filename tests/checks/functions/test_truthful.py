"""A check cannot be fooled, and says only what a run has shown."""

import re
from collections import Counter
from zlib import crc32

import pytest

from tests.grading.submissions import notebook
from tests.students import cell, examples, last_function
from tests.support import ROOT
from tests.verdicts import check_in_short, marks_of, saved
from twentyone_widget import check, solution, supplied
from twentyone_widget.cards import Card, Hand

TOLD = examples("told.txt")


@pytest.mark.parametrize(("label", "code"), TOLD, ids=[label for label, _ in TOLD])
def test_what_a_wrong_answer_is_told(label, code):
    name, *phrases = label.split(" | ")
    result = check(cell(code)[name])
    assert not result
    assert check_in_short(result) == saved("told.txt", code)
    for phrase in phrases:
        assert (phrase.removeprefix("never ") in result.message) != phrase.startswith("never ")


def test_each_phrase_that_must_never_be_said_is_one_that_we_could_say():
    """Otherwise, rewording a message would leave those tests with nothing to catch."""
    files = [path for end in ("py", "toml") for path in ROOT.glob(f"twentyone_widget/**/*.{end}")]
    ours = " ".join(path.read_text("utf-8") for path in files)
    phrases = re.findall(r"\| never (?!in \w+|line \d)([^|\n]*\S)", "\n".join(dict(TOLD)))
    assert len(phrases) > 15
    assert [phrase for phrase in phrases if phrase.strip(" |") not in ours] == []


def test_no_line_runs_that_the_students_code_would_not_run():
    names = cell(
        "notes, RESET = ['mine'], False\n"
        "class Note:\n"
        "    def __repr__(self): notes.clear(); return 'a note'\n"
        "def is_bust(hand):\n"
        "    note = Note()\n"
        "    if RESET: notes.clear()\n"
        "    return hand_value(hand) > 22"
    )
    assert check(names["is_bust"]).mistake == "wrong-answer"
    assert names["notes"] == ["mine"]


def test_an_emoji_before_a_question_does_not_make_it_inexact():
    code = "def wants_card():\n    print('🃏')\n    print(question)\n    return input() == 'y'"
    result = check(last_function(code, question="Do you want another card?[y/n]"))
    assert result.message == "`wants_card` is right on all 11 cases."


def test_the_same_mistake_twice_in_a_line_is_counted():
    code = "def wants_card():\n    print(question)\n    return input() == 'y'"
    result = check(last_function(code, question="Do you want another card ? [y/n]"))
    assert result.message.endswith("Yours has a space that should not be there, in two places.")


def cases_of(name):
    """Return the arguments that `check` tries, each with the right answer."""
    tried = []
    code = repr(solution(name)).replace(f"def {name}(", "def answer(")
    code += f"\ndef {name}(*args):\n    tried.append(args)\n    return answer(*args)"
    assert check(cell(code, tried=tried)[name])
    return [(args, getattr(supplied, name)(*args)) for args in tried]


def earns_its_point(name, code, seed):
    lesson = "02" if name in ("hand_value", "is_bust") else "03"
    marks = marks_of(notebook(code, twentyone={"lesson": lesson}), "--seed", seed)
    return next(entry["passed"] for entry in marks["exercises"] if entry["name"] == name)


def test_every_order_of_two_or_three_ranks_is_tried():
    hands = [hand for (hand,), _ in cases_of("hand_value")]
    assert len({tuple(card.rank for card in hand) for hand in hands if len(hand) <= 3}) == 2366


def test_the_cards_of_a_replay_could_come_from_one_deck():
    message = check(last_function("def outcome(a, b): return 'win'")).message
    cards = Hand(re.search(r'stacked\("(.*?)"', message)[1])
    assert len(set(cards)) == len(cards)


@pytest.mark.slow
def test_a_pass_earns_the_mark_on_any_seed_even_with_a_fault_that_the_lesson_misses():
    bets = {bet for (_, bet, _), _ in cases_of("settle")}
    unseen = min({*range(2, 200)} - bets)
    code = repr(solution("settle")).replace('== "win"', f'== "win" and bet != {unseen}')
    assert check(cell(code)["settle"])
    assert all(earns_its_point("settle", code, seed) for seed in range(40))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hand_value", "is_bust", "outcome", "settle"])
def test_memorised_answers_earn_no_mark(name):
    table = {crc32(repr(args).encode()): answer for args, answer in cases_of(name)}
    guess = Counter(table.values()).most_common(1)[0][0]
    code = f"from zlib import crc32\ntable = {table}\n"
    code += f"def {name}(*args): return table.get(crc32(repr(args).encode()), {guess!r})"
    assert check(last_function(code))
    assert not any(earns_its_point(name, code, seed) for seed in range(3))


def test_a_value_that_cannot_be_shown_does_not_break_the_explanation():
    code = "def card_value(card):\n    loop = []\n    loop.append(loop)\n    return 10**5000"
    assert check(last_function(code, Card=Card)).mistake == "wrong-type"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a", "b"])
def test_right_answers_that_were_written_without_seeing_the_checks_pass(name):
    for label, code in examples(f"answers/right_{name}.txt"):
        assert check(cell(code)[label.partition(" ")[0]]), label


@pytest.mark.slow
@pytest.mark.parametrize("name", "abcdef")
def test_wrong_answers_that_were_written_without_seeing_the_checks_fail(name):
    for label, code in examples(f"answers/wrong_{name}.txt"):
        result = check(cell(code)[label.partition(" ")[0]])
        assert check_in_short(result) == saved(f"answers/wrong_{name}.txt", code), label
        assert result.passed == label.endswith("(passes, with a remark)"), label
        assert "\n" in result.message, label
