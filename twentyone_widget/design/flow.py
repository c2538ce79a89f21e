"""Functions that hand on to one another, where one function should be calling each in turn."""

import ast
from collections.abc import Iterator

from twentyone_widget.design.finding import Finding
from twentyone_widget.reading.program import TOP_LEVEL, Function, Program
from twentyone_widget.reading.syntax import last_steps, size

FEWEST_IN_A_CHAIN = 3


def chains(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """Parts that give nothing back, each of which ends by starting the next."""
    parts = [each for each in functions if each.name != TOP_LEVEL and gives_nothing(program, each)]
    links = {
        function: [
            (call, each)
            for call, each in _last_calls(program, function)
            if each in parts and each is not function and size(each.node.body) > 2
        ]
        for function in parts
    }
    starts = [f for f in parts if any(links[each] for _, each in links[f])]
    members = list(
        dict.fromkeys(
            [
                *starts,
                *(b for f in starts for _, a in links[f] for b in (a, *(c for _, c in links[a]))),
            ]
        )
    )
    share = sum(each.load for each in members) / (sum(each.load for each in functions) or 1)
    if len(members) >= FEWEST_IN_A_CHAIN and share > 0.5:
        call, second = next(link for link in links[starts[0]] if links[link[1]])
        words = (
            f"ends by calling {second.name}, which ends by calling {links[second][0][1].name}. "
            "These are pages of one long function. Let each return its result, to one function "
            "that calls them in turn."
        )
        yield Finding.at("chained-parts", starts[0], call, words, share)


def recursion(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """Recursion that repeats an action is a loop. Solving a smaller problem with it is fine."""
    reported: set[Function] = set()
    for function in functions:
        again = [
            (node, each)
            for node in function.nodes
            if isinstance(node, ast.Call)
            for each in _callees(program, function, node)
            if function in program.reached([each])
        ]
        if not again or function in reported:
            continue
        cycle = [
            each for each in program.reached([function]) if function in program.reached([each])
        ]
        talk = {name for each in program.reached([function]) for name in each.calls}
        last = [call for call, _ in _last_calls(program, function)]
        only_repeats = len(again) == 1 and again[0][0] in last and not function.results
        if "input" in talk or ("print" in talk and only_repeats and len(cycle) == 1):
            reported.update(cycle)
            node, callee = again[0]
            how = "calling itself" if callee is function else f"way of {callee.name}"
            advice = "Each call stays open until the last one ends. Use a while loop."
            words = f"repeats by {how}. {advice}"
            yield Finding.at("recursion-as-loop", function, node, words, len(cycle))


def _callees(program: Program, function: Function, call: ast.Call) -> list[Function]:
    names = program.targets(function, call.func)
    return [
        program.functions[name] for name in names if name in program.functions and not names[1:]
    ]


def _last_calls(program: Program, function: Function) -> list[tuple[ast.Call, Function]]:
    ends = [
        each for each in last_steps(function.node.body) if isinstance(each, ast.Expr | ast.Return)
    ]
    calls = [each.value for each in ends if isinstance(each.value, ast.Call)]
    return [(call, each) for call in calls for each in _callees(program, function, call)]


def gives_nothing(program: Program, function: Function) -> bool:
    """Whether it works out no result of its own."""
    handed_on = [call for call, _ in _last_calls(program, function)]
    return all(result in handed_on for result in function.results)
