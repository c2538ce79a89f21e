"""Everything that is wrong with a plan. It is read, and never run."""

from itertools import combinations

from twentyone_widget.design import plan_calls, plan_needs, plan_order, plan_owners
from twentyone_widget.design.finding import Finding
from twentyone_widget.design.plan import Plan
from twentyone_widget.design.plan_things import Things


def faults_in(plan: Plan) -> list[Finding]:
    """A fault that may be the cause of another comes before it."""
    things = Things(plan)
    faults = [
        *plan_calls.missing_stubs(plan),
        *plan_owners.unowned_rules(plan),
        *plan_owners.shared_rules(plan),
        *plan_owners.unrelated_jobs(plan),
        *plan_calls.dropped_results(plan),
        *plan_needs.missing_results(plan, things),
        *plan_needs.unmet_needs(plan, things),
        *plan_calls.missing_values(plan),
        *(list(plan_calls.wrong_arguments(plan)) or plan_needs.mixed_up_arguments(plan, things)),
        *plan_order.impossible_order(plan),
    ]
    seen_twice = {
        fault
        for earlier, fault in combinations(faults, 2)
        if earlier.kind == fault.kind == "wrong-order" and earlier.code == fault.code
    }
    return [fault for fault in faults if fault not in seen_twice]
