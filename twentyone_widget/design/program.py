"""A program as its functions, and the facts about them that a review needs."""

import ast
import builtins
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from twentyone_widget.source import is_blank

CHANGING_METHODS = {"add", "draw", "shuffle", "append", "extend", "insert", "pop", "remove"}
CHANGING_METHODS |= {"clear", "sort", "reverse", "update", "setdefault", "popleft", "discard"}
_HARMLESS = set(vars(builtins)) - {"input", "exit", "quit", "next"}


@dataclass(frozen=True)
class Library:
    """What a program may use without defining it."""

    functions: dict[str, list[str]]  # with their parameters
    pure: set[str]  # those that only work out a result
    stateful: set[str]  # classes whose objects change
    callbacks: list[list[str]]  # lists of parameters that a caller fixes


def walk(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Every node, but not those inside a nested function."""
    waiting = list(statements)[::-1]
    while waiting:
        node = waiting.pop()
        if not isinstance(node, ast.FunctionDef):
            yield node
            waiting += list(ast.iter_child_nodes(node))[::-1]


def size(statements: Iterable[ast.AST]) -> int:
    """The number of statements that do something."""
    return sum(isinstance(node, ast.stmt) and not is_filler(node) for node in walk(statements))


def is_filler(node: ast.AST) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Pass | ast.Global | ast.Import | ast.ImportFrom)


def called_name(node: ast.AST) -> str | None:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def changed_names(nodes: Iterable[ast.AST]) -> set[str]:
    """The names whose objects are changed in place."""
    changed = set()
    for node in nodes:
        is_part = isinstance(node, ast.Attribute | ast.Subscript)
        stored = is_part and not isinstance(getattr(node, "ctx", None), ast.Load)
        if stored or (isinstance(node, ast.Attribute) and node.attr in CHANGING_METHODS):
            while isinstance(node, ast.Attribute | ast.Subscript):
                node = node.value
            if isinstance(node, ast.Name):
                changed.add(node.id)
    return changed


@dataclass(eq=False)
class Function:
    name: str  # a method's is "Class.method"
    node: ast.FunctionDef
    outer: "Function | None" = None

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(walk(self.node.body))

    @cached_property
    def parameters(self) -> list[str]:
        args = self.node.args
        every = [*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg]
        return [arg.arg for arg in every if arg]

    @cached_property
    def names(self) -> list[ast.Name]:
        return [node for node in self.nodes if isinstance(node, ast.Name)]

    @cached_property
    def shared(self) -> set[str]:
        """The names that it declares global or nonlocal, and assigns to."""
        kinds = ast.Global | ast.Nonlocal
        declared = {name for node in self.nodes if isinstance(node, kinds) for name in node.names}
        return declared & {name.id for name in self.names if not isinstance(name.ctx, ast.Load)}

    @cached_property
    def own(self) -> set[str]:
        """Its parameters and local variables, and those of a function around it."""
        return (self.locals | (self.outer.own if self.outer else set())) - self.shared

    @cached_property
    def locals(self) -> set[str]:
        stored = {name.id for name in self.names if isinstance(name.ctx, ast.Store)}
        stored |= {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        return ({*self.parameters} | stored) - self.shared

    @cached_property
    def calls(self) -> set[str]:
        return {name for node in self.nodes if (name := called_name(node))}

    @cached_property
    def results(self) -> list[ast.expr]:
        values = [node.value for node in self.nodes if isinstance(node, ast.Return) and node.value]
        return [value for value in values if getattr(value, "value", True) is not None]

    @property
    def is_blank(self) -> bool:
        return is_blank(self.node)


@dataclass
class Program:
    library: Library
    functions: dict[str, Function] = field(default_factory=dict)
    variables: set[str] = field(default_factory=set)  # globals that are not constants
    top_level: list[ast.stmt] = field(default_factory=list)

    def add(self, node: ast.AST, prefix: str = "", outer: Function | None = None) -> None:
        """Take in every function defined in a node. A later one wins, unless it is a stub."""
        if isinstance(node, ast.FunctionDef):
            outer = Function(prefix + node.name, node, outer)
            if not (outer.is_blank and outer.name in self.functions):
                self.functions[outer.name] = outer
        prefix = f"{node.name}." if isinstance(node, ast.ClassDef) else ""
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                self.add(child, prefix, outer)

    def callees(self, function: Function) -> list[str]:
        """The student's and the supplied functions that it mentions, in order."""
        found = []
        for node in function.nodes:
            if isinstance(node, ast.Name) and node.id not in function.own:
                found += [name for name in (node.id, f"{node.id}.__init__") if self._knows(name)]
            elif isinstance(node, ast.Attribute):
                found += [name for name in self.functions if name.endswith(f".{node.attr}")]
        return list(dict.fromkeys(found))

    def reached(self, names: Iterable[str]) -> list[Function]:
        """These functions of the student's, and all that they lead to."""
        found = [self.functions[name] for name in names if name in self.functions]
        for function in found:
            more = (self.functions.get(name) for name in self._graph[function.name])
            found += [each for each in more if each and each not in found]
        return found

    def has_effects(self, function: Function, but_for_printing: bool = False) -> bool:
        """Whether calling it can matter other than through its result."""
        allowed = (_HARMLESS if but_for_printing else _HARMLESS - {"print"}) | {*self.functions}
        allowed |= self.library.pure | self.library.stateful
        for each in self.reached([function.name]):
            made_here = each.locals - {*each.parameters}
            statements = [node.value for node in each.nodes if isinstance(node, ast.Expr)]
            objects = [call.func for call in statements if isinstance(call, ast.Call)]
            others = {ast.unparse(f.value) for f in objects if isinstance(f, ast.Attribute)}
            raises = any(isinstance(node, ast.Raise | ast.Assert) for node in each.nodes)
            touched = (changed_names(each.nodes) | others) - made_here
            if each.shared or touched or raises or each.calls - allowed:
                return True
        return False

    @cached_property
    def _graph(self) -> dict[str, list[str]]:
        return {name: self.callees(function) for name, function in self.functions.items()}

    def _knows(self, name: str) -> bool:
        return name in self.functions or name in self.library.functions
