"""Finds the faults in a plan. Each finder reports only what is certainly wrong.

Start at `find_faults`, which lists the finders in order.
"""

import ast
import builtins
from collections.abc import Iterator, Sequence
from itertools import combinations

from twentyone_widget.checks.design.finding import Finding, listed
from twentyone_widget.checks.plans.plan import Plan
from twentyone_widget.checks.plans.spec import PlanRule
from twentyone_widget.student_code.reading import (
    Function,
    called_name,
    code_text,
    read_names,
    stored_names,
)
from twentyone_widget.student_code.reading.call_site import CallSite

_LOOPS = (ast.For, ast.While, ast.ListComp, ast.GeneratorExp, ast.DictComp, ast.SetComp)


def find_faults(plan: Plan) -> list[Finding]:
    """Return the faults of the first stage that has any, as they could cause the later ones."""
    stages = [
        [_unknown_calls],
        [
            _rules_with_no_owner,
            _rules_with_two_owners,
            _unrelated_jobs,
            _wrong_results,
            _missing_things,
            _wrong_arguments,
        ],
        [_order_and_loops],
    ]
    for finders in stages:
        if findings := [finding for find in finders for finding in find(plan)]:
            return findings
    return []


def _unknown_calls(plan: Plan) -> Iterator[Finding]:
    """Find calls that have no stub, or whose stub is hidden by a variable."""
    known = {*plan.program.bases, *plan.program.functions, *plan.globals, *vars(builtins)}
    for function in plan.functions:
        first_calls = {called_name(node): node for node in reversed(function.nodes)}
        for name, node in first_calls.items():
            is_a_variable = name in function.stored and name not in function.parameters
            if is_a_variable and name in plan.program.functions:
                problem = (
                    f"has a variable named `{name}`, which hides the function `{name}`. "
                    "Give one of them another name."
                )
                yield Finding.at("hidden-function", function, node, problem)
            elif name and name not in {*known, *function.visible_locals, *function.imports}:
                problem = f"calls `{name}`, but no function has that name. Check the spelling."
                yield Finding.at("no-stub", function, node, problem)


def _rules_with_no_owner(plan: Plan) -> Iterator[Finding]:
    """Find rules that no function cites, or that only an uncalled function cites."""
    unowned = [rule for rule in plan.spec.rules if not plan.citing(rule)]
    if plan.has_a_constant():  # a global list of the names does the rule that gives them
        unowned = [rule for rule in unowned if rule.gives != ["names"]]
    for function, rules in plan.possible_rules.items():
        if uncalled := [rule for rule in rules if rule in unowned]:
            unowned = [rule for rule in unowned if rule not in uncalled]
            problem = f"is in charge of {_rules_named(uncalled)}, but nothing in the plan calls it."
            yield Finding.about("never-called", function, problem)
    if unowned:
        rule = unowned[0]
        message = (
            f"No function is in charge of {_rules_named(unowned)}. "
            f'Rule {rule.number} says: "{rule.words}" '
            f'Write "Rule {rule.number}" in the docstring of the stub for that job.'
        )
        yield Finding("no-owner", None, 0, message)


def _rules_named(rules: Sequence[PlanRule]) -> str:
    """Return words such as "rule 1", or "rules 1 and 2"."""
    noun = "rule" if len(rules) == 1 else "rules"
    return f"{noun} {listed(rule.number for rule in rules)}"


def _rules_with_two_owners(plan: Plan) -> Iterator[Finding]:
    for rule in plan.spec.rules:
        owners = plan.owners(rule)
        if len(owners) > 1:
            problem = (
                f"is in charge of rule {rule.number}, and so is `{owners[0].name}`. "
                "Keep the number in only one docstring. If both functions need that work, "
                "move it to a helper that they both call."
            )
            yield Finding.about("two-owners", owners[-1], problem)


def _unrelated_jobs(plan: Plan) -> Iterator[Finding]:
    """Find functions that own two rules with no job in common."""
    for function in plan.functions:
        rules = [rule for rule in plan.owned_by(function) if rule.jobs]
        if plan.helpers_of(function):  # a loop around its helpers is not a second job
            rules = [rule for rule in rules if not rule.is_a_loop]
        for first, second in combinations(rules, 2):
            if set(first.jobs).isdisjoint(second.jobs):
                problem = (
                    f"has two different jobs: {first.jobs[0]} (rule {first.number}) and "
                    f"{second.jobs[0]} (rule {second.number}). "
                    "Move one of these jobs to a stub of its own."
                )
                yield Finding.about("unrelated-jobs", function, problem)
                break


def _wrong_results(plan: Plan) -> Iterator[Finding]:
    """Find results that are used but never returned, or returned but never used."""
    for call in plan.calls:
        stub = call.callee
        if stub.class_name:  # a method may keep its result in its object
            continue
        is_used = not isinstance(call.ancestors[0], ast.Expr | ast.Return)
        if is_used and not stub.returned:
            problem = (
                f"returns nothing, but `{call.caller.name}` uses its result. "
                "Return a pretend result."
            )
            yield Finding.about("not-provided", stub, problem)
        rules = [rule for rule in plan.sure_rules[stub] if rule.provides]
        if rules and _returns_something_new(stub):
            yield from _lost_result(plan, call, rules[-1])


def _returns_something_new(stub: Function) -> bool:
    """Check for a result that is no parameter. A returned parameter may be changed in place."""
    values = [value for result in stub.results for value in getattr(result, "elts", [result])]
    return bool(values) and not any(code_text(value) in stub.parameters for value in values)


def _lost_result(plan: Plan, call: CallSite, rule: PlanRule) -> Iterator[Finding]:
    """Find whether the caller loses what this rule gives or changes."""
    caller, stub = call.caller, call.callee
    thing = rule.provides[-1]
    passed = [argument.id for argument in call.passed if isinstance(argument, ast.Name)]
    old_name = next((name for name in passed if thing in (plan.spec.meaning(name) or ())), "")
    advice = f"Catch the result, as in `{old_name or thing} = {code_text(call.node)}`."
    if call.is_dropped:
        problem = f"does not catch the result of `{stub.name}`, so it is lost. {advice}"
        if old_name:
            problem += f" If `{stub.name}` only changes a list, remove its `return`."
        yield Finding.at("not-caught", caller, call.node, problem)
        return

    caught = stored_names(call.statement) if isinstance(call.statement, ast.Assign) else set()
    if len(caught) != 1 or caught & read_names(caller.node):
        return
    (new_name,) = caught
    if thing == "choice" and not any(cited.changes for cited in plan.possible_rules[caller]):
        problem = f"catches a result in `{new_name}`, but never uses it. Test it with an `if`."
        yield Finding.at("not-used", caller, call.node, problem)
    elif rule.changes and old_name and _uses_old_value(plan, call, new_name, old_name):
        problem = f"never uses `{new_name}`, and continues with the old `{old_name}`. {advice}"
        yield Finding.at("not-carried", caller, call.node, problem)


def _uses_old_value(plan: Plan, call: CallSite, new_name: str, old_name: str) -> bool:
    """Check that the result is the new value of `old_name`, and that `old_name` is used again."""
    new_things = plan.spec.meaning(new_name)
    if new_things is not None and new_things.isdisjoint(plan.spec.meaning(old_name) or ()):
        return False
    returns_a_number = all(isinstance(result, ast.Constant) for result in call.callee.results)
    if returns_a_number and new_things != {"bankroll"}:  # one total cannot replace a list or hand
        return False
    later_calls = [
        later.node
        for later in plan.calls
        if later.caller is call.caller and later.node.lineno > (call.node.end_lineno or 0)
    ]
    return _is_in_a_loop(call) or any(old_name in read_names(node) for node in later_calls)


def _missing_things(plan: Plan) -> Iterator[Finding]:
    """Find functions that do not have what their rules need."""
    for function in plan.functions:
        for rule in plan.owned_by(function):
            if missing := plan.missing_for(rule, rule.needs):
                problem = (
                    f"needs the {listed(missing)} for rule {rule.number}, but is not given that. "
                )
                if function is plan.top:
                    problem += "Catch that from the function that returns it."
                else:
                    problem += "Add it as a parameter, and as an argument in each call."
                yield Finding.about("not-given", function, problem)
                break


def _wrong_arguments(plan: Plan) -> Iterator[Finding]:
    """Find calls that do not fit their `def`, or that pass a wrong variable. Report each once."""
    for call in plan.calls:
        stub = call.callee
        if call.is_plain and not _fits_its_def(call):
            heading = f"def {stub.name}({', '.join(stub.parameters)})"
            problem = f"calls `{stub.name}` with arguments that do not match `{heading}`."
            yield Finding.at("wrong-arguments", call.caller, call.node, problem)
        elif finding := _first_wrong_variable(plan, call):
            yield finding


def _fits_its_def(call: CallSite) -> bool:
    """Check that each argument has its own parameter, and each required parameter is filled."""
    signature = call.callee.node.args
    required = call.callee.parameters[: len(signature.args) - len(signature.defaults)]
    filled = set(call.arguments)
    return len(call.passed) == len(filled) and {*required} <= filled <= {*call.callee.parameters}


def _first_wrong_variable(plan: Plan, call: CallSite) -> Finding | None:
    """Return a finding if the call passes a variable that has no value, or is the wrong thing."""
    caller, stub = call.caller, call.callee
    for parameter, argument in call.arguments.items():
        if not isinstance(argument, ast.Name):
            continue
        name = argument.id
        passes = f"passes `{name}` to `{stub.name}`"
        if not _exists(plan, caller, name):
            problem = f"{passes}, but nothing in `{caller.name}` gives `{name}` a value."
            return Finding.at("not-provided", caller, call.node, problem)
        if _is_too_early(call, name):
            problem = f"{passes} too early. `{name}` only gets its value after this call."
            return Finding.at("wrong-order", caller, call.node, problem)
        expected = plan.spec.meaning(parameter) or set()
        actual = plan.things_in_variable(caller, name)
        is_needed = any(expected.intersection(rule.needs) for rule in plan.sure_rules[stub])
        if call.is_plain and caller is plan.top and is_needed and actual and not actual & expected:
            problem = f"{passes}, but the parameter in that place is `{parameter}`."
            return Finding.at("wrong-arguments", caller, call.node, problem)
    return None


def _exists(plan: Plan, function: Function, name: str) -> bool:
    """Check whether the function can use this name.

    A global such as `winner` does not count, since it was probably left by trying out a stub.
    """
    if name in {
        *function.visible_locals,
        *function.imports,
        *plan.program.functions,
        *vars(builtins),
    }:
        return True
    things = plan.spec.meaning(name)
    may_be_a_constant = name.isupper() or not things or not things.isdisjoint(plan.spec.constants)
    return name in plan.globals and (may_be_a_constant or callable(plan.globals[name]))


def _is_too_early(call: CallSite, name: str) -> bool:
    """Check whether the caller only assigns to this variable after the call."""
    uses = [node for node in call.caller.names if node.id == name]
    stores = [node for node in uses if isinstance(node.ctx, ast.Store)]
    if not stores or name in call.caller.parameters or _may_wait(call):
        return False
    parts = ast.walk(call.statement)
    if any(isinstance(node, ast.comprehension | ast.NamedExpr) for node in parts):
        return False  # this statement may assign before it calls
    return all(store.lineno >= call.statement.lineno for store in stores)


def _may_wait(call: CallSite) -> bool:
    """Check whether an `if` in a loop may delay this call until the loop has repeated."""
    return call.is_conditional and _is_in_a_loop(call)


def _is_in_a_loop(call: CallSite) -> bool:
    return any(isinstance(node, _LOOPS) for node in call.ancestors)


def _order_and_loops(plan: Plan) -> Iterator[Finding]:
    """Find the first rule that is done too early. If there is none, find a missing loop."""
    if finding := _first_rule_out_of_order(plan):
        yield finding
        return
    nodes = (node for function in plan.functions for node in function.nodes)
    has_a_loop = any(isinstance(node, _LOOPS) for node in nodes)
    if has_a_loop or any(map(plan.program.is_recursive, plan.calls)):
        return
    for rule in plan.owned_by(plan.top):
        if rule.is_a_loop:
            problem = f'is in charge of rule {rule.number}, but has no loop for "{rule.words}"'
            yield Finding.about("no-loop", plan.top, problem)


def _first_rule_out_of_order(plan: Plan) -> Finding | None:
    """Return a finding on the first rule that is done before a rule that it depends on."""
    routes = {}
    for rule in plan.spec.rules:
        owners = plan.owners(rule)
        if owners and len(plan.citing(rule)) == 1:
            routes[rule.number] = _route_to(plan, owners[0])
    for number, route in routes.items():
        for earlier_number in plan.spec.before(number):
            # The order of two rules is the order of the first two calls where their routes part.
            for call, earlier_call in zip(route, routes.get(earlier_number, []), strict=False):
                if call is earlier_call:
                    continue
                if plan.calls.index(call) < plan.calls.index(earlier_call) and not _may_wait(call):
                    problem = (
                        f"calls `{call.callee.name}` before `{earlier_call.callee.name}`. "
                        f"But rule {number} can only happen after rule {earlier_number}. "
                        "Change the order of the calls."
                    )
                    return Finding.at("wrong-order", call.caller, call.node, problem)
                break
    return None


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
