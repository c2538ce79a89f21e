import pytest

from tests.students import last_function
from twentyone_widget import check, solution


def examples(*lines, name="hand_value"):
    return check(last_function(f"def test_{name}():\n    " + "\n    ".join(lines)))


def test_a_wrong_example_is_pointed_out():
    verdict = examples('assert hand_value(Hand("2 3")) == 5', 'assert hand_value(Hand("A 7")) == 8')
    assert verdict.mistake == "wrong-example"
    assert '`hand_value(Hand("A 7"))` is 18.\nLook at line 3' in verdict.message


def test_right_examples_are_counted_and_the_advice_does_not_show_a_hand():
    verdict = examples('assert hand_value(Hand("K 7")) == 17')
    assert (verdict.passed, verdict.mistake) == (False, "too-few-examples")
    assert "catch 2 of 8 bugs" in verdict.message
    assert "Hand(" not in verdict.message


def test_a_comparison_without_assert_catches_nothing():
    assert "assert hand_value(...)" in examples('hand_value(Hand("K 7")) == 17').message


def test_a_students_own_wrong_function_does_not_judge_their_examples():
    assert check(last_function(f"def hand_value(hand): return 0\n{solution('test_hand_value')}"))


@pytest.mark.parametrize("name", ["hand_value", "outcome"])
def test_passing_takes_a_docstring_and_an_example_for_every_bug(name):
    _, _, docstring, *lines = (line.strip() for line in repr(solution(f"test_{name}")).splitlines())
    assert examples(docstring, *lines, name=name)
    assert examples(*lines, name=name).mistake == "no-docstring"
    assert examples(docstring, *lines[:-1], name=name).mistake == "too-few-examples"


@pytest.mark.parametrize("hand", ['"K Q"', 'Hand("K", "Q")'])
def test_a_hand_that_is_written_wrongly_is_shown_the_way(hand):
    assert 'Hand("K Q")' in examples(f"assert hand_value({hand}) == 20").message
