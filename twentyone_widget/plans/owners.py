"""Whether each rule of a plan has one owner, and each function one job."""

from collections.abc import Iterator
from itertools import combinations

from twentyone_widget.design.finding import Finding
from twentyone_widget.plans.plan import Plan
from twentyone_widget.plans.problem import Rule, listed, rules_named


def unowned_rules(plan: Plan) -> Iterator[Finding]:
    rules = [rule for rule in plan.problem.rules.values() if _lacks_an_owner(plan, rule)]
    for function in plan.program.functions.values():
        if stranded := [rule.number for rule in plan.cites(function) if rule in rules]:
            rules = [rule for rule in rules if rule.number not in stranded]
            words = (
                f"is in charge of {rules_named(stranded)}, but nothing in the plan calls it. "
                f"Call it from {plan.top.name}, or from one of its helpers."
            )
            yield Finding.at("never-called", function, function.node, words)
    if rules:
        first = rules[0]
        message = (
            f"No function is in charge of {rules_named(rule.number for rule in rules)}. "
            f'Rule {first.number} says: "{first.words}" Write "Rule {first.number}" in the '
            "docstring of the function that will do it. If there is none, add a stub and call it."
        )
        yield Finding("no-owner", None, 0, message)


def shared_rules(plan: Plan) -> Iterator[Finding]:
    for rule in plan.problem.rules.values():
        *others, last = plan.owners(rule) or [plan.top]
        if others:
            words = (
                f"is in charge of rule {rule.number}, and so is {listed(o.name for o in others)}. "
                "Keep the number in one docstring only. If both need that work, "
                "give it to a helper that both call."
            )
            yield Finding.at("two-owners", last, last.node, words)


def unrelated_jobs(plan: Plan) -> Iterator[Finding]:
    for function in plan.functions:
        rules = [
            rule
            for rule in plan.cites(function)
            if rule.jobs
            and function in plan.owners(rule)
            and not (rule.steers and plan.helpers(function))
        ]
        for one, other in combinations(rules, 2):
            if not {*one.jobs} & {*other.jobs}:
                words = (
                    f"has unrelated jobs: {one.jobs[0]} (rule {one.number}) and {other.jobs[0]} "
                    f"(rule {other.number}). Move one of these jobs to a stub of its own."
                )
                yield Finding.at("unrelated-jobs", function, function.node, words)
                break


def _lacks_an_owner(plan: Plan, rule: Rule) -> bool:
    is_a_constant = bool(rule.gives) and {*rule.gives} <= plan.constants
    return not is_a_constant and not plan.citing(rule)
