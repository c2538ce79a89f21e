"""The mark for behaviour. It starts at 10, and each rule that is not kept takes its cost away.

A rule is kept only if a game shows that it is. One mistake can hide another: if the dealer never
draws, no game can show what happens when the dealer goes bust. That rule is then "not judged".
It costs as much as a broken rule, because otherwise one more mistake could raise the mark.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from textwrap import indent

from twentyone_widget.student_code.running import RunError

FULL_MARKS = 10
OTHER_RULE = "Rarer hands and longer games are right too."
MAX_QUOTED = 26  # lines of a log

# A mistake costs 3 if it makes most hands go wrong, and as little as 0.5 if it is rare or harmless.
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
    message: str = ""  # a game that breaks the rule, or why the rule is not judged
    cards: str = ""  # that game's deck, to play it again
    is_a_crash: bool = False

    @classmethod
    def broken(cls, message: str, cards: str = "", is_a_crash: bool = False) -> "RuleResult":
        return cls(Verdict.BROKEN, message, cards, is_a_crash)

    @classmethod
    def not_judged(cls, why: str = "No game got far enough to test this rule.") -> "RuleResult":
        return cls(Verdict.NOT_JUDGED, why)


KEPT = RuleResult(Verdict.KEPT)


@dataclass(frozen=True)
class JudgedRule:
    """One rule of a game, with its cost and its result."""

    id: str  # such as "dealer-bust"
    words: str  # the sentence that states the rule
    cost: float
    result: RuleResult = KEPT

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict


@dataclass(frozen=True)
class Behaviour:
    """The verdict on every rule of a game, for one program."""

    rules: list[JudgedRule]
    stopped_short: str = ""  # the crash or the log, if every game stops before some of the rules
    attention: str = ""  # why a person must mark it

    @classmethod
    def of(
        cls,
        game: str,
        sentences: Mapping[str, str],
        results: Mapping[str, RuleResult],
        hidden_by: Mapping[str, str],
        stopped_short: str = "",
    ) -> "Behaviour":
        """Join each rule's sentence, cost and result. A rule with no result is not judged.

        `hidden_by` names, for each rule, the other rules that can hide it. If a rule is not judged
        and one of those is broken, the student is told to fix that one first.
        """
        broken = {name for name, result in results.items() if result.verdict is Verdict.BROKEN}
        rules = []
        for name, sentence in sentences.items():
            result = results.get(name, RuleResult.not_judged())
            causes = [other for other in hidden_by.get(name, "").split() if other in broken]
            if result.verdict is Verdict.NOT_JUDGED and causes:
                result = RuleResult.not_judged(f'First fix the rule "{sentences[causes[0]]}"')
            rules.append(JudgedRule(name, sentence, COSTS[game][name], result))
        return cls(rules, stopped_short)

    @classmethod
    def for_a_person(cls, game: str, sentences: Mapping[str, str], reason: object) -> "Behaviour":
        """Return a mark with no rule judged, for a program that a person must look at."""
        not_judged = RuleResult.not_judged("We could not follow what the program does.")
        behaviour = cls.of(game, sentences, dict.fromkeys(sentences, not_judged), {})
        return replace(behaviour, attention=str(reason))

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
        """Return the mark out of 10. It is 0 if no rule is kept, however little the rules cost."""
        lost = sum(rule.cost for rule in self.broken + self.not_judged)
        return max(FULL_MARKS - lost, 0) if self.having(Verdict.KEPT) else 0


def describe_crash(error: RunError) -> str:
    """Return the error and its line, as a sentence about the program."""
    return str(error.about("Your program"))


def quoted_log(printed: str) -> str:
    """Return a sentence with the last lines that a program printed."""
    lines = [line[:120] for line in printed.strip("\n").splitlines()[-MAX_QUOTED:]]
    if not lines:
        return "Your program printed nothing."
    return "This is what your program printed:\n" + indent("\n".join(lines), "    ")
