"""The structure chart beside the table: which calls are waiting, and what the last press passed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from types import CodeType

from twentyone_widget.cards import Card, Deck, Hand, drawing
from twentyone_widget.checks.design import Box
from twentyone_widget.checks.functions import SUPPLIED
from twentyone_widget.checks.games import ClassicDriver, Deal, QuestionKind, Replay
from twentyone_widget.student_code.reading import TOP_LEVEL
from twentyone_widget.student_code.running import Asked, Called, Recording, student_repr
from twentyone_widget.support.display.assets import render

LONGEST_VALUE = 30  # characters
RESULT = ""  # in place of a parameter's name

Link = tuple[str, str]  # a caller's name, and the name of what it calls
Secrets = Collection[tuple[Link, str]]  # the parameters and results that give the hidden card away


@dataclass
class ChartNode:
    box: Box
    state: str  # "waiting", "ran" or "idle"
    down: list[str]
    up: str
    times: int
    inner: list["ChartNode"] = field(default_factory=list)


class LiveChart:
    def __init__(self) -> None:
        self._waiting: set[Link] = set()
        self._down: dict[Link, list[str]] = {}
        self._up: dict[Link, str] = {}
        self._times: Counter[Link] = Counter()

    def follow(self, replay: Replay, hidden: Card | None, secrets: Secrets) -> None:
        """A call that an earlier press made keeps the arguments that it was given then."""
        earlier = self._down
        self._waiting = set(pairwise(["", *filter(None, map(_name, replay.waiting))]))
        self._down, self._up, self._times = {}, {}, Counter()
        for link, call, values in _calls_in(replay.recording):
            shown = {
                name: _short(_masked(value, hidden, bool(hidden) and (link, name) in secrets))
                for name, value in values.items()
            }
            self._up[link] = shown.pop(RESULT, "")
            given = [f"{name}={text}" for name, text in shown.items()]
            self._down[link] = earlier.get(link, []) if call.is_older else given
            self._times[link] += 1

    def html(self, chart: Sequence[Box]) -> str:
        top: list[ChartNode] = []
        names, places = [""], [top]
        for box in chart:
            names[box.depth + 1 :] = [box.name.partition(" (in ")[0]]
            link = names[-2], names[-1]
            if not box.depth:  # a script may call it from lines that have no box
                link = link if link in self._times else (TOP_LEVEL, link[1])
            times = self._times[link]
            state = "waiting" if link in self._waiting else "ran" if times else "idle"
            branch = ChartNode(box, state, self._down.get(link, []), self._up.get(link, ""), times)
            places[box.depth].append(branch)
            places[box.depth + 1 :] = [branch.inner]
        return render("panel/live_chart.html", branches=top)


def secrets_of(driver: ClassicDriver, place: int) -> Secrets:
    """Play your turn against different hidden cards, and return the values that differ."""
    secrets = set()
    for upcard, choices in (("A", ("10", "5")), ("10", ("A", "4"))):
        seen = []
        for hidden in choices:
            dealer = f"{upcard} {hidden}" if place else f"{hidden} {upcard}"
            game, recording = driver.watch(Deal("2 3 4", dealer), lines=False)
            asked = zip(game.asked, recording.every(Asked), strict=False)
            offers = [
                event for each, event in asked if each.kind is QuestionKind.CARD and not each.hand
            ]
            end = recording.events.index(offers[-1]) if offers else 0
            texts = defaultdict(list)
            for link, _, values in _calls_in(Recording(recording.events[:end], recording.run)):
                for name, value in values.items():
                    texts[link, name].append(student_repr(value))
            seen.append(texts)
        one, other = seen
        secrets |= {slot for slot in {*one, *other} if one[slot] != other[slot]}
    return secrets


def _calls_in(recording: Recording) -> Iterator[tuple[Link, Called, dict[str, object]]]:
    """Yield each call with what went in and came back. The deck, `self` and None say nothing."""
    for call in recording.every(Called):
        if not (call.is_students or call.code in SUPPLIED) or not _name(call.code):
            continue
        callers = [each for each in call.stack if each.is_students or each.code in SUPPLIED]
        caller = ["", *filter(None, (_name(each.code) for each in callers))][-1]
        values = {name: value for name, value in call.arguments.items() if name != "self"}
        end = recording.ends.get(call)
        if end and end.finished and end.value is not None:
            values[RESULT] = end.value
        told = {name: value for name, value in values.items() if not isinstance(value, Deck)}
        yield (caller, _name(call.code)), call, told


def _masked(value: object, hidden: Card | None, is_secret: bool) -> str:
    """Write a value with ? for the hidden card. In a secret one, all but the other cards is ?."""
    if isinstance(value, Hand):
        ranks = ("?" if card is hidden else drawing.corner(card.rank) for card in value)
        return f'Hand("{" ".join(ranks)}")'
    if isinstance(value, list | tuple):
        parts = ", ".join(_masked(item, hidden, is_secret) for item in value)
        return f"[{parts}]" if isinstance(value, list) else f"({parts})"
    if isinstance(value, dict):
        pairs = (f"{student_repr(key)}: {_masked(value[key], hidden, is_secret)}" for key in value)
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, Card):
        return 'Card("?")' if value is hidden else student_repr(value)
    return "?" if is_secret else student_repr(value)


def _short(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE else f"{text[: LONGEST_VALUE - 1]}…"


def _name(code: CodeType) -> str:
    """As the chart has it. A comprehension or a lambda has none."""
    name = code.co_qualname.rpartition("<locals>.")[2]
    return TOP_LEVEL if name == "<module>" else "" if name.startswith("<") else name
