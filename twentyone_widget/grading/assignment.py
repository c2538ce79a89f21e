"""A teacher's own assignment: its house rules, and the weights of its two marks."""

import math
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from twentyone_widget.classic import STANDARD, HouseRules
from twentyone_widget.files import decoded

FILE_NAME = "assignment.toml"
KEYS = {"rules": [each.name for each in fields(HouseRules)], "weights": ["behaviour", "design"]}
_EXAMPLES = {
    "dealer_stands_on": "dealer_stands_on = 17",
    "dealer_hits_soft": "dealer_hits_soft = true or dealer_hits_soft = false",
    "ties": 'ties = "push" or ties = "dealer", in straight quotes',
    "behaviour": "behaviour = 50",
    "design": "design = 50",
}


@dataclass(frozen=True)
class Assignment:
    house: HouseRules = STANDARD
    design_share: float = 0.5  # of the mark. The rest is for behaviour

    @property
    def weights(self) -> str:
        design = round(100 * self.design_share, 1)
        return f"Behaviour counts {100 - design:g}% and design {design:g}%."

    @property
    def rules_and_weights(self) -> str:
        """As marking applies them."""
        limit = " Notebooks keep their lesson's own rules." if self.house.changes else ""
        return f"{self}{limit}"

    def __str__(self) -> str:
        return f"{self.house.changes or 'The rules are the usual ones.'} {self.weights}"


class _Mistake(ValueError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key  # or the table's name, by which to find the line


def read_assignment(path: Path) -> Assignment:
    """What is left out of the file stays as usual. A mistake is refused, with its line."""
    lines = decoded(path.read_bytes(), str(path)).split("\n")
    try:
        tables = tomllib.loads("\n".join([*lines, ""]))
        _check_names(tables)
        return Assignment(_house(tables.get("rules", {})), _share(tables.get("weights", {})))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        number = int(place[1]) if place else len("\n".join(lines).rstrip().split("\n"))
        reason = _advice(lines[number - 1], str(error))
    except _Mistake as error:
        number, reason = _line_of(error.key, lines), str(error)
    raise ValueError(f"{path}, line {number}: {reason}")


def _check_names(tables: dict[str, Any]) -> None:
    for table, keys in tables.items():
        if not isinstance(keys, dict):
            raise _Mistake(table, _misplaced(table) or "Begin with [rules] or [weights].")
        if table not in KEYS:
            raise _Mistake(table, f"There is no table [{table}]. {_choices(table, KEYS)}")
        for key in keys:
            if key not in KEYS[table]:
                unknown = f"[{table}] has no key {key}. {_choices(key, KEYS[table])}"
                raise _Mistake(key, _misplaced(key) or unknown)


def _house(rules: dict[str, Any]) -> HouseRules:
    for key, value in rules.items():
        try:
            HouseRules(**{key: value})
        except ValueError as error:
            raise _Mistake(key, str(error)) from None
    return HouseRules(**rules)


def _share(weights: dict[str, Any]) -> float:
    if not weights:
        return Assignment.design_share
    for key, value in weights.items():
        if type(value) not in (int, float) or not 0 <= value < math.inf:
            raise _Mistake(key, f"{key} is a number, 0 or more, such as 50, not {value!r}.")
    if len(weights) == 1 or not any(weights.values()):
        raise _Mistake("weights", "Give both behaviour and design, and at least one above 0.")
    return float(weights["design"] / sum(weights.values()))


def _misplaced(key: str) -> str:
    return "".join(f"{key} belongs under [{table}]." for table in KEYS if key in KEYS[table])


def _choices(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word.lower(), list(known), n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(known)}."


def _advice(line: str, complaint: str) -> str:
    """For a line that is not TOML."""
    line = line.strip()
    if "overwrite" in complaint or "twice" in complaint:
        return f"{line[:60]!r} repeats a name from an earlier line. Keep only one."
    if line.startswith("["):
        return f"Cannot read {line[:60]!r}. Write [rules] or [weights]."
    close = get_close_matches(re.split(r"[\s=:]", line)[0], list(_EXAMPLES), n=1)
    example = _EXAMPLES[close[0]] if close else "key = value, or begin a comment with #"
    return f"Cannot read {line[:60]!r}. Write, for example, {example}."


def _line_of(key: str, lines: list[str]) -> int:
    setting = re.compile(rf"[^#]*(?<![\w-]){re.escape(key)}[\"']?\s*[=.\]]")
    return next((number for number, line in enumerate(lines, 1) if setting.match(line)), 1)
