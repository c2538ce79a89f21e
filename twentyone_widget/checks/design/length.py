"""Functions that do too much, and programs with too few helpers to share the work."""

from collections.abc import Iterator
from contextlib import suppress

from twentyone_widget.checks.design.extraction import Listing
from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.function import Function, defs_among, total_load
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.student_code.reading.syntax import blocks_of, load, size

ONE_JOB = 16  # the load that a function can have
START_UP = 5  # and the code outside all functions
START_UP_THAT_ASKS = 2
MAIN_SHARE = 0.35  # of a program, for a function that runs it and also asks and prints
LARGEST_CUT = 0.6  # of a function
RUNS = (1, 3, 5)  # statements in a cut that may be suggested
MOST_CUTS_TRIED = 60
FULL_HELPER = 3  # the load from which a helper counts in full
FIRST_HELPER = 8  # a program needs one helper by twice this load, and two by three times it


def overloads(functions: list[Function], counts_asking: bool) -> Iterator[Finding]:
    """The amount is the share of the program that lies past what one function should hold."""
    total = total_load(functions)
    for function in functions:
        excess = function.load - _most_load(function, total, counts_asking)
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


def _most_load(function: Function, total: float, counts_asking: bool) -> float:
    if function.is_top_level:
        return START_UP_THAT_ASKS if counts_asking and "input" in function.calls else START_UP
    if counts_asking and _runs_the_game(function):  # which can be too much at any length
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
    words = f"has {size(function.node.body)} statements and does too much. "
    cut = _lines_to_cut(function)
    if cut:
        first, last = (function.quote(line) for line in cut)
        words += f"Make a function of lines that you can name, such as from `{first}` to `{last}`."
    else:
        words += "Find a part that you can name, and write a function that returns its result."
    return Finding.about("long-function", function, words, amount)


def _lines_to_cut(function: Function) -> tuple[int, int] | None:
    """The largest run of statements that `extract` accepts, short of most of the function."""
    node = function.node
    blocks = [block for each in [node, *function.nodes] for block in blocks_of(each)]
    runs = [
        block[at : at + count] for block in blocks for at in range(len(block)) for count in RUNS
    ]
    loads = {(run[0].lineno, run[-1].end_lineno or 0): load(run) for run in runs}
    fitting = [each for each in loads if FULL_HELPER <= loads[each] <= function.load * LARGEST_CUT]
    try:
        listing = Listing("\n".join(function.lines[node.lineno - 1 : node.end_lineno]))
    except (ValueError, SyntaxError):
        return None
    for first, last in sorted(fitting, key=lambda each: -loads[each])[:MOST_CUTS_TRIED]:
        with suppress(ValueError):
            listing.cut(first - node.lineno + 1, last - node.lineno + 1)
            return first, last
    return None


def _worth_as_a_helper(function: Function) -> float:
    """Half for taking parameters, and half for giving a result. A tiny function is worth less."""
    takes = 0.5 if function.parameters else 0
    gives = 0.5 if function.results else 0
    return min(function.load / FULL_HELPER, 1) * (takes + gives)


def _supplied_helpers(program: Program, functions: list[Function]) -> set[str]:
    called: set[str] = set().union(*map(program.callees, functions))
    return called.difference(program.functions)
