"""Which of a problem's things each function of a plan has. A doubt goes in the plan's favour."""

import ast
from collections.abc import Iterator

from twentyone_widget.plans.plan import Plan
from twentyone_widget.reading.program import Function
from twentyone_widget.reading.syntax import is_stored


class Things:
    """A variable holds what its name says, and also whatever is put into it."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._held: dict[tuple[Function, str], set[str]] = {
            (function, name): self._by_name(function, name)
            for function in plan.functions
            for name in function.locals
        }
        flows = list(self._flows())
        is_growing = True
        while is_growing:
            is_growing = False
            for variable, function, value in flows:
                if new := self.in_value(function, value) - self._held.setdefault(variable, set()):
                    self._held[variable] |= new
                    is_growing = True

    def in_variable(self, function: Function, name: str) -> set[str]:
        if name in function.locals or name in self._plan.program.functions:
            return self._held.get((function, name), set())
        return self._plan.problem.meaning(name) or set()

    def in_value(self, function: Function, value: ast.AST) -> set[str]:
        """A result holds what its function provides, and not the arguments that went in."""
        found: set[str] = set()
        for node in (waiting := [value]):
            if callees := [call.callee for call in self._plan.calls if call.node is node]:
                found.update(*map(self._in_result, callees))
            elif isinstance(node, ast.Name):
                found |= self.in_variable(function, node.id)
            else:
                found |= self._spelt_out(node)
                waiting += ast.iter_child_nodes(node)
        return found

    def at_hand(self, function: Function) -> set[str]:
        """All that a function has to carry out its rules with."""
        plan = self._plan
        calls = [call for call in plan.calls if call.caller is function]
        found = plan.constants | {thing for rule in plan.cites(function) for thing in rule.gives}
        for name in function.locals - {"self", "cls"}:
            held = self.in_variable(function, name)
            # The other variables of a stub only pretend.
            is_real = calls or name in function.parameters or function is plan.top
            found |= held if is_real else held & {*plan.problem.constants}
        for call in calls:
            found |= set() if call.is_dropped else self._in_result(call.callee)
        for call in (call for call in plan.calls if call.callee is function):
            for choice in (node for node in call.around if isinstance(node, ast.If)):
                if call.node not in ast.walk(choice.test):  # the caller has done the choosing
                    found |= self.in_value(call.caller, choice.test)
        return {*plan.problem.things} if function.owner or function.outer else found

    def _in_result(self, function: Function) -> set[str]:
        """A helper with no rule is known only by its name."""
        named = self._plan.problem.meaning(function.name)
        found = self._plan.provides(function) or named or {*self._plan.problem.things}
        lists = (each for each in function.results if not isinstance(each, ast.Constant))
        return found.union(*(self._spelt_out(node) for each in lists for node in ast.walk(each)))

    def _spelt_out(self, node: ast.AST) -> set[str]:
        """Text, or the keys of a dict, may be a constant that is written where it is used."""
        is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
        is_dict = isinstance(node, ast.Dict | ast.DictComp)
        return {*self._plan.problem.constants} if is_text or is_dict else set()

    def _by_name(self, function: Function, name: str) -> set[str]:
        plan = self._plan
        meaning = plan.problem.meaning(name)
        if function is plan.top and name in function.parameters:
            return {*plan.problem.given, *(meaning or ())}
        if meaning is not None:
            return meaning
        calls = [call for call in plan.calls if call.callee is function]
        is_traced = name in function.parameters and calls and all(call.is_plain for call in calls)
        return set() if is_traced else {*plan.problem.things}

    def _flows(self) -> Iterator[tuple[tuple[Function, str], Function, ast.AST]]:
        """Each variable that is given a value, with the function where that value is written."""
        for call in self._plan.calls:
            for parameter, argument in call.arguments.items():
                yield (call.callee, parameter), call.caller, argument
        for function in self._plan.functions:
            for target, value in _assignments(function):
                for node in ast.walk(target):
                    if isinstance(node, ast.Name) and is_stored(node):
                        yield (function, node.id), function, value


def _assignments(function: Function) -> Iterator[tuple[ast.AST, ast.AST]]:
    for node in function.nodes:
        if isinstance(node, ast.Assign):
            yield from ((target, node.value) for target in node.targets)
        elif isinstance(node, ast.For | ast.comprehension):
            yield node.target, node.iter
        elif isinstance(node, ast.AnnAssign | ast.NamedExpr) and node.value:
            yield node.target, node.value
