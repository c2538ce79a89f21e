"""Data that gets from one function to another by some other way than parameters and results."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from twentyone_widget.design.finding import Finding
from twentyone_widget.design.flow import gives_nothing
from twentyone_widget.reading.program import TOP_LEVEL, Function, Program
from twentyone_widget.reading.syntax import changed_names, is_stored, text, walk

FEWEST_IN_A_BAG = 4  # keys or attributes
_SIGNS_OF_STATE = {"input", "argv", "random", "randint", "choice", "randrange", "sample"}


def global_variables(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """One finding for each variable, at its first use."""
    variables = _variables(program)
    users: dict[str, list[tuple[Function, ast.Name]]] = defaultdict(list)
    for function in (each for each in functions if each.name != TOP_LEVEL):
        outside = (variables | function.shared) - function.own
        outside |= changed_names(function.nodes) & (function.own - function.locals)
        for name in function.names:
            if name.id in outside:
                users[name.id].append((function, name))
    # They weigh more the fewer values the program passes properly.
    count, passed = len(users), len({name for each in functions for name in each.parameters})
    for variable, uses in users.items():
        function, name = uses[0]
        others = list(dict.fromkeys(each.name for each, _ in uses))[1:]
        also = f", as {', '.join(others[:4])} {'do' if others[1:] else 'does'}" if others else ""
        advice = "Pass it in as a parameter, and return its new value if it changes."
        words = f"reaches outside itself for {variable}{also}. {advice}"
        yield Finding.at(
            "global-state", function, name, words, 0.55 / count + count / (count + passed)
        )


def catch_alls(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """A dict or object that most functions are handed, and pass their results through."""
    parts = [each for each in functions if each.name != TOP_LEVEL and each.node.name != "__init__"]
    bags: dict[str, list[tuple[Function, str, ast.AST]]] = defaultdict(list)
    for function in parts:
        for node in function.nodes:
            holder, key = _entry(node)
            if holder == "self" and f"{function.owner}.{key}" not in program.functions:
                bags[function.owner].append((function, key, node))
            elif holder and function.parameters[:1] == [holder]:
                bags[""].append((function, key, node))
    for owner, uses in bags.items():
        users = list(dict.fromkeys(function for function, _, _ in uses))
        stored = {key for _, key, node in uses if is_stored(node)}
        shared = {key for _, key, _ in uses if len({f for f, k, _ in uses if k == key}) > 1}
        # An object is there to keep things, so for one, only what its methods hand on counts.
        passed = shared & stored if owner else shared | stored
        direct = [
            f for f in users if not gives_nothing(program, f) or f.parameters[0 if owner else 1 :]
        ]
        is_everywhere = sum(each.load for each in users) > 0.6 * sum(each.load for each in parts)
        if (
            len(passed) >= FEWEST_IN_A_BAG
            and stored
            and is_everywhere
            and len(direct) < len(users) / 2
        ):
            function, _, node = next(use for use in uses if is_stored(use[2]))
            words = (
                f"and {len(users) - 1} others pass {', '.join(sorted(passed)[:6])} through "
                f"{_entry(node)[0]}, which works as global variables would. Give each function "
                "just what it needs, and let it return what it works out."
            )
            yield Finding.at("catch-all", function, node, words, len(passed))


def _entry(node: ast.AST) -> tuple[str, str]:
    match node:
        case ast.Subscript(ast.Name(holder), ast.Constant(str(key))):
            return holder, key
        case ast.Attribute(ast.Name(holder), key):
            return holder, key
    return "", ""


def _variables(program: Program) -> set[str]:
    """The globals that are not constants."""
    values: dict[str, set[str]] = defaultdict(set)
    variables = set(program.stateful)
    for top in program.top_levels:
        for statement in top.node.body:
            for name in (
                n.id for n in walk([statement]) if isinstance(n, ast.Name) and is_stored(n)
            ):
                if not isinstance(statement, ast.Assign | ast.AnnAssign) or not statement.value:
                    variables.add(name)  # it is set in a branch or a loop
                    continue
                values[f"{'' if program.is_notebook else top.file} {name}"].add(
                    text(statement.value, 999)
                )
                calls = (n for n in walk([statement.value]) if isinstance(n, ast.Call))
                words = {word for call in calls for word in text(call.func).split(".")}
                if "argv" in text(statement) or words & (
                    _SIGNS_OF_STATE | program.library.stateful
                ):
                    variables.add(name)
    defined = {key.rpartition(" ")[2] for key in values} | {*program.bases}
    variables |= {key.rpartition(" ")[2] for key, texts in values.items() if len(texts) > 1}
    for function in (*program.functions.values(), *program.top_levels):
        nodes = function.nodes
        if function.name == TOP_LEVEL:  # filling a table once, at the top, leaves it a constant
            nodes = list(walk(each for each in function.node.body if isinstance(each, ast.While)))
        own = set() if function.name == TOP_LEVEL else function.own
        variables |= function.shared | (
            (changed_names(nodes, program.changing_methods) - own) & defined
        )
    return variables - {*program.functions}
