"""A program as its functions, and which of them call which. Start at `Program.targets`."""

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

_HARMLESS_BUILTINS = set(vars(builtins)) - {"input", "print", "exit", "quit", "next"}


@dataclass(frozen=True)
class Library:
    """What a program may use without defining it."""

    functions: dict[str, list[str]] = field(default_factory=dict)  # with their parameters
    pure: frozenset[str] = frozenset()  # those that only work out a result
    giving: frozenset[str] = frozenset()  # those that return something
    stateful: frozenset[str] = frozenset()  # classes whose objects change
    callbacks: tuple[list[str], ...] = ()  # the parameters of functions that the library calls


@dataclass
class Program:
    """The functions and classes of some files or cells. Add all files before asking about calls."""

    library: Library
    functions: dict[str, Function] = field(default_factory=dict)
    top_levels: list[Function] = field(default_factory=list)  # one for each file or cell
    bases: dict[str, list[str]] = field(default_factory=dict)  # each class, with its base classes
    stateful: set[str] = field(default_factory=set)  # globals that are known to hold state
    is_notebook: bool = False
    _callees: dict[Function, list[str]] = field(default_factory=dict)  # a cache

    def add_file(self, file: str, code: str, tree: ast.Module) -> None:
        lines = code.splitlines()
        self._add_definitions(tree, file, lines)
        statements = [node for node in tree.body if not isinstance(node, ast.ClassDef)]
        self.top_levels.append(Function.top_level(statements, file, lines))

    def targets(self, function: Function, node: ast.AST) -> list[str]:
        """Return the functions that a name or an attribute in this function may stand for.

        They are given by name, and may be the program's or the library's.
        """
        if isinstance(node, ast.Name) and (
            function.is_top_level or node.id not in function.visible_locals
        ):
            return self._name_targets(self._aliases.get(node.id, node.id), function.file)
        if isinstance(node, ast.Attribute) and not is_stored(node):
            return self._attribute_targets(function, node)
        return []

    def callees(self, function: Function) -> list[str]:
        """Return the names of the functions that this function mentions, in order."""
        if function not in self._callees:
            names = [name for node in function.nodes for name in self.targets(function, node)]
            self._callees[function] = list(dict.fromkeys(names))
        return self._callees[function]

    def call_sites(self, function: Function) -> Iterator[CallSite]:
        """Yield its calls to the program's own functions, in the order that Python makes them."""
        calls = [node for node in function.nodes if isinstance(node, ast.Call)]
        # A call among the arguments of another ends first, and is made first.
        for call in sorted(calls, key=lambda node: (node.end_lineno, node.end_col_offset)):
            for callee in self._defined(self.targets(function, call.func)):
                yield CallSite(function, callee, call)

    def reached(self, starts: Iterable[Function]) -> list[Function]:
        """Return these functions, and then all of the program's functions that they lead to."""
        functions = list(dict.fromkeys(starts))
        seen = set(functions)
        for function in functions:  # the list grows as it is read
            names = self.callees(function) + self._special_methods(function)
            for callee in self._defined(names):
                if callee not in seen:
                    seen.add(callee)
                    functions.append(callee)
        return functions

    def is_recursive(self, call: CallSite) -> bool:
        """Check whether the function that is called leads back to its caller."""
        return call.caller in self.reached([call.callee])

    def has_effects(self, function: Function, allowed: Iterable[str] = ()) -> bool:
        """Check whether calling it may do more than give a result and call the `allowed` names."""
        harmless = {*_HARMLESS_BUILTINS, *allowed, *self.functions, *self.bases}
        harmless |= self.library.pure | self.library.stateful
        reached = self.reached([function])
        return any(callee.calls - harmless or _has_direct_effects(callee) for callee in reached)

    @cached_property
    def changing_methods(self) -> set[str]:
        """Return the names of methods that change their object: Python's, and the program's."""
        return CHANGING_METHODS | {
            method.node.name
            for method in self.functions.values()
            if "self" in changed_names(method.nodes)
        }

    def _add_definitions(self, tree: ast.Module, file: str, lines: list[str]) -> None:
        """Add every class and function in the tree, however deeply it is nested."""
        # Each node is listed with its class's prefix, such as "Player.", and its outer function.
        waiting: list[tuple[ast.AST, str, Function | None]] = [(tree, "", None)]
        for node, prefix, outer in waiting:
            if isinstance(node, ast.ClassDef):
                self.bases[node.name] = [code_text(base) for base in node.bases]
                prefix = f"{node.name}."
            elif isinstance(node, Def):
                outer = Function(prefix + node.name, node, file, lines, outer)
                self._add_function(outer)
                prefix = ""
            for child in ast.iter_child_nodes(node):
                if not isinstance(child, ast.expr):
                    waiting.append((child, prefix, outer))

    def _add_function(self, function: Function) -> None:
        """Add a function, which replaces an earlier one of its name unless it is blank.

        Two modules may each have a function of one name, so the second gets its file's name too.
        """
        earlier = self.functions.get(function.name)
        if earlier and earlier.file != function.file and not self.is_notebook:
            function.name = f"{function.name} (in {function.file})"
        if not (earlier and function.is_blank):
            self.functions[function.name] = function

    def _defined(self, names: Iterable[str]) -> list[Function]:
        return [self.functions[name] for name in names if name in self.functions]

    def _special_methods(self, function: Function) -> list[str]:
        """For `__init__`, return methods such as `__str__`, which Python may then call itself."""
        if function.node.name != "__init__":
            return []
        return [name for name in self.functions if name.startswith(f"{function.class_name}.__")]

    def _name_targets(self, name: str, file: str) -> list[str]:
        """Return the function that a name in this file stands for. A class gives `__init__`."""
        if name in self.bases:
            return self._inherited([name], "__init__")
        if f"{name} (in {file})" in self.functions:
            return [f"{name} (in {file})"]
        if name in self.functions or name in self.library.functions:
            return [name]
        return []

    def _attribute_targets(self, function: Function, node: ast.Attribute) -> list[str]:
        """Return the functions or methods that `receiver.name` may stand for."""
        receiver = _last_part(node.value)
        if receiver in self._modules:
            return self._name_targets(node.attr, f"{self._modules[receiver]}.py")
        if receiver == "super()":
            return self._inherited(self.bases.get(function.class_name, []), node.attr)
        class_name = (
            function.class_name
            if receiver == "self"
            else self._variable_classes.get(receiver, receiver)
        )
        if class_name in self.bases:
            methods = self._inherited([class_name, *self._subclasses(class_name)], node.attr)
            # In `self.deck.shuffle()`, a class's own `deck` is not an object of that class.
            return [name for name in methods if receiver == "self" or name != function.name]
        if (
            receiver in self._variable_classes
            or root_name(node) in self._imported - function.visible_locals
        ):
            return []  # a list, or something of a library's
        # The object's class is unknown, so this may be any other method of that name.
        methods = [name for name in self.functions if name.endswith(f".{node.attr}")]
        return [name for name in methods if name != function.name]

    def _inherited(self, classes: list[str], method: str) -> list[str]:
        """Return the method of this name that each class has, or else inherits."""
        methods = []
        for class_name in classes:
            names = [f"{ancestor}.{method}" for ancestor in self._ancestry(class_name)]
            defined = [name for name in names if name in self.functions]
            if defined and defined[0] not in methods:
                methods.append(defined[0])
        return methods

    def _ancestry(self, class_name: str) -> list[str]:
        """Return the class and all its base classes, the nearest first."""
        family = [class_name]
        for member in family:
            family += [base for base in self.bases.get(member, []) if base not in family]
        return family

    def _subclasses(self, class_name: str) -> list[str]:
        return [name for name, bases in self.bases.items() if class_name in bases]

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """Return each imported name, with its original spelling before any `as`."""
        aliases: dict[str, str] = {}
        for function in (*self.top_levels, *self.functions.values()):
            aliases |= function.imports
        return aliases

    @cached_property
    def _modules(self) -> dict[str, str]:
        """Return the imports that are the program's own files."""
        files = {PurePath(code.file).stem for code in self.top_levels} - set(self.bases)
        return {alias: name for alias, name in self._aliases.items() if name in files}

    @cached_property
    def _imported(self) -> set[str]:
        """Return the names that stand for something from a library."""
        names = set(self._aliases) - set(self._modules)
        for top_level in self.top_levels:
            names -= top_level.stored
        return names

    @cached_property
    def _variable_classes(self) -> dict[str, str]:
        """Return the class of each variable or attribute that is only ever made from one class."""
        assigned = _classes_assigned([*self.top_levels, *self.functions.values()])
        known = {"list", *self.bases, *self.library.stateful}
        only = {name: classes.pop() for name, classes in assigned.items() if len(classes) == 1}
        return {
            name: class_name
            for name, class_name in only.items()
            if class_name and class_name in known
        }


@lru_cache(maxsize=1000)
def _has_direct_effects(function: Function) -> bool:
    """Check whether the function raises, or may change something that it did not make."""
    touched: set[str | None] = set(changed_names(function.nodes))
    for node in function.nodes:
        match node:
            case ast.Raise() | ast.Assert():
                return True
            case ast.Expr(ast.Call(called)) if not isinstance(called, ast.Name):
                touched.add(root_name(called))
    made_here = function.locals - {*function.parameters, "self"}
    return bool(function.assigned_globals or touched - made_here)


def _classes_assigned(functions: list[Function]) -> dict[str, set[str | None]]:
    """Return each variable or attribute, with the classes of the values that it is given."""
    assigned = defaultdict(set)
    for function in functions:
        for node in function.nodes:
            if isinstance(node, ast.Assign):
                assigned[_last_part(node.targets[0])].add(_class_of(node.value))
    return assigned


def _class_of(value: ast.expr) -> str | None:
    """Return the name that is called to make a value. A list or a dict gives "list"."""
    if isinstance(value, ast.List | ast.ListComp | ast.Dict):
        return "list"
    if isinstance(value, ast.Call):
        return _last_part(value.func)
    return None


def _last_part(node: ast.expr) -> str:
    """Return the `c` of `a.b.c`."""
    return code_text(node).rpartition(".")[2]
