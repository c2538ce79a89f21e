"""Functions that do too much, and programs with too few helpers to share the work."""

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

LONGEST = 20  # statements in a function, not counting prints
STEP = 5  # each this many more costs again
START_UP = 5  # and the code outside all functions
HELPERS = 4  # functions with a parameter, in a whole program
LARGEST_CUT = 0.6  # of a function
RUNS = (1, 3, 5)  # statements in a cut that may be suggested
MOST_CUTS_TRIED = 60
SMALLEST_CUT = 3


def length_of(function: Function) -> int:
    return count_statements(function.node.body) - sum(map(is_print, walk(function.node.body)))


def long_functions(functions: list[Function]) -> Iterator[Finding]:
    for function in functions:
        length = length_of(function)
        steps = ceil((length - (START_UP if function.is_top_level else LONGEST)) / STEP)
        words = f"has {length} statements, not counting prints. "
        if steps > 0 and function.is_top_level:
            biggest = max(function.node.body, key=lambda each: reading_effort([each]))
            words += "Move each job into a function, and call them from main."
            yield Finding.at("top-level-code", function, biggest, words, steps)
        elif steps > 0:
            yield Finding.about("long-function", function, words + _how_to_cut(function), steps)


def poor_sharing(program: Program, functions: list[Function], is_whole: bool) -> Iterator[Finding]:
    """A whole program must share its work out. A few short functions, seen alone, need not."""
    defs = defs_among(functions)
    loose = [each for each in functions if each.is_top_level and length_of(each) > START_UP]
    lengths = {function: length_of(function) for function in [*defs, *loose]}
    total = sum(lengths.values())
    if not defs or not (is_whole or total > LONGEST or loose or _is_started(functions)):
        return
    biggest, supplied = max(lengths, key=lengths.__getitem__), _supplied_helpers(program, functions)
    if lengths[biggest] > max(total / 2, START_UP) and not supplied:
        words = f"has {lengths[biggest]} of the program's {total} statements, which is over half. "
        yield Finding.about("does-most", biggest, words + _how_to_cut(biggest))
    count = sum(bool(each.parameters or each.owner) for each in defs) + len(supplied)
    if count < HELPERS:
        words = (
            f"needs more help: the program should have {HELPERS} functions with a parameter, and "
            f"it has {count}. Look for a value that it works out, and write a function for that."
        )
        yield Finding.about("few-parameters", biggest, words, HELPERS - count)


def _is_started(functions: list[Function]) -> bool:
    """Whether these are a script that starts itself, and asks its user something."""
    asks = any("input" in each.calls for each in functions)
    return asks and any(each.is_top_level for each in functions)


@lru_cache(maxsize=20)  # two findings may ask about one function
def _how_to_cut(function: Function) -> str:
    cut = None if function.is_top_level else _lines_to_cut(function)
    if not cut:
        return "Find a part that you can name, and write a function that returns its result."
    first, last = (function.quote(line) for line in cut)
    return f"Make a function of lines that you can name, such as from `{first}` to `{last}`."


def _lines_to_cut(function: Function) -> tuple[int, int] | None:
    """The largest run of statements that `extract` accepts, short of most of the function."""
    node = function.node
    blocks = [block for each in [node, *function.nodes] for block in movable_blocks_of(each)]
    runs = [
        block[at : at + count] for block in blocks for at in range(len(block)) for count in RUNS
    ]
    loads = {(run[0].lineno, run[-1].end_lineno or 0): reading_effort(run) for run in runs}
    fitting = [each for each in loads if SMALLEST_CUT <= loads[each] <= function.load * LARGEST_CUT]
    try:
        listing = Listing("\n".join(function.lines[node.lineno - 1 : node.end_lineno]))
    except (ValueError, SyntaxError):
        return None
    for first, last in sorted(fitting, key=lambda each: -loads[each])[:MOST_CUTS_TRIED]:
        with suppress(ValueError):
            listing.cut(first - node.lineno + 1, last - node.lineno + 1)
            return first, last
    return None


def _supplied_helpers(program: Program, functions: list[Function]) -> set[str]:
    called: set[str] = set().union(*map(program.callees, functions))
    return called.difference(program.functions)
