"""A cause of a failure, and the messages for causes in mistakes.toml and seen.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache

from twentyone_widget.student_code.reading import Line
from twentyone_widget.support.display.assets import asset


@dataclass(frozen=True)
class Cause:
    """A mistake's id, its message for the student, and the line to look at if that is known."""

    mistake: str
    message: str
    line: Line | None = None

    def __str__(self) -> str:
        return f"{self.message}\nLook at {self.line}" if self.line else self.message


def seen_cause(name: str, line: Line | None, /, **facts: object) -> Cause:
    """Return the cause with this name in seen.toml, with the facts filled in."""
    if line and line.is_in_a_cell and f"{name}-in-a-cell" in _entries():
        name += "-in-a-cell"
    return Cause(id_of(name), _entries()[name][1].format(**facts), line)


def id_of(name: str) -> str:
    """Return the id of the mistake that an entry counts as. Most entries count as themselves."""
    first = _entries()[name][0]
    return first if first in _entries() else name


def advice_on(mistake: str) -> str:
    """Return the message for a mistake in mistakes.toml. It is empty if the entry has none."""
    return " ".join(_entries()[mistake][1:])


def label_of(mistake: str) -> str:
    """Return the end of the sentence "Students ...". An id from an earlier release works too."""
    return _entries().get(mistake, [f"have the mistake {mistake}"])[0]


@cache
def _entries() -> dict[str, list[str]]:
    entries = tomllib.loads(asset("checks/functions/causes/seen.toml"))
    for table in tomllib.loads(asset("checks/functions/causes/mistakes.toml")).values():
        entries |= table
    return entries
