"""Whether the values that a plan catches get where its game needs them. Doubts favour it."""

import ast
from collections.abc import Iterator

from twentyone_widget.design import Finding
from twentyone_widget.plans.faults import faults_in
from twentyone_widget.plans.plan import Call, Plan
from twentyone_widget.plans.things import Things
from twentyone_widget.reading import called_name, is_stored, text

Loop = ast.For | ast.While


def all_faults(plan: Plan) -> list[Finding]:
    """Each group waits for those before it, which could be its cause."""
    return (
        list(_hidden_functions(plan))
        or list(faults_in(plan))
        or [*_overwritten(plan), *_unused_choice(plan), *_no_loop(plan), *_lost_bankroll(plan)]
    )


def _hidden_functions(plan: Plan) -> Iterator[Finding]:
    for function in plan.functions:
        hidden = (function.locals - {*function.parameters}) & {*plan.program.functions}
        for node in function.nodes:
            if (name := called_name(node)) and name in hidden:
                hidden.remove(name)
                words = (
                    f"has a variable named {name}, which hides the function {name}. So it cannot "
                    "call that function. Give one of them a different name."
                )
                yield Finding.at("hidden-function", function, node, words)


def _overwritten(plan: Plan) -> Iterator[Finding]:
    """A result takes the place of a value that its function never saw."""
    things = Things(plan)
    for call in plan.calls:
        if not (name := _caught_in(call)):
            continue
        earlier = (each for each in call.caller.names if each.lineno < call.node.lineno)
        has_value = name in {*call.caller.parameters, *(each.id for each in earlier)}
        sums = (each for each in call.caller.nodes if isinstance(each, ast.BinOp | ast.AugAssign))
        if not has_value or any(name in _read_in(each) for each in sums):
            continue  # it may be only an amount to add
        for thing in plan.changed_by(call) - things.at_hand(call.callee):
            if plan.problem.meaning(name) == {thing}:
                words = (
                    f"replaces {name} with the result of {call.callee.name}, which is not given "
                    f"the {thing} to change. Add that as a parameter, and as an argument."
                )
                yield Finding.at("not-given", call.caller, call.node, words)


def _unused_choice(plan: Plan) -> Iterator[Finding]:
    for call in plan.calls:
        name = _caught_in(call)
        # A stub that takes the card itself need only pretend to use the choice.
        takes_card = any(rule.changes for rule in plan.cites(call.caller))
        is_choice = plan.provides(call.callee) == {"choice"}
        if name and is_choice and not takes_card and name not in _read_in(call.caller.node):
            words = (
                f"catches {name}, but never uses it. Test it with an if, or pass it to "
                "the function that takes a card."
            )
            yield Finding.at("not-used", call.caller, call.node, words)


def _no_loop(plan: Plan) -> Iterator[Finding]:
    """A stub may pretend to repeat, but the top function may not."""
    nodes = (node for function in plan.functions for node in function.nodes)
    has_loop = any(isinstance(node, Loop | ast.comprehension) for node in nodes)
    if has_loop or any(call.caller in plan.program.reached([call.callee]) for call in plan.calls):
        return
    for rule in plan.cites(plan.top):
        if rule.steers and plan.top in plan.owners(rule):
            words = (
                f"is in charge of rule {rule.number}, but has no loop. The rule says: "
                f'"{rule.words}" Put the calls that repeat in a while loop.'
            )
            yield Finding.at("no-loop", plan.top, plan.top.node, words)


def _lost_bankroll(plan: Plan) -> Iterator[Finding]:
    payments = {
        call: loop
        for call in plan.calls
        if "bankroll" in plan.changed_by(call)
        and (loop := next((node for node in call.around if isinstance(node, Loop)), None))
    }
    for call, loop in payments.items():
        name = plan.passed_as(call, "bankroll")
        below = plan.program.reached([call.callee])
        is_whole_game = any(other.caller in below for other in payments)
        is_last = any(isinstance(node, ast.Return) for node in call.around)
        if name not in call.caller.locals or is_whole_game or is_last:
            continue
        in_place = all(map(plan.problem.can_change, _names_for(call, name)))
        if not in_place and name not in _reached_by(call.node, loop):
            words = (
                f"never puts the new bankroll in {name}, so the next round starts with the old "
                f"one. Catch it there, as in {name} = {text(call.node)}."
            )
            yield Finding.at("not-carried", call.caller, call.node, words)
        for node in loop.body:
            is_set = isinstance(node, ast.Assign) and name in map(text, node.targets)
            if is_set and not _read_in(node) & call.caller.locals:
                words = (
                    f"starts {name} again in every round, so what was won or lost is forgotten. "
                    "Give it its first value once, above the loop."
                )
                yield Finding.at("not-carried", call.caller, node, words)


def _names_for(call: Call, name: str) -> list[str]:
    """A variable's name, and that of the parameter that it goes to."""
    return [name, *(each for each, value in call.arguments.items() if text(value) == name)]


def _caught_in(call: Call) -> str:
    match call.around[0]:
        case ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return ""


def _reached_by(call: ast.Call, loop: Loop) -> set[str]:
    """The variables that the call's result may get into, as the loop goes round."""
    kinds = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.NamedExpr | ast.Expr
    steps = [node for node in ast.walk(loop) if isinstance(node, kinds)]
    found: set[str] = set()
    for _ in steps:
        for step in steps:
            if call in ast.walk(step) or found & _read_in(step):
                found |= _written_in(step)
    return found


def _read_in(code: ast.AST) -> set[str]:
    return {n.id for n in ast.walk(code) if isinstance(n, ast.Name) and not is_stored(n)}


def _written_in(code: ast.AST) -> set[str]:
    """With the lists and objects that it may put something in."""
    nodes = list(ast.walk(code))
    holders = [node.value for node in nodes if isinstance(node, ast.Attribute | ast.Subscript)]
    return {n.id for n in nodes if isinstance(n, ast.Name) and (is_stored(n) or n in holders)}
