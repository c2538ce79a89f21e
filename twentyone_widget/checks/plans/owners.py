"""Does each rule have one function, and each function one job?"""

from collections.abc import Iterator
from itertools import combinations

from twentyone_widget.checks.design import Finding
from twentyone_widget.checks.plans.plan import Plan
from twentyone_widget.checks.plans.spec import Rule, listed, rules_named
from twentyone_widget.student_code.reading import Function


def unowned_rules(plan: Plan) -> Iterator[Finding]:
    """A rule that a stub cites, though nothing calls that stub, is told of there."""
    unowned = [rule for rule in plan.spec.rules.values() if _lacks_an_owner(plan, rule)]
    for function in plan.program.functions.values():
        stranded = [rule for rule in plan.cites(function) if rule in unowned]
        if stranded:
            unowned = [rule for rule in unowned if rule not in stranded]
            yield _never_called(plan, function, stranded)
    if unowned:
        yield _no_owner(unowned)


def shared_rules(plan: Plan) -> Iterator[Finding]:
    for rule in plan.spec.rules.values():
        owners = plan.owners(rule)
        if len(owners) > 1:
            *others, last = owners
            names = listed(other.name for other in others)
            words = (
                f"is in charge of rule {rule.number}, and so is {names}. "
                "Keep the number in one docstring only. If both need that work, "
                "give it to a helper that both call."
            )
            yield Finding.at("two-owners", last, last.node, words)


def unrelated_jobs(plan: Plan) -> Iterator[Finding]:
    for function in plan.functions:
        for one, other in combinations(_rules_with_jobs(plan, function), 2):
            if set(one.jobs).isdisjoint(other.jobs):
                words = (
                    f"has unrelated jobs: {one.jobs[0]} (rule {one.number}) and {other.jobs[0]} "
                    f"(rule {other.number}). Move one of these jobs to a stub of its own."
                )
                yield Finding.at("unrelated-jobs", function, function.node, words)
                break


def _lacks_an_owner(plan: Plan, rule: Rule) -> bool:
    is_a_constant = bool(rule.gives) and plan.constants.issuperset(rule.gives)
    return not is_a_constant and not plan.citing(rule)


def _never_called(plan: Plan, function: Function, rules: list[Rule]) -> Finding:
    words = (
        f"is in charge of {rules_named(rules)}, but nothing in the plan calls it. "
        f"Call it from {plan.top.name}, or from one of its helpers."
    )
    return Finding.at("never-called", function, function.node, words)


def _no_owner(rules: list[Rule]) -> Finding:
    first = rules[0]
    message = (
        f"No function is in charge of {rules_named(rules)}. "
        f'Rule {first.number} says: "{first.words}" Write "Rule {first.number}" in the '
        "docstring of the function that will do it. If there is none, add a stub and call it."
    )
    return Finding("no-owner", None, 0, message)


def _rules_with_jobs(plan: Plan, function: Function) -> list[Rule]:
    """A loop around its helpers is no second job."""
    rules = [rule for rule in plan.owned_by(function) if rule.jobs]
    if plan.below(function):
        return [rule for rule in rules if not rule.steers]
    return rules
