"""A function's statements as a graph of steps, to ask where a variable's value is still wanted."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from twentyone_widget.student_code.reading.syntax import Def, called_method, called_name

# These have finished with a lambda or a generator by the time that they return.
_EAGER = {"all", "any", "join", "list", "max", "min", "set", "sort", "sorted", "sum", "tuple"}


@dataclass(eq=False)
class FlowStep:
    """A simple statement, or the head of a block."""

    line: int = 0
    then: list["FlowStep"] = field(default_factory=list)
    on_error: Sequence["FlowStep"] = ()
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)
    always_writes: set[str] = field(default_factory=set)
    reads_later: set[str] = field(default_factory=set)  # in a function that it defines

    def note(self, *nodes: ast.AST | None, surely: bool = True) -> "FlowStep":
        """Add the names in some code, in the order in which Python meets them."""
        waiting = list(reversed(nodes))
        while waiting:
            node = waiting.pop()
            if isinstance(node, ast.BinOp):  # a long sum is too deep for recursion
                waiting += [node.right, node.left]
            elif isinstance(node, ast.expr):
                self._note_expression(node, surely)
            elif node:
                self._note_other(node, surely)
        return self

    def _note_expression(self, node: ast.expr, surely: bool) -> None:
        match node:
            case ast.Name(name, ast.Store()):
                self._write(name, surely)
            case ast.Name(name):
                self._read({name})
            case ast.NamedExpr(target, value):
                self.note(value, target, surely=surely)
            case ast.BoolOp() | ast.IfExp():
                self._note_choice(node, surely)
            case ast.Lambda():
                self._note_definition(node)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                self._note_comprehension(node)
            case _:
                self._note_operands(node, surely)

    def _note_other(self, node: ast.AST, surely: bool) -> None:
        match node:
            case ast.AugAssign(ast.Name(name) as target, _, value):
                self._read({name})
                self.note(value, target, surely=surely)
            case ast.Assign(targets, value):
                self.note(value, *targets, surely=surely)
            case ast.AnnAssign(target, _, value):
                self.note(value, target if value else None, surely=surely)
            case ast.alias(name, alias):
                self._write(alias or name.partition(".")[0], surely)
            case ast.MatchAs(name=str(n)) | ast.MatchStar(str(n)) | ast.MatchMapping(rest=str(n)):
                self.note(*ast.iter_child_nodes(node))
                self._write(n, surely)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._note_definition(node)
            case _:
                self.note(*ast.iter_child_nodes(node), surely=surely)

    def _read(self, names: set[str]) -> None:
        """A name that this step has already written is not read from before it."""
        self.reads |= names - self.always_writes

    def _write(self, name: str, surely: bool) -> None:
        self.writes.add(name)
        if surely:
            self.always_writes.add(name)

    def _note_choice(self, node: ast.BoolOp | ast.IfExp, surely: bool) -> None:
        """Only its first operand is sure to be worked out."""
        first, *rest = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        self.note(first, surely=surely)
        self.note(*rest, surely=False)

    def _note_operands(self, node: ast.expr, surely: bool) -> None:
        read_later = set(self.reads_later)
        self.note(*ast.iter_child_nodes(node), surely=surely)
        if called_name(node) in _EAGER or called_method(node) in _EAGER:
            self.reads_later = read_later

    def _note_definition(self, node: Def | ast.ClassDef | ast.Lambda) -> None:
        body: Sequence[ast.AST] = node.body if isinstance(node.body, list) else [node.body]
        self.note(*(part for part in ast.iter_child_nodes(node) if part not in body))
        if not isinstance(node, ast.Lambda):
            self._write(node.name, surely=True)
        inside = FlowStep().note(*body)
        own = set() if isinstance(node, ast.ClassDef) else inside.writes | set(parameters(node))
        self._read(inside.reads - own)
        self.reads_later |= inside.reads - own

    def _note_comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    ) -> None:
        own = FlowStep().note(*(each.target for each in node.generators)).writes
        inside = FlowStep().note(*ast.iter_child_nodes(node), surely=False)
        self.note(node.generators[0].iter)
        self._read(inside.reads - own)
        self.writes |= inside.writes - own
        is_lazy = isinstance(node, ast.GeneratorExp)
        self.reads_later |= (inside.reads if is_lazy else inside.reads_later) - own


def parameters(node: Def | ast.Lambda) -> list[str]:
    return [each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)]


@dataclass(frozen=True)
class _Jumps:
    """Where `break`, `continue` and an error lead."""

    on_break: Sequence[FlowStep] = ()
    on_continue: Sequence[FlowStep] = ()
    on_error: Sequence[FlowStep] = ()


class Graph:
    """It is built from the last statement to the first, so each step knows what follows it."""

    def __init__(self, function: Def) -> None:
        self.before: dict[ast.stmt, FlowStep] = {}
        self.after: dict[ast.stmt, FlowStep] = {}
        self.start = self._sequence(function.body, FlowStep(), _Jumps())

    def following(self, statement: ast.stmt, keeping: str) -> set[ast.stmt]:
        """The statements that can run after this one starts, until one replaces a variable."""
        steps = reached(self.before[statement].then, keeping)
        return {each for each, step in self.before.items() if step in steps}

    def _sequence(self, statements: list[ast.stmt], after: FlowStep, jumps: _Jumps) -> FlowStep:
        for each in reversed(statements):
            self.after[each] = FlowStep(each.lineno, [after])
            self.before[each] = self._statement(each, self.after[each], jumps)
            after = self.before[each]
        return after

    def _statement(self, node: ast.stmt, after: FlowStep, jumps: _Jumps) -> FlowStep:
        match node:
            case ast.If(test, body, other):
                branches = [self._sequence(each, after, jumps) for each in (body, other)]
                return _step_at(node, branches, jumps).note(test)
            case ast.While():
                return self._while(node, after, jumps)
            case ast.For():
                return self._for(node, after, jumps)
            case ast.With():
                return self._with(node, after, jumps)
            case ast.Match():
                return self._match(node, after, jumps)
            case ast.Try() | ast.TryStar():
                return _step_at(node, [self._try(node, after, jumps)], jumps)
        return _step_at(node, _where_it_leads(node, after, jumps), jumps).note(node)

    def _while(self, node: ast.While, after: FlowStep, jumps: _Jumps) -> FlowStep:
        head = _step_at(node, [], jumps).note(node.test)
        inside = replace(jumps, on_break=[after], on_continue=[head])
        end = self._sequence(node.orelse, after, jumps)
        head.then.append(self._sequence(node.body, head, inside))
        is_endless = isinstance(node.test, ast.Constant) and node.test.value
        if not is_endless:
            head.then.append(end)
        return head

    def _for(self, node: ast.For, after: FlowStep, jumps: _Jumps) -> FlowStep:
        """The variable is written only if there is another item."""
        head = _step_at(node, [self._sequence(node.orelse, after, jumps)], jumps)
        inside = replace(jumps, on_break=[after], on_continue=[head])
        body = self._sequence(node.body, head, inside)
        head.then.append(_step_at(node, [body], jumps).note(node.target))
        return _step_at(node, [head], jumps).note(node.iter)

    def _with(self, node: ast.With, after: FlowStep, jumps: _Jumps) -> FlowStep:
        managers = [item.context_expr for item in node.items]
        if any("suppress" in (called_name(each), called_method(each)) for each in managers):
            jumps = replace(jumps, on_error=[after, *jumps.on_error])
        body = self._sequence(node.body, after, jumps)
        return _step_at(node, [body], jumps).note(*node.items)

    def _match(self, node: ast.Match, after: FlowStep, jumps: _Jumps) -> FlowStep:
        otherwise = after
        for case in reversed(node.cases):
            body = self._sequence(case.body, after, jumps)
            ways_on = [body, otherwise] if case.guard else [body]
            bound = _step_at(node, ways_on, jumps).note(case.pattern, case.guard)
            fits_all = isinstance(case.pattern, ast.MatchAs) and not case.pattern.pattern
            otherwise = bound if fits_all else _step_at(node, [bound, otherwise], jumps)
        return _step_at(node, [otherwise], jumps).note(node.subject)

    def _try(self, node: ast.Try | ast.TryStar, after: FlowStep, jumps: _Jumps) -> FlowStep:
        if node.finalbody:  # it runs on every way out
            ways_out = _step_at(node, [after, *jumps.on_break, *jumps.on_continue], jumps)
            after = self._sequence(node.finalbody, ways_out, jumps)
            jumps = replace(jumps, on_error=[after])
        handlers = [self._handler(each, after, jumps) for each in node.handlers]
        guarded = replace(jumps, on_error=[*handlers, *jumps.on_error])
        return self._sequence(node.body, self._sequence(node.orelse, after, jumps), guarded)

    def _handler(self, node: ast.ExceptHandler, after: FlowStep, jumps: _Jumps) -> FlowStep:
        error = ast.Name(node.name, ast.Store()) if node.name else None
        return FlowStep(node.lineno, [self._sequence(node.body, after, jumps)]).note(
            node.type, error
        )


def _step_at(node: ast.stmt, then: Iterable[FlowStep], jumps: _Jumps) -> FlowStep:
    return FlowStep(node.lineno, list(then), jumps.on_error)


def _where_it_leads(node: ast.stmt, after: FlowStep, jumps: _Jumps) -> Sequence[FlowStep]:
    match node:
        case ast.Break():
            return jumps.on_break
        case ast.Continue():
            return jumps.on_continue
        case ast.Return() | ast.Raise():
            return []
    return [after]


def reached(
    starts: Iterable[FlowStep], keeping: str | None = None, lines: range | None = None
) -> set[FlowStep]:
    """The steps that can follow, until one replaces the variable `keeping` or is outside `lines`.

    An error can leave a step before it has written anything.
    """
    waiting, seen = list(starts), set()
    while waiting:
        step = waiting.pop()
        if step not in seen and (lines is None or step.line in lines):
            waiting += step.on_error
            if keeping not in step.always_writes:
                waiting += step.then
        seen.add(step)
    return seen


def is_live(name: str, starts: Iterable[FlowStep]) -> bool:
    """Whether the value that a variable has now may still be read."""
    return any(name in step.reads for step in reached(starts, keeping=name))
