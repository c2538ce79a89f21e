"""The verdict on a plan."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

from twentyone_widget.checks.design import Finding, chart
from twentyone_widget.checks.functions import CheckResult
from twentyone_widget.checks.plans import faults
from twentyone_widget.checks.plans.plan import Plan
from twentyone_widget.checks.plans.spec import Spec, listed
from twentyone_widget.student_code.reading import Library, from_function
from twentyone_widget.support.display import Feedback

MOST_FINDINGS = 4  # at one time


@dataclass(repr=False)
class PlanResult(CheckResult):
    """A verdict with the plan's structure chart."""

    boxes: Sequence[chart.Box] = ()

    def feedback(self) -> Feedback:
        words = super().feedback()
        return replace(words, parts=[*words.parts, chart.diagram(self.boxes)])


def judge_plan(spec: Spec, function: Callable[..., Any]) -> CheckResult:
    if not isinstance(function, FunctionType):
        return CheckResult(False, "A plan is a function. Write it with def.", "no-source")
    try:
        program, top = from_function(function, Library())
    except ValueError as error:
        return CheckResult(False, str(error), "no-source")
    return _verdict_on(Plan(spec, program, top, function.__globals__))


def findings_in(plan: Plan) -> list[Finding]:
    """Each group of passes waits for those before it, whose faults could be the cause."""
    groups = [
        [faults.in_names],
        [faults.in_ownership, faults.in_results, faults.in_needs, faults.in_arguments],
        [faults.in_order],
    ]
    for group in groups:
        if findings := [finding for find in group for finding in find(plan)]:
            return findings
    return []


def _warnings(plan: Plan) -> Iterator[str]:
    """Yield what is no fault in a plan, but would make it hard to finish for full marks."""
    jobs = {name: {*numbers} for name, numbers in plan.spec.marked_jobs.items()}
    cited = {each: {rule.number for rule in plan.possible[each]} for each in plan.functions}
    jobs_of = {each: [job for job in jobs if jobs[job] & cited[each]] for each in cited}
    for job, numbers in jobs.items():
        own = [each for each in plan.below(plan.top) if jobs_of[each] == [job]]
        own = [each for each in own if len({call.caller for call in plan.calls_to(each)}) == 1]
        if not numbers <= set().union(*(cited[each] for each in own)):
            yield f"Give {job} a stub that does no other job. It may call your other stubs."
    for loop in (
        node for each in plan.functions for node in each.nodes if isinstance(node, ast.For)
    ):
        inside = [call.callee for call in plan.calls if loop in call.around and not call.conditions]
        if len(both := {jobs_of[each][0]: 0 for each in inside if len(jobs_of[each]) == 1}) > 1:
            yield f"One loop does {listed(both)}. Finish each job for all the players first."
    loops = [node for node in plan.top.node.body if isinstance(node, ast.For | ast.While)]
    if jobs and len(loops) > 1:
        yield f"{plan.top.name} will be long. Move each of its {len(loops)} loops into a stub."
    for rule in plan.spec.rules:
        lacking = {*rule.prints}.difference(*map(plan.at_hand, plan.citing(rule)))
        if lacking:
            yield f"Rule {rule.number} prints the {listed(sorted(lacking))}, which its stub lacks."


def _verdict_on(plan: Plan) -> CheckResult:
    findings = findings_in(plan)
    boxes = chart.boxes(plan.program, plan.functions, findings[:MOST_FINDINGS])
    if findings:
        message = _described(plan.top.name, findings)
        return PlanResult(False, message, findings[0].kind, boxes=boxes)
    message = (
        f"{plan.top.name} covers all {len(plan.spec.rules)} rules, and the check found no mistake "
        "in its calls. It only read your plan, and did not run it."
    )
    if warnings := [f"- {each}" for each in _warnings(plan)]:
        message = "\n".join([message, "But for full marks in lesson 08:", *warnings])
    return PlanResult(True, message, boxes=boxes)


def _described(name: str, findings: list[Finding]) -> str:
    lines = [f"{name} is not ready yet."]
    for number, finding in enumerate(findings[:MOST_FINDINGS], start=1):
        lines.append(f"{number}. {finding.message}")
        if finding.code:
            lines.append(f"    {finding.code}")
    if len(findings) > MOST_FINDINGS:
        lines.append("Fix these first. Then check again to see the rest.")
    return "\n".join(lines)
