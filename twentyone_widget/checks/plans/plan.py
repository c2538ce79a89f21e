"""A plan: its functions, the rules that each is in charge of, and the things that each has.

A docstring *cites* a rule by its number. A *thing* is one of the game's values, such as the
cards or the totals. `spec.py` lists the things, and the variable names that stand for them.
"""

import ast
import builtins
import re
from collections.abc import Iterable, Mapping, Sequence

from twentyone_widget.checks.plans.spec import PlanRule, Spec
from twentyone_widget.student_code.reading import Function, Program, read_names
from twentyone_widget.student_code.reading.call_site import CallSite

_TO = r"\s*(?:[-\u2013\u2014]|\.\.+|to|through|thru)\s*(?:rule|#)?\s*"
_RANGE = rf"(\d{{1,4}})(?:{_TO}(\d{{1,4}}))?"  # a number, or a range such as 4-7
_LIST = rf"{_RANGE}(?:(?:[\s,;&/+#]|and|or)+{_RANGE})*"
# Such as "rules 2, 4-7". A mention, such as "after rule 3", is not a claim to that rule.
_CITATION = re.compile(
    r"(?P<mention>\b(?:after|before|see|not)\s+)?"
    rf"(?P<lead>\brules?(?:\s+(?:numbers?|nos?\.?))?[\s:#(\[-]*|#\s*|\br)(?P<numbers>{_LIST})"
    r"(?P<next_word>[ \t]*[a-z%]|-[a-z]|[.:]\d)?"
)
# Numbers with no word "rule", such as the end of "Deal the cards (2, 3)".
_BARE_NUMBERS = re.compile(rf"(?:^|[(\[.:])\s*(?P<numbers>{_LIST})\s*(?:[)\].:]|$)")


def citations(docstring: str, last_rule: int) -> tuple[set[int], set[int]]:
    """Return the rules that a docstring surely claims, and all that it may claim.

    A number with a word after it may be a count. So "Rule 3, 2 cards each" gives {3} and {2, 3}.
    """
    sure: set[int] = set()
    possible: set[int] = set()
    text = docstring.lower()
    for match in _BARE_NUMBERS.finditer(text):
        possible.update(*_ranges(match["numbers"], last_rule))
    for match in _CITATION.finditer(text):
        if match["mention"]:
            continue
        ranges = _ranges(match["numbers"], last_rule)
        possible.update(*ranges)
        is_one_rule = len(ranges) == 1 and len(ranges[0]) == 1 and ":" not in match["lead"]
        if is_one_rule or not match["next_word"]:
            sure.update(*ranges)
        else:
            sure.update(*ranges[:-1])
            if len(ranges) > 2 and " or " in match["numbers"]:  # as in "Rule 5, 1 or 2 cards"
                sure.difference_update(ranges[-2])
    return sure, possible


def _ranges(numbers: str, last_rule: int) -> list[Sequence[int]]:
    """Return the numbers in each item of a list such as "2, 4-7". A bad range gives its start."""
    ranges: list[Sequence[int]] = []
    for start, end in re.findall(_RANGE, numbers):
        first, last = int(start), int(end or start)
        ranges.append(range(first, last + 1) if first <= last <= last_rule else [first])
    return ranges


class Plan:
    """A top function and the stubs that it leads to, read against one game's rules."""

    def __init__(
        self, spec: Spec, program: Program, top: Function, globals_: Mapping[str, object]
    ) -> None:
        self.spec = spec
        self.program = program
        self.top = top
        self.globals = globals_
        self.functions = program.reached([top])
        self.calls = [call for caller in self.functions for call in program.call_sites(caller)]
        # What each function surely cites and may cite, even if nothing calls that function.
        self.sure_rules: dict[Function, list[PlanRule]] = {}
        self.possible_rules: dict[Function, list[PlanRule]] = {}
        for function in program.functions.values():
            sure, possible = citations(function.docstring, len(spec.rules))
            self.sure_rules[function] = [rule for rule in spec.rules if rule.number in sure]
            self.possible_rules[function] = [rule for rule in spec.rules if rule.number in possible]

    def helpers_of(self, function: Function) -> list[Function]:
        """Return the functions that this one calls, and the functions that those lead to."""
        return self.program.reached([function])[1:]

    def calls_to(self, function: Function) -> list[CallSite]:
        return [call for call in self.calls if call.callee is function]

    def citing(self, rule: PlanRule) -> list[Function]:
        """Return the plan's functions that may cite this rule."""
        return [function for function in self.functions if rule in self.possible_rules[function]]

    def owners(self, rule: PlanRule) -> list[Function]:
        """Return the functions that are surely in charge of this rule.

        A function that cites the same rule as its helper has given that rule to the helper.
        """
        citing = self.citing(rule)
        return [
            function
            for function in citing
            if rule in self.sure_rules[function]
            and set(citing).isdisjoint(self.helpers_of(function))
        ]

    def owned_by(self, function: Function) -> list[PlanRule]:
        return [rule for rule in self.sure_rules[function] if function in self.owners(rule)]

    def missing_for(self, rule: PlanRule, things: Iterable[str]) -> list[str]:
        """Return those of the things that no function which cites this rule can have."""
        return sorted(set(things).difference(*map(self._things_available, self.citing(rule))))

    def has_a_constant(self) -> bool:
        """Check whether a global list, tuple or dict may hold the players' names."""
        for name, value in self.globals.items():
            if type(value) in (list, tuple, dict):
                things = self.spec.meaning(name) or set()
                if name.isupper() or things.intersection(self.spec.constants):
                    return True
        return False

    def things_in_variable(self, function: Function, name: str, levels: int = 4) -> set[str]:
        """Return the things that a variable may hold: what its name says, and what is put in it.

        Arguments are followed up through `levels` callers. When in doubt, it may hold anything.
        """
        anything = set(self.spec.things)
        things = self.spec.meaning(name)
        if things is None or not levels:
            return anything
        if function is self.top and name in function.parameters:
            things.update(self.spec.given)
        for call in self.calls_to(function):
            if name in call.arguments:
                for passed_name in read_names(call.arguments[name]):
                    things |= self.things_in_variable(call.caller, passed_name, levels - 1)
        for node in function.names:
            if node.id == name and isinstance(node.ctx, ast.Store):
                assignment = function.ancestors_of(node)[0]
                things |= self._things_in_value(getattr(assignment, "value", None))
        return things

    def _things_in_value(self, value: ast.expr | None) -> set[str]:
        """Return the things that the right side of an assignment may hold."""
        if value and not read_names(value):  # such as ["Manny", "Moe"] or [0, 0]
            has_a_string = "'" in ast.unparse(value)
            return set(self.spec.constants) if has_a_string else set()
        stubs = [call.callee for call in self.calls if call.node is value]
        provided = self._things_provided(stubs[0]) if stubs else set()
        return provided or set(self.spec.things)

    def _things_provided(self, function: Function) -> set[str]:
        """Return the things that a function or its helpers may give or change."""
        things = set()
        for reached in self.program.reached([function]):
            for rule in self.possible_rules[reached]:
                things.update(rule.provides)
        return things

    def _things_available(self, function: Function) -> set[str]:
        """Return the things that a function may have."""
        if function.class_name or function.outer:  # `self` or the outer function may hold anything
            return set(self.spec.things)
        things = {thing for rule in self.possible_rules[function] for thing in rule.gives}
        things.update(*map(self._things_provided, self.helpers_of(function)))
        names = {*function.parameters, *(node.id for node in function.names)}
        for name in names.difference(self.program.functions, vars(builtins)) | function.stored:
            things |= self.things_in_variable(function, name)
        # The players' names may also be the keys of a dict, or be written in the function.
        nodes = (node for member in self.functions for node in member.nodes)
        has_a_dict = any(isinstance(node, ast.Dict | ast.DictComp) for node in nodes)
        writes_the_names = any(getattr(node, "value", None) == "Moe" for node in function.nodes)
        if self.has_a_constant() or has_a_dict or writes_the_names:
            things.update(self.spec.constants)
        return things
