"""Whether each call of a plan could be made, and its result is caught."""

import ast
import builtins
from collections.abc import Iterator

from twentyone_widget.design.finding import Finding
from twentyone_widget.plans.plan import Call, Plan
from twentyone_widget.plans.problem import listed
from twentyone_widget.reading.program import Function
from twentyone_widget.reading.syntax import called_name, is_stored, text


def missing_stubs(plan: Plan) -> Iterator[Finding]:
    known = {*plan.program.functions, *plan.program.bases, *plan.outside, *vars(builtins)}
    for function in plan.functions:
        for node in function.nodes:
            if (name := called_name(node)) and name not in known | _variables(function):
                known.add(name)
                words = (
                    f"calls {name}, but no function has that name. Check the spelling, "
                    "or write its stub and run that cell."
                )
                yield Finding.at("no-stub", function, node, words)


def wrong_arguments(plan: Plan) -> Iterator[Finding]:
    for call in (call for call in plan.calls if call.is_plain):
        args, parameters = call.callee.node.args, call.callee.parameters
        required = parameters[: len(args.posonlyargs + args.args) - len(args.defaults)]
        count = len(call.node.args) + len(call.node.keywords)
        if count != len(call.arguments) or not {*required} <= {*call.arguments} <= {*parameters}:
            words = (
                f"calls {call.callee.name} with arguments that do not match its def, "
                f"{call.callee.name}({', '.join(parameters)}). Give one for each parameter."
            )
            yield Finding.at("wrong-arguments", call.caller, call.node, words)


def dropped_results(plan: Plan) -> Iterator[Finding]:
    for call in (call for call in plan.calls if call.is_dropped):
        stub = call.callee
        in_place = [name for name in stub.parameters if plan.problem.can_change(name)]
        is_new = any(text(result) not in in_place for result in stub.results)
        if is_new and (things := plan.provides(stub)):
            own = [thing for rule in plan.cites(stub) for thing in (*rule.gives, *rule.changes)]
            name = (own or sorted(things))[-1]
            variable = name in plan.changed_by(call) and plan.passed_as(call, name)
            words = (
                f"does not catch the result of {stub.name}, so it is lost. "
                f"Catch it in a variable, as in {variable or name} = {text(call.node)}."
            )
            if any(name in (plan.problem.meaning(each) or ()) for each in in_place):
                words += f" If {stub.name} only changes a list, take out its return."
            yield Finding.at("not-caught", call.caller, call.node, words)


def missing_values(plan: Plan) -> Iterator[Finding]:
    """Arguments that have no value when the call is made."""
    for call in plan.calls:
        arguments = [*call.node.args, *(each.value for each in call.node.keywords)]
        nodes = [node for argument in arguments for node in ast.walk(argument)]
        names = dict.fromkeys(node.id for node in nodes if isinstance(node, ast.Name))
        if unknown := [name for name in names if not _exists(plan, call.caller, name)]:
            words = (
                f"passes {listed(unknown)} to {call.callee.name}, but nothing in "
                f"{call.caller.name} provides that. Catch it from an earlier call, "
                "or give it a first value."
            )
            if call.caller is not plan.top:
                words += " Or make it a parameter."
            yield Finding.at("not-provided", call.caller, call.node, words)
        elif early := [name for name in names if _is_early(call, name)]:
            words = (
                f"passes {listed(early)} to {call.callee.name} too early: it has no value yet. "
                "Put the line that gives it a value before this one."
            )
            yield Finding.at("wrong-order", call.caller, call.node, words)


def _variables(function: Function) -> set[str]:
    imports = (node for node in function.nodes if isinstance(node, ast.alias))
    return function.own | {each.asname or each.name for each in imports}


def _exists(plan: Plan, function: Function, name: str) -> bool:
    """A global that a student left behind while trying a stub does not count."""
    if name in {*_variables(function), *plan.program.functions, *vars(builtins)}:
        return True
    meaning = plan.problem.meaning(name)
    is_constant = name.isupper() or not meaning or bool(meaning & plan.constants)
    return name in plan.outside and (is_constant or callable(plan.outside[name]))


def _is_early(call: Call, name: str) -> bool:
    stores = [node for node in call.caller.names if node.id == name and is_stored(node)]
    if not stores or name in call.caller.parameters or call.waits_in:
        return False
    statement = next(node for node in call.around if isinstance(node, ast.stmt))
    inside = (
        node for node in ast.walk(statement) if isinstance(node, ast.comprehension | ast.NamedExpr)
    )
    if any(store in ast.walk(node.target) for node in inside for store in stores):
        return False
    start = (statement.lineno, statement.col_offset)
    return all((store.lineno, store.col_offset) >= start for store in stores)
