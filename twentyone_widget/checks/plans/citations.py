"""Reading the numbers of rules from a docstring, as people write them.

In "Rules 4 and 5 take cards" the 5 is a rule, and in "Rule 3, 2 cards each" the 2 is a count. Only
the last number of a list can be a count, since a count has words after it.
"""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

_TO = r"[-\u2013\u2014]|\.\.+|to|through|thru"
_NUMBERS = rf"\d{{1,4}}(?:(?:[\s,;&/+#]|and|or|{_TO})+\d{{1,4}})*"
_RULE = r"(?:\brules?(?:\s+(?:numbers?|nos?\.?))?[\s:#(\[-]*|#\s*|\br)"
_CITATION = re.compile(
    rf"(?P<mention>\b(?:after|before|see|not)\s+)?(?P<lead>{_RULE})"
    rf"(?P<numbers>{_NUMBERS}(?:\s*(?:{_TO})\s*rule\s*\d{{1,4}})?)"
)
_BARE = re.compile(rf"(?:^|[(\[.:])\s*({_NUMBERS})\s*(?:[)\].:]|$)")
# What may follow a number.
_WORDS = re.compile(r"[ \t]*[a-z%]|-[a-z]|[.:]\d")
_COUNTED = re.compile(
    r"""[ -]* ( (hidden|face[ -]?(up|down)|new|first|starting|random|computer) [ ]+ )*
        ( (card|player|hand|turn|time|round|point|dollar|chip|bet|deck|name|total|winner|line)s?
          | people | goes | tries | more | extra | per | apiece | at[ ]a[ ]time | of[ ](them|each)
          | x | st | nd | rd | th ) \b""",
    re.VERBOSE,
)


class _Number(NamedTuple):
    value: int
    joint: str  # what stands between it and the number before

    @property
    def ends_a_range(self) -> bool:
        return bool(re.fullmatch(rf"\s*(?:{_TO})[\s#rule]*", self.joint))

    @property
    def follows_and(self) -> bool:
        return "and" in self.joint or "&" in self.joint


def cited(docstring: str, known: Collection[int]) -> set[int]:
    """The rules that it claims. 17 is no rule's number."""
    lists = _worded_lists(docstring)
    if not lists:
        lists = [_numbers_in(each) for each in _BARE.findall(docstring.lower())]
    found: set[int] = set()
    for numbers in lists:
        found |= _spelt_out(numbers, known)
    return found.intersection(known)


def says_rule(docstring: str) -> bool:
    """Whether it calls its numbers rules. A bare "(2, 3)" may be something else."""
    return bool(_worded_lists(docstring))


def _worded_lists(docstring: str) -> list[list[_Number]]:
    """Each list of rules that it claims. "After rule 3" only mentions one."""
    citations = _CITATION.finditer(docstring.lower())
    lists = [_without_a_count(each) for each in citations if not each["mention"]]
    return [numbers for numbers in lists if numbers]


def _numbers_in(words: str) -> list[_Number]:
    return [_Number(int(digits), joint) for joint, digits in re.findall(r"(\D*)(\d+)", words)]


def _without_a_count(citation: re.Match[str]) -> list[_Number]:
    numbers = _numbers_in(citation["numbers"])
    rest = citation.string[citation.end() :]
    if not _ends_in_a_count(citation["lead"], numbers, rest):
        return numbers
    is_a_span = numbers[-1].ends_a_range or "or" in numbers[-1].joint  # "1 to 10 dollars"
    return numbers[:-2] if is_a_span and len(numbers) > 2 else numbers[:-1]


def _ends_in_a_count(lead: str, numbers: list[_Number], rest: str) -> bool:
    is_plural = lead.startswith("rules")
    names_a_thing = bool(_COUNTED.match(rest))
    if len(numbers) == 1:  # "Keep to the rules: 2 cards each"
        return is_plural and names_a_thing and lead.strip() != "rules"
    if not _WORDS.match(rest) or _surely_goes_on(numbers, is_plural):
        return False
    return names_a_thing or not _may_go_on(numbers, is_plural)


def _surely_goes_on(numbers: list[_Number], is_plural: bool) -> bool:
    """Whether the last number is a rule whatever follows, as in "Rules 2 and 3 cards are dealt"."""
    *earlier, before, last = numbers
    if last.ends_a_range and (is_plural or " " not in last.joint):
        return _rises(numbers)
    is_next = last.value == before.value + 1
    if last.follows_and:
        return is_next or (is_plural and not earlier and _rises(numbers))
    is_closed = before.follows_and or before.ends_a_range
    return is_next and is_plural and not is_closed


def _may_go_on(numbers: list[_Number], is_plural: bool) -> bool:
    """Whether the last number reads as one more of the list, as in "Rules 1, 7 are here"."""
    *earlier, before, last = numbers
    if last.follows_and or (is_plural and not earlier):
        return True
    if before.follows_and or not _rises(numbers):
        return False
    return is_plural or last.ends_a_range or last.value == before.value + 1


def _rises(numbers: list[_Number]) -> bool:
    values = [number.value for number in numbers]
    return values == sorted(values)


def _spelt_out(numbers: list[_Number], known: Collection[int]) -> set[int]:
    """The numbers, with those that their ranges pass over."""
    found = {numbers[0].value}
    for before, number in pairwise(numbers):
        if not number.ends_a_range:
            found.add(number.value)
        elif number.value in known:
            found.update(range(before.value, number.value + 1))
    return found
