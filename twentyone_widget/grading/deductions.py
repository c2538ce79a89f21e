"""Writing what the checks found into a `FileResult`, with a deduction for each loss.

The `add_` functions give each deduction a cost out of 10. `weigh` comes last, and turns those
costs into marks out of 100.
"""

from collections.abc import Callable
from dataclasses import replace

from twentyone_widget.checks.design import Review
from twentyone_widget.checks.functions import CheckResult, Symptom, label_of
from twentyone_widget.checks.games import Behaviour, Verdict
from twentyone_widget.grading.marks import (
    Deduction,
    FileResult,
    SavedDesign,
    SavedExercise,
    SavedRule,
)
from twentyone_widget.student_code.running import Ending

BESIDE_THE_SAMPLE = "Beside the sample solution"
RIGHT = "What is right"
STRUCTURE = "How it is built"

DESIGN_TOPICS = {
    "job-without-function": "Design: give each job a function of its own.",
    "long-function": "Design: keep each function short.",
    "does-most": "Design: keep each function short.",
    "top-level-code": "Design: do the work inside functions.",
    "global-state": "Design: pass values as parameters, and not in global variables.",
    "few-parameters": "Design: use parameters and return results.",
    "chained-parts": "Design: return to the caller, and do not call the next step.",
    "recursion-as-loop": "Design: repeat with a loop, and not by a function that calls itself.",
    "duplicate-code": "Design: write a function in place of copied code.",
    "poor-name": "Design: choose names that say what things are.",
    "helper-not-used": "Design: call the helper that the lesson gave.",
}
# These say that an answer is wrong but not why, so students who share one have little in common.
_NO_CAUSE = (Symptom.WRONG_ANSWER, Symptom.WRONG_TRANSCRIPT, Symptom.BROKEN_RULE, Ending.ERROR)


def add_exercise(result: FileResult, name: str, verdict: CheckResult, is_charged: bool) -> None:
    """Record an exercise's point. A whole game is charged rule by rule instead."""
    result.exercises.append(SavedExercise(name, verdict.passed, verdict.message))
    if verdict and result.is_lesson:
        result.sections.setdefault(RIGHT, []).append(f"ok: {verdict}")
    if is_charged and not verdict:
        explanation = list(verdict.feedback().parts)
        topic = verdict.for_the_teacher or exercise_topic(name, verdict.mistake)
        result.for_the_teacher += filter(None, [verdict.for_the_teacher])
        result.deductions.append(Deduction(10, f"NOT YET: {name}", explanation, topic))


def exercise_topic(name: str, mistake: str | None) -> str:
    if mistake == Symptom.NOT_ATTEMPTED:
        return ""
    if mistake is None or mistake in _NO_CAUSE:
        return f"{name}: it is wrong, for various reasons."
    return f"{name}: students {label_of(mistake)}."


def add_game(
    result: FileResult,
    game: Behaviour,
    verdict: CheckResult,
    prefix: str,
    replay: Callable[[str], str],
) -> None:
    """Record each rule of a whole game. `replay` says how to play a game with given cards."""
    for rule in game.rules:
        is_first = game.stopped_short and rule in game.not_judged[:1]
        message = game.stopped_short if is_first else rule.result.message
        is_kept = rule.verdict == Verdict.KEPT
        result.rules.append(SavedRule(rule.id, rule.words, is_kept, rule.verdict, message))
        if is_kept:
            result.sections.setdefault(RIGHT, []).append(f"✓ {prefix}{rule.words}")
    if game.attention or (verdict and result.is_lesson):
        return

    left, deductions = 10.0, []
    for rule in sorted(game.broken, key=lambda rule: -rule.cost):
        cost = min(rule.cost, left)  # the mark stops at 0
        left -= cost
        cards = rule.result.cards
        explanation = [rule.result.message, replay(cards) if cards else ""]
        title, topic = f"{prefix}A rule is broken: {rule.words}", rule.words if rule.cost else ""
        deductions.append(Deduction(cost, title, list(filter(None, explanation)), topic))
    if game.not_judged or left > game.score:
        place = 0 if game.stopped_short else len(deductions)
        deductions.insert(place, _for_rules_not_shown(game, prefix, left - game.score))
    result.deductions += deductions

    if not verdict and _fits_the_sample(game, verdict):
        result.sections.setdefault(BESIDE_THE_SAMPLE, []).extend(verdict.feedback().parts)


def _for_rules_not_shown(game: Behaviour, prefix: str, cost: float) -> Deduction:
    count = len(game.not_judged)
    if not count:
        return Deduction(cost, f"{prefix}No game showed a rule that is kept.", [])
    rules = f"{count} rules earn" if count > 1 else "1 rule earns"
    title = f"{prefix}{rules} nothing yet. A rule earns its marks when a game shows it kept."
    if game.stopped_short:
        return Deduction(cost, title, [game.stopped_short])
    return Deduction(
        cost, title, [f"{rule.words} {rule.result.message}" for rule in game.not_judged]
    )


def _fits_the_sample(game: Behaviour, verdict: CheckResult) -> bool:
    """Whether the first line that differs from the sample's tells the student anything new.

    The check types the sample's answers, and those only fit a game with the sample's words, or one
    that does not get started at all.
    """
    if game.stopped_short and not game.having(Verdict.KEPT):
        return verdict.mistake != Symptom.BROKEN_RULE
    has_its_words = any(rule.id == "wording" for rule in game.having(Verdict.KEPT))
    is_told = any(rule.result.is_a_crash or rule.id == "other" for rule in game.rules)
    has_a_sample = verdict.mistake != Symptom.BROKEN_RULE
    return has_a_sample and has_its_words and not is_told and not game.stopped_short


def add_review(result: FileResult, review: Review, prefix: str = "") -> None:
    """Record the findings on a program's design, and its chart."""
    for finding in review.findings:
        found = SavedDesign(finding.kind, finding.file, finding.line, finding.message)
        result.findings.append(found)
    for advice in review.advice():
        topic = DESIGN_TOPICS.get(advice.kind, "") if advice.cost else ""
        deduction = Deduction(advice.cost, f"{prefix}Design", [advice.words], topic, is_design=True)
        result.deductions.append(deduction)
    result.sections.setdefault(STRUCTURE, []).extend(review.structure())


def weigh(result: FileResult, design_share: float) -> None:
    """Scale the deductions, so that they add up to what the two marks lack of 100."""
    share = 0 if result.design is None else design_share
    lost_for_behaviour = 10 * (10 - result.behaviour) * (1 - share)
    lost_for_design = 10 * (10 - (result.design or 0)) * share
    weighed = []
    for is_design, lost in [(False, lost_for_behaviour), (True, lost_for_design)]:
        deductions = [each for each in result.deductions if each.is_design == is_design]
        total = sum(each.marks for each in deductions)
        if lost and not total:
            raise ValueError("marks were lost, but no deduction explains why")
        weighed += [replace(each, marks=each.marks * lost / (total or 1)) for each in deductions]
    result.deductions = weighed


def hold_if_zero(result: FileResult, game: Behaviour, name: str) -> None:
    """Give a whole game to a person if no run could follow it, or if it earned nothing.

    One small slip, such as a missing import, is enough to keep a right game from starting.
    """
    if game.attention:
        result.held = f"{name}: {game.attention}"
    elif game.score == 0:
        broken = ", ".join(rule.id for rule in game.broken)
        seen = game.stopped_short or f"It breaks these rules: {broken}."
        result.held = f"{name} would get 0 for behaviour. {seen}"
