"""Reading the numbers of rules from a docstring, as people write them."""

import re
from collections.abc import Collection

_RANGE = r"[-\u2013\u2014]|\.\.+|to|through|thru"
_NUMBERS = rf"\d{{1,4}}(?:(?:[\s,;&/+#]|and|or|{_RANGE})+\d{{1,4}})*"
_RULE = r"(?:\brules?(?:\s+(?:numbers?|nos?\.?))?[\s:#(\[-]*|#\s*|\br)"
_CITED = re.compile(
    rf"(\b(?:after|before|see|not)\s+)?{_RULE}({_NUMBERS}(?:\s*(?:{_RANGE})\s*rule\s*\d{{1,4}})?)"
)
_BARE = re.compile(rf"(?:^|[(\[.:])\s*({_NUMBERS})\s*(?:[)\].:]|$)")


def cited(docstring: str, known: Collection[int]) -> set[int]:
    """The rules that it claims. "After rule 3" only mentions one, and 17 is no rule's number."""
    text = docstring.lower()
    lists = [numbers for mention, numbers in _CITED.findall(text) if not mention]
    found = set()
    for numbers in lists or _BARE.findall(text):
        for first, last in re.findall(rf"(\d+)(?:\s*(?:{_RANGE})[\s#rule]*(\d+))?", numbers):
            found.add(int(first))
            if last and int(last) in known:
                found.update(range(int(first), int(last) + 1))
    return found & {*known}
