"""What a plan is judged against: numbered rules, and the words for the things that they use."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    number: int
    words: str
    jobs: Sequence[str] = ()  # rules with a job in common may share a function; none suits any
    needs: Sequence[str] = ()
    gives: Sequence[str] = ()
    changes: Sequence[str] = ()
    after: Sequence[int] = ()  # the rules that must come just before it
    steers: bool = False  # it is a loop around other jobs, so their caller may own it too


@dataclass(frozen=True)
class Problem:
    rules: Mapping[int, Rule]
    things: Mapping[str, Sequence[str]]  # each with the words for it, in the singular
    bundles: Mapping[str, Sequence[str]]  # words for one value that holds several things
    other_words: Sequence[str]  # for values that are none of the things, such as an index
    given: Sequence[str] = ()  # what the top function starts with
    constants: Sequence[str] = ()  # things that never change, and so may be global
    unchangeable: Sequence[str] = ()  # words for a number or text, not a list

    def meaning(self, name: str) -> set[str] | None:
        """The things that a variable's name stands for, or None if its words are unknown."""
        words = {form for word in _words(name) for form in (word, word.removesuffix("s"))}
        things = {thing for thing, known in self.things.items() if words & {thing, *known}}
        if things or words & {*self.other_words}:
            return things
        return {thing for word in words for thing in self.bundles.get(word, ())} or None

    def can_change(self, name: str) -> bool:
        """Whether a parameter of this name may be something that is changed in place."""
        return not {*_words(name)[-1:]} & {*self.unchangeable}

    def before(self, number: int) -> list[int]:
        """Every rule that must come before this one, the nearest first."""
        found = list(self.rules[number].after)
        for each in found:
            found += [earlier for earlier in self.rules[each].after if earlier not in found]
        return found


def listed(items: Iterable[object]) -> str:
    """As in a sentence: "1, 2 and 3"."""
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def rules_named(numbers: Iterable[int]) -> str:
    """As in a sentence: "rule 1", or "rules 1 and 2"."""
    ordered = sorted(numbers)
    return f"rule{'s' * (len(ordered) > 1)} {listed(ordered)}"


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)]
