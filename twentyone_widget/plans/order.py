"""Whether a plan's steps come in an order that its rules allow."""

from collections.abc import Iterator
from itertools import islice, product

from twentyone_widget.design.finding import Finding
from twentyone_widget.plans.plan import Call, Plan
from twentyone_widget.reading.program import Function

MOST_STEPS = 500

Route = tuple[Call, ...]  # the calls that lead from the top function to a step


def impossible_order(plan: Plan) -> Iterator[Finding]:
    """Only the first such step, as moving it often mends the rest."""
    routes = list(islice(_routes(plan, plan.top, ()), MOST_STEPS))
    steps = {
        number: [route for route in routes if route[-1].callee in owners]
        for number, rule in plan.problem.rules.items()
        if (owners := plan.owners(rule))
    }
    for number, late in steps.items():
        for earlier in plan.problem.before(number):
            pairs = list(product(late, steps.get(earlier, [])))
            partings = [_parting(plan, *pair) for pair in pairs]
            if partings and all(partings) and partings[0]:
                first, second = partings[0]
                words = (
                    f"calls {first.callee.name} before {second.callee.name}. But rule {number} "
                    f"can only happen after rule {earlier}. Change the order of the calls."
                )
                yield Finding.at("wrong-order", first.caller, first.node, words)
                return


def _routes(plan: Plan, function: Function, route: Route) -> Iterator[Route]:
    for call in plan.calls:
        if call.caller is function and call not in route:
            yield (*route, call)
            yield from _routes(plan, call.callee, (*route, call))


def _parting(plan: Plan, one: Route, other: Route) -> tuple[Call, Call] | None:
    """The calls at which two routes part, if the first is sure to be made before the second."""
    for first, second in zip(one, other, strict=False):
        if first is not second:
            may_wait = first.waits_in in second.around and not _share_a_branch(first, second)
            is_before = plan.calls.index(first) < plan.calls.index(second)
            return (first, second) if is_before and not may_wait else None
    return None


def _share_a_branch(first: Call, second: Call) -> bool:
    """Whether the second call is in the same block of statements as the first."""
    for node in first.around:
        for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
            if isinstance(block, list) and {*block} & {*first.around}:
                return bool({*block} & {*second.around})
    return False
