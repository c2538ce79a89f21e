"""One call as it is written: what it passes, and what stands around it."""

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
    def around(self) -> list[ast.AST]:
        return self.caller.around(self.node)

    @property
    def statement(self) -> ast.stmt:
        return self.caller.statement_of(self.node)

    @property
    def is_dropped(self) -> bool:
        """Whether nothing is done with the result."""
        return isinstance(self.around[0], ast.Expr)

    @property
    def conditions(self) -> list[ast.If]:
        """Each `if` that decides whether the call is made, from the inside out."""
        choices = [node for node in self.around if isinstance(node, ast.If)]
        return [choice for choice in choices if self.node not in ast.walk(choice.test)]

    @property
    def passed(self) -> list[ast.expr]:
        """The arguments, as they are written."""
        return [*self.node.args, *(each.value for each in self.node.keywords)]

    @property
    def arguments(self) -> dict[str, ast.expr]:
        """The arguments, by the parameter that each goes to."""
        by_place = dict(zip(self.callee.parameters, self.node.args, strict=False))
        by_name = {each.arg: each.value for each in self.node.keywords if each.arg}
        return by_place | by_name

    @property
    def is_plain(self) -> bool:
        """Whether its arguments can be matched to parameters just by reading."""
        spreads_a_list = any(isinstance(each, ast.Starred) for each in self.node.args)
        spreads_a_dict = any(each.arg is None for each in self.node.keywords)
        takes_any = self.callee.node.args.vararg or self.callee.node.args.kwarg
        return not (spreads_a_list or spreads_a_dict or takes_any or self.callee.owner)
