"""Which of a student's functions were at work at each point of a recorded game."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from twentyone_widget.checks import SUPPLIED
from twentyone_widget.running import Asked, Called, Drew, Event, Printed, Recording, brief

Stack = tuple[Called, ...]  # outermost first


def name_of(call: Called) -> str:
    return call.code.co_qualname.rpartition("<locals>.")[2]


@dataclass
class Watch:
    recording: Recording

    @property
    def reads(self) -> list[Stack]:
        return list(map(_stack, self.recording.every(Asked)))

    @property
    def draws(self) -> list[Stack]:
        return list(map(_stack, self.recording.every(Drew)))

    @property
    def totals(self) -> list[Stack]:
        """When a hand was asked for its value."""
        calls = self.recording.every(Called)
        return [_stack(call) for call in calls if _is_for_a_total(call)]

    def printer(self, start: int) -> Stack:
        """When the character at this place was printed."""
        prints = [each for each in self.recording.every(Printed) if each.start <= start]
        return _stack(prints[-1]) if prints else ()

    @cached_property
    def calls(self) -> list[Called]:
        """Those that ended, in the order of their ends."""
        return [call for call in self.recording.ends if call and _is_a_function(call)]

    @cached_property
    def results(self) -> dict[str, list[Any]]:
        """By function."""
        found = defaultdict(list)
        for call in self.calls:
            value = self.recording.ends[call].value
            is_plain = value is None or isinstance(value, int | float | str)
            found[name_of(call)].append(value if is_plain else brief(value))
        return found


def _stack(event: Event) -> Stack:
    return tuple(filter(_is_a_function, event.stack))


def _is_a_function(call: Called) -> bool:
    return call.code in SUPPLIED or (call.is_theirs and not call.name.startswith("<"))


def _is_for_a_total(call: Called) -> bool:
    return not call.is_theirs and call.name.startswith("value_ace")
