"""A teacher's own assignment: its game, its rules and their costs, and the weights of its marks.

Start at `Assignment`. The rest of this module reads assignment.toml, and explains any mistake in
it. A *table* here is a part of that TOML file, such as [rules].
"""

import math
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from twentyone_widget.checks.games import COSTS, TABLE_RULES, classic_rules_for
from twentyone_widget.classic import STANDARD, HouseRules
from twentyone_widget.course.editions import pip_address
from twentyone_widget.course.lesson import LESSON_OF_GAME
from twentyone_widget.support.files import decode_text

FILE_NAME = "assignment.toml"
_TOP_KEYS = ["game", "install_from"]
_TABLE_KEYS = {
    "rules": [rule.name for rule in fields(HouseRules)],
    "weights": ["behaviour", "design"],
}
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
    """What assignment.toml says. `Assignment()` is the usual homework."""

    house: HouseRules = STANDARD
    design_share: float = 0.5  # the part of the mark that is for design. The rest is for behaviour
    game: str = "classic"
    costs: Mapping[str, float] = field(default_factory=dict)  # only those that the teacher set
    install_from: str = field(default="", compare=False)  # only the hand-out uses it

    @property
    def lesson(self) -> str:
        """Return the name of the lesson that ends in the same game."""
        return LESSON_OF_GAME[self.game]

    @property
    def rules(self) -> dict[str, str]:
        """Return the sentence that states each rule, by the rule's name."""
        return TABLE_RULES if self.game == "table" else classic_rules_for(self.house)

    def marks_for_rule(self, name: str) -> float:
        """Return what a rule costs on the scale of the final mark, which is out of 100."""
        cost = self.costs.get(name, COSTS[self.game][name])
        return round(10 * cost * (1 - self.design_share), 2)

    def marks_for_design(self, cost: float) -> float:
        """Return what a design cost out of 10 takes from the final mark, which is out of 100."""
        return round(10 * cost * self.design_share, 2)

    @property
    def tables(self) -> dict[str, Any]:
        """Return the assignment in the form of its TOML file, without the usual values."""
        changed_rules = asdict(self.house).items() - asdict(STANDARD).items()
        design = round(100 * self.design_share, 4)
        weights = {"behaviour": round(100 - design, 4), "design": design} if design != 50 else {}
        tables = {
            "game": self.game,
            "rules": dict(sorted(changed_rules)),
            "weights": weights,
            "costs": dict(self.costs),
        }
        return {name: table for name, table in tables.items() if table}

    def describe_weights(self) -> str:
        design = round(100 * self.design_share, 1)
        return f"Behaviour counts {100 - design:g}% and design {design:g}%."

    def __str__(self) -> str:
        rules = self.house.changes or "The rules are the usual ones."
        costs = [
            f"The rule {name} costs {self.marks_for_rule(name):g} marks."
            for name in self.costs
            if name in COSTS[self.game]
        ]
        return " ".join([rules, *costs, self.describe_weights()])


class _SettingError(ValueError):
    """A mistake in an assignment. `key` names the key or the table, so we can find its line."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def read_assignment(path: Path) -> Assignment:
    """Read an assignment.toml, or raise a ValueError that names the line with a mistake."""
    text = decode_text(path.read_bytes(), str(path))
    lines = text.split("\n")
    try:
        return assignment_from_tables(tomllib.loads(text + "\n"))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        last_line = len(text.rstrip().split("\n"))
        line_number = int(place[1]) if place else last_line
        reason = _explain_bad_toml(lines[line_number - 1].strip(), str(error))
    except _SettingError as error:
        line_number = _line_number_of(error.key, lines)
        reason = str(error)
    raise ValueError(f"{path}, line {line_number}: {reason}")


def assignment_from_tables(tables: Mapping[str, Any]) -> Assignment:
    """Return the assignment that this parsed TOML describes. Missing keys get the usual values."""
    game = tables.get("game", Assignment.game)
    if game not in list(LESSON_OF_GAME):  # a list, because `game` may be unhashable
        raise _SettingError("game", f'game must be "classic" or "table", not {game!r}.')
    cost_keys = [*Assignment(game=game).rules, "other"]
    _check_keys(tables, _TABLE_KEYS | {"costs": cost_keys})
    house = _read_house_rules(tables.get("rules", {}))
    design_share = _read_design_share(tables.get("weights", {}))
    if game == "table" and house != STANDARD:
        message = "[rules] is for the classic game. The table game has no dealer's hand."
        raise _SettingError("rules", message)
    costs = tables.get("costs", {})
    _check_costs(costs)
    return Assignment(house, design_share, game, costs, _read_install_address(tables))


def _check_keys(tables: Mapping[str, Any], known_keys: Mapping[str, list[str]]) -> None:
    """Check that each table and key is one that we know, and that it is in the right place."""
    for name, table in tables.items():
        if name in _TOP_KEYS:
            continue
        if not isinstance(table, dict):
            message = _where_it_belongs(name) or "Begin with [rules], [costs] or [weights]."
            raise _SettingError(name, message)
        if name not in known_keys:
            raise _SettingError(name, f"There is no table [{name}]. {_suggest(name, known_keys)}")
        for key in table:
            if key not in known_keys[name]:
                unknown = f"[{name}] has no key {key}. {_suggest(key, known_keys[name])}"
                raise _SettingError(key, _where_it_belongs(key) or unknown)


def _check_costs(costs: dict[str, Any]) -> None:
    for name, cost in costs.items():
        if type(cost) not in (int, float) or not 0 <= cost <= 10:
            message = f"The cost of {name} must be a number from 0 to 10, not {cost!r}."
            raise _SettingError(name, message)


def _read_install_address(tables: Mapping[str, Any]) -> str:
    address = tables.get("install_from")
    try:
        return pip_address(str(address)) if address else ""
    except ValueError as error:
        raise _SettingError("install_from", f"It {error}") from None


def _read_house_rules(rules: dict[str, Any]) -> HouseRules:
    for key, value in rules.items():  # one at a time, so that we know which key is wrong
        try:
            HouseRules(**{key: value})
        except ValueError as error:
            raise _SettingError(key, str(error)) from None
    return HouseRules(**rules)


def _read_design_share(weights: dict[str, Any]) -> float:
    if not weights:
        return Assignment.design_share
    for key, value in weights.items():
        if type(value) not in (int, float) or not 0 <= value < math.inf:
            raise _SettingError(key, f"{key} is a number, 0 or more, such as 50, not {value!r}.")
    if len(weights) == 1 or not any(weights.values()):
        raise _SettingError("weights", "Give both behaviour and design, and at least one above 0.")
    return float(weights["design"] / sum(weights.values()))


def _where_it_belongs(key: str) -> str:
    """Return a sentence on where this key goes in the file, or "" if we do not know the key."""
    if key in _TOP_KEYS:
        return f"{key} belongs at the top, above the first [table]."
    for table, keys in _TABLE_KEYS.items():
        if key in keys:
            return f"{key} belongs under [{table}]."
    return ""


def _suggest(unknown: str, known: Iterable[str]) -> str:
    closest = get_close_matches(unknown.lower(), known, n=1)
    return f"Did you mean {closest[0]}?" if closest else f"Choose from {', '.join(known)}."


def _explain_bad_toml(line: str, parser_message: str) -> str:
    """Return advice on a line that is not valid TOML."""
    quoted = repr(line[:60])
    if "overwrite" in parser_message or "twice" in parser_message:
        return f"{quoted} repeats a name from an earlier line. Keep only one."
    if line.startswith("["):
        return f"Cannot read {quoted}. Write [rules], [costs] or [weights]."
    first_word = re.split(r"[\s=:]", line)[0]
    closest = get_close_matches(first_word, _EXAMPLES, n=1)
    example = _EXAMPLES[closest[0]] if closest else "key = value, or begin a comment with #"
    return f"Cannot read {quoted}. Write, for example, {example}."


def _line_number_of(key: str, lines: list[str]) -> int:
    """Return the number of the first line that sets this key or begins this table, or else 1."""
    setting = re.compile(rf"[^#]*(?<![\w-]){re.escape(key)}[\"']?\s*[=.\]]")
    return next((number for number, line in enumerate(lines, 1) if setting.match(line)), 1)
