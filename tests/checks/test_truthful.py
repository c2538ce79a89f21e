"""A check cannot be fooled, and says only what a run has shown."""

import re
from collections import Counter
from random import Random

import pytest

from tests.students import cell, examples, last_function
from twentyone_widget import check, solution
from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.checks import SUPPLIED, Attempt, Compared, Difference, Failure, Symptom
from twentyone_widget.checks.causes.evidence import Evidence
from twentyone_widget.checks.causes.explaining import FINDERS
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.running import record

COMPARED = [name for name, each in EXERCISES.items() if isinstance(each, Compared)]
TOLD = examples("told.txt")


@pytest.mark.parametrize(("label", "code"), TOLD, ids=[label for label, _ in TOLD])
def test_what_a_wrong_answer_is_told(label, code):
    name, *phrases = label.split(" | ")
    verdict = check(cell(code)[name])
    assert not verdict
    for phrase in phrases:
        assert (phrase.removeprefix("never ") in verdict.message) != phrase.startswith("never ")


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
    verdict = check(last_function(code, question="Do you want another card?[y/n]"))
    assert verdict.message == "wants_card is right on all 11 cases."


def test_the_same_slip_twice_in_a_line_is_counted():
    code = "def wants_card():\n    print(question)\n    return input() == 'y'"
    verdict = check(last_function(code, question="Do you want another card ? [y/n]"))
    assert verdict.message.endswith("Yours has a space too many, in two places.")


@pytest.mark.parametrize("name", COMPARED)
def test_a_real_deck_could_deal_every_case(name):
    for case in EXERCISES[name].cases(Random(5)):
        hands = [arg.order if isinstance(arg, Deck) else arg for arg in case.args]
        cards = Counter(card for hand in hands if isinstance(hand, Hand | tuple) for card in hand)
        assert max(cards.values(), default=1) == 1, case


def test_every_order_of_two_or_three_ranks_is_tried():
    hands = [trial.case.args[0] for trial in EXERCISES["hand_value"].trials]
    assert len({tuple(card.rank for card in hand) for hand in hands if len(hand) <= 3}) == 2366


def test_the_cards_of_a_replay_could_come_from_one_deck():
    message = check(last_function("def outcome(a, b): return 'win'")).message
    cards = Hand(re.search(r'stacked\("(.*?)"', message)[1])
    assert len(set(cards)) == len(cards)


def test_a_tick_earns_the_mark_on_any_seed_even_with_a_fault_that_the_lesson_misses():
    exercise = EXERCISES["settle"]
    unseen = next(
        bet for bet in range(2, 200) if all(t.case.args[1] != bet for t in exercise.trials)
    )
    code = repr(solution("settle")).replace('== "win"', f'== "win" and bet != {unseen}')
    function = cell(code)["settle"]
    assert check(function)
    assert all(exercise.check(function, seed) for seed in range(40))


@pytest.mark.parametrize("name", ["hand_value", "is_bust", "outcome", "settle"])
def test_answers_that_were_learnt_by_heart_earn_no_mark(name):
    exercise = EXERCISES[name]
    table = {repr(trial.case.args): trial.run.value for trial in exercise.trials}
    guess = Counter(table.values()).most_common(1)[0][0]
    code = f"def {name}(*args): return table.get(repr(args), guess)"
    function = last_function(code, table=table, guess=guess)
    assert check(function)
    assert not any(exercise.check(function, seed) for seed in range(3))


def test_a_value_that_cannot_be_shown_does_not_spoil_the_explanation():
    code = "def card_value(card):\n    loop = []\n    loop.append(loop)\n    return 10**5000"
    assert check(last_function(code, Card=Card)).mistake == "wrong-type"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a", "b"])
def test_right_answers_that_were_written_without_sight_of_the_checks_pass(name):
    for label, code in examples(f"answers/right_{name}.txt"):
        assert check(cell(code)[label.partition(" ")[0]]), label


@pytest.mark.slow
@pytest.mark.parametrize("name", "abcdef")
def test_wrong_answers_that_were_written_without_sight_of_the_checks_fail(name):
    for label, code in examples(f"answers/wrong_{name}.txt"):
        verdict = check(cell(code)[label.partition(" ")[0]])
        assert verdict.passed == label.endswith("(passes, with a remark)"), label
        assert "\n" in verdict.message, label


def causes_seen_in(exercise, function):
    for model in exercise.trials[:: len(exercise.trials) // 4 + 1]:
        args, answers = model.case.fresh_args(), model.case.answers
        recording = record(function, *args, answers=answers, also=SUPPLIED)
        again = Attempt(model.case, recording.run, args)
        failure = Failure(function, again, model, Difference(Symptom.WRONG_ANSWER))
        evidence = Evidence(exercise, failure, again, recording, [])
        yield from (str(cause) for find in FINDERS for cause in find(evidence))


def test_no_finder_sees_a_cause_in_right_code():
    found = []
    for name in COMPARED:
        found += causes_seen_in(EXERCISES[name], cell(repr(solution(name)))[name])
    for label, code in examples("answers/right_a.txt") + examples("answers/right_b.txt"):
        name = label.partition(" ")[0]
        found += causes_seen_in(EXERCISES[name], cell(code)[name])
    for _, code in examples("right.txt"):
        function = last_function(code)
        found += causes_seen_in(EXERCISES[function.__name__], function)
    assert set(found) == set()
