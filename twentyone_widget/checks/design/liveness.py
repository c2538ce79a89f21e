"""The control-flow graph of a function, which shows where a variable's value is still needed.

A variable is live at a step if its present value may be read later. Start at `is_live`.
"""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from twentyone_widget.student_code.reading.syntax import Def, called_method, called_name

# These use a lambda or a generator at once, so it cannot read a variable later.
_EAGER_CALLS = {"all", "any", "join", "list", "max", "min", "set", "sort", "sorted", "sum", "tuple"}


@dataclass(eq=False)
class FlowStep:
    """A simple statement or the head of a block, with the variables that it reads and writes."""

    line: int = 0
    then: list["FlowStep"] = field(default_factory=list)  # the steps that can come next
    on_error: Sequence["FlowStep"] = ()  # the steps that an error can lead to
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)  # the variables that it may assign to
    always_writes: set[str] = field(default_factory=set)
    reads_later: set[str] = field(default_factory=set)  # in a function or generator that it makes

    def scan(self, *nodes: ast.AST | None, always_runs: bool = True) -> "FlowStep":
        """Record the variables in some code, in the order in which Python meets them.

        `always_runs` is false for code that may be skipped, such as the right side of an `and`.
        """
        waiting = list(reversed(nodes))
        while waiting:
            node = waiting.pop()
            if isinstance(node, ast.BinOp):  # a long sum is too deep for recursion
                waiting += [node.right, node.left]
            elif isinstance(node, ast.expr):
                self._scan_expression(node, always_runs)
            elif node:
                self._scan_other(node, always_runs)
        return self

    def _scan_expression(self, node: ast.expr, always_runs: bool) -> None:
        match node:
            case ast.Name(name, ast.Store()):
                self._write(name, always_runs)
            case ast.Name(name):
                self._read({name})
            case ast.NamedExpr(target, value):
                self.scan(value, target, always_runs=always_runs)
            case ast.BoolOp() | ast.IfExp():
                self._scan_choice(node, always_runs)
            case ast.Lambda():
                self._scan_definition(node)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                self._scan_comprehension(node)
            case _:
                self._scan_operands(node, always_runs)

    def _scan_other(self, node: ast.AST, always_runs: bool) -> None:
        match node:
            case ast.AugAssign(ast.Name(name) as target, _, value):
                self._read({name})
                self.scan(value, target, always_runs=always_runs)
            case ast.Assign(targets, value):
                self.scan(value, *targets, always_runs=always_runs)
            case ast.AnnAssign(target, _, value):
                self.scan(value, target if value else None, always_runs=always_runs)
            case ast.alias(name, alias):
                self._write(alias or name.partition(".")[0], always_runs)
            case (
                ast.MatchAs(name=str(name))
                | ast.MatchStar(str(name))
                | ast.MatchMapping(rest=str(name))
            ):
                self.scan(*ast.iter_child_nodes(node))
                self._write(name, always_runs)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._scan_definition(node)
            case _:
                self.scan(*ast.iter_child_nodes(node), always_runs=always_runs)

    def _read(self, names: set[str]) -> None:
        """Record a read, unless this step has already replaced the variable's old value."""
        self.reads |= names - self.always_writes

    def _write(self, name: str, always_runs: bool) -> None:
        self.writes.add(name)
        if always_runs:
            self.always_writes.add(name)

    def _scan_choice(self, node: ast.BoolOp | ast.IfExp, always_runs: bool) -> None:
        """Scan an `and`, an `or` or an `x if c else y`, where only one operand always runs."""
        first, *rest = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        self.scan(first, always_runs=always_runs)
        self.scan(*rest, always_runs=False)

    def _scan_operands(self, node: ast.expr, always_runs: bool) -> None:
        reads_later_before = set(self.reads_later)
        self.scan(*ast.iter_child_nodes(node), always_runs=always_runs)
        if called_name(node) in _EAGER_CALLS or called_method(node) in _EAGER_CALLS:
            self.reads_later = reads_later_before

    def _scan_definition(self, node: Def | ast.ClassDef | ast.Lambda) -> None:
        """Scan a `def`, class or lambda. Its body may read outer variables now or later."""
        body: Sequence[ast.AST] = node.body if isinstance(node.body, list) else [node.body]
        self.scan(*(part for part in ast.iter_child_nodes(node) if part not in body))
        if not isinstance(node, ast.Lambda):
            self._write(node.name, always_runs=True)
        inside = FlowStep().scan(*body)
        local = (
            set() if isinstance(node, ast.ClassDef) else inside.writes | set(parameter_names(node))
        )
        self._read(inside.reads - local)
        self.reads_later |= inside.reads - local

    def _scan_comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    ) -> None:
        """Scan a comprehension, whose loop variables are separate from the function's."""
        local = FlowStep().scan(*(generator.target for generator in node.generators)).writes
        inside = FlowStep().scan(*ast.iter_child_nodes(node), always_runs=False)
        self.scan(node.generators[0].iter)
        self._read(inside.reads - local)
        self.writes |= inside.writes - local
        is_lazy = isinstance(node, ast.GeneratorExp)
        self.reads_later |= (inside.reads if is_lazy else inside.reads_later) - local


def parameter_names(node: Def | ast.Lambda) -> list[str]:
    return [part.arg for part in ast.iter_child_nodes(node.args) if isinstance(part, ast.arg)]


@dataclass(frozen=True)
class _Jumps:
    """Where `break`, `continue` and an error lead."""

    on_break: Sequence[FlowStep] = ()
    on_continue: Sequence[FlowStep] = ()
    on_error: Sequence[FlowStep] = ()


class FlowGraph:
    """The steps of a function, and which can follow which.

    It is built from the last statement to the first. So each method below takes the step that
    comes `after` some code, and returns the first step of that code.
    """

    def __init__(self, function: Def) -> None:
        self.before: dict[ast.stmt, FlowStep] = {}  # each statement's first step
        self.after: dict[ast.stmt, FlowStep] = {}  # an empty step where each statement ends
        self.start = self._sequence(function.body, FlowStep(), _Jumps())

    def _sequence(self, statements: list[ast.stmt], after: FlowStep, jumps: _Jumps) -> FlowStep:
        for statement in reversed(statements):
            self.after[statement] = FlowStep(statement.lineno, [after])
            self.before[statement] = self._statement(statement, self.after[statement], jumps)
            after = self.before[statement]
        return after

    def _statement(self, node: ast.stmt, after: FlowStep, jumps: _Jumps) -> FlowStep:
        match node:
            case ast.If(test, body, orelse):
                branches = [self._sequence(block, after, jumps) for block in (body, orelse)]
                return _step_at(node, branches, jumps).scan(test)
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
        return _step_at(node, _next_steps(node, after, jumps), jumps).scan(node)

    def _while(self, node: ast.While, after: FlowStep, jumps: _Jumps) -> FlowStep:
        head = _step_at(node, [], jumps).scan(node.test)
        inside = replace(jumps, on_break=[after], on_continue=[head])
        end = self._sequence(node.orelse, after, jumps)
        head.then.append(self._sequence(node.body, head, inside))
        is_endless = isinstance(node.test, ast.Constant) and node.test.value
        if not is_endless:
            head.then.append(end)
        return head

    def _for(self, node: ast.For, after: FlowStep, jumps: _Jumps) -> FlowStep:
        """Add a `for` loop, whose variable is written only if there is another item."""
        head = _step_at(node, [self._sequence(node.orelse, after, jumps)], jumps)
        inside = replace(jumps, on_break=[after], on_continue=[head])
        body = self._sequence(node.body, head, inside)
        head.then.append(_step_at(node, [body], jumps).scan(node.target))
        return _step_at(node, [head], jumps).scan(node.iter)

    def _with(self, node: ast.With, after: FlowStep, jumps: _Jumps) -> FlowStep:
        managers = [item.context_expr for item in node.items]
        if any("suppress" in (called_name(call), called_method(call)) for call in managers):
            jumps = replace(jumps, on_error=[after, *jumps.on_error])
        body = self._sequence(node.body, after, jumps)
        return _step_at(node, [body], jumps).scan(*node.items)

    def _match(self, node: ast.Match, after: FlowStep, jumps: _Jumps) -> FlowStep:
        otherwise = after
        for case in reversed(node.cases):
            body = self._sequence(case.body, after, jumps)
            next_steps = [body, otherwise] if case.guard else [body]
            bound = _step_at(node, next_steps, jumps).scan(case.pattern, case.guard)
            matches_anything = isinstance(case.pattern, ast.MatchAs) and not case.pattern.pattern
            otherwise = bound if matches_anything else _step_at(node, [bound, otherwise], jumps)
        return _step_at(node, [otherwise], jumps).scan(node.subject)

    def _try(self, node: ast.Try | ast.TryStar, after: FlowStep, jumps: _Jumps) -> FlowStep:
        if node.finalbody:  # it runs on every way out
            ways_out = _step_at(node, [after, *jumps.on_break, *jumps.on_continue], jumps)
            after = self._sequence(node.finalbody, ways_out, jumps)
            jumps = replace(jumps, on_error=[after])
        handlers = [self._handler(handler, after, jumps) for handler in node.handlers]
        guarded = replace(jumps, on_error=[*handlers, *jumps.on_error])
        return self._sequence(node.body, self._sequence(node.orelse, after, jumps), guarded)

    def _handler(self, node: ast.ExceptHandler, after: FlowStep, jumps: _Jumps) -> FlowStep:
        error = ast.Name(node.name, ast.Store()) if node.name else None
        body = self._sequence(node.body, after, jumps)
        return FlowStep(node.lineno, [body]).scan(node.type, error)


def _step_at(node: ast.stmt, then: Iterable[FlowStep], jumps: _Jumps) -> FlowStep:
    return FlowStep(node.lineno, list(then), jumps.on_error)


def _next_steps(node: ast.stmt, after: FlowStep, jumps: _Jumps) -> Sequence[FlowStep]:
    """Return the steps that can follow a simple statement."""
    match node:
        case ast.Break():
            return jumps.on_break
        case ast.Continue():
            return jumps.on_continue
        case ast.Return() | ast.Raise():
            return []
    return [after]


def reachable_steps(
    starts: Iterable[FlowStep], until_write_of: str | None = None, lines: range | None = None
) -> set[FlowStep]:
    """Return these steps and those that can follow them.

    A path ends at a step that replaces the variable `until_write_of`, or that is outside `lines`.
    That last step is included. An error can leave a step before it has written anything.
    """
    waiting = list(starts)
    seen = set()
    while waiting:
        step = waiting.pop()
        if step not in seen and (lines is None or step.line in lines):
            waiting += step.on_error
            if until_write_of not in step.always_writes:
                waiting += step.then
        seen.add(step)
    return seen


def is_live(name: str, starts: Iterable[FlowStep]) -> bool:
    """Check whether the value that a variable has at these steps may still be read."""
    return any(name in step.reads for step in reachable_steps(starts, until_write_of=name))
