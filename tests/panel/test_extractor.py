import pytest

from tests.support import state
from twentyone_widget import extract


def report(values):
    total = 0
    for value in values:
        total = total + value
    if total > 21:
        print("<b>Bust</b>")


def answer(first, last, needs="", gives="", name=""):
    widget = extract(report)
    widget.first.value, widget.last.value = first, last
    widget.needs.value, widget.gives.value, widget.name.value = needs, gives, name
    widget.button.click()
    return widget


def test_two_line_numbers_give_the_cut_itself():
    cut = extract(report, 2, 4)
    assert (cut.needs, cut.gives) == (["values"], ["total"])
    assert "    total = new_function(values)\n    if total > 21:" in cut.code


def test_nothing_is_revealed_before_both_predictions():
    widget = answer(2, 4, needs="values")
    assert "Predict first" in widget.answer.value
    assert "return total" not in state(widget)


def test_a_right_prediction_shows_the_function_and_its_call():
    shown = answer(3, 4, "total and values", "total", "add_up").answer.value
    assert "prediction is right" in shown
    assert "def add_up(values, total):" in shown
    assert "total = add_up(values, total)" in shown


def test_a_wrong_prediction_is_explained():
    shown = answer(2, 4, "nothing", "total, value").answer.value
    assert "You missed <code>values</code>." in shown
    assert "does not give <code>value</code>." in shown


def test_other_lines_need_another_prediction():
    widget = answer(2, 4, "values", "total")
    widget.first.value = 5
    assert widget.last.value == 5
    assert widget.answer.value == widget.needs.value == widget.gives.value == ""


def test_a_cut_that_cannot_work_is_explained_in_the_widget():
    assert "only part of a block" in answer(2, 3).answer.value


def test_the_students_text_is_escaped():
    widget = answer(5, 6, "total", "nothing")
    for html in (
        widget.answer.value,
        widget.children[1].shown["picture"],
        str(widget._repr_mimebundle_()),
    ):
        assert "&lt;b&gt;Bust" in html
        assert "<b>Bust" not in html


def test_a_call_in_place_of_the_function_is_refused():
    with pytest.raises(ValueError, match="the function itself"):
        extract(report([]))
