"""A picture of a running program's memory: its variables, and the objects that they reach.

Each object is in the picture once, under a number. A variable holds either a plain value, such as
7, or a `Pointer` with that number. So two names for one list have equal pointers:

    cards = [7]; same = cards    gives    cards → #1, same → #1, and #1 is a list that holds 7

Taking a picture runs none of the student's code, not even a `__repr__`.
"""

import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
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

MAX_OBJECTS = 200
MAX_ITEMS = 1000  # of one list or dict
MAX_CHARACTERS = 5000  # of one string
_PLAIN_TYPES = (NoneType, bool, int, float, complex, str, bytes, range, Decimal, Fraction, Card)
_CONTAINERS = (Hand, Deck, dict, list, tuple, deque, set, frozenset)


@dataclass(frozen=True)
class Pointer:
    """An arrow to the object that has this number in the picture."""

    number: int


@dataclass(frozen=True)
class StoredObject:
    """One object in the picture. Each value in it is a plain value or a `Pointer`."""

    kind: str  # the name of its class
    items: dict[str, object] = field(default_factory=dict)  # by index or key, as code writes it
    fields: dict[str, object] = field(default_factory=dict)  # its attributes
    base: type = object  # the built-in collection that it is, or Hand, or Deck
    note: str = ""

    @property
    def cards(self) -> list[Card]:
        return [item for item in self.items.values() if isinstance(item, Card)]

    def children(self) -> Iterator[tuple[str, object]]:
        """Yield each value in the object, after the code that leads there: "[0]" or ".total"."""
        yield from ((f"[{key}]", value) for key, value in self.items.items())
        yield from ((f".{name}", value) for name, value in self.fields.items())


@dataclass(frozen=True)
class Scope:
    """The variables of one call. A scope with no `code` has the global variables of one file."""

    name: str
    variables: dict[str, object]
    code: CodeType | None = None
    line: int = 0


@dataclass(frozen=True)
class Memory:
    """The picture of one moment: each scope, and each object by its number."""

    scopes: list[Scope]  # the global ones first, and then the calls from the outermost in
    objects: dict[int, StoredObject]

    def paths(self) -> Iterator[tuple[Scope, str, object]]:
        """Yield every value, after its scope and code that reaches it, such as `players[0].total`.

        The contents of an object are yielded only once, by the first path that reaches the object.
        """
        entered = set()
        for scope in self.scopes:
            waiting = list(scope.variables.items())
            for path, value in waiting:  # this list grows as each object is entered
                yield scope, path, value
                if isinstance(value, Pointer) and value not in entered:
                    entered.add(value)
                    children = self.objects[value.number].children()
                    waiting += [(path + suffix, child) for suffix, child in children]


def plain_text(value: object) -> str:
    """Return a value that is not a pointer, as a student would type it."""
    if isinstance(value, str) and not (value.isalnum() and len(value) < 40):
        return repr(value[:MAX_CHARACTERS]) + ("..." if len(value) > MAX_CHARACTERS else "")
    return student_repr(value)


class MemoryReader:
    """Takes pictures of one run. An object keeps its number from each picture to the next."""

    def __init__(self) -> None:
        # By an object's id: its pointer, and the object, which is kept so that no id is reused.
        self._pointers: dict[int, tuple[Pointer, object]] = {}
        # By the id of a module's globals: those globals, and the names of those that are shown.
        self._modules: dict[int, tuple[dict[str, Any], set[str]]] = {}
        self._seen_code: set[CodeType] = set()

    def read(self, frames: Sequence[FrameType], **others: object) -> Memory:
        """Return a picture of these frames, which are given innermost first.

        `others` become the variables of one more scope, at the end.
        """
        self._unread: list[tuple[int, object]] = []
        self._reached: set[int] = set()
        calls = []
        for frame in reversed(frames):
            code = frame.f_code
            if is_students_frame(frame):
                self._note_names(code, frame.f_globals)
            if code.co_name != "<module>":
                name = code.co_qualname.rpartition("<locals>.")[2]
                variables = self._read_variables(local_variables(frame))
                calls.append(Scope(name, variables, code, frame.f_lineno))
        if others:
            calls.append(Scope("", self._read_variables(others)))
        scopes = [self._global_scope(names, used) for names, used in self._modules.values()]

        objects = {}
        for number, value in self._unread:  # this list grows as each object is read
            objects[number] = self._read_object(value)
        # A global that no code mentions is shown too, from when it names an object in the picture.
        for scope, (names, used) in zip(scopes, self._modules.values(), strict=True):
            aliases = {
                name: value
                for name, value in names.items()
                if id(value) in self._reached and not name.startswith("_")
            }
            scope.variables.update(self._read_variables(aliases))
            used.update(aliases)
        return Memory([*(scope for scope in scopes if scope.variables), *calls], objects)

    def _note_names(self, code: CodeType, names: dict[str, Any]) -> None:
        """Note the globals that this code, or code that it calls, mentions. A notebook has many."""
        if code in self._seen_code:
            return
        self._seen_code.add(code)
        _, used = self._modules.setdefault(id(names), (names, set()))
        for name in names_mentioned(code):
            used.add(name)
            value = names.get(name)
            members = vars(value).values() if isinstance(value, type) else [value]
            for member in members:
                if isinstance(member, FunctionType) and member.__globals__ is names:
                    self._note_names(member.__code__, names)

    def _global_scope(self, names: dict[str, Any], used: set[str]) -> Scope:
        data = {name: value for name, value in names.items() if name in used and _is_data(value)}
        is_first_module = id(names) == next(iter(self._modules))
        title = "" if is_first_module else str(names.get("__name__"))
        return Scope(title, self._read_variables(data))

    def _read_variables(self, variables: Mapping[Any, object]) -> dict[str, object]:
        """Read each variable but Python's own, such as `__name__` and a comprehension's `.0`."""
        pairs = [(str(name), value) for name, value in variables.items()]
        return {
            name: self._read_value(value)
            for name, value in pairs
            if not name.startswith(("__", ".0"))
        }

    def _read_value(self, value: object) -> object:
        """Return a plain value as it is. For an object, return its pointer, and read it later."""
        kind = type(value)
        if kind in _PLAIN_TYPES:
            return value
        if issubclass(kind, Enum):
            return Described(f"{kind.__name__}.{vars(value).get('_name_')}")
        if not _is_data(value) or issubclass(kind, _PLAIN_TYPES):
            return Described(student_repr(value))
        if id(value) not in self._reached and len(self._reached) >= MAX_OBJECTS:
            return Described(f"one more {kind.__name__}")
        pointer, _ = self._pointers.setdefault(id(value), (Pointer(len(self._pointers) + 1), value))
        if id(value) not in self._reached:
            self._reached.add(id(value))
            self._unread.append((pointer.number, value))
        return pointer

    def _read_object(self, value: Any) -> StoredObject:
        kind = type(value)
        if issubclass(kind, type | ModuleType):
            label = "class" if issubclass(kind, type) else "module"
            variables = self._read_variables(_variables_of(value))
            return StoredObject(f"{label} {value.__name__}", fields=variables)
        if kind is GeneratorType:
            return self._read_generator(value)
        base = next((base for base in _CONTAINERS if issubclass(kind, base)), object)
        fields = _attributes(value)
        if base is object and not _shows_attributes(kind):
            return StoredObject(kind.__name__, note=short_repr(value))

        items: Iterable[tuple[object, object]] = ()
        if base is Hand:
            items = enumerate(fields.pop("_cards", ()))
        elif base is Deck:
            cards_left = fields.get("order", ())[fields.get("drawn", 0) :]
            items = enumerate(cards_left)
            fields = {}
        elif base is tuple and hasattr(kind, "_fields"):  # a named tuple
            base = object
            fields = dict(zip(kind._fields, tuple.__iter__(value), strict=True))
        elif base is dict:
            items = dict.items(value)
        elif base is not object:
            items = enumerate(vars(base)["__iter__"](value))  # never a student's own `__iter__`
        first_items = list(islice(items, MAX_ITEMS + 1))
        note = f"Only the first {MAX_ITEMS:,} are shown." if len(first_items) > MAX_ITEMS else ""
        shown = {
            self._key_text(key): self._read_value(item) for key, item in first_items[:MAX_ITEMS]
        }
        return StoredObject(kind.__name__, shown, self._read_variables(fields), base, note)

    def _read_generator(self, generator: Any) -> StoredObject:
        name = generator.__name__
        if generator.gi_running:
            return StoredObject("generator", note=f"{name} is running")
        if generator.gi_frame is None:
            return StoredObject("generator", note=f"{name} has finished")
        variables = self._read_variables(local_variables(generator.gi_frame))
        return StoredObject("generator", fields=variables, note=f"{name} is paused")

    def _key_text(self, key: object) -> str:
        """Return an index or a dict's key, as it is written between square brackets."""
        if type(key) is int:
            return str(key)
        if type(key) is tuple or isinstance(key, Card):
            return short_repr(key)
        value = self._read_value(key)
        if isinstance(value, Pointer):
            return f"{type(key).__name__} #{value.number}"
        return plain_text(value)


def _is_data(value: object) -> bool:
    """Return whether to draw this value as data.

    A function is never data. A student's class or module is data if it has variables.
    """
    if issubclass(type(value), type | ModuleType):
        is_students = is_students_object(value) or (
            isinstance(value, type) and _shows_attributes(value)
        )
        return is_students and bool(_variables_of(value))
    return not callable(value) or is_students_object(value)


def _variables_of(owner: object) -> dict[str, object]:
    """Return the public variables of a class or a module."""
    # A dataclass keeps each field's default on the class, but each object has its own value.
    defaults = vars(owner).get("__dataclass_fields__", {})
    return {
        name: value
        for name, value in vars(owner).items()
        if not name.startswith("_") and name not in defaults and not _is_a_definition(value)
    }


def _is_a_definition(value: object) -> bool:
    """Return whether this is a function, a class, a property or a module."""
    return callable(value) or hasattr(type(value), "__get__") or type(value) is ModuleType


def _shows_attributes(kind: type) -> bool:
    """Return whether objects of this class are drawn with their attributes. A library's are not."""
    module = sys.modules.get(kind.__module__)
    if module is None or kind.__module__ == "__main__":
        return True
    return is_students_object(module) or kind is SimpleNamespace


def _attributes(value: object) -> dict[str, Any]:
    """Return an object's attributes, slots included, without running any of its class's code."""
    attributes = {}
    for owner in type(value).__mro__:
        if "__slots__" not in vars(owner):
            continue
        for name, member in vars(owner).items():
            if isinstance(member, MemberDescriptorType):
                with suppress(AttributeError):  # a slot that has no value yet
                    attributes[name] = member.__get__(value)
    with suppress(AttributeError):
        attributes.update(object.__getattribute__(value, "__dict__"))
    return attributes
