"""Everything that is wrong with a plan. It is read, and never run."""

from itertools import combinations

from twentyone_widget.design.finding import Finding
from twentyone_widget.plans import calls, needs, order, owners
from twentyone_widget.plans.plan import Plan
from twentyone_widget.plans.things import Things


def faults_in(plan: Plan) -> list[Finding]:
    """A fault that may be the cause of another comes before it."""
    things = Things(plan)
    faults = [
        *calls.missing_stubs(plan),
        *owners.unowned_rules(plan),
        *owners.shared_rules(plan),
        *owners.unrelated_jobs(plan),
        *calls.dropped_results(plan),
        *needs.missing_results(plan, things),
        *needs.unmet_needs(plan, things),
        *calls.missing_values(plan),
        *(list(calls.wrong_arguments(plan)) or needs.mixed_up_arguments(plan, things)),
        *order.impossible_order(plan),
    ]
    seen_twice = {
        fault
        for earlier, fault in combinations(faults, 2)
        if earlier.kind == fault.kind == "wrong-order" and earlier.code == fault.code
    }
    return [fault for fault in faults if fault not in seen_twice]
