"""Running the classic game on a student's own rule functions, and listing each call."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from typing import Any

from twentyone_widget.checks import (
    Attempt,
    Case,
    Exercise,
    Flaw,
    Kind,
    attempt_once,
    in_the_games_words,
    judge,
    messages,
    wording,
)
from twentyone_widget.classic import HouseRules
from twentyone_widget.course.exercises import EXERCISES, find
from twentyone_widget.display.assets import fill
from twentyone_widget.panel.redefinition import follow
from twentyone_widget.reading import is_blank
from twentyone_widget.running import Problem, Run, Trouble, definition

RULE_NAMES = [name for name, exercise in EXERCISES.items() if exercise.kind is Kind.RULE]
MOST_CALLS = 100


class Workbench:
    def __init__(self, functions: Iterable[Callable[..., Any]], house: HouseRules) -> None:
        self.house = house
        given = {
            _rule_name(each): each for each in ([functions] if callable(functions) else functions)
        }
        self.theirs = {
            name: follow(each) for name, each in given.items() if each is not EXERCISES[name].model
        }
        self.functions = {name: partial(self._call, EXERCISES[name]) for name in self.theirs}
        self._calls: deque[str] = deque(maxlen=MOST_CALLS)
        self._in_this_move: list[str] = []

    def new_hand(self) -> None:
        self._calls.clear()

    def end_move(self, happened: bool) -> None:
        """A move that failed was undone, so its calls are not listed."""
        self._calls += self._in_this_move if happened else []
        self._in_this_move = []

    def html(self) -> str:
        if not self.theirs:
            return ""
        return fill(
            "panel/workbench.html",
            theirs=", ".join(name for name in RULE_NAMES if name in self.theirs),
            built_in=", ".join(name for name in RULE_NAMES if name not in self.theirs) or "none",
            calls="".join(self._calls) or "<li>Calls to your functions will appear here.</li>",
        )

    def _call(self, exercise: Exercise, *args: object) -> Any:
        """Their answer, right or wrong. If there is none that the game can use, a Problem."""
        function = self.theirs[exercise.name]()
        if is_blank(function):
            raise Problem(
                Trouble.WRONG_TYPE,
                f"{exercise.name} has no body yet.",
                "Write it, run its cell, and try again.",
            )
        call = f"{exercise.name}({', '.join(map(messages.written, args))})"
        theirs = attempt_once(function, Case(args))
        if theirs.run.problem:
            raise in_the_games_words(theirs.run.problem).about(call)
        right = getattr(self.house, exercise.name, exercise.model)(*args)
        model = Attempt(Run(right), list(args))
        fault = judge(exercise, theirs, model)
        if fault and fault.kind != Flaw.WRONG_ANSWER:
            happened = messages.what_happened(exercise, (Case(args), model), theirs, fault)
            raise Problem(
                Trouble.WRONG_TYPE, happened, wording(fault.kind)[1], definition(function)
            )
        assert exercise.returns
        answer = exercise.returns.read(theirs.run.value)
        line = f"{call} → {messages.written(answer)}"
        flag = f" ✗ the rules say {messages.written(right)}" if fault else ""
        printed = f" printed: {theirs.run.printed.strip()[:120]}" if theirs.run.printed else ""
        item = f"<li>{escape(line)}<b>{escape(flag)}</b><i>{escape(printed)}</i></li>"
        self._in_this_move.append(item)
        return answer


def _rule_name(function: object) -> str:
    name = find(None if isinstance(function, str) else function).name
    if name not in RULE_NAMES:
        raise ValueError(f"The panel cannot run on {name}. It takes {', '.join(RULE_NAMES)}.")
    return name
