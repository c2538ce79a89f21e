"""A cause and its words, which are kept in mistakes.toml and seen.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache

from twentyone_widget.student_code.reading import Line
from twentyone_widget.support.display.assets import asset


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
    return Cause(id_of(name), _entries()[name][1].format(**facts), line)


def id_of(name: str) -> str:
    """The mistake that an entry counts as."""
    first = _entries()[name][0]
    return first if first in _entries() else name


def advice_on(mistake: str) -> str:
    """Some mistakes need none."""
    return " ".join(_entries()[mistake][1:])


def label_of(mistake: str) -> str:
    """What students with this mistake do. An id from an earlier release stands for itself."""
    return _entries().get(mistake, [f"have the mistake {mistake}"])[0]


@cache
def _entries() -> dict[str, list[str]]:
    entries = tomllib.loads(asset("checks/functions/causes/seen.toml"))
    for table in tomllib.loads(asset("checks/functions/causes/mistakes.toml")).values():
        entries |= table
    return entries
