"""The verdict on a plan."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

from twentyone_widget.checks import Verdict
from twentyone_widget.design import Finding, chart
from twentyone_widget.display import Feedback
from twentyone_widget.display.assets import asset
from twentyone_widget.plans.plan import Plan
from twentyone_widget.plans.problem import Problem, Rule
from twentyone_widget.plans.values import all_faults
from twentyone_widget.reading import Library, from_function

MOST_FAULTS = 4  # at one time


@dataclass(repr=False)
class PlanVerdict(Verdict):
    """A verdict with the plan's structure chart."""

    boxes: Sequence[chart.Box] = ()

    def feedback(self) -> Feedback:
        words = super().feedback()
        return replace(words, parts=[*words.parts, chart.diagram(self.boxes)])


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
    fields = tomllib.loads(asset("plans/problems.toml"))[game]
    rules = {n: Rule(n, **rule) for n, rule in enumerate(fields.pop("rules"), start=1)}
    return Problem(rules, **fields)


CLASSIC_GAME, TABLE_GAME = _problem("classic"), _problem("table")
