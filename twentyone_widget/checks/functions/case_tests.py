"""A case that is a test function. It uses the exercise by its name, and passes unless it raises.

    def pushes_then_pops():
        stack = Stack()
        stack.push(1)
        assert stack.pop() == 1

A test is stored as text, so that it can travel to a worker. We add a little code to each `assert`,
which notes the values in it. A failure can then say "`stack.pop()` is None."
"""

import ast
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent, indent
from traceback import walk_tb
from types import CodeType
from typing import Any

from twentyone_widget.checks.functions.mismatch import place_of_mismatch
from twentyone_widget.student_code.reading import TEACHER_TEST_PREFIX, globals_of, read_names
from twentyone_widget.student_code.running import RunError, name_of, snapshot, student_repr

RANDOM_SEED = 21  # for `random`, so that a test has the same result each time
MAX_LINES = 14  # of a test, in a message
_NOTED = "__noted__"  # the name by which the added code reaches a test's `_NotedValues`
_HAS_A_VALUE = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp)


@dataclass(frozen=True)
class Test:
    """A teacher's test function, stored as source code."""

    name: str
    code: str  # the whole `def`
    support: str = ""  # the imports, values and helpers that it needs from the teacher's notebook

    def for_answer(self, answer: object) -> Callable[[], None]:
        """Return a function that runs the test on this answer, which is a function or a class."""

        def run() -> None:
            names = _TestGlobals(
                globals_of(answer), {name_of(answer): answer, _NOTED: _NotedValues()}
            )
            random_state = random.getstate()
            random.seed(RANDOM_SEED)
            try:
                for code in self._compiled:
                    exec(code, names)
                names[self.name]()
            finally:
                random.setstate(random_state)

        return run

    def lines_up_to(self, error: RunError) -> str:
        """Return the test's lines, indented, up to the statement at which it stopped."""
        statement, _ = self._stopped_at(error)
        last = (statement and statement.end_lineno) or self.code.count("\n") + 1
        first = self._definition.body[0].lineno
        lines = self.code.splitlines()[max(first - 1, last - MAX_LINES) : last]
        return indent(dedent("\n".join(lines)), "    ")

    def values_in(self, error: RunError) -> dict[str, object] | None:
        """Return the values in the failed `assert`, by their code, or None for any other error."""
        statement, variables = self._stopped_at(error)
        if not isinstance(error.raised, AssertionError) or not isinstance(statement, ast.Assert):
            return None
        frame = list(walk_tb(error.raised.__traceback__))[-1][0]
        if frame.f_code.co_filename != self._filename:  # an `assert` in the answer or in a helper
            return None
        used = {
            name: variables[name] for name in sorted(read_names(statement.test) & variables.keys())
        }
        values = frame.f_globals[_NOTED] | used
        return {code: value for code, value in values.items() if not callable(value)}

    def why_it_failed(self, error: RunError) -> list[str]:
        """Return a sentence for each value in the failed `assert`, and its own message."""
        values = self.values_in(error) or {}
        statement, _ = self._stopped_at(error)
        lines = [f"`{code}` is {student_repr(snapshot(value))}." for code, value in values.items()]
        match statement:
            case ast.Assert(ast.Compare(left, [ast.Eq()], [right])):
                lines.append(place_of_mismatch(_value_of(left, values), _value_of(right, values)))
        lines.append(str(error.raised)[:300])
        return [line for line in lines if line]

    def _stopped_at(self, error: RunError) -> tuple[ast.stmt | None, dict[str, Any]]:
        """Return the statement of the test that was running, and the test's variables."""
        steps = walk_tb(error.raised.__traceback__ if error.raised else None)
        in_the_test = [step for step in steps if step[0].f_code.co_filename == self._filename]
        if not in_the_test:
            return None, {}
        frame, line = in_the_test[-1]
        statements = [node for node in ast.walk(self._definition) if isinstance(node, ast.stmt)]
        enclosing = [node for node in statements if node.lineno <= line <= (node.end_lineno or 0)]
        return enclosing[-1] if enclosing else None, dict(frame.f_locals)

    @property
    def _filename(self) -> str:
        return f"{TEACHER_TEST_PREFIX} test {self.name}>"

    @cached_property
    def _definition(self) -> ast.FunctionDef:
        definition = ast.parse(self.code).body[0]
        assert isinstance(definition, ast.FunctionDef)
        return definition

    @cached_property
    def _compiled(self) -> list[CodeType]:
        tree = ast.fix_missing_locations(_NoteValues().visit(ast.parse(self.code)))
        support = compile(self.support, f"{TEACHER_TEST_PREFIX} helpers>", "exec")
        return [support, compile(tree, self._filename, "exec")]


class _TestGlobals(dict[str, Any]):
    """A test's global names. A name that the test does not define is looked up in the student's."""

    def __init__(self, student_globals: dict[str, Any], test_globals: dict[str, Any]) -> None:
        super().__init__(test_globals, __name__="__main__")
        self._student_globals = student_globals

    def __missing__(self, name: str) -> Any:
        return self._student_globals[name]


class _NotedValues(dict[str, object]):
    """The values in the latest `assert`, by their code. A call notes a value and returns it."""

    def __call__(self, code: str, value: object) -> object:
        self[code] = value
        return value


class _NoteValues(ast.NodeTransformer):
    """Turns `assert f(2) == 4` into `assert noted("f(2)", f(2)) == 4`."""

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        node.test = self._with_notes(node.test, is_a_condition=True)
        clear = ast.parse(f"{_NOTED}.clear()").body[0]
        return [ast.increment_lineno(clear, node.lineno - 1), node]

    def _with_notes(self, node: ast.expr, is_a_condition: bool = False) -> ast.expr:
        """Return the expression with a call of `_NOTED` around each part that is worth showing."""
        code = ast.unparse(node)
        if isinstance(node, ast.Compare):
            node.left, *node.comparators = map(self._with_notes, [node.left, *node.comparators])
        elif isinstance(node, ast.BoolOp):
            node.values = [self._with_notes(value, is_a_condition) for value in node.values]
        elif isinstance(node, ast.UnaryOp):
            node.operand = self._with_notes(node.operand, is_a_condition)
        elif isinstance(node, ast.Call) and is_a_condition:  # such as math.isclose(area(1), 3.14)
            node.args = list(map(self._with_notes, node.args))
        if not isinstance(node, _HAS_A_VALUE):
            return node
        noted = ast.Call(ast.Name(_NOTED, ast.Load()), [ast.Constant(code), node], [])
        return ast.copy_location(noted, node)


def _value_of(node: ast.expr, values: dict[str, object]) -> object:
    """Return the value of a literal, or the value that was noted for this code."""
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return values.get(ast.unparse(node))
