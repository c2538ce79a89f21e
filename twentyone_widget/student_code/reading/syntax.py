"""Answers small questions about a syntax tree. No function here recurses, so any depth is safe."""

import ast
from collections.abc import Iterable, Iterator

Def = ast.FunctionDef | ast.AsyncFunctionDef
Loop = ast.For | ast.While

CHANGING_METHODS = {"add", "draw", "shuffle", "append", "extend", "insert", "pop", "remove"}
CHANGING_METHODS |= {"clear", "sort", "reverse", "update", "setdefault", "popleft", "discard"}
MAX_ELIF_LINES = 20
OPERATIONS_PER_STATEMENT = 1.7  # in typical code
_OPERATIONS = (ast.Call, ast.BinOp, ast.Compare, ast.BoolOp, ast.NamedExpr, ast.comprehension)
_CHOICES = (ast.If, ast.For, ast.While, ast.IfExp, ast.BoolOp, ast.comprehension, ast.match_case)


def walk(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield every node in the order of the text, but skip each `def` and all that is inside it."""
    waiting = list(statements)[::-1]
    while waiting:
        node = waiting.pop()
        if not isinstance(node, Def):
            yield node
            waiting += list(ast.iter_child_nodes(node))[::-1]


def blocks_of(node: ast.AST) -> list[list[ast.stmt]]:
    """Return the blocks directly under a node, such as the two branches of an `if`."""
    lists = [value for _, value in ast.iter_fields(node) if isinstance(value, list)]
    return [nodes for nodes in lists if nodes and isinstance(nodes[0], ast.stmt)]


def movable_blocks_of(node: ast.AST) -> list[list[ast.stmt]]:
    """Return the blocks under a node, but not the rest of a long `elif` chain.

    To Python, each `elif` is a block that holds all the later ones. Reading each of those whole
    would take a time that grows as the square of the chain's length.
    """
    match node:
        case ast.If(body=body, orelse=[ast.If() as rest]) if rest.col_offset == node.col_offset:
            if (rest.end_lineno or 0) - rest.lineno > MAX_ELIF_LINES:
                return [body]
    return blocks_of(node)


def last_statements(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the statements after which a block has nothing more to do."""
    waiting = [block]
    for statements in waiting:
        steps = [node for node in statements if not is_filler(node)]
        if steps and isinstance(steps[-1], ast.If):
            waiting += blocks_of(steps[-1])
        elif steps:
            yield steps[-1]


def is_filler(node: ast.AST) -> bool:
    """Check for a statement that does no work, such as a docstring, an import or a `def`."""
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    kinds = ast.Pass | ast.Global | ast.Import | ast.ImportFrom | ast.ClassDef | Def
    return is_text or isinstance(node, kinds)


def count_statements(statements: Iterable[ast.AST]) -> int:
    """Return the number of statements that do some work, including those inside others."""
    return len(
        [node for node in walk(statements) if isinstance(node, ast.stmt) and not is_filler(node)]
    )


def reading_effort(statements: Iterable[ast.AST]) -> float:
    """Return how hard code is to read: 1 for a statement or a choice, and half for a print.

    Code that packs more than usual into each statement is measured by its operations instead.
    """
    statements = list(statements)
    nodes = list(walk(statements))
    prints = [node for node in nodes if is_print(node)]
    choices = [node for node in nodes if isinstance(node, _CHOICES)]
    operations = [node for node in nodes if isinstance(node, _OPERATIONS)]
    by_statements = count_statements(statements) - len(prints) / 2 + len(choices)
    return max(by_statements, len(operations) / OPERATIONS_PER_STATEMENT)


def is_print(node: ast.AST) -> bool:
    """Check for a statement that is a call of `print`."""
    return isinstance(node, ast.Expr) and called_name(node.value) == "print"


def is_string(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def called_name(node: ast.AST) -> str | None:
    """Return the `f` of `f(x)`, or None for any other node."""
    match node:
        case ast.Call(ast.Name(name)):
            return name
    return None


def called_method(node: ast.AST) -> str | None:
    """Return the `b` of `a.b(x)`, or None for any other node."""
    match node:
        case ast.Call(ast.Attribute(_, name)):
            return name
    return None


def root_name(node: ast.AST) -> str | None:
    """Return the `a` of `a.b[0].c`, or None if the node does not start with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def is_stored(node: ast.AST) -> bool:
    """Check whether the node is assigned to or deleted, rather than read."""
    assignable = ast.Name | ast.Attribute | ast.Subscript | ast.Starred | ast.List | ast.Tuple
    return isinstance(node, assignable) and not isinstance(node.ctx, ast.Load)


def read_names(code: ast.AST) -> set[str]:
    return {
        node.id for node in ast.walk(code) if isinstance(node, ast.Name) and not is_stored(node)
    }


def stored_names(code: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(code) if isinstance(node, ast.Name) and is_stored(node)}


def changed_names(nodes: Iterable[ast.AST], methods: set[str] = CHANGING_METHODS) -> set[str]:
    """Return the names whose objects are changed in place, as in `a[0] = 1` or `a.append(1)`."""
    changed = set()
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and is_stored(node):
            changed.add(root_name(node))
        elif isinstance(node, ast.Call) and called_method(node) in methods:
            changed.add(_changed_by(node))
    return {name for name in changed if name}


def _changed_by(call: ast.Call) -> str | None:
    """Return what a call changes: `cards`, for `cards.shuffle()` and `random.shuffle(cards)`."""
    if root_name(call.func) == "random" and call.args:
        return root_name(call.args[0])
    return root_name(call.func)


def code_text(node: ast.AST, max_length: int = 60) -> str:
    """Return the first line of a node's code, shortened with dots if it is too long."""
    try:
        line = ast.unparse(node).partition("\n")[0]
    except RecursionError:
        return "..."
    return line if len(line) <= max_length else f"{line[: max_length - 3]}..."
