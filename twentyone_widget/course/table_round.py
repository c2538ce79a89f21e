"""Lesson 08: one round of the table game, which the student builds from a plan of stubs."""

from twentyone_widget.checks.functions import (
    AnyFunction,
    Attempt,
    CheckResult,
    Difference,
    Failure,
    PrintingExercise,
    Symptom,
)
from twentyone_widget.checks.functions.causes import explain
from twentyone_widget.checks.games import Verdict
from twentyone_widget.checks.plans import TABLE_SPEC
from twentyone_widget.course.games import TableGame
from twentyone_widget.student_code.reading import functions_reached, is_blank
from twentyone_widget.student_code.running import RUNAWAY_ENDINGS, Ending

# For each of the lesson's numbered rules, the ids of the marker's rules that show it is kept.
MARKER_RULES = {
    1: {"deal", "turns"},
    2: {"deal"},
    3: {"deal"},
    4: {"threshold"},
    5: {"deal", "turns"},  # "deal" also checks that no card of the list is skipped
    6: {"pass"},
    7: {"pass", "turns"},
    8: {"winner", "bust", "tie"},
    9: {"winner"},
    10: {"totals"},
}


class RoundExercise(PrintingExercise):
    """`play_round`. Its helpers are written in any order, so some of them may still be stubs."""

    def compare(self, actual: Attempt, expected: Attempt) -> Difference | None:
        """Report a crash before any wrong line, since a stub is expected to print wrong lines."""
        if actual.run.error and actual.run.error.kind is Ending.ERROR:
            return Difference(Ending.ERROR)
        return super().compare(actual, expected)

    def explained(self, failure: Failure) -> CheckResult:
        """Explain the failure first, and only then list the helpers that are still stubs."""
        result = self.result_for(explain(self, failure, ready=[]))
        helpers = functions_reached(failure.function)[1:]
        blank = [f"`{helper.__name__}`" for helper in helpers if is_blank(helper)]
        if blank:
            result.message += f"\nThese have no body yet: {', '.join(blank)}."
        return result

    def remark(self, function: AnyFunction, result: CheckResult) -> str:
        """Return the rules that a failing round keeps so far, and those that it may break."""
        if result or result.mistake in (Symptom.NOT_ATTEMPTED, Symptom.BORROWED, *RUNAWAY_ENDINGS):
            return ""
        behaviour = TableGame.one_round(function).behaviour(result)
        if any(rule.id == "other" for rule in behaviour.rules):
            return ""  # the marker's games do not show the fault, so every rule would look kept
        kept_ids = {rule.id for rule in behaviour.having(Verdict.KEPT)}
        broken_ids = {rule.id for rule in behaviour.broken}
        kept = []
        suspected = []
        for rule in TABLE_SPEC.rules:
            ids = MARKER_RULES[rule.number]
            if ids <= kept_ids:
                kept.append(f"✓ {rule.number}. {rule.words}")
            elif ids & broken_ids and rule.number > 1:  # rule 1 only names the players
                suspected.append(f"? {rule.number}. {rule.words}")
        lines = [f"Rules kept so far: {len(kept)} of {len(MARKER_RULES)}.", *kept]
        if suspected:
            lines += ["Your program breaks at least one of these rules:", *suspected]
        return "\n".join(lines)
