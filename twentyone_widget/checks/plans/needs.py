"""Does each function get what its rules need, and hand on what they give?"""

import ast
from collections.abc import Iterator

from twentyone_widget.checks.design import Finding
from twentyone_widget.checks.plans.plan import Plan
from twentyone_widget.checks.plans.spec import Rule, listed, rules_named
from twentyone_widget.student_code.reading.call_site import CallSite
from twentyone_widget.student_code.reading.function import Function
from twentyone_widget.student_code.reading.syntax import text


def unmet_needs(plan: Plan) -> Iterator[Finding]:
    for function in plan.functions:
        rules = [rule for rule in plan.owned_by(function) if _lacking(plan, rule)]
        if rules:
            yield _not_given(plan, function, rules)


def mixed_up_arguments(plan: Plan) -> Iterator[Finding]:
    for call in plan.calls:
        mixed_up = [each for each in call.arguments if _gets_another_thing(plan, call, each)]
        if call.is_plain and mixed_up:
            parameter = mixed_up[0]
            words = (
                f"passes {text(call.arguments[parameter])} to {call.callee.name}, where its "
                f"parameter is {parameter}. Give the arguments in the same order as the parameters."
            )
            yield Finding.at("wrong-arguments", call.caller, call.node, words)


def missing_results(plan: Plan) -> Iterator[Finding]:
    """Even `return None` counts as a result: it may be the pretend one."""
    for function in plan.below(plan.top):
        if function.returned:
            continue
        reason = next(_reasons_to_return(plan, function), None)
        if reason:
            words = f"{reason} Return a pretend result, and catch it."
            yield Finding.at("not-provided", function, function.node, words)


def _lacking(plan: Plan, rule: Rule) -> list[str]:
    """What a rule needs, and none of the functions that cite it has."""
    at_hand = set().union(*map(plan.at_hand, plan.citing(rule)))
    inside = {thing for each in rule.needs if rule.prints for thing in _inside(plan, each)}
    unprintable = [thing for thing in rule.prints if thing not in at_hand | inside]
    return [thing for thing in rule.needs if thing not in at_hand] or unprintable


def _inside(plan: Plan, thing: str) -> Iterator[str]:
    """What may travel with a thing: all that its maker has, unless it pretends to be one value."""
    for rule in plan.spec.rules.values():
        for maker in plan.citing(rule) if thing in rule.gives else ():
            values = [each.value for each in maker.results if isinstance(each, ast.Constant)]
            if any(isinstance(value, str) for value in values):
                yield from plan.at_hand(maker).intersection(plan.spec.constants)
            elif not any(isinstance(value, int) for value in values):
                yield from plan.at_hand(maker)


def _not_given(plan: Plan, function: Function, rules: list[Rule]) -> Finding:
    things = []
    for rule in rules:
        things += _lacking(plan, rule)
    needed = listed(dict.fromkeys(things))
    words = f"needs the {needed} for {rules_named(rules)}, but is not given that."
    if function is plan.top:
        words += " Catch that from the function that gives it."
    else:
        words += " Add what is missing as a parameter, and as an argument in each call."
    return Finding.at("not-given", function, function.node, words)


def _gets_another_thing(plan: Plan, call: CallSite, parameter: str) -> bool:
    """Whether a parameter that the stub's rules need is passed a variable for something else."""
    argument = call.arguments[parameter]
    wanted = plan.spec.things_named(parameter)
    is_needed = any(wanted.intersection(rule.needs) for rule in plan.cites(call.callee))
    if not is_needed or not isinstance(argument, ast.Name):
        return False
    passed = plan.in_variable(call.caller, argument.id)
    return bool(passed) and passed.isdisjoint(wanted)


def _reasons_to_return(plan: Plan, function: Function) -> Iterator[str]:
    for rule in plan.cites(function):
        for thing in rule.provides:
            if _is_needed_elsewhere(plan, function, thing) and not _gets_out(plan, rule, thing):
                yield (
                    f"is in charge of rule {rule.number}, but the {thing} cannot get out of it, "
                    "so nothing provides that for the later rules."
                )
    for call in plan.calls_to(function):
        if _result_is_used(call) and not function.owner:
            yield f"returns nothing, but {call.caller.name} uses its result."


def _result_is_used(call: CallSite) -> bool:
    return not call.is_dropped and not isinstance(call.around[0], ast.Return)


def _is_needed_elsewhere(plan: Plan, function: Function, thing: str) -> bool:
    inside = {function, *plan.below(function)}
    users = [rule for rule in plan.spec.rules.values() if thing in rule.needs]
    return thing not in plan.constants and any(set(plan.owners(rule)) - inside for rule in users)


def _gets_out(plan: Plan, rule: Rule, thing: str) -> bool:
    """As a result, or in something that is changed in place."""
    for function in plan.citing(rule):
        lists = plan.changeable(function)
        in_place = any(thing in plan.in_variable(function, name) for name in lists)
        keeps_it = function is plan.top or function.owner or function.outer
        if function.returned or in_place or keeps_it:
            return True
    return False
