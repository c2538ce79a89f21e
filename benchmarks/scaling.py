"""Each public function and command, on a usual input and on one ten times as large.

`simulate` and `grade` have such a figure in their own benchmarks.
"""

import json
import tempfile
import time
from functools import partial
from pathlib import Path

import twentyone_widget as widget
from tests.students import cell
from tests.support import twentyone
from twentyone_widget import supplied
from twentyone_widget.cards import Hand
from twentyone_widget.course import editions
from twentyone_widget.table.rules import take_below_17

MOST_GROWTH = 15  # for ten times the input. Work that is quadratic gives about 100
UNNOTICED = 0.1  # seconds
WORKED_GAME = "from twentyone_widget.supplied import main\n\n"


def elif_chain(size):
    branches = [f"    elif n == {n}:\n        total = total + n * {n}\n" for n in range(20 * size)]
    return "def f(n, total):\n    if n < 0:\n        total = 0\n" + "".join(branches)


def many_functions(size):
    body = "    total = n * {0}\n    if total > {0}:\n        print(total)\n    return f{1}(n)\n"
    steps = [f"def f{n}(n):\n{body.format(n, n + 1)}" for n in range(15 * size)]
    return "".join(steps) + f"def f{15 * size}(n):\n    return n\ndef f(n):\n    return f0(n)\n"


def long_function(size):
    steps = [f"    v{n + 1} = v{n} + {n}\n    print(v{n + 1})\n" for n in range(20 * size)]
    return "def f(v0):\n" + "".join(steps)


def loop(size):
    body = "        items.append(double(n))\n    return items\n"
    return (
        f"def double(n):\n    return 2 * n\ndef f(items):\n    for n in range({10 * size}):\n{body}"
    )


def function(make, size):
    return cell(make(size))["f"]


def saved(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


def wrong_answer(size):
    filler = "".join(f"    spare{n} = len(hand) + {n}\n" for n in range(5 * size))
    return cell(f"def is_bust(hand):\n{filler}    return hand.value_ace1() >= 21")["is_bust"]


def teachers_exercise(size):
    answer = cell("def twice(n):\n    return 2 * n")["twice"]
    widget.exercise(answer, [(n,) for n in range(20 * size)])
    return widget.check(answer)


def press_through(panel, hands):
    for _ in range(hands):
        panel.bet_slider.value = 1
        panel.deal_button.click()
        panel.stand_button.click()


def table_rounds(rounds):
    panel = widget.play_table(1, name="Ada")
    for _ in range(rounds):
        panel.deal_button.click()
        panel.pass_button.click()


def long_lesson(size):
    notebook = editions.worked("02")
    extra = [editions.code_cell(f"n{n} = {n}\nprint(n{n})") for n in range(20 * size)]
    return json.dumps(notebook | {"cells": notebook["cells"] + extra})


def like_the_dealer(total, soft, upcard):
    return total < 17


def calls(folder, size):
    """Return each call to time, by its name, with its input already made."""
    script = saved(folder, "game.py", many_functions(size) + WORKED_GAME + "main(9)\n")
    seats = dict.fromkeys(["Manny", "Moe", "Jack"], take_below_17)
    return {
        "review, an elif chain": partial(widget.review, function(elif_chain, size)),
        "review, many functions": partial(widget.review, function(many_functions, size)),
        "review, a long function": partial(widget.review, function(long_function, size)),
        "extract": partial(widget.extract, function(long_function, size), 4, 20 * size),
        "extract's widget": partial(widget.extract, function(long_function, size)),
        "trace": partial(widget.trace, function(loop, size), []),
        "step_through": partial(widget.step_through, function(loop, size), []),
        "check, a long wrong answer": partial(widget.check, wrong_answer(size)),
        "exercise and check": partial(teachers_exercise, size),
        "play": lambda: press_through(widget.play(1), 5 * size),
        "play(program=...)": lambda: press_through(widget.play(1, program=supplied.main), 5 * size),
        "play_table": partial(table_rounds, 5 * size),
        "odds": partial(widget.odds, Hand("A A 2 2 2 2 3 3 A A"[: 4 * min(size, 5)]), "6"),
        "simulate_table": partial(widget.simulate_table, seats, 100_000 * size, 1),
        "bankroll_chart": partial(widget.bankroll_chart, like_the_dealer, 200 * size),
        "twentyone play": partial(twentyone, "play", 1, typed="1\nn\n" * 10 * size + "0\n"),
        "twentyone table": partial(twentyone, "table", 1, "--rounds", 10 * size),
        "twentyone review": partial(twentyone, "review", script),
        "twentyone check, a program": partial(twentyone, "check", script),
        "twentyone check, a lesson": partial(
            twentyone, "check", saved(folder, "02.ipynb", long_lesson(size))
        ),
    }


def seconds_for_each(size):
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, call in calls(Path(folder), size).items():
            start = time.perf_counter()
            repr(call())
            seconds[name] = time.perf_counter() - start
    return seconds


def measure():
    seconds_for_each(1)  # this loads the libraries
    usual, large = seconds_for_each(1), seconds_for_each(10)
    for name in usual:
        growth = large[name] / usual[name]
        figure = f"{growth:.1f} ({usual[name] * 1000:.0f} ms, and then {large[name] * 1000:.0f} ms)"
        yield name, figure, MOST_GROWTH, growth <= MOST_GROWTH or large[name] < UNNOTICED
