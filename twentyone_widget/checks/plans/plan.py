"""A plan: its functions, the rules that each is in charge of, and the things that each has."""

import ast
import builtins
import re
from collections.abc import Mapping

from twentyone_widget.checks.plans.spec import PlanRule, Spec
from twentyone_widget.student_code.reading import Function, Program, read_names
from twentyone_widget.student_code.reading.call_site import CallSite

_TO = r"\s*(?:[-\u2013\u2014]|\.\.+|to|through|thru)\s*(?:rule|#)?\s*"
_ONE = rf"(\d{{1,4}})(?:{_TO}(\d{{1,4}}))?"  # a number, or a range such as 4-7
_LIST = rf"{_ONE}(?:(?:[\s,;&/+#]|and|or)+{_ONE})*"
_CITATION = re.compile(
    r"(?P<mention>\b(?:after|before|see|not)\s+)?"
    rf"(?P<lead>\brules?(?:\s+(?:numbers?|nos?\.?))?[\s:#(\[-]*|#\s*|\br)(?P<numbers>{_LIST})"
    r"(?P<word>[ \t]*[a-z%]|-[a-z]|[.:]\d)?"
)
_BARE = re.compile(rf"(?:^|[(\[.:])\s*(?P<numbers>{_LIST})\s*(?:[)\].:]|$)")


def citations(docstring: str, last_rule: int) -> tuple[set[int], set[int]]:
    """Return the rules that a docstring surely claims, and all that it may claim.

    A number with a word after it may be a count. So "Rule 3, 2 cards each" gives {3} and {2, 3}.
    """
    sure: set[int] = set()
    possible: set[int] = set()
    text = docstring.lower()
    for found in [*_CITATION.finditer(text), *_BARE.finditer(text)]:
        parts = found.groupdict()
        spans = [(int(a), int(b or a)) for a, b in re.findall(_ONE, parts["numbers"])]
        ranges = [range(a, b + 1) if a <= b <= last_rule else [a] for a, b in spans]
        if not parts.get("mention"):
            possible.update(*ranges)
        if "lead" in parts and not parts["mention"]:
            is_plain = len(ranges) == 1 and len(ranges[0]) == 1 and ":" not in parts["lead"]
            sure.update(*ranges[: -1 if parts["word"] and not is_plain else None])
            if parts["word"] and len(ranges) > 2 and " or " in parts["numbers"]:
                sure.difference_update(ranges[-2])  # as in "Rule 5, 1 or 2 cards"
    return sure, possible


class Plan:
    def __init__(
        self, spec: Spec, program: Program, top: Function, outside: Mapping[str, object]
    ) -> None:
        self.spec, self.program, self.top, self.outside = spec, program, top, outside
        self.functions = program.reached([top])
        self.calls = [call for each in self.functions for call in program.call_sites(each)]
        self.sure: dict[Function, list[PlanRule]] = {}
        self.possible: dict[Function, list[PlanRule]] = {}
        for function in program.functions.values():
            sure, possible = citations(function.docstring, len(spec.rules))
            self.sure[function] = [rule for rule in spec.rules if rule.number in sure]
            self.possible[function] = [rule for rule in spec.rules if rule.number in possible]

    def below(self, function: Function) -> list[Function]:
        """Return its helpers, and theirs."""
        return self.program.reached([function])[1:]

    def calls_to(self, function: Function) -> list[CallSite]:
        return [call for call in self.calls if call.callee is function]

    def citing(self, rule: PlanRule) -> list[Function]:
        return [each for each in self.functions if rule in self.possible[each]]

    def owners(self, rule: PlanRule) -> list[Function]:
        """A function that cites the same rule as its helper has handed that rule down."""
        lowest = [
            each for each in self.citing(rule) if not {*self.below(each)} & {*self.citing(rule)}
        ]
        return [each for each in lowest if rule in self.sure[each]]

    def owned_by(self, function: Function) -> list[PlanRule]:
        return [rule for rule in self.sure[function] if function in self.owners(rule)]

    def provides(self, function: Function) -> set[str]:
        """Return the things that it, or a function below it, may give or change."""
        rules = (rule for each in [function, *self.below(function)] for rule in self.possible[each])
        return {thing for rule in rules for thing in rule.provides}

    def has_a_constant(self) -> bool:
        """Whether a global list or dict may hold the players' names."""
        lists = (name for name, value in self.outside.items() if type(value) in (list, tuple, dict))
        meant = {*self.spec.constants}
        return any(name.isupper() or meant & (self.spec.meaning(name) or set()) for name in lists)

    def in_variable(self, function: Function, name: str, levels: int = 4) -> set[str]:
        """A variable holds what its name says, and what is put into it. A doubt means anything."""
        meaning, anything = self.spec.meaning(name), {*self.spec.things}
        if meaning is None or not levels:
            return anything
        things = {*meaning}
        if function is self.top and name in function.parameters:
            things.update(self.spec.given)
        for call in self.calls_to(function):
            for other in read_names(call.arguments[name]) if name in call.arguments else ():
                things |= self.in_variable(call.caller, other, levels - 1)
        for node in function.names:
            if node.id == name and isinstance(node.ctx, ast.Store):
                value = getattr(function.around(node)[0], "value", None)
                stubs = [call.callee for call in self.calls if call.node is value]
                if value and not read_names(value):  # such as a list of names, or of noughts
                    things.update(self.spec.constants if "'" in ast.unparse(value) else ())
                else:
                    things |= (self.provides(stubs[0]) if stubs else set()) or anything
        return things

    def at_hand(self, function: Function) -> set[str]:
        """Return the things that a function may have."""
        if function.owner or function.outer:  # it may reach anything through self, or around it
            return {*self.spec.things}
        things = {thing for rule in self.possible[function] for thing in rule.gives}
        things = things.union(*map(self.provides, self.below(function)))
        names = {*function.parameters, *(node.id for node in function.names)}
        for name in names.difference(self.program.functions, vars(builtins)) | function.stored:
            things |= self.in_variable(function, name)
        nodes = (node for each in self.functions for node in each.nodes)
        has_a_dict = any(isinstance(node, ast.Dict | ast.DictComp) for node in nodes)
        spells_them = any(getattr(node, "value", None) == "Moe" for node in function.nodes)
        if self.has_a_constant() or has_a_dict or spells_them:
            things.update(self.spec.constants)
        return things
