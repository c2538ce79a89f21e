"""Cutting some lines out of a function: what they need, what they give, and the new code."""

import ast
import inspect
import keyword
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent

from twentyone_widget.checks.design.liveness import FlowStep, Graph, is_live, parameters, reached
from twentyone_widget.student_code.reading.syntax import Def, Loop, blocks_of

NEW_NAME = "new_function"

_Definition = Def | ast.ClassDef


@dataclass(frozen=True)
class Cut:
    needs: list[str]
    gives: list[str]
    definition: str  # of the new function
    call: str  # which takes the place of the lines
    code: str  # the new function, and then the old one with the call in it


class Listing:
    """A function's source. Its `def` is line 1."""

    def __init__(self, source: str) -> None:
        source = dedent(source)
        lines = source.rstrip().split("\n")
        self.lines = lines[ast.parse(source).body[0].lineno - 1 :]  # without decorators
        node = ast.parse("\n".join(self.lines)).body[0]
        if not isinstance(node, ast.FunctionDef):
            raise ValueError("extract needs a function that starts with def.")
        self.node, self.name = node, node.name

    @classmethod
    def of(cls, function: object) -> "Listing":
        if not inspect.isfunction(function):
            raise ValueError("Give extract the function itself, with no ( ) after its name.")
        if inspect.unwrap(function).__closure__:
            raise ValueError(f"{function.__name__} is inside another function. Move it out first.")
        try:
            return cls(inspect.getsource(function))
        except (OSError, SyntaxError):
            message = f"The source of {function.__name__} cannot be found. Define it in a cell."
            raise ValueError(message) from None

    def cut(self, first: int, last: int, name: str = NEW_NAME) -> Cut:
        """Raises ValueError, with the reason, if these lines cannot be a function."""
        statements = self._statements(first, last)
        for statement in statements:
            _refuse_jumps(statement)
        crossing = _Crossing(self.node, statements)
        crossing.refuse_what_a_call_cannot_carry()
        _refuse_bad_name(name, taken=[self.name, *crossing.names])
        margin = self._margin(statements[0])
        return self._rewritten(first, last, margin, name, crossing)

    def _rewritten(
        self, first: int, last: int, margin: str, name: str, crossing: "_Crossing"
    ) -> Cut:
        needs, gives = crossing.needs, crossing.gives
        call = f"{name}({', '.join(needs)})"
        new_lines = [f"def {call}:", *self._moved(first, last, margin)]
        if gives:
            new_lines.append(f"    return {', '.join(gives)}")
            call = f"{', '.join(gives)} = {call}"
        definition = "\n".join(new_lines)
        rest = "\n".join([*self.lines[: first - 1], margin + call, *self.lines[last:]])
        return Cut(needs, gives, definition, call, f"{definition}\n\n\n{rest}\n")

    def _statements(self, first: int, last: int) -> list[ast.stmt]:
        """The whole statements that fill these lines."""
        self._refuse_bad_lines(first, last)
        code = [number for number in range(first, last + 1) if self._has_code(number)]
        if not code:
            raise ValueError("There is no code on these lines.")
        for block in _own_blocks(self.node):
            chosen = [each for each in block if first <= _start(each) <= _end(each) <= last]
            if chosen and self._fill(chosen, code[0], code[-1]):
                return chosen
        raise ValueError(self._why_not_whole(first, last))

    def _refuse_bad_lines(self, first: int, last: int) -> None:
        end = len(self.lines)
        if not all(isinstance(each, int) and 2 <= each <= end for each in (first, last)):
            raise ValueError(f"Choose a first and a last line from 2 to {end}. Line 1 is the def.")
        if first > last:
            raise ValueError(f"The first line, {first}, comes after the last line, {last}.")

    def _has_code(self, number: int) -> bool:
        line = self.lines[number - 1].strip()
        return bool(line) and not line.startswith("#")

    def _fill(self, statements: list[ast.stmt], first: int, last: int) -> bool:
        """Whether they run from the start of one line to the end of the other."""
        opening = statements[0]
        line = self.lines[opening.lineno - 1]
        is_elif = isinstance(opening, ast.If) and line.lstrip().startswith("elif")
        starts_its_line = not is_elif and not self._margin(opening).strip()
        return starts_its_line and (_start(opening), _end(statements[-1])) == (first, last)

    def _margin(self, statement: ast.stmt) -> str:
        return self.lines[statement.lineno - 1][: statement.col_offset]

    def _why_not_whole(self, first: int, last: int) -> str:
        if any(_start(each) < first <= last <= _end(each) for each in _inner_defs(self.node)):
            return "These lines belong to an inner def or class. Take all of it."
        return (
            "That is half a block, or half a statement. Take a whole if, with its elif and else, "
            "or a whole loop. Or take only lines from inside it."
        )

    def _moved(self, first: int, last: int, margin: str) -> Iterator[str]:
        """The lines with their new indentation, which must not change the inside of a string."""
        strings = [n for n in ast.walk(self.node) if isinstance(n, ast.Constant | ast.JoinedStr)]
        for number, line in enumerate(self.lines[first - 1 : last], start=first):
            if not line or any(each.lineno < number <= _end(each) for each in strings):
                yield line
            else:
                yield "    " + line.removeprefix(margin)


class _Crossing:
    """What goes into a cut and what comes out."""

    def __init__(self, function: ast.FunctionDef, cut: list[ast.stmt]) -> None:
        self._function = function
        self._graph = Graph(function)
        self._lines = range(cut[0].lineno, _end(cut[-1]) + 1)
        self._start = self._graph.before[cut[0]]
        (self._end,) = self._graph.after[cut[-1]].then
        self._steps = sorted(reached(self._graph.before.values()), key=lambda step: step.line)
        self._inside = {step for step in self._steps if step.line in self._lines}
        self._written = _written_by(self._inside)

    @cached_property
    def names(self) -> list[str]:
        """All that the function uses, in the order of their first lines."""
        uses = []
        for step in self._steps:
            uses += [(step.line, name) for name in step.reads | step.writes]
        in_order = [name for _, name in sorted(uses)]
        return list(dict.fromkeys([*parameters(self._function), *in_order]))

    @cached_property
    def gives(self) -> list[str]:
        return [name for name in self.names if name in self._written and is_live(name, [self._end])]

    @cached_property
    def needs(self) -> list[str]:
        variables = _written_by(self._steps).union(parameters(self._function))
        return [name for name in self.names if name in variables and self._is_needed(name)]

    def refuse_what_a_call_cannot_carry(self) -> None:
        self._refuse_shared_variables()
        self._refuse_late_reads()
        self._refuse_lost_writes()
        self._refuse_missing_values()

    def _is_needed(self, name: str) -> bool:
        """Its old value is read in the cut, or may come out of it unchanged."""
        sees_old_value = reached([self._start], keeping=name, lines=self._lines)
        is_read = any(name in step.reads for step in sees_old_value & self._inside)
        return is_read or (name in self.gives and self._end in sees_old_value)

    def _refuse_shared_variables(self) -> None:
        touched = self._written.union(*(step.reads for step in self._inside))
        for node in ast.walk(self._function):
            if not isinstance(node, ast.Global | ast.Nonlocal):
                continue
            if node.lineno in self._lines or touched.intersection(node.names):
                raise ValueError(
                    f"Line {node.lineno} shares a variable with other functions. "
                    "Use a parameter and a result for it first."
                )

    def _refuse_late_reads(self) -> None:
        """An inner function sees only the changes that are made on its own side of the cut."""
        for step in self._steps:
            if not step.reads_later:
                continue
            later = reached([self._end]) if step in self._inside else reached([step]) & self._inside
            stale = step.reads_later & _written_by(later)
            if stale:
                raise ValueError(
                    f"The function or generator on line {step.line} reads {min(stale)} later. "
                    f"After this cut it would not see {min(stale)} change. Make that a parameter."
                )

    def _refuse_lost_writes(self) -> None:
        """A function that stops with an error returns nothing."""
        for name in sorted(self._written):
            if is_live(name, self._rescuers_after_writing(name)):
                raise ValueError(
                    f"An error in these lines would lose the new value of {name}. "
                    "Take the whole try."
                )

    def _rescuers_after_writing(self, name: str) -> set[FlowStep]:
        """Where an error leads, outside the cut, once the cut has written this variable."""
        next_steps: list[FlowStep] = []
        for step in self._inside:
            if name in step.writes:
                next_steps += step.then
        later = reached(next_steps, lines=self._lines) & self._inside
        return set().union(*(step.on_error for step in later)) - self._inside

    def _refuse_missing_values(self) -> None:
        for name in self.needs:
            may_be_unset = self._start in reached([self._graph.start], keeping=name)
            if may_be_unset and name not in parameters(self._function):
                raise ValueError(
                    f"These lines need {name}, but it may have no value yet. "
                    f"Give {name} a starting value on an earlier line."
                )


def _refuse_bad_name(name: str, taken: list[str]) -> None:
    if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
        raise ValueError("Python cannot use that name. Try a name like add_up, with no spaces.")
    if name in taken:
        raise ValueError(f"The name {name} is already used here. Choose another name.")


def _refuse_jumps(node: ast.AST, in_loop: bool = False) -> None:
    """Some statements would mean something else in another function."""
    if isinstance(node, Def | ast.Lambda):
        return
    _refuse_jump(node, in_loop)
    for child in ast.iter_child_nodes(node):
        is_loop_body = isinstance(node, Loop) and child in node.body
        _refuse_jumps(child, in_loop or is_loop_body)


def _refuse_jump(node: ast.AST, in_loop: bool) -> None:
    match node:
        case ast.Return():
            raise ValueError(
                f"Line {node.lineno} has a return. It would end only the new function, and not "
                "the old one. Leave that line out."
            )
        case ast.Break() | ast.Continue() if not in_loop:
            raise ValueError(
                f"Line {node.lineno} has a {ast.unparse(node)}, but its loop is outside the cut. "
                "Take the whole loop, or leave that line out."
            )
        case ast.Yield() | ast.YieldFrom() | ast.Name(ctx=ast.Del()):
            word = "del" if isinstance(node, ast.Name) else "yield"
            raise ValueError(f"Line {node.lineno} has a {word}, which cannot move. Leave it out.")


def _written_by(steps: Iterable[FlowStep]) -> set[str]:
    return set().union(*(step.writes for step in steps))


def _own_blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """A function's own runs of statements, outermost first."""
    yield from blocks_of(node)
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr | _Definition):
            yield from _own_blocks(child)


def _inner_defs(function: ast.FunctionDef) -> Iterator[ast.stmt]:
    for block in _own_blocks(function):
        yield from (each for each in block if isinstance(each, _Definition))


def _start(node: ast.stmt) -> int:
    """A def starts at its first decorator."""
    if isinstance(node, _Definition) and node.decorator_list:
        return node.decorator_list[0].lineno
    return node.lineno


def _end(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno
