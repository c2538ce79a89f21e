"""Finds functions that are too long, and programs with too few helpers to share the work."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from math import ceil

from twentyone_widget.checks.design.extraction import Listing
from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.function import Function, defs_among
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.student_code.reading.syntax import (
    count_statements,
    is_print,
    movable_blocks_of,
    reading_effort,
    walk,
)

# A length is a number of statements, not counting prints.
MAX_FUNCTION_LENGTH = 20
MAX_TOP_LEVEL_LENGTH = 5
LENGTH_PER_POINT = 5  # past those limits
MIN_HELPERS = 4  # functions with a parameter, in a whole program

# These limit the search for a cut to suggest.
CUT_LENGTHS = (1, 3, 5)  # a whole loop or `if` counts as one
MIN_CUT_EFFORT = 3
MAX_CUT_SHARE = 0.6  # of the function's effort
MAX_CUTS_TRIED = 60


def long_functions(functions: list[Function]) -> Iterator[Finding]:
    """Yield a finding for each function, and each file's top-level code, that is too long."""
    for function in functions:
        length = _length(function)
        limit = MAX_TOP_LEVEL_LENGTH if function.is_top_level else MAX_FUNCTION_LENGTH
        if length <= limit:
            continue
        points = ceil((length - limit) / LENGTH_PER_POINT)
        problem = f"has {length} statements, not counting `print` lines. "
        if function.is_top_level:
            biggest = max(function.node.body, key=lambda statement: reading_effort([statement]))
            problem += "Move each job into a function, and call those functions from `main`."
            yield Finding.at("top-level-code", function, biggest, problem, points)
        else:
            yield Finding.about("long-function", function, problem + _how_to_cut(function), points)


def too_few_helpers(
    program: Program, functions: list[Function], is_whole: bool
) -> Iterator[Finding]:
    """Yield findings if one function does most of the work, or too few have a parameter.

    This applies to a whole program, and not to a few short functions that are reviewed alone.
    """
    defs = defs_among(functions)
    top_levels = [function for function in functions if function.is_top_level]
    long_top_levels = [code for code in top_levels if _length(code) > MAX_TOP_LEVEL_LENGTH]
    lengths = {function: _length(function) for function in [*defs, *long_top_levels]}
    total = sum(lengths.values())
    is_interactive_script = top_levels and any("input" in function.calls for function in functions)
    looks_whole = total > MAX_FUNCTION_LENGTH or long_top_levels or is_interactive_script
    if not defs or not (is_whole or looks_whole):
        return

    longest = max(lengths, key=lengths.__getitem__)
    called: set[str] = set().union(*map(program.callees, functions))
    supplied_helpers = called.difference(program.functions)
    if lengths[longest] > max(total / 2, MAX_TOP_LEVEL_LENGTH) and not supplied_helpers:
        size = f"has {lengths[longest]} of the program's {total} statements, which is over half. "
        yield Finding.about("does-most", longest, size + _how_to_cut(longest))

    own_helpers = [function for function in defs if function.parameters or function.class_name]
    helper_count = len(own_helpers) + len(supplied_helpers)
    if helper_count < MIN_HELPERS:
        problem = (
            f"needs more helpers. The program should have {MIN_HELPERS} functions with a "
            f"parameter, and it has {helper_count}. Look for a value that this code works out, "
            "and write a function that returns that value."
        )
        yield Finding.about("few-parameters", longest, problem, MIN_HELPERS - helper_count)


def _length(function: Function) -> int:
    prints = [node for node in walk(function.node.body) if is_print(node)]
    return count_statements(function.node.body) - len(prints)


@lru_cache(maxsize=20)  # "long-function" and "does-most" may both ask about one function
def _how_to_cut(function: Function) -> str:
    """Return advice on which lines to move into a new function."""
    cut = None if function.is_top_level else _lines_to_cut(function)
    if not cut:
        return "Find some lines that do one job, and move them into a new function."
    first, last = map(function.line_text, cut)
    return (
        "Move some lines that do one job into a new function. "
        f"For example, try the lines from `{first}` to `{last}`."
    )


def _lines_to_cut(function: Function) -> tuple[int, int] | None:
    """Return the first and last line of the largest cut that `extract` accepts, if there is one."""
    def_line = function.node.lineno
    try:
        listing = Listing("\n".join(function.lines[def_line - 1 : function.node.end_lineno]))
    except (ValueError, SyntaxError):
        return None
    for first, last in _possible_cuts(function)[:MAX_CUTS_TRIED]:
        with suppress(ValueError):
            listing.cut(first - def_line + 1, last - def_line + 1)
            return first, last
    return None


def _possible_cuts(function: Function) -> list[tuple[int, int]]:
    """Return the first and last line of each cut that has a useful size, the largest first."""
    efforts = {}
    for node in [function.node, *function.nodes]:
        for block in movable_blocks_of(node):
            for start in range(len(block)):
                for length in CUT_LENGTHS:
                    cut = block[start : start + length]
                    efforts[cut[0].lineno, cut[-1].end_lineno or 0] = reading_effort(cut)
    max_effort = function.effort * MAX_CUT_SHARE
    cuts = [lines for lines, effort in efforts.items() if MIN_CUT_EFFORT <= effort <= max_effort]
    return sorted(cuts, key=lambda lines: -efforts[lines])
