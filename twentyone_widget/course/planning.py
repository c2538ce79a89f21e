"""The exercises in which a student plans."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from types import FunctionType
from typing import Any

from twentyone_widget.assets import asset, image
from twentyone_widget.checks import Exercise, Kind, Verdict
from twentyone_widget.course.plan_values import all_faults
from twentyone_widget.design import Finding, Library, Plan, Problem, Rule, chart, from_function
from twentyone_widget.display import box, paragraphs

MOST_FAULTS = 4  # at one time


@dataclass(repr=False)
class PlanVerdict(Verdict):
    """A verdict with the plan's structure chart."""

    boxes: Sequence[chart.Box] = ()

    def __repr__(self) -> str:
        return "\n".join([self.message, "Chart:", *(f"    {each}" for each in self.boxes)])

    def _repr_html_(self) -> str:
        words = escape("\n".join(map(str, self.boxes)))
        body = (
            f"{paragraphs(self.message)}"
            "<p><b>Structure chart.</b> ↓ goes into a call, and ↑ comes back.</p>"
            f"{image(chart.svg(self.boxes), 'A structure chart. Its text form follows.')}"
            f"<details><summary>The chart as text</summary><pre>{words}</pre></details>"
        )
        return box("pass", "✓ Passed", body) if self.passed else box("fail", "✗ Not yet", body)


def judge_plan(problem: Problem, function: Callable[..., Any]) -> Verdict:
    try:
        if not isinstance(function, FunctionType):
            raise ValueError("A plan is a function. Write it with def.")
        program, top = from_function(function, Library())
    except ValueError as error:
        return Verdict(False, str(error), "no-source")
    plan = Plan(problem, program, top, function.__globals__)
    faults = all_faults(plan)
    boxes = chart.boxes(program, plan.functions, faults[:MOST_FAULTS])
    if faults:
        return PlanVerdict(False, _described(top.name, faults), faults[0].kind, boxes=boxes)
    message = (
        f"{top.name} covers all {len(problem.rules)} rules, and the check found no mistake in "
        "its calls. It only read your plan, and did not run it."
    )
    return PlanVerdict(True, message, boxes=boxes)


def _described(name: str, faults: list[Finding]) -> str:
    lines = [f"{name} is not ready yet."]
    for number, fault in enumerate(faults[:MOST_FAULTS], start=1):
        lines.append(f"{number}. {fault.message}")
        lines += [f"    {fault.code}"] if fault.code else []
    if len(faults) > MOST_FAULTS:
        lines.append("Fix these first. Then check again to see the rest.")
    return "\n".join(lines)


def _problem(game: str) -> Problem:
    fields = tomllib.loads(asset("course/problems.toml"))[game]
    rules = {n: Rule(n, **rule) for n, rule in enumerate(fields.pop("rules"), start=1)}
    return Problem(rules, **fields)


def _plan_game() -> None:
    """A plan has no model answer: this gives only its parameters."""


def _plan_round(cards: list[int]) -> None:
    """A plan has no model answer: this gives only its parameters."""


CLASSIC_GAME, TABLE_GAME = _problem("classic"), _problem("table")
EXERCISES: tuple[Exercise, ...] = (
    Exercise(
        "plan_game",
        "01",
        Kind.DESIGN,
        _plan_game,
        lambda _: [],
        judge=partial(judge_plan, CLASSIC_GAME),
        is_marked=False,
    ),
    Exercise(
        "plan_round",
        "07b",
        Kind.DESIGN,
        _plan_round,
        lambda _: [],
        judge=partial(judge_plan, TABLE_GAME),
    ),
)
