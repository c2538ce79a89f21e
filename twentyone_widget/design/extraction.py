"""Cutting some lines out of a function: what they need, what they give, and the new code."""

import ast
import inspect
import keyword
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import dedent

from twentyone_widget.design.liveness import Graph, is_live, parameters, reached

NEW_NAME = "new_function"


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
        needs, gives = crossing.needs, crossing.gives
        _refuse_bad_name(name, taken=[self.name, *crossing.names])
        margin = self.lines[statements[0].lineno - 1][: statements[0].col_offset]
        signature, results = f"{name}({', '.join(needs)})", ", ".join(gives)
        ending = [f"    return {results}"] if gives else []
        definition = "\n".join([f"def {signature}:", *self._moved(first, last, margin), *ending])
        call = f"{results} = {signature}" if gives else signature
        rest = "\n".join([*self.lines[: first - 1], margin + call, *self.lines[last:]])
        return Cut(needs, gives, definition, call, f"{definition}\n\n\n{rest}\n")

    def _statements(self, first: int, last: int) -> list[ast.stmt]:
        end = len(self.lines)
        if not all(isinstance(each, int) and 2 <= each <= end for each in (first, last)):
            raise ValueError(f"Choose a first and a last line from 2 to {end}. Line 1 is the def.")
        if first > last:
            raise ValueError(f"The first line, {first}, comes after the last line, {last}.")
        code = [n for n in range(first, last + 1) if self.lines[n - 1].strip()[:1] not in ("", "#")]
        if not code:
            raise ValueError("There is no code on these lines.")
        for block in _blocks(self.node):
            chosen = [each for each in block if first <= _start(each) <= _end(each) <= last]
            if chosen and (_start(chosen[0]), _end(chosen[-1])) == (code[0], code[-1]):
                line = self.lines[chosen[0].lineno - 1]
                is_elif = isinstance(chosen[0], ast.If) and line.lstrip().startswith("elif")
                if not is_elif and not line[: chosen[0].col_offset].strip():
                    return chosen
        if any(_start(each) < first <= last <= _end(each) for each in _inner_defs(self.node)):
            raise ValueError("These lines belong to an inner def or class. Take all of it.")
        raise ValueError(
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
    """What goes into a cut and what comes out. Raises ValueError if a call cannot carry it."""

    def __init__(self, function: ast.FunctionDef, cut: list[ast.stmt]) -> None:
        self._function, self._graph = function, Graph(function)
        self._lines = range(cut[0].lineno, (cut[-1].end_lineno or 0) + 1)
        self._start, (self._end,) = self._graph.before[cut[0]], self._graph.after[cut[-1]].then
        self._steps = sorted(reached(self._graph.before.values()), key=lambda step: step.line)
        self._inside = {step for step in self._steps if step.line in self._lines}
        self._written = {name for step in self._inside for name in step.writes}

        used = sorted((step.line, n) for step in self._steps for n in step.reads | step.writes)
        self.names = list(dict.fromkeys([*parameters(function), *(name for _, name in used)]))
        local = set(parameters(function)).union(*(step.writes for step in self._steps))
        self.gives = [n for n in self.names if n in self._written and is_live(n, [self._end])]
        self.needs = [n for n in self.names if n in local and self._is_needed(n)]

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
            if isinstance(node, ast.Global | ast.Nonlocal) and (
                node.lineno in self._lines or touched & set(node.names)
            ):
                raise ValueError(
                    f"Line {node.lineno} shares a variable with other functions. "
                    "Use a parameter and a result for it first."
                )

    def _refuse_late_reads(self) -> None:
        """An inner function sees only the changes that are made on its own side of the cut."""
        for step in (step for step in self._steps if step.reads_later):
            later = reached([self._end]) if step in self._inside else reached([step]) & self._inside
            if stale := step.reads_later & {name for each in later for name in each.writes}:
                raise ValueError(
                    f"The function or generator on line {step.line} reads {min(stale)} later. "
                    f"After this cut it would not see {min(stale)} change. Make that a parameter."
                )

    def _refuse_lost_writes(self) -> None:
        """A function that stops with an error returns nothing."""
        for name in sorted(self._written):
            changed = [then for step in self._inside if name in step.writes for then in step.then]
            later = reached(changed, lines=self._lines) & self._inside
            rescuers = {each for step in later for each in step.on_error} - self._inside
            if is_live(name, rescuers):
                raise ValueError(
                    f"An error in these lines would lose the new value of {name}. "
                    "Take the whole try."
                )

    def _refuse_missing_values(self) -> None:
        for name in (name for name in self.needs if name not in parameters(self._function)):
            if self._start in reached([self._graph.start], keeping=name):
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
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
            return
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
    for child in ast.iter_child_nodes(node):
        is_loop_body = isinstance(node, ast.For | ast.While) and child in node.body
        _refuse_jumps(child, in_loop or is_loop_body)


def _blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """A function's own runs of statements, outermost first."""
    for part in ("body", "orelse", "finalbody"):
        yield getattr(node, part, [])
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case) and not _is_def(child):
            yield from _blocks(child)


def _inner_defs(function: ast.FunctionDef) -> list[ast.stmt]:
    return [each for block in _blocks(function) for each in block if _is_def(each)]


def _is_def(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)


def _start(node: ast.stmt) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def _end(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno
