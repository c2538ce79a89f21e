"""What `check` cannot show from outside: its cases, its finders and its tables of words.

These are the only tests of the checks that use internal names. Delete each with its subject.
"""

from collections import Counter
from random import Random

import pytest

from tests import students
from tests.students import cell, examples, last_function
from tests.support import SAMPLE_IN, SAMPLE_OUT
from twentyone_widget import HouseRules, solution, supplied
from twentyone_widget.cards import Deck, Hand
from twentyone_widget.checks.functions import (
    SUPPLIED_NAMES,
    Attempt,
    ComparedExercise,
    Difference,
    Failure,
    Symptom,
    advice_on,
    classic_games,
    describe_wrong_line,
    label_of,
    whole_games,
)
from twentyone_widget.checks.functions.causes.evidence import Evidence
from twentyone_widget.checks.functions.causes.explaining import FINDERS
from twentyone_widget.checks.functions.causes.mistakes import MISTAKES, OLD_RULES
from twentyone_widget.checks.functions.difference import attempt
from twentyone_widget.checks.plans import CLASSIC_SPEC, TABLE_SPEC
from twentyone_widget.checks.plans.plan import citations
from twentyone_widget.classic import Game, rules
from twentyone_widget.course import editions
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.student_code.running import Guard, record, run

COMPARED = [name for name, each in EXERCISES.items() if isinstance(each, ComparedExercise)]


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake.id)
def test_whole_games_show_every_known_mistake_that_a_game_can(mistake):
    game = EXERCISES["untangled"]
    with Guard(mistake.game()["main"]) as guard:
        differs = any(game.compare(attempt(guard, trial.case), trial) for trial in game.trials)
    needs_two_busts = mistake.id in ("tie-before-bust", "dealer-bust-first")
    assert differs != needs_two_busts


def test_making_cases_ends_under_other_rules(monkeypatch):
    monkeypatch.setattr(rules, "DEALER_STANDS_ON", 18)
    assert len(classic_games(Random(1))) > 30


def test_every_known_mistake_has_advice():
    assert all(advice_on(mistake.id) for mistake in MISTAKES + OLD_RULES)


def test_the_supplied_program_prints_what_the_game_does():
    assert run(supplied.main, 9, answers=SAMPLE_IN.split()).printed == SAMPLE_OUT
    for case in (case for seed in range(2) for case in classic_games(Random(seed))):
        game = Game(*case.args)
        for answer in case.answers:
            moves = {"y": game.hit, "n": game.stand, "0": game.quit}
            moves[answer]() if answer in moves else game.bet(int(answer))
        assert run(supplied.main, *case.args, answers=case.answers).printed == game.transcript


@pytest.mark.parametrize("mistake", sorted(dict(examples("wrong.txt"))))
def test_the_class_page_has_words_for_each_mistake(mistake):
    assert not label_of(mistake).startswith("have the mistake")


def test_the_tests_know_every_exercise():
    assert list(EXERCISES) == students.EXERCISES


@pytest.mark.parametrize("name", COMPARED)
def test_a_real_deck_could_deal_every_case(name):
    for case in EXERCISES[name].cases(Random(5)):
        hands = [arg.order if isinstance(arg, Deck) else arg for arg in case.args]
        cards = Counter(card for hand in hands if isinstance(hand, Hand | tuple) for card in hand)
        assert max(cards.values(), default=1) == 1, case


def causes_seen_in(exercise, function):
    for model in exercise.trials[:: len(exercise.trials) // 4 + 1]:
        args, answers = model.case.fresh_args(), model.case.answers
        start = model.case.test.for_answer(function) if model.case.test else function
        recording = record(start, *args, answers=answers, also=SUPPLIED_NAMES)
        rerun = Attempt(model.case, recording.run, args)
        failure = Failure(function, rerun, model, Difference(Symptom.WRONG_ANSWER))
        evidence = Evidence(exercise, failure, rerun, recording, [])
        yield from (str(cause) for finder in FINDERS for cause in finder(evidence))


def test_no_finder_sees_a_cause_in_right_code():
    causes = []
    for name in COMPARED:
        causes += causes_seen_in(EXERCISES[name], cell(repr(solution(name)))[name])
    for label, code in examples("answers/right_a.txt") + examples("answers/right_b.txt"):
        name = label.partition(" ")[0]
        causes += causes_seen_in(EXERCISES[name], cell(code)[name])
    for _, code in examples("right.txt"):
        function = last_function(code)
        causes += causes_seen_in(EXERCISES[function.__name__], function)
    assert set(causes) == set()


@pytest.mark.parametrize(
    ("docstring", "numbers"),
    [
        ("Rules 1, 2", {1, 2}),
        ("rule 3 and 4", {3, 4}),
        ("rules 1-3, 7", {1, 2, 3, 7}),
        ("Rule 4 to rule 6", {4, 5, 6}),
        ("Deal 2 cards. #2", {2}),
        ("Rules: 9 & 10.", {9, 10}),
        ("Rule 3 - 2 cards each", {3}),
        ("Rule 8, after rule 7", {8}),
        ("Deal 2 cards to 3 players.", set()),
        ("Rule 3, 2 cards each", {3}),
        ("Rule 3\n2 cards each", {3}),
        ("Rule 3 and 2 more cards", {3}),
        ("Rule 3; 2 each", {3}),
        ("Rule 3, 2-card hands", {3}),
        ("Rule 3 - 4 cards in all", {3}),
        ("Rule 2, 3 hidden cards", {2}),
        ("Rule 1, 3 friends play", {1}),
        ("Rules 1 and 2, 3 players", {1, 2}),
        ("Rules 2 and 3, 6 goes in all", {2, 3}),
        ("Rules 4-7, 1 at a time", {4, 5, 6, 7}),
        ("Rule 2, 1 to 10 dollars", {2}),
        ("Rule 5, 1 or 2 cards", {5}),
        ("Rule 9, 3:2", {9}),
        ("Rule 3, 2nd card", {3}),
        ("Keep to the rules: 2 cards each. Rule 3.", {3}),
        ("Rule 3, 2 cards each, and rule 4", {3, 4}),
        ("Rule 2, 3 of them", {2}),
        ("Rule 3, 2", {2, 3}),
        ("Rule 4 and 5 players take turns", {4, 5}),
        ("Rules 4 and 5 take cards", {4, 5}),
        ("Rules 2 and 3 cards are dealt", {2, 3}),
        ("Rules 4-7 players take turns", {4, 5, 6, 7}),
        ("Rules 4, 5, 6 each player has a turn", {4, 5, 6}),
        ("Rules 1-3, 7 are here", {1, 2, 3, 7}),
        ("Rules 7 and 1 are here", {1, 7}),
        ("rule 9, 10 print the results", {9, 10}),
        ("Rule 10 totals", {10}),
    ],
)
def test_citations_are_read_as_people_write_them(docstring, numbers):
    sure, possible = citations(docstring, len(TABLE_SPEC.rules))
    assert sure <= numbers <= possible


def test_the_lessons_list_the_rules_that_are_checked():
    text = {
        lesson: "".join("".join(each["source"]) for each in editions.worked(lesson)["cells"])
        for lesson in ("01", "07b", "08")
    }
    for rule in TABLE_SPEC.rules:
        things = map(", ".join, ([*rule.needs, *rule.prints], rule.gives, rule.changes))
        assert f"| **{rule.number}** | {rule.words} | {' | '.join(things)} |" in text["07b"]
        assert f"\n{rule.number}. {rule.words}\n" in text["08"]
    for rule in CLASSIC_SPEC.rules[2:8]:
        things = map(", ".join, (rule.needs, rule.provides))
        assert f"| **{rule.number}.** {rule.words} | {' | '.join(things)} |" in text["01"]


def test_the_saved_seeds_are_what_the_search_finds():
    assert whole_games.search_for_seeds(HouseRules()) == whole_games.STANDARD_SEEDS


def test_a_special_character_is_pointed_out_only_if_the_expected_line_lacks_it():
    assert "special character" not in describe_wrong_line("Café 1\n", "Café 2\n", 1)
    assert "special character (latin small letter e with acute)" in describe_wrong_line(
        "Café\n", "Cafe\n", 1
    )
