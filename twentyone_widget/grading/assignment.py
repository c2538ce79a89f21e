"""A teacher's own assignment: its game, its rules and their costs, and the weights of its marks."""

import math
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from twentyone_widget.checks.games import COSTS, TABLE_RULES, rules_of
from twentyone_widget.classic import STANDARD, HouseRules
from twentyone_widget.course.editions import for_pip
from twentyone_widget.course.lesson import LESSON_OF_GAME
from twentyone_widget.support.files import decoded

FILE_NAME = "assignment.toml"
KEYS = {"rules": [each.name for each in fields(HouseRules)], "weights": ["behaviour", "design"]}
TOP_KEYS = ["game", "install_from"]
_EXAMPLES = {
    "dealer_stands_on": "dealer_stands_on = 17",
    "dealer_hits_soft": "dealer_hits_soft = true or dealer_hits_soft = false",
    "ties": 'ties = "push" or ties = "dealer", in straight quotes',
    "game": 'game = "classic" or game = "table", in straight quotes',
    "behaviour": "behaviour = 50",
    "design": "design = 50",
}


@dataclass(frozen=True)
class Assignment:
    house: HouseRules = STANDARD
    design_share: float = 0.5  # of the mark. The rest is for behaviour
    game: str = "classic"
    costs: Mapping[str, float] = field(default_factory=dict)  # where they are not the usual ones
    install_from: str = field(default="", compare=False)  # only the hand-out uses it

    @property
    def lesson(self) -> str:
        return LESSON_OF_GAME[self.game]

    @property
    def rules(self) -> dict[str, str]:
        """Each rule's words, by its name."""
        return TABLE_RULES if self.game == "table" else rules_of(self.house)

    def marks_for_rule(self, name: str) -> float:
        """Return what a rule costs on the scale of the final mark, which is out of 100."""
        cost = self.costs.get(name, COSTS[self.game][name])
        return round(10 * cost * (1 - self.design_share), 2)

    def marks_for_design(self, cost: float) -> float:
        return round(10 * cost * self.design_share, 2)

    @property
    def tables(self) -> dict[str, Any]:
        """As its file would have them, without what is as usual."""
        design = round(100 * self.design_share, 4)
        rules = dict(asdict(self.house).items() - asdict(STANDARD).items())
        weights = {"behaviour": round(100 - design, 4), "design": design} if design != 50 else {}
        tables = {
            "game": self.game,
            "rules": dict(sorted(rules.items())),
            "weights": weights,
            "costs": dict(self.costs),
        }
        return {name: table for name, table in tables.items() if table}

    @property
    def weights(self) -> str:
        design = round(100 * self.design_share, 1)
        return f"Behaviour counts {100 - design:g}% and design {design:g}%."

    def __str__(self) -> str:
        named = [name for name in self.costs if name in COSTS[self.game]]
        costs = "".join(
            f" The rule {name} costs {self.marks_for_rule(name):g} marks." for name in named
        )
        return f"{self.house.changes or 'The rules are the usual ones.'}{costs} {self.weights}"


class _Mistake(ValueError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key  # or the table's name, by which to find the line


def read_assignment(path: Path) -> Assignment:
    """What is left out of the file stays as usual. A mistake is refused, with its line."""
    lines = decoded(path.read_bytes(), str(path)).split("\n")
    try:
        return from_tables(tomllib.loads("\n".join([*lines, ""])))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        number = int(place[1]) if place else len("\n".join(lines).rstrip().split("\n"))
        reason = _advice(lines[number - 1], str(error))
    except _Mistake as error:
        number, reason = _line_of(error.key, lines), str(error)
    raise ValueError(f"{path}, line {number}: {reason}")


def from_tables(tables: Mapping[str, Any]) -> Assignment:
    game = tables.get("game", Assignment.game)
    if game not in list(LESSON_OF_GAME):
        raise _Mistake("game", f'game is "classic" or "table", not {game!r}.')
    _check_names(tables, KEYS | {"costs": [*Assignment(game=game).rules, "other"]})
    house, share = _house(tables.get("rules", {})), _share(tables.get("weights", {}))
    if game == "table" and house != STANDARD:
        raise _Mistake(
            "rules", "[rules] is for the classic game. The table game has no dealer's hand."
        )
    return Assignment(house, share, game, _costs(tables.get("costs", {})), _address(tables))


def _check_names(tables: Mapping[str, Any], known: Mapping[str, list[str]]) -> None:
    for table, keys in tables.items():
        if table in TOP_KEYS:
            continue
        if not isinstance(keys, dict):
            raise _Mistake(table, _misplaced(table) or "Begin with [rules], [costs] or [weights].")
        if table not in known:
            raise _Mistake(table, f"There is no table [{table}]. {_choices(table, known)}")
        for key in keys:
            if key not in known[table]:
                unknown = f"[{table}] has no key {key}. {_choices(key, known[table])}"
                raise _Mistake(key, _misplaced(key) or unknown)


def _costs(costs: dict[str, Any]) -> dict[str, float]:
    for name, cost in costs.items():
        if type(cost) not in (int, float) or not 0 <= cost <= 10:
            raise _Mistake(name, f"The cost of {name} is a number from 0 to 10, not {cost!r}.")
    return costs


def _address(tables: Mapping[str, Any]) -> str:
    try:
        return for_pip(str(tables["install_from"])) if tables.get("install_from") else ""
    except ValueError as error:
        raise _Mistake("install_from", f"It {error}") from None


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
    if key in TOP_KEYS:
        return f"{key} belongs at the top, above the first [table]."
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
        return f"Cannot read {line[:60]!r}. Write [rules], [costs] or [weights]."
    close = get_close_matches(re.split(r"[\s=:]", line)[0], list(_EXAMPLES), n=1)
    example = _EXAMPLES[close[0]] if close else "key = value, or begin a comment with #"
    return f"Cannot read {line[:60]!r}. Write, for example, {example}."


def _line_of(key: str, lines: list[str]) -> int:
    setting = re.compile(rf"[^#]*(?<![\w-]){re.escape(key)}[\"']?\s*[=.\]]")
    return next((number for number, line in enumerate(lines, 1) if setting.match(line)), 1)
