"""A function's statements as a graph of steps, to ask where a variable's value is still wanted."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

# These have finished with a lambda or a generator by the time that they return.
_EAGER = {"all", "any", "join", "list", "max", "min", "set", "sort", "sorted", "sum", "tuple"}


@dataclass(eq=False)
class Step:
    """A simple statement, or the head of a block."""

    line: int = 0
    then: list["Step"] = field(default_factory=list)
    on_error: Sequence["Step"] = ()
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)
    always_writes: set[str] = field(default_factory=set)
    reads_later: set[str] = field(default_factory=set)  # in a function that it defines

    def note(self, *nodes: ast.AST | None, surely: bool = True) -> "Step":
        """Add the names in some code, in the order in which Python meets them."""
        for node in nodes:
            match node:
                case ast.Name(name, ast.Store()):
                    self._write(name, surely)
                case ast.Name(name):
                    self.reads |= {name} - self.always_writes
                case ast.AugAssign(ast.Name(name) as target, _, value):
                    self.note(ast.Name(name, ast.Load()), value, target, surely=surely)
                case ast.Assign(targets, value):
                    self.note(value, *targets, surely=surely)
                case ast.NamedExpr(target, value) | ast.AnnAssign(target, _, value):
                    self.note(value, target if value else None, surely=surely)
                case ast.BoolOp(_, [first, *rest]):
                    self.note(first, surely=surely).note(*rest, surely=False)
                case ast.IfExp(test, body, other):
                    self.note(test, surely=surely).note(body, other, surely=False)
                case ast.alias(name, alias):
                    self._write(alias or name.partition(".")[0], surely)
                case (
                    ast.MatchAs(name=str(n)) | ast.MatchStar(str(n)) | ast.MatchMapping(rest=str(n))
                ):
                    self.note(*ast.iter_child_nodes(node))
                    self._write(n, surely)
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Lambda():
                    self._note_definition(node)
                case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                    self._note_comprehension(node)
                case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in _EAGER:
                    before = set(self.reads_later)
                    self.note(*ast.iter_child_nodes(node), surely=surely).reads_later = before
                case ast.AST():
                    self.note(*ast.iter_child_nodes(node), surely=surely)
        return self

    def _write(self, name: str, surely: bool) -> None:
        self.writes.add(name)
        if surely:
            self.always_writes.add(name)

    def _note_definition(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda
    ) -> None:
        body: Sequence[ast.AST] = node.body if isinstance(node.body, list) else [node.body]
        self.note(*(part for part in ast.iter_child_nodes(node) if part not in body))
        if not isinstance(node, ast.Lambda):
            self._write(node.name, surely=True)
        inside = Step().note(*body)
        own = set() if isinstance(node, ast.ClassDef) else inside.writes | set(parameters(node))
        self.reads |= inside.reads - own - self.always_writes
        self.reads_later |= inside.reads - own

    def _note_comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    ) -> None:
        own = Step().note(*(each.target for each in node.generators)).writes
        inside = Step().note(*ast.iter_child_nodes(node), surely=False)
        self.note(node.generators[0].iter)
        self.reads |= inside.reads - own - self.always_writes
        self.writes |= inside.writes - own
        is_lazy = isinstance(node, ast.GeneratorExp)
        self.reads_later |= (inside.reads if is_lazy else inside.reads_later) - own


def parameters(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> list[str]:
    return [each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)]


@dataclass(frozen=True)
class _Jumps:
    """Where `break`, `continue` and an error lead."""

    on_break: Sequence[Step] = ()
    on_continue: Sequence[Step] = ()
    on_error: Sequence[Step] = ()


class Graph:
    """It is built from the last statement to the first, so each step knows what follows it."""

    def __init__(self, function: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self.before: dict[ast.stmt, Step] = {}
        self.after: dict[ast.stmt, Step] = {}
        self.start = self._block(function.body, Step(), _Jumps())

    def following(self, statement: ast.stmt, keeping: str) -> set[ast.stmt]:
        """The statements that can run after this one starts, until one replaces a variable."""
        steps = reached(self.before[statement].then, keeping)
        return {each for each, step in self.before.items() if step in steps}

    def _block(self, statements: list[ast.stmt], after: Step, jumps: _Jumps) -> Step:
        for each in reversed(statements):
            self.after[each] = Step(each.lineno, [after])
            after = self.before[each] = self._statement(each, self.after[each], jumps)
        return after

    def _statement(self, node: ast.stmt, after: Step, jumps: _Jumps) -> Step:
        def step(then: Iterable[Step], *code: ast.AST | None) -> Step:
            return Step(node.lineno, list(then), jumps.on_error).note(*code)

        match node:
            case ast.If(test, body, other):
                return step([self._block(each, after, jumps) for each in (body, other)], test)
            case ast.While(test, body, other):
                head, end = step([], test), self._block(other, after, jumps)
                inside = replace(jumps, on_break=[after], on_continue=[head])
                is_endless = isinstance(test, ast.Constant) and test.value
                head.then = [self._block(body, head, inside), *([] if is_endless else [end])]
                return head
            case ast.For(target, items, body, other):
                head = step([self._block(other, after, jumps)])
                inside = replace(jumps, on_break=[after], on_continue=[head])
                head.then.append(step([self._block(body, head, inside)], target))
                return step([head], items)
            case ast.With(items, body):
                if any("suppress(" in ast.unparse(item) for item in items):
                    jumps = replace(jumps, on_error=[after, *jumps.on_error])
                return step([self._block(body, after, jumps)], *items)
            case ast.Match(subject, cases):
                for case in reversed(cases):
                    fits = [self._block(case.body, self.after[node], jumps)]
                    bound = step([*fits, after] if case.guard else fits, case.pattern, case.guard)
                    fits_all = isinstance(case.pattern, ast.MatchAs) and not case.pattern.pattern
                    after = bound if fits_all else step([bound, after])
                return step([after], subject)
            case ast.Try() | ast.TryStar():
                return step([self._try(node, after, jumps)])
            case ast.Break():
                return step(jumps.on_break)
            case ast.Continue():
                return step(jumps.on_continue)
        return step([] if isinstance(node, ast.Return | ast.Raise) else [after], node)

    def _try(self, node: ast.Try | ast.TryStar, after: Step, jumps: _Jumps) -> Step:
        if node.finalbody:  # it runs on every way out
            ways_out = Step(
                node.lineno, [after, *jumps.on_break, *jumps.on_continue], jumps.on_error
            )
            after = self._block(node.finalbody, ways_out, jumps)
            jumps = replace(jumps, on_error=[after])
        handlers = [
            Step(each.lineno, [self._block(each.body, after, jumps)]).note(
                each.type, ast.Name(each.name, ast.Store()) if each.name else None
            )
            for each in node.handlers
        ]
        guarded = replace(jumps, on_error=[*handlers, *jumps.on_error])
        return self._block(node.body, self._block(node.orelse, after, jumps), guarded)


def reached(starts: Iterable[Step], keeping: str = "", lines: range | None = None) -> set[Step]:
    """The steps that can follow, until one replaces the variable `keeping` or is outside `lines`.

    An error can leave a step before it has written anything.
    """
    waiting, seen = list(starts), set()
    while waiting:
        if (step := waiting.pop()) not in seen:
            seen.add(step)
            if lines is None or step.line in lines:
                waiting += [*step.on_error, *([] if keeping in step.always_writes else step.then)]
    return seen


def is_live(name: str, starts: Iterable[Step]) -> bool:
    """Whether the value that a variable has now may still be read."""
    return any(name in step.reads for step in reached(starts, keeping=name))
