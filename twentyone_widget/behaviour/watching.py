"""Noting which of a student's functions are at work as a game goes by."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from types import FrameType
from typing import Any, NamedTuple

from twentyone_widget import supplied
from twentyone_widget.reading import is_students_frame
from twentyone_widget.running import brief

SUPPLIED = {getattr(supplied, name).__code__: name for name in supplied.__all__}
_numbers = count()


class Call(NamedTuple):
    function: str
    number: int
    is_supplied: bool


Stack = tuple[Call, ...]  # outermost first


@dataclass
class Watch:
    """An observer for a guard, over one game."""

    reads: list[Stack] = field(default_factory=list)
    draws: list[Stack] = field(default_factory=list)
    totals: list[Stack] = field(default_factory=list)  # when a hand was asked for its value
    prints: list[tuple[int, Stack]] = field(default_factory=list)  # each starts that far in
    results: dict[Call, Any] = field(default_factory=dict)
    _open: dict[FrameType, Call] = field(default_factory=dict)

    @property
    def stack(self) -> Stack:
        return tuple(self._open.values())

    def results_by_function(self) -> dict[str, list[Any]]:
        found = defaultdict(list)
        for call, result in self.results.items():
            found[call.function].append(result)
        return found

    def __call__(self, frame: FrameType, event: str, value: Any) -> None:
        code = frame.f_code
        if event == "call":
            name = code.co_qualname.rpartition("<locals>.")[2]
            if code in SUPPLIED or (is_students_frame(frame) and not code.co_name.startswith("<")):
                self._open[frame] = Call(name, next(_numbers), code in SUPPLIED)
            elif code.co_name.startswith("value_ace"):
                self.totals.append(self.stack)
        elif event == "return" and frame in self._open:
            is_plain = value is None or isinstance(value, int | float | str)
            self.results[self._open.pop(frame)] = value if is_plain else brief(value)
        elif event == "print":
            self.prints.append((value, self.stack))
        elif event == "read":
            self.reads.append(self.stack)
