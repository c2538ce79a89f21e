"""The structure chart beside a student's program.

The chart shows which calls are waiting for the player, and the arguments and results of the calls
that the last press made. It must not reveal the dealer's hidden card, so it shows a ? for that
card, and for every *secret*: a parameter or result whose value depends on that card.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from types import CodeType

from twentyone_widget.cards import Card, Deck, Hand, drawing
from twentyone_widget.checks.design import Box
from twentyone_widget.checks.functions import SUPPLIED_NAMES
from twentyone_widget.checks.games import ClassicDriver, Deal, QuestionKind, Replay
from twentyone_widget.student_code.reading import TOP_LEVEL
from twentyone_widget.student_code.running import Asked, Called, Recording, student_repr
from twentyone_widget.support.display.assets import render

MAX_VALUE_LENGTH = 30  # characters
RESULT = ""  # a call's result is kept among its arguments, under this name
NO_CALLER = ""  # the caller's name for the outermost call

Link = tuple[str, str]  # the names of a caller, and of the function that it calls
Secrets = Collection[tuple[Link, str]]  # each has a parameter's name, or RESULT


@dataclass
class ChartNode:
    """A box of the chart, with the values of the last call that it stands for."""

    box: Box
    state: str  # "waiting", "ran" or "idle"
    arguments: list[str]
    result: str
    call_count: int
    children: list["ChartNode"] = field(default_factory=list)


class LiveChart:
    """What the latest replay did along each link of the chart."""

    def __init__(self) -> None:
        self._waiting: set[Link] = set()
        self._arguments: dict[Link, list[str]] = {}
        self._results: dict[Link, str] = {}
        self._call_counts: Counter[Link] = Counter()

    def update(self, replay: Replay, hidden: Card | None, secrets: Secrets) -> None:
        """Take the calls from a replay. A call from an earlier press keeps its old arguments."""
        old_arguments = self._arguments
        self._waiting = set(pairwise(_call_path(replay.waiting)))
        self._arguments = {}
        self._results = {}
        self._call_counts = Counter()
        for link, call, values in _calls_in(replay.recording):
            texts = {
                name: _shorten(_masked_repr(value, hidden, (link, name) in secrets))
                for name, value in values.items()
            }
            self._results[link] = texts.pop(RESULT, "")
            if call.began_earlier:
                self._arguments[link] = old_arguments.get(link, [])
            else:
                self._arguments[link] = [f"{name}={text}" for name, text in texts.items()]
            self._call_counts[link] += 1

    def html(self, boxes: Sequence[Box]) -> str:
        """Return the chart as HTML. The boxes are in outline order, and each has its depth."""
        roots: list[ChartNode] = []
        ancestors: list[ChartNode] = []
        for box in boxes:
            del ancestors[box.depth :]
            name = _function_name(box)
            if ancestors:
                parent = ancestors[-1]
                node = self._node(box, (_function_name(parent.box), name))
                parent.children.append(node)
            else:
                # A script calls its top function from lines that have no box of their own.
                caller = NO_CALLER if (NO_CALLER, name) in self._call_counts else TOP_LEVEL
                node = self._node(box, (caller, name))
                roots.append(node)
            ancestors.append(node)
        return render("panel/live_chart.html", roots=roots)

    def _node(self, box: Box, link: Link) -> ChartNode:
        count = self._call_counts[link]
        state = "ran" if count else "idle"
        if link in self._waiting:
            state = "waiting"
        arguments = self._arguments.get(link, [])
        return ChartNode(box, state, arguments, self._results.get(link, ""), count)


def find_secrets(driver: ClassicDriver, hidden_place: int) -> Secrets:
    """Play the player's turn against different hidden cards, and return the values that differ.

    `hidden_place` is 0 if the program hides the dealer's first card, and 1 if it hides the second.
    """
    secrets = set()
    for upcard, hidden_cards in (("A", ("10", "5")), ("10", ("A", "4"))):
        trials = []
        for hidden in hidden_cards:
            dealer_cards = f"{upcard} {hidden}" if hidden_place else f"{hidden} {upcard}"
            trials.append(_values_in_players_turn(driver, dealer_cards))
        first, second = trials
        secrets |= {key for key in first | second if first.get(key) != second.get(key)}
    return secrets


def _values_in_players_turn(
    driver: ClassicDriver, dealer_cards: str
) -> dict[tuple[Link, str], list[str]]:
    """Play a hand, and return every argument and result up to its last offer of a card."""
    game, recording = driver.watch(Deal("2 3 4", dealer_cards), lines=False)
    offers = [
        event
        for prompt, event in zip(game.prompts, recording.every(Asked), strict=False)
        if prompt.kind is QuestionKind.CARD and prompt.hand == 0
    ]
    end = recording.events.index(offers[-1]) if offers else 0
    texts = defaultdict(list)
    for link, _, values in _calls_in(Recording(recording.events[:end], recording.run)):
        for name, value in values.items():
            texts[link, name].append(student_repr(value))
    return texts


def _calls_in(recording: Recording) -> Iterator[tuple[Link, Called, dict[str, object]]]:
    """Yield each call that the chart shows, with its arguments and its result.

    A deck, `self` and a result of None would tell the student nothing, so they are left out.
    """
    for call in recording.every(Called):
        name = _name_in_chart(call.code)
        if not name or not _is_in_chart(call):
            continue
        caller = _call_path(outer.code for outer in call.stack if _is_in_chart(outer))[-1]
        values = dict(call.arguments)
        values.pop("self", None)
        end = recording.ends.get(call)
        if end and end.finished and end.value is not None:
            values[RESULT] = end.value
        values = {key: value for key, value in values.items() if not isinstance(value, Deck)}
        yield (caller, name), call, values


def _is_in_chart(call: Called) -> bool:
    return call.is_students or call.code in SUPPLIED_NAMES


def _call_path(codes: Iterable[CodeType]) -> list[str]:
    """Return NO_CALLER and then the names of these nested calls, from the outermost in."""
    return [NO_CALLER, *filter(None, map(_name_in_chart, codes))]


def _name_in_chart(code: CodeType) -> str:
    """Return a function's name as the chart has it, or "" for a comprehension or a lambda."""
    name = code.co_qualname.rpartition("<locals>.")[2]
    if name == "<module>":
        return TOP_LEVEL
    return "" if name.startswith("<") else name


def _function_name(box: Box) -> str:
    """Return the name in a box, without any "(in ...)" that says where the function is."""
    return box.name.partition(" (in ")[0]


def _masked_repr(value: object, hidden: Card | None, is_secret: bool) -> str:
    """Return a value as text, with ? for the hidden card. A secret shows only its other cards."""
    if isinstance(value, Hand):
        ranks = ("?" if card is hidden else drawing.corner(card.rank) for card in value)
        return f'Hand("{" ".join(ranks)}")'
    if isinstance(value, list | tuple):
        items = ", ".join(_masked_repr(item, hidden, is_secret) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, dict):
        items = ", ".join(
            f"{student_repr(key)}: {_masked_repr(value[key], hidden, is_secret)}" for key in value
        )
        return "{" + items + "}"
    if isinstance(value, Card):
        return 'Card("?")' if value is hidden else student_repr(value)
    return "?" if is_secret else student_repr(value)


def _shorten(text: str) -> str:
    return text if len(text) <= MAX_VALUE_LENGTH else f"{text[: MAX_VALUE_LENGTH - 1]}…"
