"""A plan: its functions, the rules that each is in charge of, and the things that each has."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from twentyone_widget.checks.plans.citations import cited, says_rule
from twentyone_widget.checks.plans.spec import Rule, Spec
from twentyone_widget.student_code.reading.call_site import CallSite
from twentyone_widget.student_code.reading.function import Function
from twentyone_widget.student_code.reading.program import Program
from twentyone_widget.student_code.reading.syntax import assignments, is_string, stored_names, text

Variable = tuple[Function, str]


@dataclass
class Plan:
    spec: Spec
    program: Program
    top: Function
    outside: Mapping[str, object]  # the global variables

    def __post_init__(self) -> None:
        self._held: dict[Variable, set[str]] = defaultdict(set)
        self._start_from_names()
        self._follow_values()

    # Its functions and their calls

    @cached_property
    def functions(self) -> list[Function]:
        return self.program.reached([self.top])

    @cached_property
    def calls(self) -> list[CallSite]:
        calls: list[CallSite] = []
        for function in self.functions:
            calls += self.program.call_sites(function)
        return calls

    def calls_in(self, function: Function) -> list[CallSite]:
        return [call for call in self.calls if call.caller is function]

    def calls_to(self, function: Function) -> list[CallSite]:
        return [call for call in self.calls if call.callee is function]

    def below(self, function: Function) -> list[Function]:
        """Its helpers, and theirs."""
        return self.program.reached([function])[1:]

    # Their rules

    def cites(self, function: Function) -> list[Rule]:
        return [self.spec.rules[number] for number in self._numbers[function]]

    def citing(self, rule: Rule) -> list[Function]:
        return [function for function in self.functions if rule in self.cites(function)]

    def owners(self, rule: Rule) -> list[Function]:
        """A function that cites the same rule as its helper has handed that rule down."""
        citing = self.citing(rule)
        lowest = [each for each in citing if set(self.below(each)).isdisjoint(citing)]
        return lowest or citing[-1:]

    def owned_by(self, function: Function) -> list[Rule]:
        return [rule for rule in self.cites(function) if function in self.owners(rule)]

    def carried_out_by(self, function: Function) -> list[Rule]:
        """Its rules, and those of the functions below it."""
        rules = []
        for each in self.program.reached([function]):
            rules += self.cites(each)
        return rules

    def needs(self, function: Function) -> set[str]:
        return set().union(*(rule.needs for rule in self.carried_out_by(function)))

    def provides(self, function: Function) -> set[str]:
        return set().union(*(rule.provides for rule in self.carried_out_by(function)))

    def changes(self, function: Function) -> set[str]:
        """What it changes, and does not make afresh."""
        afresh = [rule.gives for rule in self.carried_out_by(function)]
        return self.provides(function).difference(*afresh)

    @cached_property
    def _numbers(self) -> dict[Function, list[int]]:
        """A bare "(1-10)" is no citation if another part of the plan claims one of those rules."""
        every = self.program.functions.values()
        numbers = {each: cited(each.docstring, self.spec.rules) for each in every}
        worded = [each for each in every if says_rule(each.docstring)]
        for function in set(every).difference(worded):
            claims = [numbers[each] for each in worded if self._are_apart(function, each)]
            if any(numbers[function] & claim for claim in claims):
                numbers[function] = set()
        return {function: sorted(numbers[function]) for function in every}

    def _are_apart(self, one: Function, other: Function) -> bool:
        """Whether the other is a part of the plan, and neither calls the other."""
        are_related = one in self.below(other) or other in self.below(one)
        return other in self.functions and not are_related

    # Their things. A variable holds what its name says, and also whatever is put into it.

    @cached_property
    def constants(self) -> set[str]:
        """The things that every function has, because a global constant holds them."""
        found: set[str] = set()
        for name, value in self.outside.items():
            if isinstance(value, list | tuple | dict) and not name.startswith("_"):
                anything = self.spec.constants if name.isupper() else ()
                found.update(self.spec.things_named(name) or anything)
        return found.intersection(self.spec.constants)

    def in_variable(self, function: Function, name: str) -> set[str]:
        if name in function.locals or name in self.program.functions:
            return self._held[function, name]
        return self.spec.things_named(name)

    def in_value(self, function: Function, value: ast.AST) -> set[str]:
        """A result holds what its function provides, and not the arguments that went in."""
        found: set[str] = set()
        waiting = [value]
        for node in waiting:
            callees = [call.callee for call in self.calls if call.node is node]
            if callees:
                found.update(*map(self._in_result, callees))
            elif isinstance(node, ast.Name):
                found |= self.in_variable(function, node.id)
            else:
                found |= self._spelt_out(node)
                waiting += ast.iter_child_nodes(node)
        return found

    def at_hand(self, function: Function) -> set[str]:
        """All that a function has to carry out its rules with."""
        if function.owner or function.outer:  # it may reach anything through self or a closure
            return set(self.spec.things)
        made = [rule.gives for rule in self.cites(function)]
        caught = [call for call in self.calls_in(function) if not call.is_dropped]
        results = [self._in_result(call.callee) for call in caught]
        held = self._in_variables(function) | self._chosen_on(function)
        return held.union(self.constants, *made, *results)

    def passed_as(self, call: CallSite, thing: str) -> str | None:
        """The one variable that takes this thing into the call, unless that is unclear."""
        names = []
        for parameter, argument in call.arguments.items():
            if isinstance(argument, ast.Name):
                meanings = [self.spec.meaning(parameter), self.spec.meaning(argument.id)]
                if {thing} in meanings:
                    names.append(argument.id)
        return names[0] if len(names) == 1 else None

    def changeable(self, function: Function) -> set[str]:
        """Its parameters that it may change in place."""
        return {name for name in function.parameters if self.spec.can_change(name)}

    def returns_a_new_value(self, function: Function) -> bool:
        """A list that it was given, and hands back, is still the caller's own list."""
        return any(text(result) not in self.changeable(function) for result in function.results)

    def _in_variables(self, function: Function) -> set[str]:
        """Beyond its parameters, a stub's variables only pretend, unless they are constants."""
        is_stub = function is not self.top and not self.calls_in(function)
        found: set[str] = set()
        for name in function.locals - {"self", "cls"}:
            held = self.in_variable(function, name)
            pretends = is_stub and name not in function.parameters
            found |= held.intersection(self.spec.constants) if pretends else held
        return found

    def _chosen_on(self, function: Function) -> set[str]:
        """What its callers test before they call it. They have done the choosing for it."""
        found: set[str] = set()
        for call in self.calls_to(function):
            for choice in call.conditions:
                found |= self.in_value(call.caller, choice.test)
        return found

    def _in_result(self, function: Function) -> set[str]:
        """A helper with no rule is known only by its name."""
        named = self.spec.meaning(function.name)
        found = self.provides(function) or named or set(self.spec.things)
        for result in function.results:
            if not isinstance(result, ast.Constant):
                found.update(*map(self._spelt_out, ast.walk(result)))
        return found

    def _spelt_out(self, node: ast.AST) -> set[str]:
        """Text, or the keys of a dict, may be a constant that is written where it is used."""
        if is_string(node) or isinstance(node, ast.Dict | ast.DictComp):
            return set(self.spec.constants)
        return set()

    def _start_from_names(self) -> None:
        for function in self.functions:
            for name in function.locals:
                self._held[function, name] = self._by_name(function, name)

    def _follow_values(self) -> None:
        """Follow the values from variable to variable, until nothing more is learnt."""
        flows = list(self._flows())
        is_growing = True
        while is_growing:
            is_growing = False
            for variable, function, value in flows:
                new = self.in_value(function, value) - self._held[variable]
                if new:
                    self._held[variable] |= new
                    is_growing = True

    def _by_name(self, function: Function, name: str) -> set[str]:
        """An unknown name may hold anything, unless we can see all that is passed to it."""
        if function is self.top and name in function.parameters:
            return self.spec.things_named(name).union(self.spec.given)
        meaning = self.spec.meaning(name)
        if meaning is not None:
            return meaning
        calls = self.calls_to(function)
        is_seen = name in function.parameters and calls and all(call.is_plain for call in calls)
        return set() if is_seen else set(self.spec.things)

    def _flows(self) -> Iterator[tuple[Variable, Function, ast.AST]]:
        """Each variable that is given a value, with the function where that value is written."""
        for call in self.calls:
            for parameter, argument in call.arguments.items():
                yield (call.callee, parameter), call.caller, argument
        for function in self.functions:
            for target, value in assignments(function.nodes):
                for name in stored_names(target):
                    yield (function, name), function, value
