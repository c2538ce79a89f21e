"""Which of a student's functions were at work at each point of a recorded game."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from twentyone_widget.checks.functions import SUPPLIED
from twentyone_widget.student_code.running import Called, Event, Printed, Recording, Stepped, brief

Stack = tuple[Called, ...]  # outermost first


def name_of(call: Called) -> str:
    return call.code.co_qualname.rpartition("<locals>.")[2]


def stack_of(event: Event) -> Stack:
    return tuple(filter(_is_a_function, event.stack))


@dataclass(eq=False)
class Watch:
    recording: Recording

    def at_each(self, kind: type[Event]) -> list[Stack]:
        return list(map(stack_of, self.recording.every(kind)))

    def printer(self, start: int) -> Stack:
        """When the character at this place was printed."""
        prints = [each for each in self.recording.every(Printed) if each.start <= start]
        return stack_of(prints[-1]) if prints else ()

    @cached_property
    def calls(self) -> list[Called]:
        return list(filter(_is_a_function, self.recording.every(Called)))

    @cached_property
    def ended(self) -> list[Called]:
        """In the order of their ends. A game that we stop leaves some calls waiting."""
        return [call for call in self.recording.ends if call and _is_a_function(call)]

    @cached_property
    def results(self) -> dict[str, list[str]]:
        """By function, written down."""
        found = defaultdict(list)
        for call in self.ended:
            found[name_of(call)].append(brief(self.recording.ends[call].value))
        return dict(found)

    def numbers_from(self, name: str) -> set[int]:
        """All that a function gave, whether alone or in a tuple, a dict or an object."""
        results = " ".join(self.results.get(name, []))
        return set(map(int, re.findall(r"\b\d+\b", results)))

    def parting_from(self, other: "Watch") -> Stepped | None:
        """The first line that runs in this game and not in the other.

        Two games with the same cards in other hands add them up by the same lines. So the first
        line that is only in one of them comes from deciding who won.
        """
        shared = {each.line for each in other.recording.every(Stepped)}
        steps = self.recording.every(Stepped)
        return next((each for each in steps if each.line not in shared), None)


def shared_start(stacks: Sequence[Stack]) -> list[str]:
    """The functions that were waiting in all of them, outermost first."""
    shared = []
    for calls in zip(*stacks, strict=False):
        if len(set(map(name_of, calls))) > 1:
            break
        shared.append(name_of(calls[0]))
    return shared


def _is_a_function(call: Called) -> bool:
    return call.code in SUPPLIED or (call.is_theirs and not call.name.startswith("<"))
