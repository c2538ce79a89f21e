"""What a plan is judged against: numbered rules, and the words for the things that they use."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from twentyone_widget.student_code.reading.syntax import words_in
from twentyone_widget.support.display.assets import asset


@dataclass(frozen=True)
class PlanRule:
    number: int
    words: str
    jobs: Sequence[str] = ()  # rules with a job in common may share a function; none suits any
    needs: Sequence[str] = ()
    prints: Sequence[str] = ()  # it needs these too, unless they come inside the winner
    gives: Sequence[str] = ()
    changes: Sequence[str] = ()
    after: Sequence[int] = ()  # the rules that must come just before it
    steers: bool = False  # it is a loop around other jobs, so their caller may own it too

    @property
    def provides(self) -> list[str]:
        return [*self.gives, *self.changes]


@dataclass(frozen=True)
class Spec:
    rules: Sequence[PlanRule]
    things: Mapping[str, Sequence[str]]  # each with the words for it, in the singular
    bundles: Mapping[str, Sequence[str]]  # words for one value that holds several things
    other_words: Sequence[str]  # for values that are none of the things, such as an index
    given: Sequence[str] = ()  # what the top function starts with
    constants: Sequence[str] = ()  # things that never change, and so may be global
    marked_jobs: Mapping[str, Sequence[int]] = field(default_factory=dict)  # with their rules

    def meaning(self, name: str) -> set[str] | None:
        """The things that a variable's name stands for, or None if its words are unknown."""
        words = _forms_of_words(name)
        things = {thing for thing, known in self.things.items() if words & {thing, *known}}
        if things or words.intersection(self.other_words):
            return things
        for word in words:
            things.update(self.bundles.get(word, ()))
        return things or None

    def before(self, number: int) -> list[int]:
        """Every rule that must come before this one, the nearest first."""
        found = list(self.rules[number - 1].after)
        for each in found:
            found += [earlier for earlier in self.rules[each - 1].after if earlier not in found]
        return found


def listed(items: Iterable[object]) -> str:
    """As in a sentence: "1, 2 and 3"."""
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def rules_named(rules: Sequence[PlanRule]) -> str:
    """As in a sentence: "rule 1", or "rules 1 and 2"."""
    noun = "rule" if len(rules) == 1 else "rules"
    return f"{noun} {listed(rule.number for rule in rules)}"


def _forms_of_words(name: str) -> set[str]:
    """Its words as they are written, and in the singular."""
    words = words_in(name)
    return {*words, *(word.removesuffix("s") for word in words)}


def _spec(game: str) -> Spec:
    fields = tomllib.loads(asset("checks/plans/specs.toml"))[game]
    numbered = enumerate(fields.pop("rules"), start=1)
    return Spec([PlanRule(number, **rule) for number, rule in numbered], **fields)


CLASSIC_GAME = _spec("classic")
TABLE_GAME = _spec("table")
