"""Whether each function of a plan gets what its rules need, and hands on what they give."""

import ast
from collections.abc import Iterator

from twentyone_widget.design.finding import Finding
from twentyone_widget.plans.plan import Plan
from twentyone_widget.plans.problem import Rule, listed, rules_named
from twentyone_widget.plans.things import Things
from twentyone_widget.reading.program import Function
from twentyone_widget.reading.syntax import text


def unmet_needs(plan: Plan, things: Things) -> Iterator[Finding]:
    for function in plan.functions:
        lacking: dict[int, list[str]] = {}
        for rule in (rule for rule in plan.cites(function) if function in plan.owners(rule)):
            at_hand = {thing for each in plan.citing(rule) for thing in things.at_hand(each)}
            if missing := [thing for thing in rule.needs if thing not in at_hand]:
                lacking[rule.number] = missing
        if lacking:
            needed = listed(dict.fromkeys(thing for each in lacking.values() for thing in each))
            advice = (
                "Catch that from the function that gives it."
                if function is plan.top
                else "Add what is missing as a parameter, and as an argument in each call."
            )
            words = (
                f"needs the {needed} for {rules_named(lacking)}, but is not given that. {advice}"
            )
            yield Finding.at("not-given", function, function.node, words)


def mixed_up_arguments(plan: Plan, things: Things) -> Iterator[Finding]:
    for call in (call for call in plan.calls if call.is_plain):
        needs = {thing for rule in plan.cites(call.callee) for thing in rule.needs}
        for parameter, argument in call.arguments.items():
            wanted = plan.problem.meaning(parameter) or set()
            passed = things.in_value(call.caller, argument)
            if isinstance(argument, ast.Name) and wanted & needs and passed and not passed & wanted:
                words = (
                    f"passes {text(argument)} to {call.callee.name}, where its parameter is "
                    f"{parameter}. Give the arguments in the same order as the parameters."
                )
                yield Finding.at("wrong-arguments", call.caller, call.node, words)
                break


def missing_results(plan: Plan, things: Things) -> Iterator[Finding]:
    for function in plan.functions[1:]:
        if _returns(function):
            continue
        calls = [call for call in plan.calls if call.callee is function and not call.is_dropped]
        caught = [call for call in calls if not isinstance(call.around[0], ast.Return)]
        kept = [
            f"is in charge of rule {rule.number}, but the {thing} cannot get out of it, "
            "so nothing provides that for the later rules."
            for rule in plan.cites(function)
            for thing in (*rule.gives, *rule.changes)
            if _is_needed_elsewhere(plan, function, thing)
            and not _gets_out(plan, things, rule, thing)
        ]
        if kept or (caught and not function.owner):
            fault = (
                kept[0]
                if kept
                else f"returns nothing, but {caught[0].caller.name} uses its result."
            )
            words = f"{fault} Return a pretend result, and catch it."
            yield Finding.at("not-provided", function, function.node, words)


def _returns(function: Function) -> bool:
    """Even `return None` counts: it may be the pretend result."""
    return any(isinstance(node, ast.Return) and node.value for node in function.nodes)


def _is_needed_elsewhere(plan: Plan, function: Function, thing: str) -> bool:
    inside = {function, *plan.helpers(function)}
    users = (rule for rule in plan.problem.rules.values() if thing in rule.needs)
    return thing not in plan.constants and any({*plan.owners(rule)} - inside for rule in users)


def _gets_out(plan: Plan, things: Things, rule: Rule, thing: str) -> bool:
    """As a result, or in something that is changed in place."""
    for function in plan.citing(rule):
        lists = (name for name in function.parameters if plan.problem.can_change(name))
        in_place = any(thing in things.in_variable(function, name) for name in lists)
        is_own = function is plan.top or function.owner or function.outer
        if _returns(function) or in_place or is_own:
            return True
    return False
