import builtins
import gc
import io
import shutil
import signal
import sys
from functools import partial
from itertools import count
from tempfile import TemporaryDirectory
from unittest import mock

import pytest

from tests.students import cell, last_function
from twentyone_widget import answers, check
from twentyone_widget.cards import Deck, Hand
from twentyone_widget.student_code.reading import is_students_file
from twentyone_widget.student_code.running import (
    Asked,
    Drew,
    Guard,
    Printed,
    Shuffled,
    Stepped,
    record,
    run,
    with_chosen_cards,
)
from twentyone_widget.student_code.running.patches import without_side_effects

SWALLOWS = "while True:\n        try:\n            {}\n        except:\n            {}"
BODIES = [
    ("while True: pass", "endless-loop", 2),
    ("while True:\n        sum(range(10**6))", "endless-loop", (2, 3)),
    ("return sum(1 for _ in iter(int, 1))", "endless-loop", 2),
    ("import time\n    while True: time.sleep(5)", "endless-loop", 3),
    (SWALLOWS.format("while True: x = 1", "pass"), "endless-loop", 4),
    (SWALLOWS.format("x = int(input())", "print('again')"), "stray-input", 4),
    (SWALLOWS.format("input()", "while True: pass"), "stray-input", 4),
    (SWALLOWS.format("input()", "f()"), "stray-input", 4),
    (SWALLOWS.format("f()", "f()"), "recursion", 4),
    ("while True: print('x' * 100)", "print-flood", 2),
    ("return f()", "recursion", 2),
    ("exit()", "exit", 2),
    ("import sys; sys.exit(3)", "exit", 2),
    ("x = 1\n    return x / 0", "error", 3),
    ("raise GeneratorExit", "error", 2),
]


@pytest.mark.parametrize(("body", "kind", "line"), BODIES)
def test_whatever_a_function_does_ends_in_a_message_with_its_line(body, kind, line):
    before = sys.gettrace(), sys.stdin, sys.stdout, builtins.input
    error = run(last_function(f"def f():\n    {body}")).error
    assert error.kind == kind
    assert error.line.number in (line if isinstance(line, tuple) else [line])
    assert (sys.gettrace(), sys.stdin, sys.stdout, builtins.input) == before


def test_a_notebooks_own_exit_is_not_reached():
    ended = []
    function = last_function("def f(): exit()", exit=partial(ended.append, True))
    assert (run(function).error.kind, ended) == ("exit", [])


def test_an_interrupt_gets_through():
    with pytest.raises(KeyboardInterrupt):
        run(last_function("def f(): raise KeyboardInterrupt"))
    assert sys.gettrace() is None


@pytest.mark.parametrize(
    "code",
    [
        f"def f():\n    {SWALLOWS.format('input()', 'pass')}\nwith answers('1'):\n    f()",
        f"with answers('1'):\n    {SWALLOWS.format('input()', 'pass')}",
    ],
)
def test_answers_that_run_out_stop_a_loop_with_a_bare_except(code):
    before = sys.gettrace(), builtins.input
    with pytest.raises(EOFError, match="after the last answer"):
        cell(code, answers=answers)
    assert (sys.gettrace(), builtins.input) == before


def test_guards_that_overlap_leave_everything_as_it_was():
    before = sys.stdin, sys.stdout, builtins.input
    first, second = (Guard(last_function("def f(): print(input())")).__enter__() for _ in "12")
    assert first.run(answers=["a"]).printed == "a\n"
    first.__exit__()
    assert second.run(answers=["b"]).printed == "b\n"
    second.__exit__()
    assert (sys.stdin, sys.stdout, builtins.input) == before


def test_debians_libraries_are_not_a_students_code():
    assert not is_students_file("/usr/lib/python3/dist-packages/numpy/core.py")


@pytest.fixture
def interrupt():
    """A job in the background starts with interrupts ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield partial(signal.raise_signal, signal.SIGINT)
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("body", ["interrupt()", SWALLOWS.format("interrupt()", "pass")])
def test_one_interrupt_stops_a_call_even_past_a_bare_except(body, interrupt):
    with pytest.raises(KeyboardInterrupt):
        run(last_function(f"def f():\n    {body}", interrupt=interrupt))


def test_an_interrupt_at_any_moment_leaves_everything_as_it_was(interrupt):
    def state():
        streams = sys.stdin, sys.stdout, sys.stderr
        return *streams, builtins.input, Deck.draw, sys.gettrace(), signal.getsignal(signal.SIGINT)

    def interrupt_at_call(number):
        """A profiler that passes for our own code, where these interrupts are meant to land."""
        code = "lambda *_: next(calls) == number and interrupt()"
        names = {"calls": count(), "number": number, "interrupt": interrupt}
        return eval(code, names | {"__name__": "twentyone_widget.profiler"})

    game, before = last_function("def f():\n    print(input(), Deck().draw())"), state()
    for number in count():
        try:
            sys.setprofile(interrupt_at_call(number))
            with with_chosen_cards(lambda _: Hand("A")[0], lambda _: None):
                record(game, answers=["a"], lines=False)
            sys.setprofile(None)
            break
        except KeyboardInterrupt:
            sys.setprofile(None)
        assert state() == before
    assert number > 500


def test_a_recording_has_what_happened_with_each_value_as_it_was():
    code = (
        "def f(deck, hand):\n    deck.shuffle()\n    hand.add(deck.draw())\n    return input('?')"
    )
    recording = record(last_function(code), Deck.stacked("K"), Hand("2"), answers=["y"])
    kinds = Shuffled, Drew, Printed, Asked
    events = [
        (type(event), event.line.number) for event in recording.events if type(event) in kinds
    ]
    assert events == [(Shuffled, 2), (Drew, 3), (Printed, 4), (Asked, 4)]
    assert [len(step.variables["hand"]) for step in recording.every(Stepped)] == [1, 1, 2]
    assert recording.ends[recording.events[0]].value == "y"


def test_a_call_leaves_no_stream_behind_in_whose_cleaning_up_an_interrupt_could_be_lost():
    def streams():
        return sum(isinstance(value, io.TextIOWrapper) for value in gc.get_objects())

    gc.collect()
    before = streams()
    run(last_function("def f(): print(input())"), answers=["a"])
    assert streams() == before


def test_a_comprehension_that_shares_a_name_with_a_closure_can_be_watched():
    """Reading that variable crashes Python 3.13.0 to 3.13.2."""
    code = """def is_bust(hand):
    high = [n for n in (5, 6) if any(n > other for other in (5, 6))]
    low = [n for n in (5, 6) if n not in high]
    return low == [5]"""
    assert "low" in check(cell(code)["is_bust"]).message


def test_a_temporary_folder_is_not_retried_while_a_notebook_is_tried(tmp_path):
    """Python may collect an earlier program, and so its folder of modules, at any moment."""
    folder = TemporaryDirectory(dir=tmp_path, ignore_cleanup_errors=True)
    with (
        mock.patch("shutil.rmtree", wraps=shutil.rmtree) as rmtree,
        without_side_effects(allows_files=False),
    ):
        folder.cleanup()
    assert rmtree.call_count == 1
