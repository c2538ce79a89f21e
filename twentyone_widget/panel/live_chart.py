"""The structure chart beside the table: which calls are waiting, and what the last press passed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from types import CodeType

from twentyone_widget.checks.design import Box
from twentyone_widget.checks.functions import SUPPLIED
from twentyone_widget.checks.games import Replay
from twentyone_widget.student_code.reading import TOP_LEVEL
from twentyone_widget.student_code.running import Called, written
from twentyone_widget.support.display.assets import render

LONGEST_VALUE = 36  # characters

Link = tuple[str, str]  # a caller's name, and the name of what it calls


@dataclass(frozen=True)
class Row:
    box: Box
    is_waiting: bool
    down: str | None  # None for a function that the last press did not call
    up: str
    times: int


class LiveChart:
    def __init__(self) -> None:
        self._waiting: set[Link] = set()
        self._down: dict[Link, str] = {}
        self._up: dict[Link, str] = {}
        self._times: Counter[Link] = Counter()

    def follow(self, replay: Replay) -> None:
        """A call that an earlier press made keeps the arguments that it was given then."""
        earlier = self._down
        self._waiting = set(pairwise(["", *filter(None, map(_name, replay.waiting))]))
        self._down, self._up, self._times = {}, {}, Counter()
        for call in replay.recording.every(Called):
            if not (call.is_theirs or call.code in SUPPLIED) or not _name(call.code):
                continue
            callers = [each for each in call.stack if each.is_theirs or each.code in SUPPLIED]
            caller = ["", *filter(None, (_name(each.code) for each in callers))][-1]
            link, end = (caller, _name(call.code)), replay.recording.ends.get(call)
            named = [(name, each) for name, each in call.arguments.items() if name != "self"]
            given = ", ".join(f"{name}={_short(each)}" for name, each in named)
            self._down[link] = earlier.get(link, "") if call.is_older else given
            self._up[link] = _short(end.value) if end and end.finished else ""
            self._times[link] += 1

    def html(self, chart: Sequence[Box]) -> str:
        rows, names = [], [""]
        for box in chart:
            names[box.depth + 1 :] = [box.name.partition(" (in ")[0]]
            link = names[-2], names[-1]
            if not box.depth:  # a script may call it from lines that have no box
                link = link if link in self._times else (TOP_LEVEL, link[1])
            down, up = self._down.get(link), self._up.get(link, "")
            rows.append(Row(box, link in self._waiting, down, up, self._times[link]))
        return render("panel/live_chart.html", rows=rows)


def _short(value: object) -> str:
    text = written(value)
    return text if len(text) <= LONGEST_VALUE else f"{text[: LONGEST_VALUE - 1]}…"


def _name(code: CodeType) -> str:
    """As the chart has it. A comprehension or a lambda has none."""
    name = code.co_qualname.rpartition("<locals>.")[2]
    return TOP_LEVEL if name == "<module>" else "" if name.startswith("<") else name
