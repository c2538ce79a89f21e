import re

import pytest

from tests.students import EDITS, EXERCISES, PROGRAM, cell, edited, examples, last_function
from tests.support import shown
from twentyone_widget import answers, check, hint, play, solution, supplied
from twentyone_widget.classic import Game

WRONG, RIGHT = examples("wrong.txt"), examples("right.txt")


@pytest.mark.parametrize(("mistake", "code"), WRONG, ids=[label for label, _ in WRONG])
def test_a_wrong_solution_is_caught_and_its_mistake_named(mistake, code):
    result = check(last_function(code))
    assert (bool(result), result.passed, result.mistake) == (False, False, mistake), result


@pytest.mark.parametrize("code", [code for _, code in RIGHT], ids=[label for label, _ in RIGHT])
def test_a_right_solution_passes_in_any_style(code, capsys):
    result = check(last_function(code))
    assert (result.passed, result.mistake) == (True, None), result
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(("mistake", "old", "new"), EDITS)
def test_a_wrong_rule_is_named_from_a_whole_games_transcript(mistake, old, new):
    assert check(cell(edited(old, new), __name__="game")["main"]).mistake == mistake


def test_a_whole_program_with_its_own_helpers_passes():
    program = cell(PROGRAM, __name__="game")
    assert check(program["main"])
    assert check(program["play_hand"])


@pytest.mark.parametrize("name", supplied.__all__)
def test_the_supplied_answer_is_not_a_pass(name):
    assert check(getattr(supplied, name)).mistake == "borrowed"


def test_a_failure_shows_the_smallest_case_as_cards():
    result = check(last_function(dict(WRONG)["one-ace-demoted"]))
    assert result.message.startswith(
        "`hand_value` gave 22 for 10, Ace, Ace, but the right answer is 12."
    )
    assert 'alt="10:clubs  Ace:clubs  Ace:diamonds  "' in result._repr_html_()


REPLAYABLE = ["face-cards-11-to-13", "one-ace-demoted", "bust-at-21", "dealer-hits-soft-17"]


@pytest.mark.parametrize("mistake", [*REPLAYABLE, "tie-wins", "tie-empties-bankroll"])
def test_the_replay_line_brings_the_mistake_up_in_the_panel(mistake):
    function = last_function(dict(WRONG)[mistake])
    *_, steps, line = check(function).message.splitlines()
    panel = eval(line, function.__globals__ | {"play": play})
    for name in re.findall("Deal|Hit|Stand", steps):
        getattr(panel, f"{name.lower()}_button").click()
    assert "✗ the rules say" in shown(panel)


def test_a_wrong_transcript_shows_its_first_wrong_line_with_the_spaces():
    message = check(last_function(dict(WRONG)["wrong-spaces"])).message
    assert "Printed line 2 is the first that is different" in message
    assert "yours:    Dealer·now·has:··" in message


def test_a_faulty_helper_is_pointed_out():
    code = dict(WRONG)["one-ace-demoted"] + "def is_bust(hand): return hand_value(hand) > 21"
    assert check(last_function(code)).message.startswith(
        "This uses `hand_value`, which is not right"
    )


def test_a_question_in_other_words_passes_with_a_warning():
    result = check(last_function("def wants_card(): return input('More? ') == 'y'"))
    assert result
    assert "expected: Do·you·want·another·card?[y/n]" in result.message


def test_a_students_text_stays_text():
    result = check(last_function("def is_bust(hand):\n    return '<img src=x>'"))
    assert "&lt;img src=x&gt;" in result._repr_html_()


def test_a_misspelt_name_gets_the_nearest():
    assert (
        "Did you mean `hand_value`?" in check(last_function("def hand_vlaue(h): return 1")).message
    )
    message = check(last_function("def is_bust(h):\n    return hand_valeu(h) > 21")).message
    assert "Did you mean `hand_value`?" in message
    assert "line 2, in `is_bust`" in message


@pytest.mark.parametrize("thing", [None, 12, "is_bust", print, Game])
def test_what_is_no_exercise_gets_a_message(thing):
    assert check(thing).mistake == "unknown-exercise"


@pytest.mark.parametrize("name", EXERCISES)
def test_each_exercise_has_hints_and_a_solution_that_passes(name):
    hints = [repr(hint(name)) for _ in range(3)]
    assert hints[0].startswith("Hint 1 of")
    assert len(set(hints)) >= 2
    above = repr(solution("Player")) + "\n" if name == "Dealer" else ""
    assert check(cell(above + repr(solution(name)))[name])


def test_answers_are_echoed_and_then_run_out(capsys):
    with answers("10", 5):
        assert (input(prompt="Bet? "), input()) == ("10", "5")
        with pytest.raises(EOFError, match="after the last answer"):
            input()
    assert capsys.readouterr().out == "Bet? 10\n5\n"
