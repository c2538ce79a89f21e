"""Could each call be made, and are they in an order that the rules allow?"""

import ast
import builtins
from collections.abc import Iterator
from itertools import islice, product

from twentyone_widget.checks.design import Finding
from twentyone_widget.checks.plans.plan import Plan
from twentyone_widget.checks.plans.spec import listed
from twentyone_widget.student_code.reading.call_site import CallSite
from twentyone_widget.student_code.reading.function import Function
from twentyone_widget.student_code.reading.syntax import (
    Loop,
    blocks_of,
    called_name,
    is_stored,
    names_in,
    stored_names,
)

MOST_ROUTES = 500

Route = tuple[CallSite, ...]  # the calls that lead from the top function to a step


def hidden_functions(plan: Plan) -> Iterator[Finding]:
    for function in plan.functions:
        variables = function.locals.difference(function.parameters)
        for name, node in _first_calls(function).items():
            if name in variables and name in plan.program.functions:
                words = (
                    f"has a variable named {name}, which hides the function {name}. So it cannot "
                    "call that function. Give one of them a different name."
                )
                yield Finding.at("hidden-function", function, node, words)


def missing_stubs(plan: Plan) -> Iterator[Finding]:
    known = {*plan.program.bases, *plan.outside}
    for function in plan.functions:
        for name, node in _first_calls(function).items():
            if name not in known and not _is_in_reach(plan, function, name):
                known.add(name)
                words = (
                    f"calls {name}, but no function has that name. Check the spelling, "
                    "or write its stub and run that cell."
                )
                yield Finding.at("no-stub", function, node, words)


def wrong_arguments(plan: Plan) -> Iterator[Finding]:
    for call in plan.calls:
        if call.is_plain and not _fits_the_def(call):
            stub = call.callee
            words = (
                f"calls {stub.name} with arguments that do not match its def, "
                f"{stub.name}({', '.join(stub.parameters)}). Give one for each parameter."
            )
            yield Finding.at("wrong-arguments", call.caller, call.node, words)


def missing_values(plan: Plan) -> Iterator[Finding]:
    """Arguments that have no value when the call is made."""
    for call in plan.calls:
        names = _names_passed(call)
        unknown = [name for name in names if not _exists(plan, call.caller, name)]
        early = [name for name in names if _is_early(call, name)]
        if unknown:
            yield _not_provided(plan, call, unknown)
        elif early:
            words = (
                f"passes {listed(early)} to {call.callee.name} too early: it has no value yet. "
                "Put the line that gives it a value before this one."
            )
            yield Finding.at("wrong-order", call.caller, call.node, words)


def impossible_order(plan: Plan) -> Iterator[Finding]:
    """Only the first such step, as moving it often mends the rest."""
    routes = _routes_to_rules(plan)
    for number in plan.spec.rules:
        for earlier in plan.spec.before(number):
            swapped = _always_before(plan, routes[number], routes[earlier])
            if swapped:
                first, second = swapped
                words = (
                    f"calls {first.callee.name} before {second.callee.name}. But rule {number} "
                    f"can only happen after rule {earlier}. Change the order of the calls."
                )
                yield Finding.at("wrong-order", first.caller, first.node, words)
                return


def _first_calls(function: Function) -> dict[str, ast.AST]:
    """Each name that it calls, and where it first does so."""
    first: dict[str, ast.AST] = {}
    for node in function.nodes:
        name = called_name(node)
        if name:
            first.setdefault(name, node)
    return first


def _is_in_reach(plan: Plan, function: Function, name: str) -> bool:
    return name in {*function.own, *function.imports, *plan.program.functions, *vars(builtins)}


def _fits_the_def(call: CallSite) -> bool:
    args, parameters = call.callee.node.args, call.callee.parameters
    required = len(args.posonlyargs) + len(args.args) - len(args.defaults)
    has_no_extra = len(call.passed) == len(call.arguments)
    return has_no_extra and set(parameters[:required]) <= set(call.arguments) <= set(parameters)


def _names_passed(call: CallSite) -> list[str]:
    names = []
    for argument in call.passed:
        names += [name.id for name in names_in(argument)]
    return list(dict.fromkeys(names))


def _exists(plan: Plan, function: Function, name: str) -> bool:
    """A global that a student left behind while trying a stub does not count."""
    if _is_in_reach(plan, function, name):
        return True
    things = plan.spec.things_named(name)
    is_constant = name.isupper() or not things or bool(things & plan.constants)
    return name in plan.outside and (is_constant or callable(plan.outside[name]))


def _not_provided(plan: Plan, call: CallSite, names: list[str]) -> Finding:
    words = (
        f"passes {listed(names)} to {call.callee.name}, but nothing in {call.caller.name} "
        "provides that. Catch it from an earlier call, or give it a first value."
    )
    if call.caller is not plan.top:
        words += " Or make it a parameter."
    return Finding.at("not-provided", call.caller, call.node, words)


def _is_early(call: CallSite, name: str) -> bool:
    """Whether the variable only gets a value from this statement on."""
    stores = [node for node in call.caller.names if node.id == name and is_stored(node)]
    if not stores or name in call.caller.parameters or _waits_in(call):
        return False
    if _is_set_on_the_way(name, call.statement):
        return False
    start = (call.statement.lineno, call.statement.col_offset)
    return all((store.lineno, store.col_offset) >= start for store in stores)


def _is_set_on_the_way(name: str, statement: ast.stmt) -> bool:
    """A comprehension or a `:=` sets its variable before its statement is done."""
    kinds = ast.comprehension | ast.NamedExpr
    targets = [node.target for node in ast.walk(statement) if isinstance(node, kinds)]
    return any(name in stored_names(target) for target in targets)


def _waits_in(call: CallSite) -> ast.AST | None:
    """A loop in which an `if` may hold this call back until a later time round."""
    if not call.conditions:
        return None
    outside = call.caller.around(call.conditions[0])
    return next((node for node in outside if isinstance(node, Loop)), None)


def _routes_to_rules(plan: Plan) -> dict[int, list[Route]]:
    routes = list(islice(_routes_from(plan, plan.top, ()), MOST_ROUTES))
    by_rule = {}
    for number, rule in plan.spec.rules.items():
        owners = plan.owners(rule)
        by_rule[number] = [route for route in routes if route[-1].callee in owners]
    return by_rule


def _routes_from(plan: Plan, function: Function, route: Route) -> Iterator[Route]:
    for call in plan.calls_in(function):
        if call not in route:
            yield (*route, call)
            yield from _routes_from(plan, call.callee, (*route, call))


def _always_before(
    plan: Plan, routes: list[Route], others: list[Route]
) -> tuple[CallSite, CallSite] | None:
    """Two calls that show it, if each of these routes is sure to be taken before the others."""
    partings = [_parting(plan, route, other) for route, other in product(routes, others)]
    return partings[0] if partings and all(partings) else None


def _parting(plan: Plan, one: Route, other: Route) -> tuple[CallSite, CallSite] | None:
    """The calls at which two routes part, if the first is sure to be made before the second."""
    for first, second in zip(one, other, strict=False):
        if first is not second:
            may_wait = _waits_in(first) in second.around and not _share_a_block(first, second)
            is_before = plan.calls.index(first) < plan.calls.index(second)
            return (first, second) if is_before and not may_wait else None
    return None


def _share_a_block(first: CallSite, second: CallSite) -> bool:
    """Whether the second call is in the same run of statements as the first."""
    parent = first.caller.around(first.statement)[0]
    block = next(each for each in blocks_of(parent) if first.statement in each)
    return any(statement in second.around for statement in block)
