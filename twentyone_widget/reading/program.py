"""A program as its functions, and who calls whom."""

import ast
import builtins
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from twentyone_widget.reading.blanks import is_blank
from twentyone_widget.reading.syntax import (
    CHANGING_METHODS,
    Def,
    called_name,
    changed_names,
    is_stored,
    load,
    root_name,
    text,
    walk,
)

TOP_LEVEL = "(top level)"
_HARMLESS = set(vars(builtins)) - {"input", "print", "exit", "quit", "next"}


@dataclass(frozen=True)
class Library:
    """What a program may use without defining it."""

    functions: dict[str, list[str]] = field(default_factory=dict)  # with their parameters
    pure: frozenset[str] = frozenset()  # those that only work out a result
    giving: frozenset[str] = frozenset()  # those that return something
    stateful: frozenset[str] = frozenset()  # classes whose objects change
    callbacks: tuple[list[str], ...] = ()  # lists of parameters that a caller fixes


@dataclass(eq=False)
class Function:
    """A def, or a file's loose statements, which count as a function named TOP_LEVEL."""

    name: str  # a method's is "Class.method"
    node: Def
    file: str
    lines: list[str]  # of its file or cell
    outer: "Function | None" = None

    @property
    def owner(self) -> str:
        """Its class, if it is a method."""
        return self.name.rpartition(".")[0]

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(walk(self.node.body))

    @cached_property
    def load(self) -> float:
        return load(self.node.body)

    @cached_property
    def parameters(self) -> list[str]:
        """Without `self`."""
        args = self.node.args
        every = [*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg]
        return [arg.arg for arg in every if arg and arg.arg not in ("self", "cls")]

    @cached_property
    def names(self) -> list[ast.Name]:
        return [node for node in self.nodes if isinstance(node, ast.Name)]

    @cached_property
    def shared(self) -> set[str]:
        """The names that it declares global or nonlocal, and assigns to."""
        kinds = ast.Global | ast.Nonlocal
        declared = {name for node in self.nodes if isinstance(node, kinds) for name in node.names}
        return declared & {name.id for name in self.names if is_stored(name)}

    @cached_property
    def locals(self) -> set[str]:
        stored = {name.id for name in self.names if is_stored(name)}
        stored |= {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        return {*self.parameters, *stored, "self", "cls"} - self.shared

    @cached_property
    def own(self) -> set[str]:
        """Its parameters and local variables, and those of a function around it."""
        return (self.locals | (self.outer.own if self.outer else set())) - self.shared

    @cached_property
    def calls(self) -> set[str]:
        return {name for node in self.nodes if (name := called_name(node))}

    @cached_property
    def results(self) -> list[ast.expr]:
        values = [node.value for node in self.nodes if isinstance(node, ast.Return) and node.value]
        return [v for v in values if not (isinstance(v, ast.Constant) and v.value in (None, ""))]

    @cached_property
    def is_blank(self) -> bool:
        return self.name != TOP_LEVEL and is_blank(self.node)

    def quote(self, line: int) -> str:
        return "".join(self.lines[line - 1 : line]).strip()[:100]


@dataclass
class Program:
    library: Library
    functions: dict[str, Function] = field(default_factory=dict)
    top_levels: list[Function] = field(default_factory=list)  # of each file or cell
    bases: dict[str, list[str]] = field(default_factory=dict)  # of each class
    stateful: set[str] = field(default_factory=set)  # globals that are known to hold state
    is_notebook: bool = False

    def add_file(self, file: str, code: str, tree: ast.Module) -> None:
        """A later def of a name takes the place of an earlier one, unless it is a blank."""
        lines = code.splitlines()
        waiting: list[tuple[ast.AST, str, Function | None]] = [(tree, "", None)]
        for node, prefix, outer in waiting:
            if isinstance(node, ast.ClassDef):
                self.bases[node.name] = list(map(text, node.bases))
                prefix = f"{node.name}."
            elif isinstance(node, Def):
                outer = Function(prefix + node.name, node, file, lines, outer)
                old, prefix = self.functions.get(outer.name), ""
                if old and not self.is_notebook and old.file != file:
                    outer.name = f"{outer.name} (in {file})"
                if not (outer.is_blank and old):
                    self.functions[outer.name] = outer
            children = (
                each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr)
            )
            waiting += [(child, prefix, outer) for child in children]
        loose = ast.parse("def top(): pass").body[0]
        assert isinstance(loose, Def)
        loose.body = [each for each in tree.body if not isinstance(each, ast.ClassDef)]
        self.top_levels.append(Function(TOP_LEVEL, loose, file, lines))

    def targets(self, function: Function, node: ast.AST) -> list[str]:
        """The program's and the library's functions that a name or an attribute may stand for."""
        if isinstance(node, ast.Name) and (
            node.id not in function.own or function.name == TOP_LEVEL
        ):
            return self._named(self._aliases.get(node.id, node.id), function.file)
        if not isinstance(node, ast.Attribute) or is_stored(node):
            return []
        receiver = text(node.value).rpartition(".")[2]
        if receiver in self._modules:
            return self._named(node.attr, f"{self._modules[receiver]}.py")
        if receiver == "super()":
            return [
                m
                for base in self.bases.get(function.owner, [])
                for m in self._method(base, node.attr)
            ]
        kind = function.owner if receiver == "self" else self._kinds.get(receiver, receiver)
        if kind in self.bases:
            heirs = [name for name, bases in self.bases.items() if kind in bases]
            return list(
                dict.fromkeys(m for each in (kind, *heirs) for m in self._method(each, node.attr))
            )
        if receiver in self._kinds or root_name(node) in self._imported - function.own:
            return []  # a list, or something of a library's
        methods = (name for name in self.functions if name.endswith(f".{node.attr}"))
        return [name for name in methods if name != function.name]

    def callees(self, function: Function) -> list[str]:
        """The functions that it mentions, in order."""
        if function not in self._callees:
            found = (name for node in function.nodes for name in self.targets(function, node))
            self._callees[function] = list(dict.fromkeys(found))
        return self._callees[function]

    def reached(self, starts: Iterable[Function]) -> list[Function]:
        """These functions, and all of the program's that they lead to."""
        found = dict.fromkeys(starts)
        for function in (waiting := list(found)):
            names = self.callees(function)
            if function.node.name == "__init__":  # Python calls __str__ and its like unseen
                names = [
                    *names,
                    *(n for n in self.functions if n.startswith(f"{function.owner}.__")),
                ]
            for each in filter(None, map(self.functions.get, names)):
                if each not in found:
                    found[each] = None
                    waiting.append(each)
        return waiting

    def has_effects(self, function: Function, allowed: Iterable[str] = ()) -> bool:
        """Whether calling it can matter other than through its result, or what is allowed."""
        harmless = {*_HARMLESS, *allowed, *self.functions, *self.bases}
        harmless |= self.library.pure | self.library.stateful
        for each in self.reached([function]):
            made_here = each.locals - {*each.parameters, "self"}
            calls = [node.value for node in each.nodes if isinstance(node, ast.Expr)]
            used = {
                root_name(call.func)
                for call in calls
                if isinstance(call, ast.Call) and not called_name(call)
            }
            raises = any(isinstance(node, ast.Raise | ast.Assert) for node in each.nodes)
            touched = (changed_names(each.nodes) | used) - made_here
            if each.shared or touched or raises or each.calls - harmless:
                return True
        return False

    @cached_property
    def changing_methods(self) -> set[str]:
        """The names of methods that change their object: Python's, and the program's own."""
        own = [each for each in self.functions.values() if "self" in changed_names(each.nodes)]
        return CHANGING_METHODS | {each.node.name for each in own}

    def _named(self, name: str, file: str) -> list[str]:
        if name in self.bases:
            return self._method(name, "__init__")
        found = [each for each in (f"{name} (in {file})", name) if each in self.functions]
        return found[:1] or [name] * (name in self.library.functions)

    def _method(self, owner: str, name: str) -> list[str]:
        for kind in (family := [owner]):
            if f"{kind}.{name}" in self.functions:
                return [f"{kind}.{name}"]
            family += [base for base in self.bases.get(kind, []) if base not in family]
        return []

    @cached_property
    def _callees(self) -> dict[Function, list[str]]:
        return {}

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return [
            node for each in (*self.top_levels, *self.functions.values()) for node in each.nodes
        ]

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """Each imported name, and what it is called where it comes from."""
        imports = (node for node in self._nodes if isinstance(node, ast.alias))
        return {each.asname or each.name: each.name.rpartition(".")[2] for each in imports}

    @cached_property
    def _modules(self) -> dict[str, str]:
        files = {PurePath(each.file).stem for each in self.top_levels} - {*self.bases}
        return {alias: name for alias, name in self._aliases.items() if name in files}

    @cached_property
    def _imported(self) -> set[str]:
        return (
            {*self._aliases}
            - {*self._modules}
            - {n.id for t in self.top_levels for n in t.names if is_stored(n)}
        )

    @cached_property
    def _kinds(self) -> dict[str, str]:
        """The class of each variable or attribute that is only ever made from one."""
        made: dict[str, set[str]] = {}
        for node in self._nodes:
            if isinstance(node, ast.Assign):
                kind = "list" if isinstance(node.value, ast.List | ast.ListComp | ast.Dict) else ""
                kind = kind or (
                    text(node.value.func).rpartition(".")[2]
                    if isinstance(node.value, ast.Call)
                    else ""
                )
                made.setdefault(text(node.targets[0]).rpartition(".")[2], set()).add(kind)
        known = {"list", *self.bases, *self.library.stateful}
        return {
            name: min(kinds) for name, kinds in made.items() if len(kinds) == 1 and kinds <= known
        }
