"""A student's values: keeping them as they are now, and writing them down."""

import reprlib
from copy import copy
from dataclasses import dataclass
from itertools import islice
from numbers import Integral, Number
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType, NoneType
from typing import Any

from twentyone_widget.cards import Card, Deck, Hand, drawing
from twentyone_widget.student_code.reading import is_students_file, is_students_object

MOST_ITEMS = 100
MOST_LEVELS = 3
_NEVER_CHANGE = (NoneType, Number, str, range, Card)
_CODE = (FunctionType, BuiltinFunctionType, MethodType, ModuleType, type)


@dataclass(frozen=True, repr=False)
class Described:
    """Stands for a value that is too large or too strange to copy."""

    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Instance:
    """An object of a student's own class, with its attributes as they were at one moment."""

    kind: type
    fields: dict[str, Any]

    def has(self, name: str) -> bool:
        return name in self.fields or any(name in vars(each) for each in self.kind.__mro__)

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={short_repr(value)}" for name, value in self.fields.items())
        return f"{self.kind.__name__}({shown if len(shown) < 160 else shown[:157] + '...'})"


def snapshot(value: Any, levels: int = MOST_LEVELS) -> Any:
    """The value as it is now, whatever happens to it later."""
    kind = type(value)
    if issubclass(kind, _NEVER_CHANGE + _CODE):
        return value
    if kind in (Hand, Deck) and vars(value):  # it has nothing while it is being made
        return copy(value)
    is_small = kind in (list, tuple, dict) and len(value) <= MOST_ITEMS and levels > 0
    if is_small and kind is not dict:
        return kind(snapshot(item, levels - 1) for item in value)
    if is_small and all(isinstance(key, _NEVER_CHANGE) for key in value):
        return {key: snapshot(item, levels - 1) for key, item in value.items()}
    if levels > 0 and is_students_object(value) and not issubclass(kind, list | tuple | dict | set):
        fields = islice(vars(value).items(), MOST_ITEMS)
        return Instance(kind, {name: snapshot(item, levels - 1) for name, item in fields})
    return Described(short_repr(value))


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxstring = self.maxother = 160
        self.maxlist = self.maxtuple = self.maxdict = self.maxset = 16
        self.maxlevel = MOST_LEVELS + 1

    def repr_instance(self, value: Any, level: int) -> str:
        """A student's own `__repr__` is a line that their code would not have run."""
        code = getattr(type(value).__repr__, "__code__", None)
        is_their_object = is_students_object(value) and not isinstance(value, _CODE)
        if not is_their_object and not (code and is_students_file(code.co_filename)):
            return super().repr_instance(value, level)
        fields = getattr(value, "__dict__", {}).items() if level > 0 else ()
        shown = ", ".join(f"{name}={self.repr1(each, level - 1)}" for name, each in fields)
        return f"{type(value).__name__}({shown[: self.maxother]})"


def short_repr(value: object) -> str:
    """A repr that is short and does not fail."""
    try:
        return _Brief().repr(value)
    except Exception:
        return f"<a huge {type(value).__name__}>"


def student_repr(value: object) -> str:
    """A value as a student would type it. Suits are left out: no rule looks at them."""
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
    """What True, False, 1, 0 or NumPy's own booleans mean. Anything else gives None."""
    is_whole = type(value).__name__ in ("bool", "bool_") or isinstance(value, Integral)
    if is_whole and value in (0, 1):
        return bool(value)
    return None
