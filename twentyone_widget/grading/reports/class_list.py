"""The students in a gradebook, and how they are paired with the students in a download."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.reports.spreadsheet import CsvLine


@dataclass
class Member:
    """One student as the gradebook lists them."""

    name: str
    id: str
    line: CsvLine
    why_locked: str = ""  # why their mark must stay as it is, such as "excused"
    is_real: bool = True  # False for the Test Student that Canvas adds

    def is_called(self, name: str) -> bool:
        """Return whether this is their name, with the family name first or last."""
        return simplified(name) in self._spellings

    @cached_property
    def _spellings(self) -> set[str]:
        words = [simplified(word) for word in re.split(r"[\s,]+", self.name)]
        return {"".join(words[first:] + words[:first]) for first in range(len(words))} - {""}


NewMark = tuple[Marks, Member, str]  # the last is the mark as the gradebook gets it, already scaled


@cache
def simplified(name: str) -> str:
    """Return only the letters and digits of a name, in lower case and without accents.

    A system drops the other characters when it puts a student's name into a file's name.
    """
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
    return "".join(char for char in plain if unicodedata.category(char)[0] in "LMN")


def pair_up(
    students: list[Marks], candidates: Callable[[Marks], list[Member]]
) -> list[tuple[Marks, Member]]:
    """Pair each student with a member, if they fit only that member and no one else fits it."""
    fits = [(marks, candidates(marks)) for marks in students]
    times_fitted = Counter(member.id for _, members in fits for member in members)
    return [
        (marks, members[0])
        for marks, members in fits
        if len(members) == 1 and times_fitted[members[0].id] == 1
    ]


def line_about(message: str, names: list[str]) -> list[str]:
    """Return one line about these students, or no line if there are none."""
    return [f"{message} ({len(names)}): {printable('; '.join(names))}."] if names else []


def printable(text: str) -> str:
    """Replace each control character with a space, so that a name cannot disturb a terminal."""
    return "".join(char if char.isprintable() else " " for char in text)
