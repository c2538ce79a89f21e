"""The words for mistakes and slips, which are kept in mistakes.toml and slips.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache

from twentyone_widget.display.assets import asset

# These keep the id that check has always given to their kind.
_IDS = dict.fromkeys(["global-assigned", "global-read", "global-changed"], "global-state")
_IDS |= {"print-for-return": "prints-instead"}


@dataclass(frozen=True)
class Cause:
    """Why a call failed: the id of the mistake, and what the student is told."""

    mistake: str
    words: str


def say(slip: str, **facts: object) -> Cause:
    """A slip from slips.toml, with its gaps filled and its line shown."""
    words = _tables()["slips"][slip][1].format(**facts)
    return Cause(_IDS.get(slip, slip), f"{words}\nLook at {facts['line']}")


def wording(mistake: str) -> tuple[str, str]:
    """What students with this mistake do, and the advice for one of them."""
    tables = _tables().values()
    label, *advice = next((table[mistake] for table in tables if mistake in table), [mistake])
    return label, "".join(advice)


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    slips = tomllib.loads(asset("checks/slips.toml"))
    return tomllib.loads(asset("checks/mistakes.toml")) | {"slips": slips}
