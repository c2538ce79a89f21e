"""The students in a gradebook, and which row of marks is whose."""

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
    name: str
    id: str
    line: CsvLine
    closed: str = ""  # why their mark must stay as it is
    is_real: bool = True  # Canvas lists a student for the teacher to try things with

    def is_called(self, name: str) -> bool:
        """With the family name first or last, and whatever the case, accents and spaces."""
        return letters(name) in self._spellings

    @cached_property
    def _spellings(self) -> set[str]:
        words = [letters(word) for word in re.split(r"[\s,]+", self.name)]
        return {"".join(words[n:] + words[:n]) for n in range(len(words))} - {""}


@cache
def letters(name: str) -> str:
    """Only the letters and digits, as a system drops the rest from a file's name."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
    return "".join(each for each in plain if unicodedata.category(each)[0] in "LMN")


def pair_up(
    rows: list[Marks], candidates: Callable[[Marks], list[Member]]
) -> list[tuple[Marks, Member]]:
    """Only where the row fits one member, and no other row fits that member."""
    fits = [(row, candidates(row)) for row in rows]
    claims = Counter(member.id for _, members in fits for member in members)
    return [(row, each[0]) for row, each in fits if len(each) == 1 and claims[each[0].id] == 1]


def remark(words: str, names: list[str]) -> list[str]:
    """Return one line about these students, or no line if there are none."""
    return [f"{words} ({len(names)}): {printable('; '.join(names))}."] if names else []


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)
