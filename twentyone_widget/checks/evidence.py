"""A close look at one failed call: which lines ran, and what passed between them."""

import ast
import linecache
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from types import CodeType, FrameType
from typing import Any, TypeVar

from twentyone_widget.checks.cases import Case
from twentyone_widget.checks.comparison import attempt
from twentyone_widget.checks.exercise import Exercise
from twentyone_widget.reading import Line, is_students_frame, students_frames
from twentyone_widget.running import Guard

MOST_CALLS = 3000
LOOKS_AT_A_LINE = 4
UNKNOWN = object()
CHANGING = {"add", "draw", "append", "extend", "pop", "remove"}  # methods

Node = TypeVar("Node", bound=ast.AST)


@dataclass
class Call:
    """A call that one of the student's lines made, or the first call of all."""

    code: CodeType
    arguments: dict[str, Any]
    site: Line | None
    is_theirs: bool
    result: Any = UNKNOWN  # it stays so if the call raised
    end: Line | None = None


@dataclass
class Evidence:
    exercise: Exercise
    function: Callable[..., Any]
    case: Case
    until: float = inf  # nothing that starts after this much was printed is looked at
    seconds: float = 1
    calls: list[Call] = field(default_factory=list)
    prints: list[tuple[int, Line]] = field(default_factory=list)  # each starts that far in
    inputs: list[Line] = field(default_factory=list)
    prompts: list[Line] = field(default_factory=list)  # the inputs that had words in them

    def __post_init__(self) -> None:
        self._open: dict[FrameType, Call] = {}
        self._raising: FrameType | None = None
        self._is_over = False
        self._variables: dict[tuple[str, int], list[dict[str, Any]]] = defaultdict(list)
        self._globals: dict[str, dict[str, Any]] = {}
        self._parents: dict[ast.AST, ast.AST] = {}
        self._files: dict[ast.AST, str] = {}
        with Guard(self.function, self._see, steps=50_000, seconds=self.seconds) as guard:
            self.run = attempt(guard, self.case).run

    def _see(self, frame: FrameType, event: str, value: Any) -> None:
        self._is_over |= event == "print" and value >= self.until
        if self._is_over and event not in ("return", "exception"):
            self._raising = None if event == "line" else self._raising
            return
        if event == "line":
            looks = self._variables[frame.f_code.co_filename, frame.f_lineno]
            if len(looks) < LOOKS_AT_A_LINE:
                looks.append(dict(frame.f_locals))
                self._globals[frame.f_code.co_filename] = frame.f_globals
        elif event == "call":
            self._see_call(frame)
        elif event == "return" and (call := self._open.pop(frame, None)):
            call.end = Line.of(frame)
            call.result = UNKNOWN if frame is self._raising else value
        elif event in ("print", "input") and (theirs := next(students_frames(frame, None), None)):
            if event == "print":
                self.prints.append((value, Line.of(theirs)))
            else:
                self.inputs.append(Line.of(theirs))
                self.prompts += self.inputs[-1:] if value != "" else []
        if event not in ("print", "read"):
            self._raising = frame if event == "exception" else None

    def _see_call(self, frame: FrameType) -> None:
        caller, code = frame.f_back, frame.f_code
        site = Line.of(caller) if caller and is_students_frame(caller) else None
        if (site or is_students_frame(frame)) and len(self.calls) < MOST_CALLS:
            arguments = {
                name: frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]
            }
            self._open[frame] = Call(code, arguments, site, is_students_frame(frame))
            self.calls.append(self._open[frame])

    @cached_property
    def trees(self) -> list[ast.Module]:
        """The cells or files in which something ran."""
        trees = []
        for filename in self._globals:
            try:
                trees.append(ast.parse("".join(linecache.getlines(filename))))
            except (SyntaxError, RecursionError):
                continue
            for node in ast.walk(trees[-1]):
                self._files[node] = filename
                self._parents |= dict.fromkeys(ast.iter_child_nodes(node), node)
        return trees

    @cached_property
    def _ran(self) -> list[ast.AST]:
        nodes = (node for tree in self.trees for node in ast.walk(tree) if hasattr(node, "lineno"))
        ran = (node for node in nodes if self._looks(self.around(node, ast.stmt) or node))
        return sorted(ran, key=lambda node: (self._files[node], getattr(node, "lineno", 0)))

    def ran(self, kind: type[Node]) -> list[Node]:
        """The nodes of this kind in the statements that ran."""
        return [node for node in self._ran if isinstance(node, kind)]

    @cached_property
    def definitions(self) -> list[ast.FunctionDef]:
        """The student's functions that ran."""
        found = (self.around(self.parent(node), ast.FunctionDef) for node in self.ran(ast.stmt))
        return list(dict.fromkeys(filter(None, found)))

    @cached_property
    def written(self) -> list[ast.AST]:
        """Every node of the code that was called, whether its own line ran or not."""
        tops = self.trees if self.exercise.is_script else self.definitions
        return [node for top in tops for node in ast.walk(top)]

    def parent(self, node: ast.AST) -> ast.AST:
        return self._parents.get(node, node)

    def around(self, node: ast.AST, kind: type[Node]) -> Node | None:
        """The nearest node of this kind that holds this one, or is this one."""
        while not isinstance(node, kind) and node in self._parents:
            node = self._parents[node]
        return node if isinstance(node, kind) else None

    def line(self, node: Any) -> Line:
        function = self.around(node, ast.FunctionDef)
        return Line(self._files[node], node.lineno, function.name if function else "")

    def on(self, line: Line | None, kind: type[Node]) -> list[Node]:
        return [node for node in self.ran(kind) if self.line(node) == line]

    def calls_at(self, node: ast.Call) -> list[Call]:
        """The calls that this piece of code made."""
        name, line = called(node), self.line(node)
        return [call for call in self.calls if call.site == line and call.code.co_name == name]

    def definition_of(self, call: Call) -> ast.FunctionDef | None:
        named = (each for each in self.definitions if each.name == call.code.co_name)
        return next(named, None) if call.is_theirs else None

    def globals_at(self, node: ast.AST) -> dict[str, Any]:
        return self._globals[self._files[node]]

    def global_value(self, node: ast.AST) -> Any:
        """What a name means, if it is not a variable of a function around it."""
        if not isinstance(node, ast.Name):
            return UNKNOWN
        scope = self.around(node, ast.FunctionDef)
        while scope:
            if node.id in variables_of(scope):
                return UNKNOWN
            scope = self.around(self.parent(scope), ast.FunctionDef)
        return self.globals_at(node).get(node.id, UNKNOWN)

    def values(self, node: ast.expr) -> Iterator[Any]:
        """What a name, an attribute or a call was seen to be."""
        if isinstance(node, ast.Call):
            found = [call.result for call in self.calls_at(node)]
            found += [""] if called(node) == "input" else []
        elif isinstance(node, ast.Name):
            found = [look.get(node.id, self.global_value(node)) for look in self._looks(node)]
        elif isinstance(node, ast.Attribute):
            owners = (getattr(each, "__dict__", {}) for each in self.values(node.value))
            found = [each.get(node.attr, UNKNOWN) for each in owners]
        else:
            found = []
        return (value for value in found if value is not UNKNOWN)

    def _looks(self, node: Any) -> list[dict[str, Any]]:
        return self._variables.get((self._files[node], node.lineno), [])


def called(node: ast.AST) -> str:
    """The name of the function or method in a call."""
    function = getattr(node, "func", None)
    return getattr(function, "id", getattr(function, "attr", ""))


def parameters_of(function: ast.FunctionDef) -> list[str]:
    return [arg.arg for arg in ast.walk(function.args) if isinstance(arg, ast.arg)]


def names_in(node: ast.AST, use: type[ast.expr_context]) -> list[str]:
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return list(dict.fromkeys(name.id for name in names if isinstance(name.ctx, use)))


def variables_of(function: ast.FunctionDef) -> list[str]:
    """Its parameters and local variables."""
    shared = {n for each in ast.walk(function) if isinstance(each, ast.Global) for n in each.names}
    names = dict.fromkeys([*parameters_of(function), *names_in(function, ast.Store)])
    return [name for name in names if name not in shared]


def is_stored(node: ast.Name | ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Store)


def unused_parameter(function: ast.FunctionDef | None) -> str:
    """A remark on a parameter that is never read, which is often what was meant."""
    if function is None:
        return ""
    unused = {*parameters_of(function)} - {*names_in(function, ast.Load), "self", "soft", "upcard"}
    return f" {function.name} never uses its parameter {min(unused)}." if unused else ""
