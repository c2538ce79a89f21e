"""Can the plan be finished as it stands, with a function for each job that will be marked?"""

import ast
from collections.abc import Iterator

from twentyone_widget.checks.design import Finding
from twentyone_widget.checks.plans.plan import Plan
from twentyone_widget.student_code.reading.function import Function

_LOOPS = ast.For | ast.While


def jobs_in_one_loop(plan: Plan) -> Iterator[Finding]:
    """Each job is done for all the players before the next begins."""
    for function in plan.functions:
        for loop in (node for node in function.nodes if isinstance(node, ast.For)):
            calls = [c for c in plan.calls_in(function) if loop in c.around and not c.conditions]
            each_calls = [_jobs_of(plan, call.callee) for call in calls]
            jobs = list(dict.fromkeys(own[0] for own in each_calls if len(own) == 1))
            if len(jobs) > 1:
                words = (
                    f"does {jobs[0]} and {jobs[1]} in one loop. Finish the first for all the "
                    "players before the second begins."
                )
                yield Finding.at("wrong-order", function, loop, words)


def warnings(plan: Plan) -> Iterator[str]:
    """What is no mistake in a plan, but would cost marks for design once it is filled in."""
    for job, numbers in plan.spec.marked_jobs.items():
        own = [each for each in plan.below(plan.top) if _is_only_for(plan, each, job)]
        if not {rule.number for each in own for rule in plan.cites(each)} >= set(numbers):
            yield f"Give {job} a stub that does no other job. It may call your other stubs."
    loops = [node for node in plan.top.node.body if isinstance(node, _LOOPS)]
    if plan.spec.marked_jobs and len(loops) > 1:
        yield f"{plan.top.name} will be long. Move each of its {len(loops)} loops into a stub."


def _jobs_of(plan: Plan, function: Function) -> list[str]:
    cited = {rule.number for rule in plan.cites(function)}
    return [job for job, numbers in plan.spec.marked_jobs.items() if cited & {*numbers}]


def _is_only_for(plan: Plan, function: Function, job: str) -> bool:
    """A stub that hands out cards is a tool of every job that calls it."""
    callers = [call.caller for call in plan.calls_to(function)]
    is_shared = len(set(callers)) > 1 and any({*_jobs_of(plan, each)} - {job} for each in callers)
    return _jobs_of(plan, function) == [job] and not is_shared
