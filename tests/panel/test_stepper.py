"""`step_through` draws what the variables really hold, at every step."""

import sys
from textwrap import indent

import pytest
from bs4 import BeautifulSoup

from tests.students import busy_for, cell
from twentyone_widget import answers, step_through
from twentyone_widget.cards import Hand

CODE = """
from dataclasses import dataclass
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
def add_one(items):
    global rate
    items.append(len(items))
    rate = rate + 1
def share():
    mine = [7]
    same, other = mine, [7]
    add_one(mine)
    return other
class Pile(list):
    def __repr__(self): raise SystemExit
@dataclass
class Seat:
    name: str
    total: int = 0
    def take(self, card):
        self.total += card
class Slotted:
    __slots__ = ("left", "unset")
    everyone = []
    def __init__(self):
        self.left = self
def evens(limit):
    for n in range(0, limit, 2):
        yield n
def mixed():
    scores = {"z": 1, "y": 2, "x": 3, "b": [4], "a": "<i>"}
    pile, seat, odd = Pile(range(30)), Seat("Moe"), Slotted()
    for n in evens(3):
        seat.take(n + 1)
    pile[25] = -1
    Slotted.everyone.append(1)
    return [n * n for n in evens(3)]
"""


def step(stepper, number):
    stepper.slider.value = number
    shown = stepper.children[-1].shown
    return BeautifulSoup(f"<p>{shown['words']}</p>{shown['picture']}", "html.parser")


def steps(stepper):
    return [step(stepper, number) for number in range(1, stepper.slider.max + 1)]


def words(page):
    return page.p.text.split(" ", 4)[-1]


def value_in(page, place):
    """Follow an arrow to its object, and read that as a Python value. An instance is a dict."""
    pointer = place.select_one("[data-to]")
    if not pointer:
        return place.svg["aria-label"] if place.svg else eval(place.text)
    (box,) = page.select(f'[data-object="{pointer["data-to"]}"]')
    if box.select("tr"):
        return {row.th.text.strip('"'): value_in(page, row.td) for row in box.select("tr")}
    return [value_in(page, item.span) for item in box.select("li")]


def variables(page, title):
    (scope,) = (each for each in page.select(".t21-scope") if each.b.text == title)
    return {row.th.text: row.td for row in scope.select("tr")}


def values(page, title):
    return {name: value_in(page, place) for name, place in variables(page, title).items()}


def true_values(function):
    """What a tracer of our own sees before each line: every call's variables, and `rate`."""
    seen = []

    def see(frame, event, _):
        if event == "line":
            calls = {"Global variables": {"rate": frame.f_globals["rate"]}}
            while frame.f_code.co_filename.startswith("<cell"):
                calls[frame.f_code.co_name] = eval(repr(frame.f_locals))
                frame = frame.f_back
            seen.append(calls)
        return see

    before = sys.gettrace()
    sys.settrace(see)
    function()
    sys.settrace(before)
    return seen


def test_every_call_and_global_is_up_to_date_before_every_line():
    pages = [each for each in steps(step_through(cell(CODE)["share"])) if "next" in words(each)]
    truth = true_values(cell(CODE)["share"])
    assert len(pages) == len(truth) == 6
    for page, calls in zip(pages, truth, strict=True):
        assert {title: values(page, title) for title in calls} == calls


def test_a_shared_list_is_drawn_once_and_what_changed_is_lit():
    page = next(e for e in steps(step_through(cell(CODE)["share"])) if "line 21" in words(e))
    names = variables(page, "share") | variables(page, "add_one")
    targets = {name: place.span["data-to"] for name, place in names.items()}
    assert targets["mine"] == targets["same"] == targets["items"] != targets["other"]
    assert [each.span.text for each in page.select(".t21-changed")] == ["1"]
    waiting = page.select_one(".t21-is-waiting")
    assert waiting.header.text == "share is waiting at line 25"
    assert waiting.code.text.strip() == "add_one(mine)"
    assert page.mark.text.split() == ["21", "rate", "=", "rate", "+", "1"]
    assert page.select_one(".t21-source .k").text == "def"


def test_a_global_that_names_the_argument_points_to_the_same_cards():
    names = cell("mine, other = Hand('A'), Hand('2')\ndef add(cards):\n    cards.add(Card('5'))")
    for page in steps(step_through(names["add"], names["mine"]))[-2:]:  # the return, and the end
        assert values(page, "Global variables") == {"mine": ["Ace of clubs", "5 of clubs"]}
        assert len(page.select(".t21-object")) == 1


def test_dicts_long_lists_dataclasses_and_subclasses_are_shown_whole():
    page = next(e for e in steps(step_through(cell(CODE)["mixed"])) if "line 50" in words(e))
    shown = variables(page, "mixed")
    scores = value_in(page, shown["scores"])
    assert list(scores.items()) == [("z", 1), ("y", 2), ("x", 3), ("b", [4]), ("a", "<i>")]
    assert value_in(page, shown["pile"]) == [*range(25), -1, *range(26, 30)]
    assert value_in(page, shown["seat"]) == {"name": "Moe", "total": 4}
    assert values(page, "Global variables") == {"Slotted": {"everyone": [1]}}
    odd = page.select_one(f'[data-object="{shown["odd"].span["data-to"]}"]')
    assert odd.td.span["data-to"] == odd["data-object"]


def test_a_change_in_the_folded_part_of_a_list_unfolds_it():
    pages = steps(step_through(cell(CODE)["mixed"]))
    assert [words(page) for page in pages if page.select("details[open]")] == [
        "In mixed, line 49 runs next."
    ]


def test_a_generator_pauses_and_no_step_is_over_code_that_the_student_did_not_write():
    pages = steps(step_through(cell(CODE)["mixed"]))
    said = list(map(words, pages))
    assert said.count("evens yields 2, and pauses.") == 2
    assert said.count("evens goes on from where it paused.") == 4
    assert said.count("In evens, line 42 runs next.") == 4
    assert not [each for each in said if "fails" in each or "listcomp" in each]
    assert all(page.mark.text.strip("0123456789 ") for page in pages[:-1])
    assert said[-1] == "mixed returned [0, 4]."


def test_what_goes_in_and_comes_back_is_told_and_printing_is_shown_when_it_happens():
    pages = steps(step_through(cell(CODE)["quadruple"], 3))
    assert words(pages[0]) == "quadruple is called with n = 3."
    first, second = (each for each in pages if words(each).startswith("double returns"))
    assert values(first, "double") == {"n": 3, "twice": 6, "↑ returns": 6}
    assert (first.pre, second.pre.text) == (None, "<half> 6")
    assert words(pages[-1]) == "quadruple returned 12."


def test_an_error_is_the_last_step_and_shows_the_calls_that_led_to_it():
    last = steps(step_through(cell(CODE)["down"], 2))[-1]
    assert "ZeroDivisionError" in words(last)
    assert len(last.select(".t21-is-waiting")) == 2


def test_a_call_whose_values_are_slow_to_draw_is_not_called_endless():
    library = {}
    slow_class = f"class Table:\n def __repr__(self):\n{indent(busy_for(0.02), '  ')}  return 'T'"
    exec(compile(slow_class, "site-packages/tables.py", "exec"), library)
    count = cell("def count(table):\n    for n in range(200):\n        pass\n    return n")["count"]
    stepper = step_through(count, library["Table"]())
    assert words(step(stepper, stepper.slider.max)).endswith("In the end, count returned 199.")


@pytest.mark.parametrize(
    "body",
    ["pass", "items.append([0] * 500)", "return grow(items + [1])"],
    ids=["endless", "huge", "deep"],
)
def test_a_call_that_never_ends_is_stopped_and_said_to_be_cut_short(body):
    stepper = step_through(cell(f"def grow(items):\n    while True:\n        {body}")["grow"], [])
    assert step(stepper, stepper.slider.max - 1).select(".t21-is-running")
    assert words(step(stepper, stepper.slider.max)).startswith("Only the first")


def test_answers_are_typed_and_a_lack_of_them_is_explained():
    greet = cell(CODE)["greet"]
    with answers("Ada"):
        assert 'returned "Ada"' in words(steps(step_through(greet))[-1])
    assert "step_through(...) inside with answers" in words(steps(step_through(greet))[-1])


def test_a_function_that_is_not_the_students_shows_its_result():
    assert list(map(words, steps(step_through(len, Hand("A 2"))))) == ["len returned 2."]


def test_the_still_picture_shows_a_return():
    still = step_through(cell(CODE)["quadruple"], 3)._repr_mimebundle_()["text/html"]
    assert "<code>double</code> has <code>n</code> = 3" in still
    still = BeautifulSoup(still, "html.parser").text
    assert "double returns 6. Its local variables go away" in still
