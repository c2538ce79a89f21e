"""Small questions about a piece of Python. Nothing here recurses, so no depth is too great."""

import ast
import re
from collections.abc import Iterable, Iterator

Def = ast.FunctionDef | ast.AsyncFunctionDef
Loop = ast.For | ast.While

CHANGING_METHODS = {"add", "draw", "shuffle", "append", "extend", "insert", "pop", "remove"}
CHANGING_METHODS |= {"clear", "sort", "reverse", "update", "setdefault", "popleft", "discard"}
LONGEST_ELIF = 20  # lines
OPERATIONS_IN_A_STEP = 1.7  # in code of the usual density
_OPERATIONS = (ast.Call, ast.BinOp, ast.Compare, ast.BoolOp, ast.NamedExpr, ast.comprehension)
_CHOICES = (ast.If, ast.For, ast.While, ast.IfExp, ast.BoolOp, ast.comprehension, ast.match_case)


def walk(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Every node in order, but not those inside a def."""
    waiting = list(statements)[::-1]
    while waiting:
        node = waiting.pop()
        if not isinstance(node, Def):
            yield node
            waiting += list(ast.iter_child_nodes(node))[::-1]


def blocks_of(node: ast.AST) -> list[list[ast.stmt]]:
    """The runs of statements directly under a node, such as the two branches of an `if`."""
    lists = [value for _, value in ast.iter_fields(node) if isinstance(value, list)]
    return [each for each in lists if each and isinstance(each[0], ast.stmt)]


def movable_blocks_of(node: ast.AST) -> list[list[ast.stmt]]:
    """Return the blocks under a node, but not the rest of a long `elif` chain.

    To Python, each `elif` is a block that holds all the later ones. Reading each of those whole
    would take a time that grows as the square of the chain's length.
    """
    match node:
        case ast.If(body=body, orelse=[ast.If() as rest]) if rest.col_offset == node.col_offset:
            if (rest.end_lineno or 0) - rest.lineno > LONGEST_ELIF:
                return [body]
    return blocks_of(node)


def last_steps(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements after which a block has nothing more to do."""
    waiting = [block]
    for statements in waiting:
        steps = [each for each in statements if not is_filler(each)]
        if steps and isinstance(steps[-1], ast.If):
            waiting += blocks_of(steps[-1])
        elif steps:
            yield steps[-1]


def is_filler(node: ast.AST) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    kinds = ast.Pass | ast.Global | ast.Import | ast.ImportFrom | ast.ClassDef | Def
    return is_text or isinstance(node, kinds)


def count_statements(statements: Iterable[ast.AST]) -> int:
    """The number of statements that do something."""
    steps = [node for node in walk(statements) if isinstance(node, ast.stmt)]
    return len([step for step in steps if not is_filler(step)])


def reading_effort(statements: Iterable[ast.AST]) -> float:
    """How much a reader must hold in mind: 1 for a statement or a choice, and half for a print.

    Code that packs more than usual into each statement counts by its operations instead.
    """
    statements = list(statements)
    nodes = list(walk(statements))
    prints = [node for node in nodes if is_print(node)]
    choices = [node for node in nodes if isinstance(node, _CHOICES)]
    operations = [node for node in nodes if isinstance(node, _OPERATIONS)]
    by_statements = count_statements(statements) - len(prints) / 2 + len(choices)
    return max(by_statements, len(operations) / OPERATIONS_IN_A_STEP)


def is_print(node: ast.AST) -> bool:
    """Whether it is a statement that calls print."""
    return isinstance(node, ast.Expr) and called_name(node.value) == "print"


def is_string(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def called_name(node: ast.AST) -> str | None:
    """The `f` of `f(x)`."""
    match node:
        case ast.Call(ast.Name(name)):
            return name
    return None


def called_method(node: ast.AST) -> str | None:
    """The `b` of `a.b(x)`."""
    match node:
        case ast.Call(ast.Attribute(_, name)):
            return name
    return None


def root_name(node: ast.AST) -> str | None:
    """The `a` of `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def is_stored(node: ast.AST) -> bool:
    has_a_place = ast.Name | ast.Attribute | ast.Subscript | ast.Starred | ast.List | ast.Tuple
    return isinstance(node, has_a_place) and not isinstance(node.ctx, ast.Load)


def names_in(code: ast.AST) -> list[ast.Name]:
    return [node for node in ast.walk(code) if isinstance(node, ast.Name)]


def read_names(code: ast.AST) -> set[str]:
    return {name.id for name in names_in(code) if not is_stored(name)}


def stored_names(code: ast.AST) -> set[str]:
    return {name.id for name in names_in(code) if is_stored(name)}


def changed_names(nodes: Iterable[ast.AST], methods: set[str] = CHANGING_METHODS) -> set[str]:
    """The names whose objects are changed in place."""
    changed = set()
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and is_stored(node):
            changed.add(root_name(node))
        elif isinstance(node, ast.Call) and called_method(node) in methods:
            changed.add(_changed_by(node))
    return {name for name in changed if name}


def _changed_by(call: ast.Call) -> str | None:
    """`cards.shuffle()` and `random.shuffle(cards)` both change cards."""
    if root_name(call.func) == "random" and call.args:
        return root_name(call.args[0])
    return root_name(call.func)


def assignments(nodes: Iterable[ast.AST]) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target, with what it gets its value from. For a loop, that is the whole sequence."""
    for node in nodes:
        if isinstance(node, ast.Assign):
            for target in node.targets:
                yield target, node.value
        elif isinstance(node, ast.For | ast.comprehension):
            yield node.target, node.iter
        elif isinstance(node, ast.AnnAssign | ast.NamedExpr) and node.value:
            yield node.target, node.value


def words_in(name: str) -> list[str]:
    """`new_hand` and `newHand` are both "new" and "hand"."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)]


def code_text(node: ast.AST, most: int = 60) -> str:
    """The start of a node as code."""
    try:
        line = ast.unparse(node).partition("\n")[0]
    except RecursionError:
        return "..."
    return line if len(line) <= most else f"{line[: most - 3]}..."
