"""Does each result get to where the game needs it?"""

import ast
from collections.abc import Iterator

from twentyone_widget.checks.design import Finding
from twentyone_widget.checks.plans.plan import Plan
from twentyone_widget.student_code.reading.call_site import CallSite
from twentyone_widget.student_code.reading.function import Function
from twentyone_widget.student_code.reading.syntax import (
    Loop,
    read_names,
    root_name,
    stored_names,
    text,
)


def dropped_results(plan: Plan) -> Iterator[Finding]:
    for call in plan.calls:
        stub = call.callee
        if call.is_dropped and plan.provides(stub) and plan.returns_a_new_value(stub):
            yield _not_caught(plan, call)


def overwritten_values(plan: Plan) -> Iterator[Finding]:
    """A result takes the place of a value that its function never saw."""
    for call in plan.calls:
        name = _caught_in(call)
        if not name or not _has_a_value(call, name) or _is_in_a_sum(call.caller, name):
            continue
        for thing in plan.changes(call.callee) - plan.at_hand(call.callee):
            if plan.spec.meaning(name) == {thing}:
                words = (
                    f"replaces {name} with the result of {call.callee.name}, which is not given "
                    f"the {thing} to change. Add that as a parameter, and as an argument."
                )
                yield Finding.at("not-given", call.caller, call.node, words)


def unused_choices(plan: Plan) -> Iterator[Finding]:
    for call in plan.calls:
        name = _caught_in(call)
        is_choice = plan.provides(call.callee) == {"choice"}
        # A stub that takes the card itself need only pretend to use the choice.
        takes_card = any(rule.changes for rule in plan.cites(call.caller))
        if name and is_choice and not takes_card and name not in read_names(call.caller.node):
            words = (
                f"catches {name}, but never uses it. Test it with an if, or pass it to "
                "the function that takes a card."
            )
            yield Finding.at("not-used", call.caller, call.node, words)


def missing_loop(plan: Plan) -> Iterator[Finding]:
    """A stub may pretend to repeat, but the top function may not."""
    if any(_repeats(plan, function) for function in plan.functions):
        return
    for rule in plan.owned_by(plan.top):
        if rule.steers:
            words = (
                f"is in charge of rule {rule.number}, but has no loop. The rule says: "
                f'"{rule.words}" Put the calls that repeat in a while loop.'
            )
            yield Finding.at("no-loop", plan.top, plan.top.node, words)


def lost_bankroll(plan: Plan) -> Iterator[Finding]:
    for call, loop in _payments(plan).items():
        name = plan.passed_as(call, "bankroll")
        if name is None or name not in call.caller.locals:
            continue
        if not _is_changed_in_place(plan, call, name) and name not in _reached_by(call, loop):
            words = (
                f"never puts the new bankroll in {name}, so the next round starts with the old "
                f"one. Catch it there, as in {name} = {text(call.node)}."
            )
            yield Finding.at("not-carried", call.caller, call.node, words)
        yield from _fresh_starts(call.caller, loop, name)


def _not_caught(plan: Plan, call: CallSite) -> Finding:
    stub = call.callee
    thing = _main_result(plan, stub)
    variable = plan.passed_as(call, thing) if thing in plan.changes(stub) else None
    words = (
        f"does not catch the result of {stub.name}, so it is lost. "
        f"Catch it in a variable, as in {variable or thing} = {text(call.node)}."
    )
    if any(thing in plan.spec.things_named(name) for name in plan.changeable(stub)):
        words += f" If {stub.name} only changes a list, take out its return."
    return Finding.at("not-caught", call.caller, call.node, words)


def _main_result(plan: Plan, stub: Function) -> str:
    """The last thing that its own rules provide, or else one that its helpers do."""
    for rule in reversed(plan.cites(stub)):
        if rule.provides:
            return rule.provides[-1]
    return max(plan.provides(stub))


def _caught_in(call: CallSite) -> str | None:
    """The variable that gets the whole result, as it is."""
    match call.around[0]:
        case ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return None


def _has_a_value(call: CallSite, name: str) -> bool:
    earlier = [each.id for each in call.caller.names if each.lineno < call.node.lineno]
    return name in call.caller.parameters or name in earlier


def _is_in_a_sum(function: Function, name: str) -> bool:
    """If so, it may be only an amount to add."""
    sums = [node for node in function.nodes if isinstance(node, ast.BinOp | ast.AugAssign)]
    return any(name in read_names(each) for each in sums)


def _repeats(plan: Plan, function: Function) -> bool:
    has_loop = any(isinstance(node, Loop | ast.comprehension) for node in function.nodes)
    callees = [call.callee for call in plan.calls_in(function)]
    return has_loop or function in plan.program.reached(callees)


def _payments(plan: Plan) -> dict[CallSite, Loop]:
    """Each call that changes the bankroll and is followed by another round, with its loop."""
    in_loops = {}
    for call in plan.calls:
        loops = [node for node in call.around if isinstance(node, Loop)]
        if loops and "bankroll" in plan.changes(call.callee):
            in_loops[call] = loops[0]
    payers = {call.caller for call in in_loops}
    return {call: loop for call, loop in in_loops.items() if _is_one_round(plan, call, payers)}


def _is_one_round(plan: Plan, call: CallSite, payers: set[Function]) -> bool:
    is_whole_game = payers.intersection(plan.program.reached([call.callee]))
    return not is_whole_game and not isinstance(call.statement, ast.Return)


def _is_changed_in_place(plan: Plan, call: CallSite, name: str) -> bool:
    """Whether it may be, by its own name and by that of the parameter that it goes to."""
    parameters = [each for each, value in call.arguments.items() if text(value) == name]
    return all(plan.spec.can_change(each) for each in [name, *parameters])


def _reached_by(call: CallSite, loop: Loop) -> set[str]:
    """The variables that the call's result may get into, as the loop goes round."""
    kinds = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.NamedExpr | ast.Expr
    steps = [node for node in ast.walk(loop) if isinstance(node, kinds)]
    found: set[str] = set()
    for _ in steps:
        for step in steps:
            if step in call.around or found & read_names(step):
                found |= _written_in(step)
    return found


def _written_in(code: ast.AST) -> set[str]:
    """With the lists and objects that it may put something in."""
    parts = [node for node in ast.walk(code) if isinstance(node, ast.Attribute | ast.Subscript)]
    return stored_names(code) | {name for name in map(root_name, parts) if name}


def _fresh_starts(function: Function, loop: Loop, name: str) -> Iterator[Finding]:
    for node in loop.body:
        is_set = isinstance(node, ast.Assign) and name in map(text, node.targets)
        if is_set and not read_names(node) & function.locals:
            words = (
                f"starts {name} again in every round, so what was won or lost is forgotten. "
                "Give it its first value once, above the loop."
            )
            yield Finding.at("not-carried", function, node, words)
