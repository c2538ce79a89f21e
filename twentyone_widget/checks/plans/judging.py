"""Checks a plan, and writes the message that the student sees. Start at `judge_plan`."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

from twentyone_widget.checks.design import chart
from twentyone_widget.checks.design.finding import Finding, listed
from twentyone_widget.checks.functions import CheckResult
from twentyone_widget.checks.plans.faults import find_faults
from twentyone_widget.checks.plans.plan import Plan
from twentyone_widget.checks.plans.spec import Spec
from twentyone_widget.student_code.reading import Function, Library, program_from_function
from twentyone_widget.support.display import Feedback

MAX_FAULTS_SHOWN = 4


@dataclass(repr=False)
class PlanResult(CheckResult):
    """The result of a check, with the plan's structure chart."""

    boxes: Sequence[chart.Box] = ()

    def feedback(self) -> Feedback:
        feedback = super().feedback()
        return replace(feedback, parts=[*feedback.parts, chart.diagram(self.boxes)])


def judge_plan(spec: Spec, function: Callable[..., Any]) -> CheckResult:
    """Check the plan whose top function this is against a game's rules, without running it."""
    if not isinstance(function, FunctionType):
        return CheckResult(False, "A plan is a function. Write it with `def`.", "no-source")
    try:
        program, top = program_from_function(function, Library())
    except ValueError as error:
        return CheckResult(False, str(error), "no-source")

    plan = Plan(spec, program, top, function.__globals__)
    faults = find_faults(plan)
    boxes = chart.chart_boxes(program, plan.functions, faults[:MAX_FAULTS_SHOWN])
    if faults:
        return PlanResult(False, _failure_message(top.name, faults), faults[0].kind, boxes=boxes)
    message = (
        f"`{top.name}` covers all {len(spec.rules)} rules, and the check found no mistake "
        "in its calls. The check only read your plan, and did not run it."
    )
    if warnings := [f"- {warning}" for warning in _warnings(plan)]:
        message = "\n".join([message, "But for full marks in lesson 08:", *warnings])
    return PlanResult(True, message, boxes=boxes)


def _failure_message(name: str, faults: list[Finding]) -> str:
    lines = [f"`{name}` is not ready yet."]
    for number, fault in enumerate(faults[:MAX_FAULTS_SHOWN], start=1):
        lines.append(f"{number}. {fault.message}")
        if fault.code:
            lines.append(f"    {fault.code}")
    if len(faults) > MAX_FAULTS_SHOWN:
        lines.append("Fix these first. Then check again to see the rest.")
    return "\n".join(lines)


def _warnings(plan: Plan) -> Iterator[str]:
    """Yield warnings about what is not a fault, but would cost marks once the plan is finished."""
    yield from _jobs_without_a_stub(plan)
    yield from _loops_with_several_jobs(plan)
    loops = [node for node in plan.top.node.body if isinstance(node, ast.For | ast.While)]
    if plan.spec.marked_jobs and len(loops) > 1:
        yield f"`{plan.top.name}` will be long. Move each of its {len(loops)} loops into a stub."
    for rule in plan.spec.rules:
        if missing := plan.missing_for(rule, rule.prints):
            yield (
                f"Rule {rule.number} prints the {listed(missing)}, which its stub does not have."
            )


def _jobs_without_a_stub(plan: Plan) -> Iterator[str]:
    """Warn of each job whose rules are not all in stubs that do only it, and have one caller."""
    for job, rule_numbers in plan.spec.marked_jobs.items():
        covered: set[int] = set()
        for stub in plan.helpers_of(plan.top):
            callers = {call.caller for call in plan.calls_to(stub)}
            if _marked_jobs_of(plan, stub) == [job] and len(callers) == 1:
                covered.update(rule.number for rule in plan.possible_rules[stub])
        if not covered.issuperset(rule_numbers):
            yield f"Give {job} a stub that does no other job. It may call your other stubs."


def _loops_with_several_jobs(plan: Plan) -> Iterator[str]:
    """Warn of each `for` loop that always calls stubs for more than one job."""
    nodes = [node for function in plan.functions for node in function.nodes]
    loops = [node for node in nodes if isinstance(node, ast.For)]
    for loop in loops:
        jobs: list[str] = []
        for call in plan.calls:
            if loop in call.ancestors and not call.is_conditional:
                stub_jobs = _marked_jobs_of(plan, call.callee)
                if len(stub_jobs) == 1 and stub_jobs[0] not in jobs:
                    jobs += stub_jobs
        if len(jobs) > 1:
            yield (
                f"One loop does {listed(jobs)}. "
                "Finish one job for all the players before you start the next job."
            )


def _marked_jobs_of(plan: Plan, function: Function) -> list[str]:
    """Return the marked jobs that have a rule which this function may cite."""
    cited = {rule.number for rule in plan.possible_rules[function]}
    return [job for job, numbers in plan.spec.marked_jobs.items() if cited.intersection(numbers)]
