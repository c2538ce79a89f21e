"""A picture of a running program's memory: its variables, and the objects that they reach.

Each object is in the picture once, under a number. A variable holds either a plain value, such as
7, or a `Pointer` with that number. So two names for one list have equal pointers:

    cards = [7]; same = cards    gives    cards → #1, same → #1, and #1 is a list that holds 7

Taking a picture runs none of the student's code, not even a `__repr__`.
"""

import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import islice
from types import (
    CodeType,
    FrameType,
    FunctionType,
    GeneratorType,
    MemberDescriptorType,
    ModuleType,
    NoneType,
    SimpleNamespace,
)
from typing import Any

from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.student_code.reading import (
    is_students_frame,
    is_students_object,
    local_variables,
    names_mentioned,
)
from twentyone_widget.student_code.running.values import Described, short_repr, student_repr

MOST_OBJECTS = 200
MOST_ITEMS = 1000  # of one list or dict
MOST_LETTERS = 5000  # of one string
_PLAIN = (NoneType, bool, int, float, complex, str, bytes, range, Decimal, Fraction, Card)
_ROWS = (list, tuple, deque, set, frozenset)


@dataclass(frozen=True)
class Pointer:
    number: int


@dataclass(frozen=True)
class StoredObject:
    kind: str  # the name of its class
    items: dict[str, object] = field(default_factory=dict)  # by index or key, as code writes it
    fields: dict[str, object] = field(default_factory=dict)  # its attributes
    base: type = object  # the built-in collection that it is, or Hand, or Deck
    note: str = ""

    @property
    def cards(self) -> list[Card]:
        return [item for item in self.items.values() if isinstance(item, Card)]

    def steps(self) -> Iterator[tuple[str, object]]:
        """Yield each value in it, with the code that leads there, such as "[0]" or ".total"."""
        yield from ((f"[{key}]", value) for key, value in self.items.items())
        yield from ((f".{name}", value) for name, value in self.fields.items())


@dataclass(frozen=True)
class Scope:
    """The variables of one call, or with no `code`, the global ones of one file."""

    name: str
    variables: dict[str, object]
    code: CodeType | None = None
    line: int = 0


@dataclass(frozen=True)
class Memory:
    scopes: list[Scope]  # the global ones first, and then the calls from the outermost in
    objects: dict[int, StoredObject]

    def paths(self) -> Iterator[tuple[Scope, str, object]]:
        """Yield every value with code that reaches it, such as `players[0].total`.

        An object is entered only by the first and shortest way to it.
        """
        entered = set()
        for scope in self.scopes:
            waiting = list(scope.variables.items())
            for path, value in waiting:
                yield scope, path, value
                if isinstance(value, Pointer) and value not in entered:
                    entered.add(value)
                    steps = self.objects[value.number].steps()
                    waiting += [(path + step, inner) for step, inner in steps]


def plain_text(value: object) -> str:
    """Return a value that is no pointer, as a student would type it."""
    if isinstance(value, str) and not (value.isalnum() and len(value) < 40):
        return repr(value[:MOST_LETTERS]) + ("..." if len(value) > MOST_LETTERS else "")
    return student_repr(value)


class MemoryReader:
    """Takes pictures of one run. An object keeps its number from each picture to the next."""

    def __init__(self) -> None:
        self._numbers: dict[int, tuple[Pointer, object]] = {}  # it keeps each, so no id is reused
        self._modules: dict[int, tuple[dict[str, Any], set[str]]] = {}  # and the names in use
        self._seen_code: set[CodeType] = set()

    def read(self, frames: Sequence[FrameType], **others: object) -> Memory:
        """`frames` are given innermost first. `others` become the variables of a last scope."""
        self._waiting: list[tuple[int, object]] = []
        self._reached: set[int] = set()
        calls = []
        for frame in reversed(frames):
            code = frame.f_code
            if is_students_frame(frame):
                self._note_names(code, frame.f_globals)
            if code.co_name != "<module>":
                name = code.co_qualname.rpartition("<locals>.")[2]
                calls.append(
                    Scope(name, self._values(local_variables(frame)), code, frame.f_lineno)
                )
        calls += [Scope("", self._values(others))] if others else []
        scopes = [self._globals(names, used) for names, used in self._modules.values()]

        objects = {}
        for number, value in self._waiting:  # this list grows as each object is read
            objects[number] = self._stored(value)
        # Any other global joins the picture, and stays, once it is a second name for a part of it.
        for scope, (names, used) in zip(scopes, self._modules.values(), strict=True):
            aliases = [name for name in names if id(names[name]) in self._reached]
            aliases = [name for name in aliases if not name.startswith("_")]
            scope.variables.update(self._values({name: names[name] for name in aliases}))
            used.update(aliases)
        return Memory([*(scope for scope in scopes if scope.variables), *calls], objects)

    def _note_names(self, code: CodeType, names: dict[str, Any]) -> None:
        """A notebook has many globals. Keep those that this code, or what it calls, mentions."""
        if code in self._seen_code:
            return
        self._seen_code.add(code)
        _, used = self._modules.setdefault(id(names), (names, set()))
        for name in names_mentioned(code):
            used.add(name)
            value = names.get(name)
            for member in vars(value).values() if isinstance(value, type) else [value]:
                if isinstance(member, FunctionType) and member.__globals__ is names:
                    self._note_names(member.__code__, names)

    def _globals(self, names: dict[str, Any], used: set[str]) -> Scope:
        data = {name: value for name, value in names.items() if name in used and _is_data(value)}
        is_the_first = names is next(iter(self._modules.values()))[0]
        return Scope("" if is_the_first else str(names.get("__name__")), self._values(data))

    def _values(self, named: Any) -> dict[str, object]:
        pairs = [(str(name), value) for name, value in named.items()]
        return {name: self._value(value) for name, value in pairs if name[:2] not in ("__", ".0")}

    def _value(self, value: object) -> object:
        kind = type(value)
        if kind in _PLAIN:
            return value
        if issubclass(kind, Enum):
            return Described(f"{kind.__name__}.{vars(value).get('_name_')}")
        if not _is_data(value) or issubclass(kind, _PLAIN):
            return Described(student_repr(value))
        if id(value) not in self._reached and len(self._reached) >= MOST_OBJECTS:
            return Described(f"one more {kind.__name__}")
        pointer, _ = self._numbers.setdefault(id(value), (Pointer(len(self._numbers) + 1), value))
        if id(value) not in self._reached:
            self._reached.add(id(value))
            self._waiting.append((pointer.number, value))
        return pointer

    def _stored(self, value: Any) -> StoredObject:
        kind = type(value)
        if issubclass(kind, type | ModuleType):
            what = "class" if issubclass(kind, type) else "module"
            return StoredObject(f"{what} {value.__name__}", fields=self._values(_data_of(value)))
        if kind is GeneratorType:
            frame = value.gi_frame
            state = "is running" if value.gi_running else "is paused" if frame else "has finished"
            is_paused = not value.gi_running
            variables = self._values(local_variables(frame)) if frame and is_paused else {}
            return StoredObject("generator", fields=variables, note=f"{value.__name__} {state}")
        base = next((each for each in (Hand, Deck, dict, *_ROWS) if issubclass(kind, each)), object)
        fields = _attributes(value)
        if base is object and not _is_plain_class(kind):
            return StoredObject(kind.__name__, note=short_repr(value))

        items: Iterable[tuple[object, object]] = ()
        if base is Hand:
            items = enumerate(fields.pop("_cards", ()))
        elif base is Deck:
            left = fields.get("order", ())[fields.get("drawn", 0) :]
            items, fields = enumerate(left), {}
        elif base is tuple and hasattr(kind, "_fields"):
            base, fields = object, dict(zip(kind._fields, tuple.__iter__(value), strict=True))
        elif base is dict:
            items = dict.items(value)
        elif base is not object:
            items = enumerate(vars(base)["__iter__"](value))
        first = list(islice(items, MOST_ITEMS + 1))
        note = f"Only the first {MOST_ITEMS:,} are shown." if len(first) > MOST_ITEMS else ""
        shown = {self._key(key): self._value(item) for key, item in first[:MOST_ITEMS]}
        return StoredObject(kind.__name__, shown, self._values(fields), base, note)

    def _key(self, key: object) -> str:
        if type(key) is int:
            return str(key)
        if type(key) is tuple or isinstance(key, Card):
            return short_repr(key)
        value = self._value(key)
        if isinstance(value, Pointer):
            return f"{type(key).__name__} #{value.number}"
        return plain_text(value)


def _is_data(value: object) -> bool:
    """Code is no data. A student's class or module is, if it holds some."""
    if issubclass(type(value), type | ModuleType):
        is_own = is_students_object(value) or (isinstance(value, type) and _is_plain_class(value))
        return is_own and bool(_data_of(value))
    return not callable(value) or is_students_object(value)


def _data_of(owner: object) -> dict[str, object]:
    """Return the variables of a class or a module."""
    defaults = vars(owner).get("__dataclass_fields__", {})  # each object has its own of these
    members = {n: value for n, value in vars(owner).items() if n[0] != "_" and n not in defaults}
    return {name: value for name, value in members.items() if not _is_a_definition(value)}


def _is_a_definition(value: object) -> bool:
    return callable(value) or hasattr(type(value), "__get__") or type(value) is ModuleType


def _is_plain_class(kind: type) -> bool:
    """Whether its objects are told by their attributes: any class but a library's."""
    module = sys.modules.get(kind.__module__)
    is_a_librarys = (
        module is not None and kind.__module__ != "__main__" and not is_students_object(module)
    )
    return not is_a_librarys or kind is SimpleNamespace


def _attributes(value: object) -> dict[str, Any]:
    attributes = {}
    for owner in type(value).__mro__:
        for name, member in vars(owner).items() if "__slots__" in vars(owner) else ():
            if isinstance(member, MemberDescriptorType):
                with suppress(AttributeError):  # a slot that has no value yet
                    attributes[name] = member.__get__(value)
    with suppress(AttributeError):
        attributes.update(object.__getattribute__(value, "__dict__"))
    return attributes
