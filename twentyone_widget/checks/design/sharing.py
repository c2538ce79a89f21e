"""Data that gets from one function to another by some other way than parameters and results."""

import ast
import builtins
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.checks.design.flow import gives_nothing
from twentyone_widget.student_code.reading.function import Function, defs_among, total_load
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.student_code.reading.syntax import changed_names, is_stored, text, walk

ANY_GLOBALS = 0.55  # the amount for having them at all, which they share
FEWEST_IN_A_BAG = 4  # keys or attributes
MOST_OF_A_PROGRAM = 0.6
_SIGNS_OF_STATE = {"input", "random", "randint", "choice", "randrange", "sample"}


def global_variables(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """One finding for each, at its first use. They weigh more the fewer values are passed."""
    uses = _uses_of_globals(program, functions)
    parameters: set[str] = set().union(*(each.parameters for each in functions))
    for variable, first_uses in uses.items():
        first, *others = first_uses
        words = (
            f"reaches outside itself for {variable}{_as_others_do(others)}. "
            "Pass it in as a parameter, and return its new value if it changes."
        )
        amount = ANY_GLOBALS / len(uses) + len(uses) / (len(uses) + len(parameters))
        yield Finding.at("global-state", first, first_uses[first], words, amount)


def _uses_of_globals(
    program: Program, functions: list[Function]
) -> dict[str, dict[Function, ast.Name]]:
    """For each variable, the functions that reach out for it, and where each first does."""
    variables = _variables(program)
    uses: dict[str, dict[Function, ast.Name]] = defaultdict(dict)
    for function in defs_among(functions):
        pythons_own = function.calls & vars(builtins).keys()  # whatever a variable has done to them
        of_the_module = (variables | function.shared) - function.own - pythons_own
        of_an_outer_def = changed_names(function.nodes) & (function.own - function.locals)
        for name in function.names:
            if name.id in of_the_module or name.id in of_an_outer_def:
                uses[name.id].setdefault(function, name)
    return uses


def _as_others_do(others: list[Function]) -> str:
    if not others:
        return ""
    verb = "does" if len(others) == 1 else "do"
    return f", as {', '.join(each.name for each in others[:4])} {verb}"


def _variables(program: Program) -> set[str]:
    """The globals that are not constants."""
    variables = set(program.stateful)
    values: dict[tuple[str, str], set[str]] = defaultdict(set)  # by module and name
    for module, name, statement in _global_assignments(program):
        value = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None
        if value:
            values[module, name].add(text(value, 999))
        if not value or len(values[module, name]) > 1 or _holds_state(program, value):
            variables.add(name)
    defined = {name for _, name in values}.union(program.bases)
    return (variables | _changed_globals(program, defined)).difference(program.functions)


def _global_assignments(program: Program) -> Iterator[tuple[str, str, ast.stmt]]:
    """Each module, a name that it sets, and the outermost statement that sets it."""
    for top in program.top_levels:
        module = "notebook" if program.is_notebook else top.file
        for statement in top.node.body:
            for node in walk([statement]):
                if isinstance(node, ast.Name) and is_stored(node):
                    yield module, node.id, statement


def _holds_state(program: Program, value: ast.expr) -> bool:
    """Whether the value is typed in, drawn by chance, or an object that is there to change."""
    signs = _SIGNS_OF_STATE | program.library.stateful
    for node in walk([value]):
        match node:
            case ast.Name("argv") | ast.Attribute(_, "argv"):
                return True
            case ast.Call(called) if signs.intersection(text(called).split(".")):
                return True
    return False


def _changed_globals(program: Program, defined: set[str]) -> set[str]:
    methods = program.changing_methods
    changed: set[str] = set()
    for function in program.functions.values():
        in_place = changed_names(function.nodes, methods) - function.own
        changed |= function.shared | (in_place & defined)
    for top in program.top_levels:
        # Filling a table once, at the top, leaves it a constant.
        loops = [each for each in top.node.body if isinstance(each, ast.While)]
        changed |= top.shared | (changed_names(walk(loops), methods) & defined)
    return changed


class Entry(NamedTuple):
    """A use of `holder["key"]` or `holder.key`."""

    function: Function
    holder: str
    key: str
    node: ast.AST


def catch_alls(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """A dict or object that most functions are handed, and pass their results through."""
    parts = [each for each in defs_among(functions) if each.node.name != "__init__"]
    for bag in _bags(program, parts):
        users = list(dict.fromkeys(entry.function for entry in bag))
        stores = [entry for entry in bag if is_stored(entry.node)]
        keys = _keys_passed(bag)
        is_everywhere = total_load(users) > MOST_OF_A_PROGRAM * total_load(parts)
        is_full = stores and len(keys) >= FEWEST_IN_A_BAG
        if is_full and is_everywhere and _is_their_only_way(program, bag):
            yield _catch_all(stores[0], keys, len(users))


def _bags(program: Program, functions: list[Function]) -> list[list[Entry]]:
    """The entries of `self` for each class, and those of all the first parameters together."""
    bags: dict[str | None, list[Entry]] = defaultdict(list)
    for function in functions:
        for entry in _entries(function):
            is_method = f"{function.owner}.{entry.key}" in program.functions
            if entry.holder == "self" and not is_method:
                bags[function.owner or None].append(entry)
            elif function.parameters[:1] == [entry.holder]:
                bags[None].append(entry)
    return list(bags.values())


def _entries(function: Function) -> Iterator[Entry]:
    for node in function.nodes:
        match node:
            case ast.Subscript(ast.Name(holder), ast.Constant(str(key))):
                yield Entry(function, holder, key, node)
            case ast.Attribute(ast.Name(holder), key):
                yield Entry(function, holder, key, node)


def _keys_passed(bag: list[Entry]) -> set[str]:
    """An object is there to keep things, so for one, only what its methods hand on counts."""
    uses = {(entry.key, entry.function) for entry in bag}
    users = Counter(key for key, _ in uses)
    shared = {key for key in users if users[key] > 1}
    stored = {entry.key for entry in bag if is_stored(entry.node)}
    return shared & stored if _is_an_object(bag) else shared | stored


def _is_their_only_way(program: Program, bag: list[Entry]) -> bool:
    """Whether most of the functions that use it take nothing else, and give nothing back."""
    users = {entry.function for entry in bag}
    for_the_bag = 0 if _is_an_object(bag) else 1  # parameters
    takers = {each for each in users if len(each.parameters) > for_the_bag}
    givers = {each for each in users if not gives_nothing(program, each)}
    return len(takers | givers) < len(users) / 2


def _is_an_object(bag: list[Entry]) -> bool:
    return bag[0].holder == "self" and bool(bag[0].function.owner)


def _catch_all(store: Entry, keys: set[str], users: int) -> Finding:
    words = (
        f"and {users - 1} others pass {', '.join(sorted(keys)[:6])} through {store.holder}, "
        "which works as global variables would. Give each function just what it needs, and let "
        "it return what it works out."
    )
    return Finding.at("catch-all", store.function, store.node, words, len(keys))
