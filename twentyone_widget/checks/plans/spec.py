"""What a plan is judged against: a game's numbered rules, and the words for its things.

A thing is one of the game's values, such as the cards or the totals. The data is in `specs.toml`.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from twentyone_widget.support.display.assets import asset


@dataclass(frozen=True)
class PlanRule:
    """One numbered rule, as a lesson states it."""

    number: int
    words: str
    jobs: Sequence[str] = ()  # rules may share a function if they share a job, or list none
    needs: Sequence[str] = ()  # the things that its function must have
    prints: Sequence[str] = ()  # it needs these too, but they may come inside the winner
    gives: Sequence[str] = ()  # the things that it makes
    changes: Sequence[str] = ()
    after: Sequence[int] = ()  # the rules that must come just before it
    is_a_loop: bool = False  # it repeats other jobs, so their caller may own it too

    @property
    def provides(self) -> list[str]:
        return [*self.gives, *self.changes]


@dataclass(frozen=True)
class Spec:
    """One game's rules, and the words that students use for its things."""

    rules: Sequence[PlanRule]
    things: Mapping[str, Sequence[str]]  # each thing, with other words for it in the singular
    bundles: Mapping[str, Sequence[str]]  # words for one value that holds several things
    other_words: Sequence[str]  # for values that are none of the things, such as an index
    given: Sequence[str] = ()  # what the top function starts with
    constants: Sequence[str] = ()  # things that never change, and so may be global
    marked_jobs: Mapping[str, Sequence[int]] = field(default_factory=dict)  # with rule numbers

    def meaning(self, name: str) -> set[str] | None:
        """Return the things that a variable's name stands for, or None if its words are unknown."""
        words = _words_in(name)
        things = {thing for thing, known in self.things.items() if words & {thing, *known}}
        if things or words.intersection(self.other_words):
            return things
        for word in words:
            things.update(self.bundles.get(word, ()))
        return things or None

    def before(self, number: int) -> list[int]:
        """Return the number of every rule that must come before this one, the nearest first."""
        earlier = list(self.rules[number - 1].after)
        for known in earlier:  # the list grows as it is read
            earlier += [other for other in self.rules[known - 1].after if other not in earlier]
        return earlier


def _words_in(name: str) -> set[str]:
    """Return a name's words and their singulars. `newHands` gives "new", "hands" and "hand"."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)]
    return {*words, *(word.removesuffix("s") for word in words)}


def _load_spec(game: str) -> Spec:
    fields = tomllib.loads(asset("checks/plans/specs.toml"))[game]
    numbered = enumerate(fields.pop("rules"), start=1)
    return Spec([PlanRule(number, **rule) for number, rule in numbered], **fields)


CLASSIC_SPEC = _load_spec("classic")
TABLE_SPEC = _load_spec("table")
