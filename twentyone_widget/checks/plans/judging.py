"""The verdict on a plan."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

from twentyone_widget.checks.design import Finding, chart
from twentyone_widget.checks.functions import Verdict
from twentyone_widget.checks.plans import ahead, calls, needs, owners, results, stale
from twentyone_widget.checks.plans.plan import Plan
from twentyone_widget.checks.plans.spec import Spec
from twentyone_widget.student_code.reading import Library, from_function
from twentyone_widget.support.display import Feedback

MOST_FINDINGS = 4  # at one time


@dataclass(repr=False)
class PlanVerdict(Verdict):
    """A verdict with the plan's structure chart."""

    boxes: Sequence[chart.Box] = ()

    def feedback(self) -> Feedback:
        words = super().feedback()
        return replace(words, parts=[*words.parts, chart.diagram(self.boxes)])


def judge_plan(spec: Spec, function: Callable[..., Any]) -> Verdict:
    if not isinstance(function, FunctionType):
        return Verdict(False, "A plan is a function. Write it with def.", "no-source")
    try:
        program, top = from_function(function, Library())
    except ValueError as error:
        return Verdict(False, str(error), "no-source")
    return _verdict_on(Plan(spec, program, top, function.__globals__))


def findings_in(plan: Plan) -> list[Finding]:
    """Each group waits for those before it, which could be its cause."""
    for group in (calls.hidden_functions, _in_its_parts, _in_its_flow, stale.stale_values):
        findings = list(group(plan))
        if findings:
            return findings
    return []


def _in_its_parts(plan: Plan) -> list[Finding]:
    """One that may be the cause of another comes before it."""
    arguments = list(calls.wrong_arguments(plan)) or needs.mixed_up_arguments(plan)
    findings = [
        *calls.missing_stubs(plan),
        *owners.unowned_rules(plan),
        *owners.shared_rules(plan),
        *owners.unrelated_jobs(plan),
        *results.dropped_results(plan),
        *needs.missing_results(plan),
        *needs.unmet_needs(plan),
        *calls.missing_values(plan),
        *arguments,
    ]
    too_early = {each.code for each in findings if each.kind == "wrong-order"}
    return findings + [each for each in calls.impossible_order(plan) if each.code not in too_early]


def _in_its_flow(plan: Plan) -> list[Finding]:
    return [
        *results.overwritten_values(plan),
        *results.unused_choices(plan),
        *results.missing_loop(plan),
        *results.lost_bankroll(plan),
        *ahead.jobs_in_one_loop(plan),
    ]


def _verdict_on(plan: Plan) -> Verdict:
    findings = findings_in(plan)
    boxes = chart.boxes(plan.program, plan.functions, findings[:MOST_FINDINGS])
    if findings:
        message = _described(plan.top.name, findings)
        return PlanVerdict(False, message, findings[0].kind, boxes=boxes)
    message = (
        f"{plan.top.name} covers all {len(plan.spec.rules)} rules, and the check found no mistake "
        "in its calls. It only read your plan, and did not run it."
    )
    if warnings := [f"- {each}" for each in ahead.warnings(plan)]:
        message = "\n".join([message, "But for full marks in lesson 08:", *warnings])
    return PlanVerdict(True, message, boxes=boxes)


def _described(name: str, findings: list[Finding]) -> str:
    lines = [f"{name} is not ready yet."]
    for number, finding in enumerate(findings[:MOST_FINDINGS], start=1):
        lines.append(f"{number}. {finding.message}")
        if finding.code:
            lines.append(f"    {finding.code}")
    if len(findings) > MOST_FINDINGS:
        lines.append("Fix these first. Then check again to see the rest.")
    return "\n".join(lines)
