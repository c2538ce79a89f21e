"""Small questions about a piece of Python. Nothing here recurses, so no depth is too great."""

import ast
from collections.abc import Iterable, Iterator

Def = ast.FunctionDef | ast.AsyncFunctionDef

CHANGING_METHODS = {"add", "draw", "shuffle", "append", "extend", "insert", "pop", "remove"}
CHANGING_METHODS |= {"clear", "sort", "reverse", "update", "setdefault", "popleft", "discard"}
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


def is_filler(node: ast.AST) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    kinds = ast.Pass | ast.Global | ast.Import | ast.ImportFrom | ast.ClassDef | Def
    return is_text or isinstance(node, kinds)


def size(statements: Iterable[ast.AST]) -> int:
    """The number of statements that do something."""
    return sum(isinstance(node, ast.stmt) and not is_filler(node) for node in walk(statements))


def load(statements: Iterable[ast.AST]) -> float:
    """How much a reader must hold in mind: 1 for a statement or a choice, and half for a print.

    Code that packs more than usual into each statement counts by its operations instead.
    """
    nodes = list(walk(statements))
    prints = sum(
        isinstance(node, ast.Expr) and called_name(node.value) == "print" for node in nodes
    )
    steps = sum(isinstance(node, ast.stmt) and not is_filler(node) for node in nodes)
    choices = sum(isinstance(node, _CHOICES) for node in nodes)
    operations = sum(isinstance(node, _OPERATIONS) for node in nodes)
    return max(steps - prints / 2 + choices, operations / 1.7)


def called_name(node: ast.AST) -> str | None:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def root_name(node: ast.AST) -> str | None:
    """The `a` of `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)


def changed_names(nodes: Iterable[ast.AST], methods: set[str] = CHANGING_METHODS) -> set[str]:
    """The names whose objects are changed in place."""
    changed = set()
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and is_stored(node):
            changed.add(root_name(node))
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in methods:
            is_random = root_name(node.func) == "random" and node.args
            changed.add(root_name(node.args[0] if is_random else node.func))
    return {name for name in changed if name}


def last_steps(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements after which a block has nothing more to do."""
    waiting = [block]
    for statements in waiting:
        for last in [each for each in statements if not is_filler(each)][-1:]:
            if isinstance(last, ast.If):
                waiting += [last.body, last.orelse]
            else:
                yield last


def text(node: ast.AST, most: int = 60) -> str:
    """The start of a node as code."""
    try:
        line = ast.unparse(node).partition("\n")[0]
    except RecursionError:
        return "..."
    return line if len(line) <= most else f"{line[: most - 3]}..."
