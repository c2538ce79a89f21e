"""One call as it is written: what it passes, and the code around it."""

import ast
from dataclasses import dataclass
from functools import cached_property

from twentyone_widget.student_code.reading.function import Function


@dataclass(frozen=True)
class CallSite:
    """A place in the text at which one of a program's functions calls another."""

    caller: Function
    callee: Function
    node: ast.Call

    @cached_property
    def ancestors(self) -> list[ast.AST]:
        """Return the nodes that contain the call, from the inside out."""
        return self.caller.ancestors_of(self.node)

    @property
    def statement(self) -> ast.stmt:
        """Return the innermost statement that contains the call."""
        return next(node for node in self.ancestors if isinstance(node, ast.stmt))

    @property
    def is_dropped(self) -> bool:
        """Check whether nothing is done with the result."""
        return isinstance(self.ancestors[0], ast.Expr)

    @property
    def is_conditional(self) -> bool:
        """Check whether an `if` decides if the call is made. A call in its test is always made."""
        ifs = [node for node in self.ancestors if isinstance(node, ast.If)]
        return any(self.node not in ast.walk(node.test) for node in ifs)

    @property
    def passed(self) -> list[ast.expr]:
        """Return the arguments in the order in which they are written."""
        return [*self.node.args, *(keyword.value for keyword in self.node.keywords)]

    @property
    def arguments(self) -> dict[str, ast.expr]:
        """Return the arguments, by the name of the parameter that each one goes to."""
        by_position = dict(zip(self.callee.parameters, self.node.args, strict=False))
        by_name = {keyword.arg: keyword.value for keyword in self.node.keywords if keyword.arg}
        return by_position | by_name

    @property
    def is_plain(self) -> bool:
        """Check whether the arguments can be matched to parameters just by reading."""
        unpacks_a_list = any(isinstance(argument, ast.Starred) for argument in self.node.args)
        unpacks_a_dict = any(keyword.arg is None for keyword in self.node.keywords)
        takes_any_number = self.callee.node.args.vararg or self.callee.node.args.kwarg
        return not (unpacks_a_list or unpacks_a_dict or takes_any_number or self.callee.class_name)
