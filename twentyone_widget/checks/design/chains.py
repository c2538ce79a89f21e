"""Functions that hand on to one another, where one function should be calling each in turn."""

import ast
from collections.abc import Iterator

from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.call_site import CallSite
from twentyone_widget.student_code.reading.function import Function, defs_among, total_load
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.student_code.reading.syntax import count_statements, last_steps

FEWEST_IN_A_CHAIN = 3
SMALLEST_PART = 3  # statements

Links = dict[Function, list[CallSite]]  # the calls by which each part starts another


def chains(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """Parts that give nothing back, each of which ends by starting the next."""
    links = _links(program, functions)
    pairs = list(_pairs_of_links(links))
    members = set()
    for first, second in pairs:
        members |= {first.caller, second.callee, *(link.callee for link in links[first.caller])}
    share = total_load(each for each in functions if each in members) / (total_load(functions) or 1)
    if len(members) >= FEWEST_IN_A_CHAIN and share > 0.5:
        yield _chained(*pairs[0])


def recursion(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """Recursion that repeats an action is a loop. Solving a smaller problem with it is fine."""
    reported: set[Function] = set()
    for function in functions:
        again = [call for call in _sure_calls(program, function) if _leads_back(program, call)]
        if again and function not in reported and _is_a_loop(program, again):
            cycle = _cycle(program, function)
            reported.update(cycle)
            yield _repeats_by(again[0])


def gives_nothing(program: Program, function: Function) -> bool:
    """Whether it works out no result of its own."""
    handed_on = [call.node for call in _last_calls(program, function)]
    return all(result in handed_on for result in function.results)


def _links(program: Program, functions: list[Function]) -> Links:
    parts = [each for each in defs_among(functions) if gives_nothing(program, each)]
    large = {each for each in parts if count_statements(each.node.body) >= SMALLEST_PART}
    links = {}
    for part in parts:
        others = large - {part}
        links[part] = [call for call in _last_calls(program, part) if call.callee in others]
    return links


def _pairs_of_links(links: Links) -> Iterator[tuple[CallSite, CallSite]]:
    for calls in links.values():
        for first in calls:
            for second in links[first.callee]:
                yield first, second


def _chained(first: CallSite, second: CallSite) -> Finding:
    words = (
        f"ends by calling {first.callee.name}, which ends by calling {second.callee.name}. "
        "These are pages of one long function. Let each return its result, to one function "
        "that calls them in turn."
    )
    return Finding.at("chained-parts", first.caller, first.node, words)


def _leads_back(program: Program, call: CallSite) -> bool:
    return call.caller in program.reached([call.callee])


def _cycle(program: Program, function: Function) -> list[Function]:
    return [each for each in program.reached([function]) if function in program.reached([each])]


def _is_a_loop(program: Program, again: list[CallSite]) -> bool:
    """Whether these calls ask again, or only print again as the function's last step."""
    function = again[0].caller
    called = set().union(*(each.calls for each in program.reached([function])))
    is_last_step = len(again) == 1 and again[0] in _last_calls(program, function)
    only_repeats = is_last_step and not function.results and len(_cycle(program, function)) == 1
    return "input" in called or ("print" in called and only_repeats)


def _repeats_by(call: CallSite) -> Finding:
    how = "calling itself" if call.callee is call.caller else f"way of {call.callee.name}"
    words = f"repeats by {how}. Each call stays open until the last one ends. Use a while loop."
    return Finding.at("recursion-as-loop", call.caller, call.node, words)


def _sure_calls(program: Program, function: Function) -> list[CallSite]:
    """Its calls that can lead to only one function."""
    calls = program.call_sites(function)
    return [call for call in calls if len(program.targets(function, call.node.func)) == 1]


def _last_calls(program: Program, function: Function) -> list[CallSite]:
    calls = _sure_calls(program, function)
    found = []
    for step in last_steps(function.node.body):
        if isinstance(step, ast.Expr | ast.Return):
            found += [call for call in calls if call.node is step.value]
    return found
