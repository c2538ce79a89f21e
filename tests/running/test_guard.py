import builtins
import sys
from functools import partial

import pytest

from tests.students import cell, last_function
from twentyone_widget import answers
from twentyone_widget.reading import is_students
from twentyone_widget.running import Guard, run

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
    assert not is_students("/usr/lib/python3/dist-packages/numpy/core.py")
