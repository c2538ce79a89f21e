"""The faults that a plan can have. Each pass names only what is surely wrong."""

import ast
import builtins
from collections.abc import Iterator
from itertools import combinations

from twentyone_widget.checks.design import Finding
from twentyone_widget.checks.plans.plan import Plan
from twentyone_widget.checks.plans.spec import listed, rules_named
from twentyone_widget.student_code.reading import (
    Function,
    called_name,
    code_text,
    read_names,
    stored_names,
)
from twentyone_widget.student_code.reading.call_site import CallSite

_LOOPS = (ast.For, ast.While, ast.ListComp, ast.GeneratorExp, ast.DictComp, ast.SetComp)


def in_names(plan: Plan) -> Iterator[Finding]:
    """Find a call that has no stub, or whose stub is hidden by a variable."""
    known = {*plan.program.bases, *plan.program.functions, *plan.outside, *vars(builtins)}
    for function in plan.functions:
        for name, node in {called_name(node): node for node in reversed(function.nodes)}.items():
            if name in function.stored - {*function.parameters} and name in plan.program.functions:
                words = f"has a variable named {name}, which hides the function {name}. Rename one."
                yield Finding.at("hidden-function", function, node, words)
            elif name and name not in {*known, *function.own, *function.imports}:
                words = f"calls {name}, but no function has that name. Check the spelling."
                yield Finding.at("no-stub", function, node, words)


def in_ownership(plan: Plan) -> Iterator[Finding]:
    """Each rule needs one function, and each function one job."""
    unowned = [rule for rule in plan.spec.rules if not plan.citing(rule)]
    unowned = [rule for rule in unowned if not (rule.gives == ["names"] and plan.has_a_constant())]
    for function, rules in plan.possible.items():
        if stranded := [rule for rule in rules if rule in unowned]:
            unowned = [rule for rule in unowned if rule not in stranded]
            words = f"is in charge of {rules_named(stranded)}, but nothing in the plan calls it."
            yield Finding.about("never-called", function, words)
    if unowned:
        rule = unowned[0]
        message = (
            f'No function is in charge of {rules_named(unowned)}. Rule {rule.number} says: "'
            f'{rule.words}" Write "Rule {rule.number}" in the docstring of the stub for that job.'
        )
        yield Finding("no-owner", None, 0, message)

    for rule in plan.spec.rules:
        if len(owners := plan.owners(rule)) > 1:
            words = (
                f"is in charge of rule {rule.number}, and so is {owners[0].name}. Keep the number "
                "in one docstring. If both need that work, give it to a helper that both call."
            )
            yield Finding.about("two-owners", owners[-1], words)
    for function in plan.functions:
        # A loop around its helpers is no second job.
        rules = [e for e in plan.owned_by(function) if not (e.steers and plan.below(function))]
        pairs = combinations([rule for rule in rules if rule.jobs], 2)
        for one, other in [(a, b) for a, b in pairs if not {*a.jobs} & {*b.jobs}][:1]:
            words = (
                f"has unrelated jobs: {one.jobs[0]} (rule {one.number}) and {other.jobs[0]} "
                f"(rule {other.number}). Move one of these jobs to a stub of its own."
            )
            yield Finding.about("unrelated-jobs", function, words)


def in_results(plan: Plan) -> Iterator[Finding]:
    """A stub's result must be there if it is used, and be used if it is there."""
    for call in plan.calls:
        caller, stub = call.caller, call.callee
        rules = [rule for rule in plan.sure[stub] if rule.provides]
        is_used = not isinstance(call.around[0], ast.Expr | ast.Return)
        if is_used and not stub.returned and not stub.owner:
            words = f"returns nothing, but {caller.name} uses its result. Return a pretend one."
            yield Finding.about("not-provided", stub, words)
        # A stub that returns what it was given is taken to have changed that in place.
        parts = [part for result in stub.results for part in getattr(result, "elts", [result])]
        if not rules or not parts or stub.owner or {*map(code_text, parts)} & {*stub.parameters}:
            continue

        thing = rules[-1].provides[-1]
        passed = [each.id for each in call.passed if isinstance(each, ast.Name)]
        old = next((name for name in passed if thing in (plan.spec.meaning(name) or ())), "")
        advice = f"Catch it as in {old or thing} = {code_text(call.node)}."
        caught = stored_names(call.statement) if isinstance(call.statement, ast.Assign) else set()
        is_unused = len(caught) == 1 and not caught & read_names(caller.node)
        if call.is_dropped:
            advice += f" If {stub.name} only changes a list, take out its return." if old else ""
            words = f"does not catch the result of {stub.name}, so it is lost. {advice}"
            yield Finding.at("not-caught", caller, call.node, words)
        elif is_unused and thing == "choice" and not any(e.changes for e in plan.possible[caller]):
            words = f"catches {min(caught)}, but never uses it. Test it with an if."
            yield Finding.at("not-used", caller, call.node, words)
        elif is_unused and rules[-1].changes and old and _replaces(plan, call, min(caught), old):
            words = f"never uses {min(caught)}, and goes on with the old {old}. {advice}"
            yield Finding.at("not-carried", caller, call.node, words)


def _replaces(plan: Plan, call: CallSite, new: str, old: str) -> bool:
    """Whether the result is surely the new value of `old`, which is then used again."""
    meant = plan.spec.meaning(new)
    is_a_number = all(isinstance(each, ast.Constant) for each in call.callee.results)
    is_one_total = is_a_number and meant != {"bankroll"}  # and not a whole list or hand
    is_in_a_loop = any(isinstance(node, _LOOPS) for node in call.around)
    later = [each for each in plan.calls if each.node.lineno > (call.node.end_lineno or 0)]
    is_used = any(e.caller is call.caller and old in read_names(e.node) for e in later)
    may_be_it = meant is None or bool(meant & (plan.spec.meaning(old) or set()))
    return may_be_it and not is_one_total and (is_used or is_in_a_loop)


def in_needs(plan: Plan) -> Iterator[Finding]:
    """Each function must have what its rules need."""
    for function in plan.functions:
        for rule in plan.owned_by(function):
            lacking = {*rule.needs}.difference(*map(plan.at_hand, plan.citing(rule)))
            if lacking:
                things = listed(sorted(lacking))
                words = f"needs the {things} for rule {rule.number}, but is not given that. "
                if function is plan.top:
                    words += "Catch that from the function that gives it."
                else:
                    words += "Add it as a parameter, and as an argument in each call."
                yield Finding.about("not-given", function, words)
                break


def in_arguments(plan: Plan) -> Iterator[Finding]:
    """Each call must fit its def, and pass variables that have values."""
    for call in plan.calls:
        caller, stub = call.caller, call.callee
        needed = stub.parameters[: len(stub.node.args.args) - len(stub.node.args.defaults)]
        fits = {*needed} <= {*call.arguments} <= {*stub.parameters}
        if call.is_plain and not (fits and len(call.passed) == len(call.arguments)):
            start = f"{stub.name}({', '.join(stub.parameters)})"
            words = f"calls {stub.name} with arguments that do not match its def, {start}."
            yield Finding.at("wrong-arguments", caller, call.node, words)
            continue
        for parameter, argument in call.arguments.items():
            if not isinstance(argument, ast.Name):
                continue
            name, meant = argument.id, plan.spec.meaning(parameter) or set()
            is_needed = any(meant & {*rule.needs} for rule in plan.sure[stub])
            held = plan.in_variable(caller, name)
            if not _exists(plan, caller, name):
                words = (
                    f"passes {name} to {stub.name}, but nothing in {caller.name} gives it a value."
                )
                yield Finding.at("not-provided", caller, call.node, words)
            elif _is_too_early(call, name):
                words = f"passes {name} to {stub.name} too early. A later line gives it its value."
                yield Finding.at("wrong-order", caller, call.node, words)
            elif call.is_plain and caller is plan.top and is_needed and held and not held & meant:
                words = f"passes {name} to {stub.name}, where its parameter is {parameter}."
                yield Finding.at("wrong-arguments", caller, call.node, words)
            else:
                continue
            break


def _exists(plan: Plan, function: Function, name: str) -> bool:
    """A global such as `winner`, left behind by trying a stub, does not count."""
    if name in {*function.own, *function.imports, *plan.program.functions, *vars(builtins)}:
        return True
    things = plan.spec.meaning(name)
    is_a_constant = name.isupper() or not things or things & {*plan.spec.constants}
    return name in plan.outside and bool(is_a_constant or callable(plan.outside[name]))


def _is_too_early(call: CallSite, name: str) -> bool:
    stores = [
        each for each in call.caller.names if each.id == name and isinstance(each.ctx, ast.Store)
    ]
    if not stores or name in call.caller.parameters or _may_wait(call):
        return False
    sets_its_own = any(
        isinstance(n, ast.comprehension | ast.NamedExpr) for n in ast.walk(call.statement)
    )
    return not sets_its_own and all(store.lineno >= call.statement.lineno for store in stores)


def _may_wait(call: CallSite) -> bool:
    """Whether an `if` in a loop may hold this call back until a later time round."""
    return bool(call.conditions) and any(isinstance(node, _LOOPS) for node in call.around)


def in_order(plan: Plan) -> Iterator[Finding]:
    """Find the first rule that is done before one that it needs, or a loop that is missing."""
    routes = {}
    for rule in plan.spec.rules:
        if len(plan.citing(rule)) == 1 == len(plan.owners(rule)):
            routes[rule.number] = _route_to(plan, plan.owners(rule)[0])
    for number, route in routes.items():
        for earlier in plan.spec.before(number):
            pairs = zip(route, routes.get(earlier, []), strict=False)
            for first, second in [(one, other) for one, other in pairs if one is not other][:1]:
                if plan.calls.index(first) < plan.calls.index(second) and not _may_wait(first):
                    words = (
                        f"calls {first.callee.name} before {second.callee.name}. But rule {number} "
                        f"can only happen after rule {earlier}. Change the order of the calls."
                    )
                    yield Finding.at("wrong-order", first.caller, first.node, words)
                    return
    has_a_loop = any(isinstance(node, _LOOPS) for each in plan.functions for node in each.nodes)
    calls_itself = any(call.caller in plan.program.reached([call.callee]) for call in plan.calls)
    for rule in plan.owned_by(plan.top):
        if rule.steers and not has_a_loop and not calls_itself:
            words = f'is in charge of rule {rule.number}, but has no loop for "{rule.words}"'
            yield Finding.about("no-loop", plan.top, words)


def _route_to(plan: Plan, function: Function) -> list[CallSite]:
    """Return the calls that lead from the top to a function, or none if there are several ways."""
    route: list[CallSite] = []
    while function is not plan.top:
        calls = plan.calls_to(function)
        if len(calls) != 1 or calls[0] in route:
            return []
        route.insert(0, calls[0])
        function = calls[0].caller
    return route
