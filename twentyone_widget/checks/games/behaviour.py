"""The mark for behaviour. It starts at 10, and each rule that is not kept takes its cost away.

A rule is kept only if a run shows it. One slip can hide another, and no marker that only watches
can see through that. So a rule that is not judged costs as much as a broken one, and a further slip
cannot raise the mark.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from textwrap import indent

from twentyone_widget.student_code.running import RunError

FULL_MARKS = 10
OTHER = "Rarer hands and longer games are right too."
MOST_QUOTED = 26  # lines of a log

# Costs follow harm: 3 for a slip that spoils most hands, down to 0.5 for a rare or harmless one.
# "round" is lesson 08, which is one round of the table game.
COSTS: dict[str, dict[str, float]] = {
    "classic": {
        **dict.fromkeys(["faces", "higher", "money"], 3),
        **dict.fromkeys(["hidden", "bust", "dealer", "dealer-bust"], 2),
        **dict.fromkeys(
            ["start", "shuffle", "deal", "draw", "after-bust", "aces", "tie", "end"], 1
        ),
        **dict.fromkeys(["soft", "twenty-one", "seed", "wording", "other"], 0.5),
    },
    "table": {
        **dict.fromkeys(["winner", "totals"], 3),
        **dict.fromkeys(["hidden", "turns", "pass", "answers", "bust", "rounds"], 2),
        **dict.fromkeys(["deal", "tie", "cards"], 1),
        "wording": 0.5,
    },
    "round": {
        **dict.fromkeys(["winner", "totals"], 3),
        **dict.fromkeys(["threshold", "turns", "pass", "bust"], 2),
        **dict.fromkeys(["deal", "tie"], 1),
        **dict.fromkeys(["wording", "other"], 0.5),
    },
}


class Verdict(StrEnum):
    KEPT = "kept"
    BROKEN = "broken"
    NOT_JUDGED = "not-judged"


@dataclass(frozen=True)
class RuleResult:
    """What the games showed of one rule."""

    verdict: Verdict
    message: str = ""  # a game that shows it broken, or why it is not judged
    cards: str = ""  # that game's deck, to play it again
    is_a_crash: bool = False

    @classmethod
    def broken(cls, message: str, cards: str = "", is_a_crash: bool = False) -> "RuleResult":
        return cls(Verdict.BROKEN, message, cards, is_a_crash)

    @classmethod
    def not_shown(cls, why: str = "No game got far enough to show it.") -> "RuleResult":
        return cls(Verdict.NOT_JUDGED, why)


KEPT = RuleResult(Verdict.KEPT)


@dataclass(frozen=True)
class JudgedRule:
    id: str
    words: str
    cost: float
    result: RuleResult = KEPT

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict


@dataclass(frozen=True)
class Behaviour:
    rules: list[JudgedRule]
    stopped_short: str = ""  # the crash or the log, if every game stops before some of the rules
    attention: str = ""  # why a person must mark it

    @classmethod
    def of(
        cls,
        game: str,
        words: Mapping[str, str],
        found: Mapping[str, RuleResult],
        needs: Mapping[str, str],
        stopped_short: str = "",
    ) -> "Behaviour":
        """Gather the judgements. `needs` gives, for each rule, the others that can hide it."""
        rules = []
        for name in words:
            judgement = found.get(name, RuleResult.not_shown())
            hiding = [each for each in needs.get(name, "").split() if each in found]
            broken = [each for each in hiding if found[each].verdict is Verdict.BROKEN]
            if judgement.verdict is Verdict.NOT_JUDGED and broken:
                judgement = RuleResult.not_shown(f'First fix the rule "{words[broken[0]]}"')
            rules.append(JudgedRule(name, words[name], COSTS[game][name], judgement))
        return cls(rules, stopped_short)

    @classmethod
    def for_a_person(cls, game: str, words: Mapping[str, str], reason: object) -> "Behaviour":
        found = dict.fromkeys(words, RuleResult.not_shown("The program could not be followed."))
        return replace(cls.of(game, words, found, {}), attention=str(reason))

    def costing(self, costs: Mapping[str, float]) -> "Behaviour":
        """Return the same verdicts, with other costs for some rules."""
        rules = [replace(rule, cost=costs.get(rule.id, rule.cost)) for rule in self.rules]
        return replace(self, rules=rules)

    def having(self, verdict: Verdict) -> list[JudgedRule]:
        return [rule for rule in self.rules if rule.verdict == verdict]

    @property
    def broken(self) -> list[JudgedRule]:
        return self.having(Verdict.BROKEN)

    @property
    def not_judged(self) -> list[JudgedRule]:
        return self.having(Verdict.NOT_JUDGED)

    @property
    def score(self) -> float:
        """A game that keeps no rule earns nothing, however cheap the rules are."""
        lost = sum(rule.cost for rule in self.broken + self.not_judged)
        return max(FULL_MARKS - lost, 0) if self.having(Verdict.KEPT) else 0


def crash(error: RunError) -> str:
    """Return the error and its line, as a sentence about the program."""
    return str(error.about("Your program"))


def quoted_log(printed: str) -> str:
    """Return a sentence with the last lines that a program printed."""
    lines = [line[:120] for line in printed.strip("\n").splitlines()[-MOST_QUOTED:]]
    if not lines:
        return "It printed nothing."
    return "This is what it printed:\n" + indent("\n".join(lines), "    ")
