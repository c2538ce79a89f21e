"""The table game's exercises: a round that grows from a plan of stubs, and then the whole game."""

from twentyone_widget.checks.functions import (
    Attempt,
    Difference,
    Exercise,
    Failure,
    Function,
    Step,
    Symptom,
    Verdict,
)
from twentyone_widget.checks.functions.causes import explain
from twentyone_widget.checks.games import Ruling
from twentyone_widget.checks.plans import TABLE_GAME
from twentyone_widget.course.games import TableGame, verdict_from
from twentyone_widget.student_code.reading import functions_reached, is_blank
from twentyone_widget.student_code.running import RUNAWAYS, Ending, simply_called

# For each of the lesson's numbered rules, the marker's that show it kept.
SHOWN_BY = ["deal turns", "deal", "deal", "threshold", "turns", "pass", "pass turns"]
SHOWN_BY += ["winner bust tie", "winner", "totals"]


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
        found = TableGame.one_round(function).behaviour(verdict)
        if any(rule.id == "other" for rule in found.rules):
            return ""  # no rule's own games show the fault, so a count would say that all is well
        shown = {rule.id for rule in found.having(Ruling.KEPT)}
        rules = zip(TABLE_GAME.rules, SHOWN_BY, strict=True)
        kept = [f"✓ {rule.number}. {rule.words}" for rule, ids in rules if {*ids.split()} <= shown]
        return "\n".join([f"Rules kept so far: {len(kept)} of {len(SHOWN_BY)}.", *kept])


class Joined(Exercise):
    """It makes its own cards, so there is no model to compare it with. A referee judges it."""

    def judge(self, function: Function, seed: int) -> Verdict:
        return verdict_from(TableGame(simply_called(function)).found, self.name)
