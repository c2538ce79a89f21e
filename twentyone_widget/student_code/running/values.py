"""A student's values: copying them as they are now, and writing them as text."""

import reprlib
from copy import copy
from dataclasses import dataclass
from itertools import islice
from numbers import Integral, Number
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType, NoneType
from typing import Any

from twentyone_widget.cards import Card, Deck, Hand, drawing
from twentyone_widget.student_code.reading import is_students_file, is_students_object

MAX_ITEMS = 100
MAX_LEVELS = 3
_IMMUTABLE_TYPES = (NoneType, Number, str, range, Card)
_CODE_TYPES = (FunctionType, BuiltinFunctionType, MethodType, ModuleType, type)


@dataclass(frozen=True, repr=False)
class Described:
    """The text that is kept in place of a value that is too large or too unusual to copy."""

    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class InstanceSnapshot:
    """An object of a student's own class, with its attributes as they were at one moment."""

    kind: type
    fields: dict[str, Any]

    def has(self, name: str) -> bool:
        """Return whether the object or its class has an attribute of this name."""
        return name in self.fields or any(name in vars(cls) for cls in self.kind.__mro__)

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={short_repr(value)}" for name, value in self.fields.items())
        if len(shown) >= 160:
            shown = shown[:157] + "..."
        return f"{self.kind.__name__}({shown})"


def snapshot(value: Any, levels: int = MAX_LEVELS) -> Any:
    """Return a copy of the value as it is now, down to this many levels of nesting."""
    kind = type(value)
    if issubclass(kind, _IMMUTABLE_TYPES + _CODE_TYPES):
        return value
    if kind in (Hand, Deck) and vars(value):  # it has no attributes before its `__init__`
        return copy(value)
    is_small = kind in (list, tuple, dict) and len(value) <= MAX_ITEMS and levels > 0
    if is_small and kind is not dict:
        return kind(snapshot(item, levels - 1) for item in value)
    if is_small and all(isinstance(key, _IMMUTABLE_TYPES) for key in value):
        return {key: snapshot(item, levels - 1) for key, item in value.items()}
    if levels > 0 and is_students_object(value) and not issubclass(kind, list | tuple | dict | set):
        fields = islice(vars(value).items(), MAX_ITEMS)
        return InstanceSnapshot(kind, {name: snapshot(item, levels - 1) for name, item in fields})
    return Described(short_repr(value))


class _ShortRepr(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxstring = self.maxother = 160
        self.maxlist = self.maxtuple = self.maxdict = self.maxset = 16
        self.maxlevel = MAX_LEVELS + 1

    def repr_dict(self, value: dict[Any, Any], level: int) -> str:
        """Keep the keys in the student's order. `reprlib` would sort them."""
        pairs = islice(value.items(), self.maxdict if level > 0 else 0)
        parts = [
            f"{self.repr1(key, level - 1)}: {self.repr1(item, level - 1)}" for key, item in pairs
        ]
        if len(parts) < len(value):
            parts.append("...")
        return "{" + ", ".join(parts) + "}"

    def repr_instance(self, value: Any, level: int) -> str:
        """Write a student's object by its attributes, so that their `__repr__` never runs."""
        code = getattr(type(value).__repr__, "__code__", None)
        has_students_repr = code and is_students_file(code.co_filename)
        is_students_instance = is_students_object(value) and not isinstance(value, _CODE_TYPES)
        if not is_students_instance and not has_students_repr:
            return super().repr_instance(value, level)
        fields = getattr(value, "__dict__", {}).items() if level > 0 else ()
        shown = ", ".join(f"{name}={self.repr1(item, level - 1)}" for name, item in fields)
        return f"{type(value).__name__}({shown[: self.maxother]})"


def short_repr(value: object) -> str:
    """Return a repr that is short. This never raises an error."""
    try:
        return _ShortRepr().repr(value)
    except Exception:
        return f"<a huge {type(value).__name__}>"


def student_repr(value: object) -> str:
    """Return a value as a student would type it. Suits are left out: no rule looks at them."""
    if isinstance(value, Hand):
        return f'Hand("{" ".join(drawing.corner(card.rank) for card in value)}")'
    if isinstance(value, Card):
        return f'Card("{drawing.corner(value.rank)}")'
    if isinstance(value, Deck):
        return "the deck"
    if isinstance(value, FunctionType | MethodType | BuiltinFunctionType):
        return f"the function {value.__name__}"
    if type(value) is tuple and len(value) == 2:
        return f"({student_repr(value[0])}, {student_repr(value[1])})"
    if isinstance(value, str) and value.isalnum() and len(value) < 40:
        return f'"{value}"'
    return short_repr(value)


def name_of(function: object) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def as_bool(value: object) -> bool | None:
    """Return the bool for True, False, 1, 0 or a NumPy boolean, and None for anything else."""
    is_whole = type(value).__name__ in ("bool", "bool_") or isinstance(value, Integral)
    if is_whole and value in (0, 1):
        return bool(value)
    return None
