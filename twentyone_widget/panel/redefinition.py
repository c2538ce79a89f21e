"""Keeping up with a student who corrects a function while a panel is using it."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

Function = Callable[..., Any]


def track_latest(function: Function) -> Callable[[], Function]:
    """Return a getter for the newest version of a function.

    Running a `def` again makes a new function with the same name, so the getter looks that name up
    in the notebook. A function that is not a global variable of its own name never changes.
    """
    if not isinstance(function, FunctionType):
        return lambda: function
    namespace = function.__globals__
    name = function.__name__
    if namespace.get(name) is not function:
        return lambda: function

    def get_latest() -> Function:
        latest: Function = namespace.get(name, function)
        is_defined_here = isinstance(latest, FunctionType) and latest.__globals__ is namespace
        return latest if is_defined_here else function

    return get_latest
