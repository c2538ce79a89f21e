"""Functions that do too much, or do not keep to what their first line promises."""

import ast
import re
from collections.abc import Iterator

from twentyone_widget.design.finding import Finding
from twentyone_widget.reading.program import TOP_LEVEL, Function, Program
from twentyone_widget.reading.syntax import called_name, changed_names, is_stored, load, size, text

ONE_JOB = 16  # the load that a function can have
START_UP = 5  # and the code outside all functions
MAIN_SHARE = 0.35  # of a program, for a function that runs it and also asks and prints
FULL_HELPER = 3  # the load from which a helper counts in full
FIRST_HELPER = 8  # a program needs one helper by twice this load, and two by three times it
_SAYS_NOTHING = re.compile(
    r"""_* ( [a-z] \d* | [a-z]{2} \d+
           | (my_?|do_?)?
             (part|step|stage|section|block|func|function|fun|fn|method|helper
              |stuff|thing|do|it|foo|bar|baz|temp)
             s? _? (\d*|(?<=_)[a-z]|one|two|three|four|five) )""",
    re.IGNORECASE | re.VERBOSE,
)
_USUAL_LETTERS = {"_", "i", "j", "k", "n"}


def overloads(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """The amount is the share of the program that lies past what one function should hold."""
    total = sum(each.load for each in functions)
    for function in functions:
        count, most = size(function.node.body), float(ONE_JOB)
        if function.name == TOP_LEVEL:
            most = 2 if "input" in function.calls else START_UP
        elif _runs_the_game(function):  # in a small program, that can be too much at any length
            most = min(ONE_JOB, max(START_UP, total * MAIN_SHARE))
        if function.load <= most:
            continue
        amount = (function.load - most) / total
        if function.name == TOP_LEVEL:
            biggest = max(function.node.body, key=lambda each: load([each]))
            advice = "Move each job into a function, and call them from main."
            words = f"has {count} statements. {advice}"
            yield Finding.at("top-level-code", function, biggest, words, amount)
        else:
            words = (
                f"has {count} statements and does too much. Find a run of lines that you can name, "
                f"such as the one that starts with `{text(_block_to_cut(function))}`, and make it "
                "a function."
            )
            yield Finding.at("long-function", function, function.node, words, amount)


def little_passing(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """A program of some size in which little work is done by functions that take and give."""
    parts = [each for each in functions if each.name != TOP_LEVEL]
    passing = sum(
        min(each.load / FULL_HELPER, 1) * (bool(each.parameters) + bool(each.results)) / 2
        for each in parts
    )
    passing += len(
        {name for each in functions for name in program.callees(each)} - {*program.functions}
    )
    lack = min(sum(each.load for each in functions) / FIRST_HELPER - 1, 2) - passing
    if parts and lack > 0:
        biggest = max(functions, key=lambda each: each.load)
        words = (
            "gets little help from functions that take parameters and return a result. Look for "
            "values that it works out, and give each a function that returns it."
        )
        node = biggest.node.body[-1] if biggest.name == TOP_LEVEL else biggest.node
        yield Finding.at("few-parameters", biggest, node, words, lack)


def _runs_the_game(function: Function) -> bool:
    """It asks and prints by itself, and is not there to fetch an answer or to work on something."""
    return {"input", "print"} <= function.calls and not (function.results or function.parameters)


def names(program: Program, functions: list[Function]) -> Iterator[Finding]:
    parts = [each for each in functions if each.name != TOP_LEVEL]
    poor = [each for each in parts if _SAYS_NOTHING.fullmatch(each.node.name)]
    for function in poor:
        words = "has a name that says nothing. Name it for its job, or for what it returns."
        yield Finding.at("poor-name", function, function.node, words, 1 / max(len(parts) - 1, 3))
    variables = {name: each for each in reversed(functions) for name in sorted(each.locals)}
    variables = {name: each for name, each in variables.items() if name not in ("self", "cls")}
    short = [
        name for name in variables if _SAYS_NOTHING.fullmatch(name) and name not in _USUAL_LETTERS
    ]
    if len(short) > max(2, len(variables) / 3):
        function = variables[short[-1]]
        words = f"and others use names such as {', '.join(short[:5])}. Name each for what it holds."
        node = next((n for n in function.names if n.id == short[-1]), function.node)
        yield Finding.at("poor-name", function, node, words, len(short) / len(variables) / 2)


def blanks(functions: list[Function]) -> Iterator[Finding]:
    """The amount is a share of the functions. A blank method may be there to be overridden."""
    parts = [each for each in functions if each.name != TOP_LEVEL]
    for function in (each for each in parts if each.is_blank and not each.owner):
        words = "has no body yet. Write it, or remove it."
        yield Finding.at("job-not-done", function, function.node, words, 1 / len(parts))


def promises(program: Program, functions: list[Function]) -> Iterator[Finding]:
    for function in functions:
        yield from _ignored_results(program, function)
        if function.name != TOP_LEVEL:
            yield from _unused_parameters(program, function)
            yield from _side_effects(program, function)


def _block_to_cut(function: Function) -> ast.AST:
    """The largest block that is not most of the function."""
    blocks = [node for node in function.nodes if isinstance(node, ast.stmt)]
    fitting = [each for each in blocks if load([each]) <= function.load * 0.6] or blocks
    return max(fitting, key=lambda each: load([each]))


def _unused_parameters(program: Program, function: Function) -> Iterator[Finding]:
    read = {n.id for n in ast.walk(function.node) if isinstance(n, ast.Name) and not is_stored(n)}
    read |= {text(node.target) for node in function.nodes if isinstance(node, ast.AugAssign)}
    namesakes = [
        each for each in program.functions.values() if each.node.name == function.node.name
    ]
    if function.parameters not in program.library.callbacks and not namesakes[1:]:
        for name in function.parameters:
            if name not in read and not name.startswith("_"):
                words = f"never uses its parameter {name}. Use it, or remove it."
                yield Finding.at("unused-parameter", function, function.node, words)


def _ignored_results(program: Program, function: Function) -> Iterator[Finding]:
    is_scratch = function.name == TOP_LEVEL and program.is_notebook
    for node in function.nodes:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and not is_scratch:
            for name in program.targets(function, node.value.func)[:1]:
                callee = program.functions.get(name)
                is_wasted = name in program.library.pure
                if callee:
                    only_gives = callee is function or not program.has_effects(callee)
                    is_wasted = bool(callee.results) and only_gives and not callee.owner
                if is_wasted:
                    words = f"calls {name} and drops the result. Assign it, or return it."
                    yield Finding.at("ignored-result", function, node, words)
    if not function.results and not program.has_effects(function):
        lost = [
            name for name in function.names if is_stored(name) and name.id in function.parameters
        ]
        for each in lost[:1]:
            words = f"assigns to {each.id}, which its caller never sees. Return it."
            yield Finding.at("ignored-result", function, each, words)


def _side_effects(program: Program, function: Function) -> Iterator[Finding]:
    """A function that answers a question, and also talks or changes what it was asked about."""
    talk = [node for node in function.nodes if called_name(node) == "print"]
    sums = [
        n for n in function.nodes if isinstance(n, ast.AugAssign | ast.BinOp) and not _is_text(n)
    ]
    if talk and sums and not program.has_effects(function, allowed=["print"]):
        adds_up = any(isinstance(each, ast.AugAssign) for each in sums)
        if function.results or (adds_up and function.parameters):
            advice = "Return the answer, and leave the printing to the caller."
            words = f"both works something out and prints. {advice}"
            yield Finding.at("mixed-io", function, talk[0], words)
    is_question = re.match(
        r"(is|has|can|get|calc\w*|count)_|.*(score|total|value)$", function.node.name
    )
    changed = changed_names(function.nodes) & {*function.parameters}
    if is_question and function.results and len(function.parameters) == 1 and "draw" not in changed:
        for node in function.nodes:
            if changed_names([node]) & changed and re.search(
                "score|total|value|^is_", function.name
            ):
                words = f"answers a question, but also changes {min(changed)}. Work on a copy."
                yield Finding.at("changes-argument", function, node, words)
                return


def _is_text(node: ast.AST) -> bool:
    parts = ast.walk(node)
    return any(
        isinstance(getattr(each, "value", 0), str) or isinstance(each, ast.JoinedStr)
        for each in parts
    )
