"""Functions that do too much, and programs with too few helpers to share the work."""

import ast
from collections.abc import Iterator

from twentyone_widget.design.finding import Finding
from twentyone_widget.reading.program import Function, Program, defs_among, total_load
from twentyone_widget.reading.syntax import load, size, text

ONE_JOB = 16  # the load that a function can have
START_UP = 5  # and the code outside all functions
START_UP_THAT_ASKS = 2
MAIN_SHARE = 0.35  # of a program, for a function that runs it and also asks and prints
LARGEST_CUT = 0.6  # of a function
FULL_HELPER = 3  # the load from which a helper counts in full
FIRST_HELPER = 8  # a program needs one helper by twice this load, and two by three times it


def overloads(functions: list[Function]) -> Iterator[Finding]:
    """The amount is the share of the program that lies past what one function should hold."""
    total = total_load(functions)
    for function in functions:
        excess = function.load - _most_load(function, total)
        if excess > 0 and function.is_top_level:
            yield _top_level_code(function, excess / total)
        elif excess > 0:
            yield _long_function(function, excess / total)


def little_passing(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """A program of some size in which little work is done by functions that take and give."""
    defs = defs_among(functions)
    wanted = min(total_load(functions) / FIRST_HELPER - 1, 2)
    helpers = sum(map(_worth_as_a_helper, defs)) + len(_supplied_helpers(program, functions))
    if defs and helpers < wanted:
        biggest = max(functions, key=lambda each: each.load)
        words = (
            "gets little help from functions that take parameters and return a result. Look for "
            "values that it works out, and give each a function that returns it."
        )
        yield Finding.about("few-parameters", biggest, words, wanted - helpers)


def _most_load(function: Function, total: float) -> float:
    if function.is_top_level:
        return START_UP_THAT_ASKS if "input" in function.calls else START_UP
    if _runs_the_game(function):  # in a small program, that can be too much at any length
        return min(ONE_JOB, max(START_UP, total * MAIN_SHARE))
    return ONE_JOB


def _runs_the_game(function: Function) -> bool:
    """It asks and prints by itself, and is not there to fetch an answer or to work on something."""
    return {"input", "print"} <= function.calls and not (function.results or function.parameters)


def _top_level_code(top: Function, amount: float) -> Finding:
    biggest = max(top.node.body, key=lambda each: load([each]))
    words = (
        f"has {size(top.node.body)} statements. "
        "Move each job into a function, and call them from main."
    )
    return Finding.at("top-level-code", top, biggest, words, amount)


def _long_function(function: Function, amount: float) -> Finding:
    words = (
        f"has {size(function.node.body)} statements and does too much. Find a run of lines that "
        f"you can name, such as the one that starts with `{text(_block_to_cut(function))}`, and "
        "make it a function."
    )
    return Finding.about("long-function", function, words, amount)


def _block_to_cut(function: Function) -> ast.AST:
    """The largest block that is not most of the function."""
    blocks = [node for node in function.nodes if isinstance(node, ast.stmt)]
    fitting = [each for each in blocks if load([each]) <= function.load * LARGEST_CUT]
    return max(fitting or blocks, key=lambda each: load([each]))


def _worth_as_a_helper(function: Function) -> float:
    """Half for taking parameters, and half for giving a result. A tiny function is worth less."""
    takes = 0.5 if function.parameters else 0
    gives = 0.5 if function.results else 0
    return min(function.load / FULL_HELPER, 1) * (takes + gives)


def _supplied_helpers(program: Program, functions: list[Function]) -> set[str]:
    called: set[str] = set().union(*map(program.callees, functions))
    return called.difference(program.functions)
