"""Laying out one picture of memory for `memory_picture.html`, and finding what has just changed.

The calls go in one column and the objects in another. The browser draws the arrows between them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from markupsafe import Markup

from twentyone_widget.cards import Card, Deck, Hand, drawing
from twentyone_widget.course.steps import RESULT
from twentyone_widget.student_code.running import Memory, Pointer, Scope, StoredObject, plain_text

MOST_CALLS = 12  # that are unfolded. A deep recursion shows its innermost ones
MOST_UNFOLDED = 20  # items of one object
MOST_LEVELS = 3  # of objects that are drawn beside the one that holds them


@dataclass(frozen=True)
class Slot:
    """One variable or item. It has a `text`, or a `card`, or it points to an object."""

    label: str
    is_changed: bool
    text: str = ""
    card: Markup | None = None
    points_to: int = 0


@dataclass(frozen=True)
class ScopeBox:
    title: str
    state: str  # "global", "waiting" or "running"
    line: int
    code: Markup  # the line that it waits on
    slots: list[Slot]


@dataclass(frozen=True)
class ObjectBox:
    number: int
    stored: StoredObject
    is_new: bool
    items: list[Slot]
    fields: list[Slot]
    inner: list["ObjectBox"]  # the objects that are first reached through this one

    @property
    def shape(self) -> str:
        if self.stored.base is dict:
            return "table"
        return "cards" if self.stored.base in (Hand, Deck) else "row"

    @property
    def unfolded(self) -> int:
        return 4 if self.stored.base is Deck else MOST_UNFOLDED

    @property
    def note(self) -> str:
        if self.stored.base is Deck:
            return f"{len(self.items)} left, from the top"
        is_empty = self.stored.base is not object and not self.items
        return "empty" if is_empty else self.stored.note


class MemoryPicture:
    def __init__(self, now: Memory, before: Memory, line_of: Callable[[Scope], Markup]) -> None:
        self._now, self._before, self._line_of = now, before, line_of
        self._placed: set[int] = set()
        boxes = self._scope_boxes()
        self.globals = [box for box in boxes if box.state == "global"]
        calls = [box for box in boxes if box.state != "global"]
        self.folded_calls, self.calls = calls[:-MOST_CALLS], calls[-MOST_CALLS:]
        self.objects = self._object_boxes(slot for box in boxes for slot in box.slots)
        for number in now.objects:  # what is too deep, or is only a key of a dict
            self.objects += self._object_boxes([Slot("", False, points_to=number)])

    def _scope_boxes(self) -> list[ScopeBox]:
        scopes, result = list(self._now.scopes), None
        if scopes and not scopes[-1].code and RESULT in scopes[-1].variables:
            result = _slot("↑ returns", scopes.pop().variables[RESULT], True)
        earlier = dict(_by_place(self._before.scopes))
        boxes = []
        for place, scope in _by_place(scopes):
            old = earlier[place].variables if place in earlier else {}
            slots = _slots(scope.variables, old)
            if not scope.code:
                title = f"Global variables of {scope.name}" if scope.name else "Global variables"
                boxes.append(ScopeBox(title, "global", 0, Markup(), slots))
            elif scope is scopes[-1]:
                slots += [result] if result else []
                boxes.append(ScopeBox(scope.name, "running", scope.line, Markup(), slots))
            else:
                boxes.append(
                    ScopeBox(scope.name, "waiting", scope.line, self._line_of(scope), slots)
                )
        if result and not any(scope.code for scope in scopes):
            boxes.append(ScopeBox("The result", "running", 0, Markup(), [result]))
        return boxes

    def _object_boxes(self, slots: Iterable[Slot], level: int = 1) -> list[ObjectBox]:
        boxes = []
        for number in [slot.points_to for slot in slots if slot.points_to]:
            if number in self._placed:
                continue
            self._placed.add(number)
            stored = self._now.objects[number]
            is_new = number not in self._before.objects
            old = self._before.objects.get(number, stored)
            items, fields = _slots(stored.items, old.items), _slots(stored.fields, old.fields)
            if len(stored.items) < len(old.items):  # then the box is lit, as its items only moved
                is_new, items = True, _slots(stored.items, stored.items)
            inner = self._object_boxes(items + fields, level + 1) if level < MOST_LEVELS else []
            boxes.append(ObjectBox(number, stored, is_new, items, fields, inner))
        return boxes


def _by_place(scopes: list[Scope]) -> list[tuple[object, Scope]]:
    """Pair each scope with what it has in common with itself, one step earlier."""
    calls = [scope for scope in scopes if scope.code]
    named: list[tuple[object, Scope]] = [(each.name, each) for each in scopes if not each.code]
    named = [(name, scope) for name, scope in named if RESULT not in scope.variables]
    return named + [((depth, call.code), call) for depth, call in enumerate(calls)]


def _slots(values: dict[str, object], old: dict[str, object]) -> list[Slot]:
    slots = []
    for label, value in values.items():
        was = old.get(label, Slot)
        is_the_same = was is value or (type(was) is type(value) and was == value)
        slots.append(_slot(label, value, not is_the_same))
    return slots


def _slot(label: str, value: object, is_changed: bool) -> Slot:
    if isinstance(value, Pointer):
        return Slot(label, is_changed, points_to=value.number)
    if isinstance(value, Card):
        return Slot(label, is_changed, card=Markup(drawing.face(value.rank, value.suit)))
    return Slot(label, is_changed, plain_text(value))
