"""Laying out one picture of memory for `memory_picture.html`, and finding what has just changed.

The calls go in one column and the objects in another. The browser draws the arrows between them.
Start at `MemoryPicture`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from markupsafe import Markup

from twentyone_widget.cards import Card, Deck, Hand, drawing
from twentyone_widget.course.steps import RESULT
from twentyone_widget.student_code.running import Memory, Pointer, Scope, StoredObject, plain_text

MAX_UNFOLDED_CALLS = 12  # a deep recursion shows only its innermost calls, and folds the rest
MAX_UNFOLDED_ITEMS = 20  # of one object
MAX_NESTING = 3  # how many levels of objects are drawn beside the object that holds them


@dataclass(frozen=True)
class Slot:
    """One variable or item. It has a `text`, or a `card`, or it points to an object."""

    label: str
    is_changed: bool
    text: str = ""
    card: Markup | None = None
    points_to: int = 0  # the object's number. These start at 1


@dataclass(frozen=True)
class ScopeBox:
    """The box for the variables of one call, or for the global variables of one file."""

    title: str
    state: str  # "global", "waiting" or "running"
    slots: list[Slot]
    line: int = 0  # the number of the line at which the call is waiting
    code: str = ""  # that line, as HTML


@dataclass(frozen=True)
class ObjectBox:
    """The box for one list, dict, hand or other object."""

    number: int
    stored: StoredObject
    is_changed: bool  # whether the whole box is lit, and not only some of its slots
    items: list[Slot]
    fields: list[Slot]
    children: list["ObjectBox"]  # the objects that are first reached through this one

    @property
    def shape(self) -> str:
        if self.stored.base is dict:
            return "table"
        return "cards" if self.stored.base in (Hand, Deck) else "row"

    @property
    def unfolded_count(self) -> int:
        return 4 if self.stored.base is Deck else MAX_UNFOLDED_ITEMS

    @property
    def note(self) -> str:
        if self.stored.base is Deck:
            return f"{len(self.items)} left, top card first"
        is_empty = self.stored.base is not object and not self.items
        return "empty" if is_empty else self.stored.note


class MemoryPicture:
    """The boxes for the memory at one step. Whatever differs from the step before is marked."""

    def __init__(self, now: Memory, before: Memory, line_html: Callable[[Scope], Markup]) -> None:
        self._now = now
        self._before = before
        self._line_html = line_html
        self._drawn_objects: set[int] = set()
        boxes = self._scope_boxes()
        self.globals = [box for box in boxes if box.state == "global"]
        calls = [box for box in boxes if box.state != "global"]
        self.folded_calls = calls[:-MAX_UNFOLDED_CALLS]
        self.calls = calls[-MAX_UNFOLDED_CALLS:]
        self.objects = self._object_boxes(slot.points_to for box in boxes for slot in box.slots)
        # This adds the objects that are nested too deeply, or that are only the keys of a dict.
        self.objects += self._object_boxes(now.objects)

    def _scope_boxes(self) -> list[ScopeBox]:
        """Return a box for each scope. A result goes in the box of the call that returns it."""
        scopes = list(self._now.scopes)
        result_slots = []
        if scopes and holds_result(scopes[-1]):
            result = scopes.pop().variables[RESULT]
            result_slots.append(_slot("↑ returns", result, is_changed=True))
        old_variables = {key: scope.variables for key, scope in _with_keys(self._before.scopes)}
        boxes = []
        for key, scope in _with_keys(scopes):
            slots = _slots(scope.variables, old_variables.get(key, {}))
            if not scope.code:
                title = f"Global variables of {scope.name}" if scope.name else "Global variables"
                boxes.append(ScopeBox(title, "global", slots))
            elif scope is scopes[-1]:
                boxes.append(ScopeBox(scope.name, "running", slots + result_slots))
            else:
                code = self._line_html(scope)
                boxes.append(ScopeBox(scope.name, "waiting", slots, scope.line, code))
        if result_slots and not calls_among(scopes):
            boxes.append(ScopeBox("The result", "running", result_slots))
        return boxes

    def _object_boxes(self, numbers: Iterable[int], level: int = 1) -> list[ObjectBox]:
        """Return a box for each of these objects that has none yet. The number 0 is no object."""
        boxes = []
        for number in numbers:
            if not number or number in self._drawn_objects:
                continue
            self._drawn_objects.add(number)
            stored = self._now.objects[number]
            old = self._before.objects.get(number, stored)
            # When an item is removed, the others only move. So the box is lit, and not its items.
            has_shrunk = len(stored.items) < len(old.items)
            is_changed = has_shrunk or number not in self._before.objects
            items = _slots(stored.items, stored.items if has_shrunk else old.items)
            fields = _slots(stored.fields, old.fields)
            children = []
            if level < MAX_NESTING:
                inner_numbers = [slot.points_to for slot in items + fields]
                children = self._object_boxes(inner_numbers, level + 1)
            boxes.append(ObjectBox(number, stored, is_changed, items, fields, children))
        return boxes


def calls_among(scopes: list[Scope]) -> list[Scope]:
    """Return the scopes that belong to calls, from the outermost in."""
    return [scope for scope in scopes if scope.code]


def holds_result(scope: Scope) -> bool:
    """Return whether this is the extra scope in which a step keeps a returned value."""
    return not scope.code and RESULT in scope.variables


def _with_keys(scopes: list[Scope]) -> list[tuple[object, Scope]]:
    """Pair each scope with a key that the same scope also has in the steps before and after."""
    pairs: list[tuple[object, Scope]] = [
        (scope.name, scope) for scope in scopes if not scope.code and not holds_result(scope)
    ]
    return pairs + [((depth, call.code), call) for depth, call in enumerate(calls_among(scopes))]


def _slots(values: dict[str, object], old_values: dict[str, object]) -> list[Slot]:
    slots = []
    for label, value in values.items():
        is_unchanged = label in old_values and _is_same(old_values[label], value)
        slots.append(_slot(label, value, not is_unchanged))
    return slots


def _is_same(old: object, new: object) -> bool:
    """Return whether two values look the same. 1 and True are equal, but look different."""
    return old is new or (type(old) is type(new) and old == new)


def _slot(label: str, value: object, is_changed: bool) -> Slot:
    if isinstance(value, Pointer):
        return Slot(label, is_changed, points_to=value.number)
    if isinstance(value, Card):
        return Slot(label, is_changed, card=Markup(drawing.face(value.rank, value.suit)))
    return Slot(label, is_changed, plain_text(value))
