"""A program as its functions, and who calls whom."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import PurePath

from twentyone_widget.student_code.reading.call_site import CallSite
from twentyone_widget.student_code.reading.function import Function
from twentyone_widget.student_code.reading.syntax import (
    CHANGING_METHODS,
    Def,
    changed_names,
    code_text,
    is_stored,
    root_name,
)

_HARMLESS = set(vars(builtins)) - {"input", "print", "exit", "quit", "next"}


@dataclass(frozen=True)
class Library:
    """What a program may use without defining it."""

    functions: dict[str, list[str]] = field(default_factory=dict)  # with their parameters
    pure: frozenset[str] = frozenset()  # those that only work out a result
    giving: frozenset[str] = frozenset()  # those that return something
    stateful: frozenset[str] = frozenset()  # classes whose objects change
    callbacks: tuple[list[str], ...] = ()  # lists of parameters that a caller fixes


@dataclass
class Program:
    library: Library
    functions: dict[str, Function] = field(default_factory=dict)
    top_levels: list[Function] = field(default_factory=list)  # of each file or cell
    bases: dict[str, list[str]] = field(default_factory=dict)  # of each class
    stateful: set[str] = field(default_factory=set)  # globals that are known to hold state
    is_notebook: bool = False

    def add_file(self, file: str, code: str, tree: ast.Module) -> None:
        lines = code.splitlines()
        self._add_definitions(tree, file, lines)
        statements = [each for each in tree.body if not isinstance(each, ast.ClassDef)]
        self.top_levels.append(Function.loose(statements, file, lines))

    def targets(self, function: Function, node: ast.AST) -> list[str]:
        """The program's and the library's functions that a name or an attribute may stand for."""
        if isinstance(node, ast.Name) and (function.is_top_level or node.id not in function.own):
            return self._named(self._aliases.get(node.id, node.id), function.file)
        if isinstance(node, ast.Attribute) and not is_stored(node):
            return self._attribute_targets(function, node)
        return []

    def callees(self, function: Function) -> list[str]:
        """The functions that it mentions, in order."""
        if function not in self._callees:
            found = []
            for node in function.nodes:
                found += self.targets(function, node)
            self._callees[function] = list(dict.fromkeys(found))
        return self._callees[function]

    def call_sites(self, function: Function) -> Iterator[CallSite]:
        """Its calls to the program's own functions, in the order in which Python makes them."""
        calls = [node for node in function.nodes if isinstance(node, ast.Call)]
        # A call among the arguments of another ends first, and is made first.
        for call in sorted(calls, key=lambda each: (each.end_lineno, each.end_col_offset)):
            for callee in self._defined(self.targets(function, call.func)):
                yield CallSite(function, callee, call)

    def reached(self, starts: Iterable[Function]) -> list[Function]:
        """These functions, and all of the program's that they lead to."""
        found = list(dict.fromkeys(starts))
        seen = set(found)
        for function in found:
            for callee in self._defined([*self.callees(function), *self._called_unseen(function)]):
                if callee not in seen:
                    seen.add(callee)
                    found.append(callee)
        return found

    def has_effects(self, function: Function, allowed: Iterable[str] = ()) -> bool:
        """Whether calling it can matter other than through its result, or what is allowed."""
        harmless = {*_HARMLESS, *allowed, *self.functions, *self.bases}
        harmless |= self.library.pure | self.library.stateful
        reached = self.reached([function])
        return any(each.calls - harmless or _reaches_out(each) for each in reached)

    @cached_property
    def changing_methods(self) -> set[str]:
        """The names of methods that change their object: Python's, and the program's own."""
        own = [each for each in self.functions.values() if "self" in changed_names(each.nodes)]
        return CHANGING_METHODS | {each.node.name for each in own}

    def _add_definitions(self, tree: ast.Module, file: str, lines: list[str]) -> None:
        """Each node waits with the class and the function that it stands in."""
        waiting: list[tuple[ast.AST, str, Function | None]] = [(tree, "", None)]
        for node, prefix, outer in waiting:
            if isinstance(node, ast.ClassDef):
                self.bases[node.name] = [code_text(base) for base in node.bases]
                prefix = f"{node.name}."
            elif isinstance(node, Def):
                outer = Function(prefix + node.name, node, file, lines, outer)
                self._add_function(outer)
                prefix = ""
            waiting += [(child, prefix, outer) for child in _may_hold_defs(node)]

    def _add_function(self, function: Function) -> None:
        """A later def of a name takes the place of an earlier one, unless it is a blank."""
        earlier = self.functions.get(function.name)
        if earlier and earlier.file != function.file and not self.is_notebook:
            function.name = f"{function.name} (in {function.file})"
        if not (earlier and function.is_blank):
            self.functions[function.name] = function

    def _defined(self, names: Iterable[str]) -> list[Function]:
        return [self.functions[name] for name in names if name in self.functions]

    def _called_unseen(self, function: Function) -> list[str]:
        """Once an object is made, Python may call its __str__ and the like."""
        if function.node.name != "__init__":
            return []
        return [name for name in self.functions if name.startswith(f"{function.owner}.__")]

    def _named(self, name: str, file: str) -> list[str]:
        if name in self.bases:
            return self._inherited([name], "__init__")
        if f"{name} (in {file})" in self.functions:
            return [f"{name} (in {file})"]
        if name in self.functions or name in self.library.functions:
            return [name]
        return []

    def _attribute_targets(self, function: Function, node: ast.Attribute) -> list[str]:
        receiver = _last_part(node.value)
        if receiver in self._modules:
            return self._named(node.attr, f"{self._modules[receiver]}.py")
        if receiver == "super()":
            return self._inherited(self.bases.get(function.owner, []), node.attr)
        kind = function.owner if receiver == "self" else self._kinds.get(receiver, receiver)
        if kind in self.bases:
            found = self._inherited([kind, *self._heirs(kind)], node.attr)
            # In `self.deck.shuffle()`, a class's own `deck` is not an object of that class.
            return [name for name in found if receiver == "self" or name != function.name]
        if receiver in self._kinds or root_name(node) in self._imported - function.own:
            return []  # a list, or something of a library's
        return self._other_methods(function, node.attr)

    def _other_methods(self, function: Function, method: str) -> list[str]:
        """The method of this name in any class, unless it is the function itself."""
        namesakes = [name for name in self.functions if name.endswith(f".{method}")]
        return [name for name in namesakes if name != function.name]

    def _inherited(self, classes: list[str], method: str) -> list[str]:
        """The method of this name that each class has, or else inherits."""
        found = []
        for kind in classes:
            names = [f"{ancestor}.{method}" for ancestor in self._ancestry(kind)]
            found += [name for name in names if name in self.functions][:1]
        return list(dict.fromkeys(found))

    def _ancestry(self, kind: str) -> list[str]:
        family = [kind]
        for member in family:
            family += [base for base in self.bases.get(member, []) if base not in family]
        return family

    def _heirs(self, kind: str) -> list[str]:
        return [name for name, bases in self.bases.items() if kind in bases]

    @cached_property
    def _callees(self) -> dict[Function, list[str]]:
        return {}

    @cached_property
    def _aliases(self) -> dict[str, str]:
        aliases: dict[str, str] = {}
        for function in (*self.top_levels, *self.functions.values()):
            aliases |= function.imports
        return aliases

    @cached_property
    def _modules(self) -> dict[str, str]:
        """The imports that are the program's own files."""
        files = {PurePath(each.file).stem for each in self.top_levels} - set(self.bases)
        return {alias: name for alias, name in self._aliases.items() if name in files}

    @cached_property
    def _imported(self) -> set[str]:
        """The names that stand for something from a library."""
        names = set(self._aliases) - set(self._modules)
        for top in self.top_levels:
            names -= top.stored
        return names

    @cached_property
    def _kinds(self) -> dict[str, str]:
        """The class of each variable or attribute that is only ever made from one."""
        made = _kinds_assigned([*self.top_levels, *self.functions.values()])
        known = {"list", *self.bases, *self.library.stateful}
        only = {name: kinds.pop() for name, kinds in made.items() if len(kinds) == 1}
        return {name: kind for name, kind in only.items() if kind and kind in known}


def _may_hold_defs(node: ast.AST) -> list[ast.AST]:
    return [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]


@lru_cache(maxsize=1000)
def _reaches_out(function: Function) -> bool:
    """Whether it raises, or may change something that it did not make itself."""
    touched: set[str | None] = set(changed_names(function.nodes))
    for node in function.nodes:
        match node:
            case ast.Raise() | ast.Assert():
                return True
            case ast.Expr(ast.Call(called)) if not isinstance(called, ast.Name):
                touched.add(root_name(called))
    made_here = function.locals - {*function.parameters, "self"}
    return bool(function.shared or touched - made_here)


def _kinds_assigned(functions: list[Function]) -> dict[str, set[str | None]]:
    """For each variable or attribute, what makes the values that it is given."""
    made = defaultdict(set)
    for function in functions:
        for node in function.nodes:
            if isinstance(node, ast.Assign):
                made[_last_part(node.targets[0])].add(_kind_of(node.value))
    return made


def _kind_of(value: ast.expr) -> str | None:
    if isinstance(value, ast.List | ast.ListComp | ast.Dict):
        return "list"
    if isinstance(value, ast.Call):
        return _last_part(value.func)
    return None


def _last_part(node: ast.expr) -> str:
    """The `c` of `a.b.c`."""
    return code_text(node).rpartition(".")[2]
