"""Lesson 08: a round of the table game, which grows from a plan of stubs."""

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
from twentyone_widget.checks.plans import TABLE_GAME
from twentyone_widget.course.games import TableGame
from twentyone_widget.student_code.reading import functions_reached, is_blank
from twentyone_widget.student_code.running import RUNAWAYS, Ending

# For each of the lesson's numbered rules, the marker's that show it kept.
SHOWN_BY = ["deal turns", "deal", "deal", "threshold", "turns", "pass", "pass turns"]
SHOWN_BY += ["winner bust tie", "winner", "totals"]


class RoundExercise(PrintingExercise):
    """Its helpers may be written in any order, so stubs and their odd lines are expected."""

    def compare(self, theirs: Attempt, model: Attempt) -> Difference | None:
        if theirs.run.error and theirs.run.error.kind is Ending.ERROR:
            return Difference(Ending.ERROR)
        return super().compare(theirs, model)

    def explained(self, failure: Failure) -> CheckResult:
        verdict = self.result_for(explain(self, failure, ready=[]))
        helpers = functions_reached(failure.function)[1:]
        blank = [helper.__name__ for helper in helpers if is_blank(helper)]
        if blank:
            verdict.message += f"\nStill without a body: {', '.join(blank)}."
        return verdict

    def remark(self, function: AnyFunction, verdict: CheckResult) -> str:
        """The rules that it keeps so far, and those that it breaks."""
        if verdict or verdict.mistake in (Symptom.NOT_ATTEMPTED, Symptom.BORROWED, *RUNAWAYS):
            return ""
        found = TableGame.one_round(function).behaviour(verdict)
        if any(rule.id == "other" for rule in found.rules):
            return ""  # no rule's own games show the fault, so a count would say that all is well
        shown = {rule.id for rule in found.having(Verdict.KEPT)}
        broken = {rule.id for rule in found.broken}
        kept, faulty = [], []
        for rule, ids in zip(TABLE_GAME.rules, SHOWN_BY, strict=True):
            if {*ids.split()} <= shown:
                kept.append(f"✓ {rule.number}. {rule.words}")
            elif {*ids.split()} & broken and rule.number > 1:  # rule 1 only names the players
                faulty.append(f"? {rule.number}. {rule.words}")
        lines = [f"Rules kept so far: {len(kept)} of {len(SHOWN_BY)}.", *kept]
        if faulty:
            lines += ["It goes wrong in at least one of these:", *faulty]
        return "\n".join(lines)
