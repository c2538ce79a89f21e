"""Finds functions that end by starting one another, and recursion that should be a loop."""

import ast
from collections.abc import Iterator

from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.call_site import CallSite
from twentyone_widget.student_code.reading.function import Function, defs_among, total_effort
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.student_code.reading.syntax import count_statements, last_statements

MIN_PARTS_IN_A_CHAIN = 3
MIN_STATEMENTS_IN_A_PART = 3


def chained_parts(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """Yield a finding if most of the code is a chain of parts, each of which starts the next.

    A part is a function that has no result of its own.
    """
    links = _links(program, functions)
    call_pairs = []
    chain = set()
    for calls in links.values():
        for first in calls:
            for second in links[first.callee]:
                call_pairs.append((first, second))
                chain |= {first.caller, second.callee, *(call.callee for call in calls)}
    chain_effort = total_effort(function for function in functions if function in chain)
    if len(chain) >= MIN_PARTS_IN_A_CHAIN and chain_effort > total_effort(functions) / 2:
        first, second = call_pairs[0]
        problem = (
            f"ends by calling `{first.callee.name}`, which ends by calling `{second.callee.name}`. "
            "Together they work like one long function. Let each function return its result, "
            "and write one function that calls them in order."
        )
        yield Finding.at("chained-parts", first.caller, first.node, problem)


def _links(program: Program, functions: list[Function]) -> dict[Function, list[CallSite]]:
    """Return each part, with the last calls by which it starts another part that is not tiny."""
    parts = [function for function in defs_among(functions) if _is_a_part(program, function)]
    large = {part for part in parts if count_statements(part.node.body) >= MIN_STATEMENTS_IN_A_PART}
    links = {}
    for part in parts:
        others = large - {part}
        links[part] = [call for call in _last_calls(program, part) if call.callee in others]
    return links


def _is_a_part(program: Program, function: Function) -> bool:
    """Check that the function returns nothing, or only the result of its last call."""
    last_calls = [call.node for call in _last_calls(program, function)]
    return all(result in last_calls for result in function.results)


def recursion_as_loop(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """Yield a finding for each recursion that repeats an action. Solving a smaller case is fine."""
    reported: set[Function] = set()
    for function in functions:
        calls = _unambiguous_calls(program, function)
        recursive_calls = [call for call in calls if program.is_recursive(call)]
        if recursive_calls and function not in reported and _is_a_loop(program, recursive_calls):
            reported.update(_cycle(program, function))
            call = recursive_calls[0]
            problem = "repeats by calling itself"
            if call.callee is not function:
                problem += f" through `{call.callee.name}`"
            problem += ". No call can finish until the last one ends. Use a `while` loop."
            yield Finding.at("recursion-as-loop", function, call.node, problem)


def _cycle(program: Program, function: Function) -> list[Function]:
    """Return this function, and those that it leads to which also lead back to it."""
    reached = program.reached([function])
    return [callee for callee in reached if function in program.reached([callee])]


def _is_a_loop(program: Program, recursive_calls: list[CallSite]) -> bool:
    """Check whether one function's recursive calls ask again, or just print again at its end."""
    call = recursive_calls[0]
    function = call.caller
    called_names = set().union(*(callee.calls for callee in program.reached([function])))
    is_last_step = len(recursive_calls) == 1 and call in _last_calls(program, function)
    only_repeats = is_last_step and not function.results and len(_cycle(program, function)) == 1
    return "input" in called_names or ("print" in called_names and only_repeats)


def _unambiguous_calls(program: Program, function: Function) -> list[CallSite]:
    """Return the function's calls that can lead to only one function."""
    calls = program.call_sites(function)
    return [call for call in calls if len(program.targets(function, call.node.func)) == 1]


def _last_calls(program: Program, function: Function) -> list[CallSite]:
    """Return the calls after which the function has nothing more to do."""
    calls = _unambiguous_calls(program, function)
    last_calls = []
    for statement in last_statements(function.node.body):
        if isinstance(statement, ast.Expr | ast.Return):
            last_calls += [call for call in calls if call.node is statement.value]
    return last_calls
