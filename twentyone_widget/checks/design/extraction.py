"""Moves some lines of a function into a new function. This is the analysis behind `extract`.

Start at `Listing.cut`. It works out what the lines need and give, and writes the new code.
"""

import ast
import inspect
import keyword
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent

from twentyone_widget.checks.design.liveness import (
    FlowGraph,
    FlowStep,
    is_live,
    parameter_names,
    reachable_steps,
)
from twentyone_widget.student_code.reading.syntax import Def, Loop, blocks_of

DEFAULT_FUNCTION_NAME = "new_function"

_Definition = Def | ast.ClassDef


@dataclass(frozen=True)
class Cut:
    """The result of moving some lines into a new function."""

    needs: list[str]  # the new function's parameters
    gives: list[str]  # its results
    definition: str  # the new function's code
    call: str  # the line that replaces the lines that were cut
    code: str  # the new function, and then the old one with the call in it


class Listing:
    """A function's source as numbered lines. Its `def` is line 1."""

    def __init__(self, source: str) -> None:
        source = dedent(source)
        lines = source.rstrip().split("\n")
        self.lines = lines[ast.parse(source).body[0].lineno - 1 :]  # without decorators
        node = ast.parse("\n".join(self.lines)).body[0]
        if not isinstance(node, ast.FunctionDef):
            raise ValueError("`extract` needs a function that starts with `def`.")
        self.node = node
        self.name = node.name

    @classmethod
    def of(cls, function: object) -> "Listing":
        """Return the listing of a live function, or raise ValueError with the reason."""
        if not inspect.isfunction(function):
            raise ValueError("Give `extract` the function itself, with no `()` after its name.")
        if inspect.unwrap(function).__closure__:
            raise ValueError(
                f"`{function.__name__}` is inside another function. Move it out first."
            )
        try:
            return cls(inspect.getsource(function))
        except (OSError, SyntaxError):
            message = f"The code of `{function.__name__}` cannot be found. Define it in a cell."
            raise ValueError(message) from None

    def cut(self, first: int, last: int, name: str = DEFAULT_FUNCTION_NAME) -> Cut:
        """Move lines `first` to `last`, both included, into a new function with this name.

        Raise ValueError, with the reason, if these lines cannot be a function.
        """
        statements = self._statements_on(first, last)
        for statement in statements:
            _refuse_jumps(statement)
        variables = _CutVariables(self.node, statements)
        variables.refuse_if_unsafe()
        _refuse_bad_name(name, taken=[self.name, *variables.names])

        indentation = self._indentation(statements[0])
        needs, gives = variables.needs, variables.gives
        call = f"{name}({', '.join(needs)})"
        new_lines = [f"def {call}:", *self._reindented(first, last, indentation)]
        if gives:
            new_lines.append(f"    return {', '.join(gives)}")
            call = f"{', '.join(gives)} = {call}"
        definition = "\n".join(new_lines)
        rest = "\n".join([*self.lines[: first - 1], indentation + call, *self.lines[last:]])
        return Cut(needs, gives, definition, call, f"{definition}\n\n\n{rest}\n")

    def _statements_on(self, first: int, last: int) -> list[ast.stmt]:
        """Return the whole statements that fill these lines, or raise ValueError."""
        end = len(self.lines)
        if not all(isinstance(number, int) and 2 <= number <= end for number in (first, last)):
            raise ValueError(
                f"Choose a first and a last line from 2 to {end}. Line 1 is the `def`."
            )
        if first > last:
            raise ValueError(f"The first line, {first}, comes after the last line, {last}.")
        code_lines = [number for number in range(first, last + 1) if self._has_code(number)]
        if not code_lines:
            raise ValueError("There is no code on these lines.")
        for block in _own_blocks(self.node):
            chosen = [node for node in block if first <= _start(node) <= _end(node) <= last]
            if chosen and self._fill_lines(chosen, code_lines[0], code_lines[-1]):
                return chosen
        raise ValueError(self._why_not_whole(first, last))

    def _has_code(self, number: int) -> bool:
        line = self.lines[number - 1].strip()
        return bool(line) and not line.startswith("#")

    def _fill_lines(self, statements: list[ast.stmt], first: int, last: int) -> bool:
        """Check that the statements run from the start of line `first` to line `last`."""
        opening = statements[0]
        line = self.lines[opening.lineno - 1]
        is_elif = isinstance(opening, ast.If) and line.lstrip().startswith("elif")
        starts_its_line = not is_elif and not self._indentation(opening).strip()
        return starts_its_line and (_start(opening), _end(statements[-1])) == (first, last)

    def _indentation(self, statement: ast.stmt) -> str:
        return self.lines[statement.lineno - 1][: statement.col_offset]

    def _why_not_whole(self, first: int, last: int) -> str:
        for block in _own_blocks(self.node):
            for node in block:
                if isinstance(node, _Definition) and _start(node) < first <= last <= _end(node):
                    return "These lines belong to an inner `def` or `class`. Choose all of it."
        return (
            "These lines are only part of a block or a statement. Choose a whole `if`, with its "
            "`elif` and `else`, or a whole loop. Or choose only lines from inside it."
        )

    def _reindented(self, first: int, last: int, indentation: str) -> Iterator[str]:
        """Yield the lines, indented for the new function. The inside of a string is unchanged."""
        strings = [
            node for node in ast.walk(self.node) if isinstance(node, ast.Constant | ast.JoinedStr)
        ]
        for number, line in enumerate(self.lines[first - 1 : last], start=first):
            if not line or any(string.lineno < number <= _end(string) for string in strings):
                yield line
            else:
                yield "    " + line.removeprefix(indentation)


class _CutVariables:
    """The variables that go into a cut and come out of it."""

    def __init__(self, function: ast.FunctionDef, cut: list[ast.stmt]) -> None:
        self._function = function
        self._graph = FlowGraph(function)
        self._lines = range(cut[0].lineno, _end(cut[-1]) + 1)
        self._start = self._graph.before[cut[0]]
        (self._end,) = self._graph.after[cut[-1]].then
        self._steps = sorted(
            reachable_steps(self._graph.before.values()), key=lambda step: step.line
        )
        self._inside = {step for step in self._steps if step.line in self._lines}
        self._written = _written_by(self._inside)

    @cached_property
    def names(self) -> list[str]:
        """Return every name that the function uses, in the order of their first lines."""
        uses = []
        for step in self._steps:
            uses += [(step.line, name) for name in step.reads | step.writes]
        in_order = [name for _, name in sorted(uses)]
        return list(dict.fromkeys([*parameter_names(self._function), *in_order]))

    @cached_property
    def gives(self) -> list[str]:
        """Return the variables that the cut writes, and that may be read after it."""
        return [name for name in self.names if name in self._written and is_live(name, [self._end])]

    @cached_property
    def needs(self) -> list[str]:
        """Return the variables whose values must be passed into the cut."""
        local = _written_by(self._steps).union(parameter_names(self._function))
        return [name for name in self.names if name in local and self._is_needed(name)]

    def refuse_if_unsafe(self) -> None:
        """Raise ValueError if parameters and results cannot carry all that the lines share."""
        self._refuse_shared_variables()
        self._refuse_late_reads()
        self._refuse_lost_writes()
        self._refuse_missing_values()

    def _is_needed(self, name: str) -> bool:
        """Check whether the variable's old value is read in the cut, or may come out unchanged."""
        sees_old_value = reachable_steps([self._start], until_write_of=name, lines=self._lines)
        is_read = any(name in step.reads for step in sees_old_value & self._inside)
        return is_read or (name in self.gives and self._end in sees_old_value)

    def _refuse_shared_variables(self) -> None:
        """Refuse a cut that involves a `global` or `nonlocal` variable."""
        touched = self._written.union(*(step.reads for step in self._inside))
        for node in ast.walk(self._function):
            if not isinstance(node, ast.Global | ast.Nonlocal):
                continue
            if node.lineno in self._lines or touched.intersection(node.names):
                raise ValueError(
                    f"Line {node.lineno} shares a variable with other functions. "
                    "First change that variable into a parameter and a result."
                )

    def _refuse_late_reads(self) -> None:
        """Refuse a cut that separates an inner function from a variable that it reads later."""
        for step in self._steps:
            if not step.reads_later:
                continue
            if step in self._inside:
                other_side = reachable_steps([self._end])
            else:
                other_side = reachable_steps([step]) & self._inside
            stale = step.reads_later & _written_by(other_side)
            if stale:
                name = min(stale)
                raise ValueError(
                    f"The function or generator on line {step.line} reads `{name}` later. After "
                    f"this cut, it would not see `{name}` change. Give it `{name}` as a parameter."
                )

    def _refuse_lost_writes(self) -> None:
        """Refuse a cut whose new value an `except` needs, since an error returns nothing."""
        for name in sorted(self._written):
            if is_live(name, self._handlers_after_writing(name)):
                raise ValueError(
                    f"An error in these lines would lose the new value of `{name}`. "
                    "Choose the whole `try`."
                )

    def _handlers_after_writing(self, name: str) -> set[FlowStep]:
        """Return the steps outside the cut that an error leads to, once this variable is set."""
        next_steps: list[FlowStep] = []
        for step in self._inside:
            if name in step.writes:
                next_steps += step.then
        later = reachable_steps(next_steps, lines=self._lines) & self._inside
        return set().union(*(step.on_error for step in later)) - self._inside

    def _refuse_missing_values(self) -> None:
        """Refuse a cut that needs a variable which may not have a value yet."""
        for name in self.needs:
            may_be_unset = self._start in reachable_steps([self._graph.start], until_write_of=name)
            if may_be_unset and name not in parameter_names(self._function):
                raise ValueError(
                    f"These lines need the variable `{name}`, but it may have no value yet. "
                    f"Give `{name}` a starting value on an earlier line."
                )


def _refuse_bad_name(name: str, taken: list[str]) -> None:
    if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
        raise ValueError("Python cannot use that name. Try a name like `add_up`, with no spaces.")
    if name in taken:
        raise ValueError(f"The name `{name}` is already used here. Choose another name.")


def _refuse_jumps(node: ast.AST, in_loop: bool = False) -> None:
    """Refuse statements, such as `return`, that would mean something else in a new function."""
    if isinstance(node, Def | ast.Lambda):
        return
    _refuse_if_jump(node, in_loop)
    for child in ast.iter_child_nodes(node):
        is_loop_body = isinstance(node, Loop) and child in node.body
        _refuse_jumps(child, in_loop or is_loop_body)


def _refuse_if_jump(node: ast.AST, in_loop: bool) -> None:
    match node:
        case ast.Return():
            raise ValueError(
                f"Line {node.lineno} has a `return`. It would end only the new function, "
                "and not the old one. Leave that line out."
            )
        case ast.Break() | ast.Continue() if not in_loop:
            raise ValueError(
                f"Line {node.lineno} has a `{ast.unparse(node)}`, but its loop is outside "
                "these lines. Choose the whole loop, or leave that line out."
            )
        case ast.Yield() | ast.YieldFrom() | ast.Name(ctx=ast.Del()):
            word = "del" if isinstance(node, ast.Name) else "yield"
            raise ValueError(
                f"Line {node.lineno} has a `{word}`, which cannot move to another function. "
                "Leave that line out."
            )


def _written_by(steps: Iterable[FlowStep]) -> set[str]:
    return set().union(*(step.writes for step in steps))


def _own_blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """Yield a function's blocks, outermost first, but not those of an inner `def` or class."""
    yield from blocks_of(node)
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr | _Definition):
            yield from _own_blocks(child)


def _start(node: ast.stmt) -> int:
    """Return a statement's first line. A `def` starts at its first decorator."""
    if isinstance(node, _Definition) and node.decorator_list:
        return node.decorator_list[0].lineno
    return node.lineno


def _end(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno
