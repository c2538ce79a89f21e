"""A plan: a top function, the stubs under it, their calls, and the rules that each one cites."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from twentyone_widget.plans.citations import cited
from twentyone_widget.plans.problem import Problem, Rule
from twentyone_widget.reading.program import Function, Program


@dataclass(frozen=True)
class Call:
    caller: Function
    callee: Function
    node: ast.Call
    around: tuple[ast.AST, ...]  # the code that it stands in, from the inside out

    @property
    def is_dropped(self) -> bool:
        return isinstance(self.around[0], ast.Expr)

    @property
    def waits_in(self) -> ast.AST | None:
        """A loop in which an `if` may hold this call back until a later time round."""
        is_held_back = False
        for node in self.around:
            if isinstance(node, ast.If):
                is_held_back |= self.node not in ast.walk(node.test)
            elif is_held_back and isinstance(node, ast.For | ast.While):
                return node
        return None

    @property
    def arguments(self) -> dict[str, ast.expr]:
        """By the parameter that each goes to."""
        by_name = {each.arg: each.value for each in self.node.keywords if each.arg}
        return dict(zip(self.callee.parameters, self.node.args, strict=False)) | by_name

    @property
    def is_plain(self) -> bool:
        """Whether its arguments can be matched to parameters just by reading."""
        spreads = any(isinstance(each, ast.Starred) for each in self.node.args)
        spreads |= any(each.arg is None for each in self.node.keywords)
        args = self.callee.node.args
        return not (spreads or args.vararg or args.kwarg or self.callee.owner)


@dataclass
class Plan:
    problem: Problem
    program: Program
    top: Function
    outside: Mapping[str, object]  # the global variables

    @cached_property
    def functions(self) -> list[Function]:
        return self.program.reached([self.top])

    @cached_property
    def calls(self) -> list[Call]:
        """Each function's calls are in the order in which Python makes them."""
        return [call for function in self.functions for call in self._calls_in(function)]

    @cached_property
    def constants(self) -> set[str]:
        """The things that every function has, because a global constant holds them."""
        found: set[str] = set()
        for name, value in self.outside.items():
            if isinstance(value, list | tuple | dict) and not name.startswith("_"):
                meaning = self.problem.meaning(name)
                found.update(
                    self.problem.things if not meaning and name.isupper() else meaning or ()
                )
        return found & {*self.problem.constants}

    def cites(self, function: Function) -> list[Rule]:
        numbers = cited(ast.get_docstring(function.node) or "", self.problem.rules)
        return [self.problem.rules[number] for number in sorted(numbers)]

    def citing(self, rule: Rule) -> list[Function]:
        return [function for function in self.functions if rule in self.cites(function)]

    def owners(self, rule: Rule) -> list[Function]:
        """A function that cites the same rule as its helper has handed that rule down."""
        citing = self.citing(rule)
        lowest = [each for each in citing if not {*self.helpers(each)} & {*citing}]
        return lowest or citing[-1:]

    def helpers(self, function: Function) -> list[Function]:
        """Every function under this one."""
        return self.program.reached([function])[1:]

    def provides(self, function: Function) -> set[str]:
        """What its rules, and those of its helpers, give or change."""
        rules = (rule for each in self.program.reached([function]) for rule in self.cites(each))
        return {thing for rule in rules for thing in (*rule.gives, *rule.changes)}

    def changed_by(self, call: Call) -> set[str]:
        """What the call changes, and does not make afresh."""
        rules = [rule for each in self.program.reached([call.callee]) for rule in self.cites(each)]
        return self.provides(call.callee) - {thing for rule in rules for thing in rule.gives}

    def passed_as(self, call: Call, thing: str) -> str:
        """The one variable that takes this thing into the call, or "" if that is unclear."""
        names = [
            each.id
            for parameter, each in call.arguments.items()
            if isinstance(each, ast.Name)
            and {thing} in map(self.problem.meaning, (parameter, each.id))
        ]
        return names[0] if len(names) == 1 else ""

    def _calls_in(self, function: Function) -> Iterator[Call]:
        calls = [node for node in function.nodes if isinstance(node, ast.Call)]
        # A call among the arguments of another ends first, and is made first.
        for node in sorted(calls, key=lambda each: (each.end_lineno, each.end_col_offset)):
            for name in self.program.targets(function, node.func):
                if callee := self.program.functions.get(name):
                    yield Call(function, callee, node, _around(node, function))


def _around(node: ast.AST, function: Function) -> tuple[ast.AST, ...]:
    parents = {child: each for each in function.nodes for child in ast.iter_child_nodes(each)}
    found = []
    while node in parents:
        node = parents[node]
        found.append(node)
    return (*found, function.node)
