"""A cause and its words, which are kept in mistakes.toml and seen.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache

from twentyone_widget.display.assets import asset
from twentyone_widget.reading import Line

_GLOBALS = ("global-assigned", "global-read", "global-changed")  # which share one public id


@dataclass(frozen=True)
class Cause:
    """The id of a mistake, what the student is told, and where to look if that is known."""

    mistake: str
    words: str
    line: Line | None = None

    def __str__(self) -> str:
        return f"{self.words}\nLook at {self.line}" if self.line else self.words


def seen(name: str, line: Line | None, /, **facts: object) -> Cause:
    """A cause from seen.toml, with its gaps filled."""
    words = _entries()[name][1].format(**facts)
    return Cause("global-state" if name in _GLOBALS else name, words, line)


def advice_on(mistake: str) -> str:
    """Some mistakes need none."""
    return "".join(_entries()[mistake][1:])


def label_of(mistake: str) -> str:
    """What students with this mistake do. An id from an earlier release stands for itself."""
    return _entries().get(mistake, [f"have the mistake {mistake}"])[0]


@cache
def _entries() -> dict[str, list[str]]:
    entries = tomllib.loads(asset("checks/causes/seen.toml"))
    for table in tomllib.loads(asset("checks/causes/mistakes.toml")).values():
        entries |= table
    return entries
