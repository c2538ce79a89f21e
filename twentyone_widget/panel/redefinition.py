"""Keeping up with a student who corrects a function while a panel is using it."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

Function = Callable[..., Any]


def follow(function: Function) -> Callable[[], Function]:
    """A way to get whichever function now has this one's name in its notebook."""
    if not isinstance(function, FunctionType):
        return lambda: function
    names, name = function.__globals__, function.__name__
    if names.get(name) is not function:
        return lambda: function

    def latest() -> Function:
        found = names.get(name)
        return found if isinstance(found, FunctionType) and found.__globals__ is names else function

    return latest
