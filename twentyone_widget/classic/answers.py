"""Answers to the game's two questions, as people type them."""

import re

_DOLLARS = re.compile(r"\$?\s*(\d+|\d{1,3}(?:,\d{3})+)")


def parse_dollars(answer: str) -> int:
    """Return the amount in an answer such as "10" or "$10"."""
    match = _DOLLARS.fullmatch(answer.strip())
    if not match:
        raise ValueError("Please type a whole number of dollars that you have, or 0 to quit.")
    return int(match[1].replace(",", ""))


def parse_yes(answer: str) -> bool:
    """Return whether an answer such as "Y" or "no" means yes."""
    word = answer.strip().lower()
    if word not in ("y", "yes", "n", "no"):
        raise ValueError("Please type y or n.")
    return word.startswith("y")
