"""Reading answers as people type and save them."""

import codecs
import io
import re
from collections.abc import Iterator

LONGEST_LINE = 1000
_DOLLARS = re.compile(r"\$?\s*(\d+|\d{1,3}(?:,\d{3})+)")


def read_answers(stream: io.BufferedReader) -> Iterator[str]:
    """Each line that is not blank. Nothing is read until the first answer is wanted."""
    utf16 = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    text = io.TextIOWrapper(stream, "utf-16" if utf16 else "utf-8-sig", errors="replace")
    while line := text.readline(LONGEST_LINE + 1):
        if len(line.rstrip("\n")) > LONGEST_LINE:
            yield "(too long)"
            while line and not line.endswith("\n"):
                line = text.readline(LONGEST_LINE)
        elif line.strip():
            yield line.strip()


def parse_dollars(answer: str) -> int:
    """The amount in an answer such as "10" or "$10"."""
    match = _DOLLARS.fullmatch(answer.strip())
    if not match:
        raise ValueError("Please type a whole number of dollars that you have, or 0 to quit.")
    return int(match[1].replace(",", ""))


def parse_yes(answer: str) -> bool:
    """Whether an answer such as "Y" or "no" means yes."""
    word = answer.strip().lower()
    if word not in ("y", "yes", "n", "no"):
        raise ValueError("Please type y or n.")
    return word.startswith("y")
