"""Finds the live objects that a student's function can reach, without running it.

Start at `references_from`.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import setitem
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypeGuard

from twentyone_widget.student_code.reading.frames import is_students_file

MAX_OBJECTS = 2000


@dataclass(slots=True)  # a recording would mistake a NamedTuple's constructor for student code
class Reference:
    """A variable, a default or an item: its name if it has one, its value, and how to set it."""

    name: object
    value: Any
    put: Callable[[Any], None]


def references_from(function: object) -> Iterator[Reference]:
    """Yield every reference that this function leads to through the student's code and data."""
    waiting = [function]
    seen = {id(function)}
    for value in waiting:  # the list grows as it is read
        for reference in _references_in(value):
            yield reference
            if id(reference.value) not in seen and len(waiting) < MAX_OBJECTS:
                seen.add(id(reference.value))
                waiting.append(reference.value)


def functions_reached(function: object) -> list[FunctionType]:
    """Return the student's own functions that this one leads to, starting with itself."""
    values = [function, *(reference.value for reference in references_from(function))]
    return list(dict.fromkeys(filter(_is_students_function, values)))


def _is_students_function(value: object) -> TypeGuard[FunctionType]:
    return isinstance(value, FunctionType) and is_students_file(value.__code__.co_filename)


def globals_of(value: object) -> dict[str, Any]:
    """Return the globals of the notebook or file in which a function or a class was written."""
    functions = functions_reached(value)
    module = sys.modules.get(getattr(value, "__module__", ""))
    return functions[0].__globals__ if functions else getattr(module, "__dict__", {})


def variables_of(function: object) -> list[Reference]:
    """Return the global and class variables, and the defaults, that a call might leave changed."""
    values = [function, *(reference.value for reference in references_from(function))]
    classes = [value for value in values if isinstance(value, type)]
    return [
        reference
        for owner in dict.fromkeys([*filter(_is_students_function, values), *classes])
        for reference in _references_in(owner)
        if _is_data(reference.value) and not str(reference.name).startswith("__")
    ]


def _is_data(value: object) -> bool:
    is_code = callable(value) or hasattr(type(value), "__get__")
    return not is_code and not isinstance(value, ModuleType)


def _references_in(value: Any) -> Iterator[Reference]:
    """Yield the references that one value holds directly. A library's code is not opened."""
    if isinstance(value, FunctionType):
        if is_students_file(value.__code__.co_filename):
            yield from _references_in_function(value)
    elif isinstance(value, MethodType | staticmethod | classmethod):
        yield Reference(None, value.__func__, lambda _: None)
    elif isinstance(value, dict | list):
        keys = list(value if isinstance(value, dict) else range(len(value)))[:MAX_OBJECTS]
        yield from (Reference(key, value[key], partial(setitem, value, key)) for key in keys)
    elif is_students_object(value):
        names = [name for name in vars(value) if name != "__builtins__"]
        for name in names:
            yield Reference(name, vars(value)[name], partial(setattr, value, name))
        yield Reference(None, type(value), lambda _: None)


def _references_in_function(function: FunctionType) -> Iterator[Reference]:
    """Yield the globals that a function mentions, its defaults, and its closure's variables."""
    globals_ = function.__globals__
    for name in names_mentioned(function.__code__):
        if name in globals_:
            yield Reference(name, globals_[name], partial(setitem, globals_, name))
    for index, value in enumerate(function.__defaults__ or ()):
        yield Reference(None, value, partial(_set_default, function, index))
    yield from _references_in(function.__kwdefaults__)
    for cell in function.__closure__ or ():
        try:
            yield Reference(None, cell.cell_contents, partial(setattr, cell, "cell_contents"))
        except ValueError:  # it has no value yet
            continue


def _set_default(function: FunctionType, index: int, value: object) -> None:
    old = function.__defaults__ or ()
    function.__defaults__ = (*old[:index], value, *old[index + 1 :])


def names_mentioned(code: CodeType) -> list[str]:
    """Return the global names and the attributes that some code, or code inside it, mentions."""
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for inner_code in inner for name in names_mentioned(inner_code))]


def is_students_object(value: object) -> bool:
    """Check for a student's module, one of their classes, or an object of such a class."""
    if isinstance(value, ModuleType):
        return is_students_file(vars(value).get("__file__") or "<frozen")
    members = vars(value if isinstance(value, type) else type(value)).values()
    files = (member.__code__.co_filename for member in members if isinstance(member, FunctionType))
    has_students_method = any(is_students_file(file) and file != "<string>" for file in files)
    return has_students_method and hasattr(value, "__dict__")
