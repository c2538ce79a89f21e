"""Running the classic game on a student's own rule functions, and listing each call."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from twentyone_widget.checks.functions import (
    AnyFunction,
    Attempt,
    Case,
    Failure,
    RuleExercise,
    Symptom,
    advice_on,
)
from twentyone_widget.classic import HouseRules
from twentyone_widget.course.exercises import GAME_RULES, find_exercise
from twentyone_widget.panel.redefinition import follow
from twentyone_widget.student_code.reading import is_blank
from twentyone_widget.student_code.running import (
    Ending,
    Run,
    RunError,
    definition,
    record,
    student_repr,
)
from twentyone_widget.support.display.assets import render

MOST_CALLS = 100


@dataclass(frozen=True)
class Row:
    call: str
    answer: str
    right: str | None  # if their answer is another
    printed: str


class Workbench:
    def __init__(self, functions: AnyFunction | Iterable[AnyFunction], house: HouseRules) -> None:
        self.house = house
        listed = [functions] if callable(functions) else functions
        given = {_rule_name(each): each for each in listed}
        self.students_functions = {
            name: follow(each) for name, each in given.items() if each is not GAME_RULES[name].model
        }
        self.functions = {
            name: partial(self._call, GAME_RULES[name]) for name in self.students_functions
        }
        self._rows: deque[Row] = deque(maxlen=MOST_CALLS)
        self._in_this_move: list[Row] = []

    def new_hand(self) -> None:
        self._rows.clear()

    def end_move(self, happened: bool) -> None:
        """A move that failed was undone, so its calls are not listed."""
        if happened:
            self._rows += self._in_this_move
        self._in_this_move = []

    def html(self) -> str:
        if not self.students_functions:
            return ""
        theirs = [name for name in GAME_RULES if name in self.students_functions]
        built_in = [name for name in GAME_RULES if name not in self.students_functions]
        return render("panel/workbench.html", theirs=theirs, built_in=built_in, rows=self._rows)

    def _call(self, rule: RuleExercise, *args: object) -> Any:
        """Their answer, right or wrong. If there is none that the game can use, a RunError."""
        function, case = self.students_functions[rule.name](), Case(args)
        if is_blank(function):
            advice = "Write it, run its cell, and try again."
            raise RunError(Ending.WRONG_TYPE, f"{rule.name} has no body yet.", advice)
        call, copies = f"{rule.name}({', '.join(map(student_repr, args))})", case.fresh_args()
        run = record(function, *copies, lines=False).run
        if run.error:
            raise run.error.about(call)
        right = getattr(self.house, rule.name, rule.model)(*args)
        theirs, model = Attempt(case, run, copies), Attempt(case, Run(right), list(args))
        difference = rule.compare(theirs, model)
        if difference and difference.kind != Symptom.WRONG_ANSWER:
            happened = rule.what_happened(Failure(function, theirs, model, difference))
            advice = advice_on(difference.kind)
            raise RunError(Ending.WRONG_TYPE, happened, advice, definition(function))
        answer = difference.got if difference else right
        flag = student_repr(right) if difference else None
        self._in_this_move.append(Row(call, student_repr(answer), flag, run.printed.strip()[:120]))
        return answer


def _rule_name(function: object) -> str:
    name = find_exercise(None if isinstance(function, str) else function).name
    if name not in GAME_RULES:
        raise ValueError(f"The panel cannot run on {name}. It takes {', '.join(GAME_RULES)}.")
    return name
