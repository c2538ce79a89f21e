import html
import re

from tests.students import cell
from twentyone_widget import answers, step_through

CODE = """
rate = 2
def double(n):
    twice = n * rate
    return twice
def quadruple(n):
    half = double(n)
    print("<half>", half)
    return double(half)
def down(n):
    return 1 / n + down(n - 1)
def forever():
    while True:
        pass
def greet():
    return input("Name?")
"""


def views(stepper):
    found = []
    for value in range(stepper.slider.min, stepper.slider.max + 1):
        stepper.slider.value = value
        text = re.sub(r"<[^>]*>", " ", stepper.children[-1].value)
        found.append(" ".join(html.unescape(text).split()))
    return found


def test_each_call_has_its_own_variables_and_shows_what_goes_in_and_comes_back():
    steps = views(step_through(cell(CODE)["quadruple"], 3))
    assert steps[0].startswith("quadruple is called. In goes n = 3.")
    assert "→ half = double(n)" in steps[1]
    returning = [each for each in steps if each.startswith("double returns")]
    assert "rate 2 quadruple is waiting ↓ n 3 double ↓ n 3 twice 6 ↑ returns 6" in returning[0]
    assert "↓ n 3 half 6 double ↓ n 6 twice 12" in returning[1]
    assert ["<half> 6" in each for each in returning] == [False, True]
    assert steps[-1].startswith("quadruple gave back 12.")


def test_an_error_is_the_last_step_and_shows_the_calls_that_led_to_it():
    steps = views(step_through(cell(CODE)["down"], 2))
    assert any(each.count("down is waiting") == 2 and "fails" in each for each in steps)
    assert "ZeroDivisionError" in steps[-1]


def test_an_endless_loop_is_stopped_and_said_to_be_cut_short():
    stepper = step_through(cell(CODE)["forever"])
    stepper.slider.value = stepper.slider.max
    assert "Only the first" in stepper.children[-1].value
    assert "ran for too long" in stepper.children[-1].value


def test_answers_are_typed_and_a_lack_of_them_is_explained():
    greet = cell(CODE)["greet"]
    with answers("Ada"):
        assert 'gave back "Ada"' in views(step_through(greet))[-1]
    assert "step_through(...) inside: with answers" in views(step_through(greet))[-1]


def test_a_function_that_is_not_the_students_shows_its_result():
    assert views(step_through(max, 1, 2)) == ["max gave back 2."]


def test_the_still_picture_shows_a_return():
    still = step_through(cell(CODE)["quadruple"], 3)._repr_mimebundle_()["text/html"]
    assert "double returns. Back comes 6" in still
