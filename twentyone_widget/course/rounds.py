"""Lesson 08's exercise: a round of the table game, which grows from a plan of stubs."""

from twentyone_widget.behaviour import Ruling
from twentyone_widget.checks import Attempt, Difference, Failure, Function, Step, Symptom, Verdict
from twentyone_widget.checks.causes import explain
from twentyone_widget.course.games import TableGame
from twentyone_widget.reading import functions_reached, is_blank
from twentyone_widget.running import RUNAWAYS, Ending


class Round(Step):
    """Its helpers may be written in any order, so stubs and their odd lines are expected."""

    def compare(self, theirs: Attempt, model: Attempt) -> Difference | None:
        if theirs.run.error and theirs.run.error.kind is Ending.ERROR:
            return Difference(Ending.ERROR)
        return super().compare(theirs, model)

    def explained(self, failure: Failure) -> Verdict:
        verdict = self.verdict_on(explain(self, failure, ready=[]))
        helpers = functions_reached(failure.function)[1:]
        blank = [helper.__name__ for helper in helpers if is_blank(helper)]
        if blank:
            verdict.message += f"\nStill without a body: {', '.join(blank)}."
        return verdict

    def remark(self, function: Function, verdict: Verdict) -> str:
        """The rules that it keeps so far."""
        if verdict or verdict.mistake in (Symptom.NOT_ATTEMPTED, Symptom.BORROWED, *RUNAWAYS):
            return ""
        found = TableGame(function).behaviour(verdict)
        if any(rule.id == "other" for rule in found.rules):
            return ""  # no rule's own games show the fault, so a count would say that all is well
        counted = [rule for rule in found.rules if rule.cost >= 1]
        kept = [f"✓ {rule.words}" for rule in counted if rule.verdict == Ruling.KEPT]
        return "\n".join([f"Rules kept so far: {len(kept)} of {len(counted)}.", *kept])
