"""All that a student's function can reach, found without running it."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import setitem
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from twentyone_widget.student_code.reading.frames import is_students_file

MOST_THINGS = 2000


@dataclass(slots=True)  # a recording would take a NamedTuple's constructor for the student's
class Reference:
    """A variable, a default or an item: its name if it has one, its value, and how to set it."""

    name: object
    value: Any
    put: Callable[[Any], None]


def references_from(function: object) -> Iterator[Reference]:
    """Every place in the student's own functions, classes and modules that leads from this one."""
    waiting, seen = [function], {id(function)}
    for thing in waiting:
        for holder in _inside(thing):
            yield holder
            if id(holder.value) not in seen and len(waiting) < MOST_THINGS:
                seen.add(id(holder.value))
                waiting.append(holder.value)


def functions_reached(function: object) -> list[FunctionType]:
    """The student's own functions, starting with this one."""
    values = [function, *(holder.value for holder in references_from(function))]
    found = (each for each in values if isinstance(each, FunctionType))
    return list(
        dict.fromkeys(each for each in found if is_students_file(each.__code__.co_filename))
    )


def globals_of(thing: object) -> dict[str, Any]:
    """The names of the notebook or file in which a function or a class was written."""
    functions = functions_reached(thing)
    module = sys.modules.get(getattr(thing, "__module__", ""))
    return functions[0].__globals__ if functions else getattr(module, "__dict__", {})


def variables_of(function: object) -> list[Reference]:
    """The global and class variables, and the defaults, that a call might leave changed."""
    values = [function, *(holder.value for holder in references_from(function))]
    owners = [*functions_reached(function), *(each for each in values if isinstance(each, type))]
    found = [holder for owner in dict.fromkeys(owners) for holder in _inside(owner)]
    return [each for each in found if _is_data(each.value) and not str(each.name).startswith("__")]


def _is_data(value: object) -> bool:
    is_code = callable(value) or hasattr(type(value), "__get__")
    return not is_code and not isinstance(value, ModuleType)


def _inside(thing: Any) -> Iterator[Reference]:
    if isinstance(thing, FunctionType):
        if is_students_file(thing.__code__.co_filename):
            yield from _of_function(thing)
    elif isinstance(thing, MethodType | staticmethod | classmethod):
        yield Reference(None, thing.__func__, lambda _: None)
    elif isinstance(thing, dict | list):
        keys = list(thing if isinstance(thing, dict) else range(len(thing)))[:MOST_THINGS]
        yield from (Reference(key, thing[key], partial(setitem, thing, key)) for key in keys)
    elif is_students_object(thing):
        names = [name for name in vars(thing) if name != "__builtins__"]
        yield from (Reference(n, vars(thing)[n], partial(setattr, thing, n)) for n in names)
        yield Reference(None, type(thing), lambda _: None)


def _of_function(function: FunctionType) -> Iterator[Reference]:
    names = function.__globals__
    for name in names_mentioned(function.__code__):
        if name in names:
            yield Reference(name, names[name], partial(setitem, names, name))
    for place, value in enumerate(function.__defaults__ or ()):
        yield Reference(None, value, partial(_set_default, function, place))
    yield from _inside(function.__kwdefaults__)
    for cell in function.__closure__ or ():
        try:
            yield Reference(None, cell.cell_contents, partial(setattr, cell, "cell_contents"))
        except ValueError:  # it has no value yet
            continue


def _set_default(function: FunctionType, place: int, value: object) -> None:
    old = function.__defaults__ or ()
    function.__defaults__ = (*old[:place], value, *old[place + 1 :])


def names_mentioned(code: CodeType) -> list[str]:
    """The global names and the attributes that some code mentions."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [*code.co_names, *(name for each in inner for name in names_mentioned(each))]


def is_students_object(thing: object) -> bool:
    """Whether it is a student's module, one of their classes, or an object of one."""
    if isinstance(thing, ModuleType):
        return is_students_file(vars(thing).get("__file__") or "<frozen")
    members = vars(thing if isinstance(thing, type) else type(thing)).values()
    methods = (each.__code__.co_filename for each in members if isinstance(each, FunctionType))
    is_written = any(is_students_file(file) and file != "<string>" for file in methods)
    return is_written and hasattr(thing, "__dict__")
