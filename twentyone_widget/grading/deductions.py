"""Writing what the checks found into a `FileResult`, with a deduction for each loss.

The `add_` functions give each deduction a cost out of 10. `scale_deductions` comes last, and turns
those costs into marks out of 100.
"""

from collections.abc import Callable

from twentyone_widget.checks.design import Review
from twentyone_widget.checks.functions import CheckResult, Symptom, label_of
from twentyone_widget.checks.games import Behaviour, Verdict
from twentyone_widget.grading.marks import (
    Deduction,
    FileResult,
    SavedExercise,
    SavedFinding,
    SavedRule,
)
from twentyone_widget.student_code.running import Ending

# The headings in `FileResult.sections`. Folders of marks store them, so they must not change.
SAMPLE_HEADING = "Beside the sample solution"
RIGHT_HEADING = "What is right"
STRUCTURE_HEADING = "How it is built"

# What the class page tells the teacher to teach again, for each kind of finding.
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


def add_exercise(
    result: FileResult, name: str, check_result: CheckResult, *, deduct_if_wrong: bool
) -> None:
    """Record an exercise's point. A whole game gets its deductions from `add_game` instead."""
    result.exercises.append(SavedExercise(name, check_result.passed, check_result.message))
    if check_result.passed and result.is_lesson:
        result.sections.setdefault(RIGHT_HEADING, []).append(f"ok: {check_result}")
    if deduct_if_wrong and not check_result.passed:
        explanation = list(check_result.feedback().parts)
        topic = check_result.for_the_teacher or exercise_topic(name, check_result.mistake)
        result.deductions.append(Deduction(10, f"NOT YET: {name}", explanation, topic))
        if check_result.for_the_teacher:
            result.for_the_teacher.append(check_result.for_the_teacher)


def exercise_topic(name: str, mistake: str | None) -> str:
    """Return what the class page says of this mistake, or "" if there is nothing to teach again."""
    if mistake == Symptom.NOT_ATTEMPTED:
        return ""
    if mistake is None or mistake in _NO_CAUSE:
        return f"{name}: it is wrong, for various reasons."
    return f"{name}: students {label_of(mistake)}."


def add_game(
    result: FileResult,
    behaviour: Behaviour,
    check_result: CheckResult,
    prefix: str,
    how_to_replay: Callable[[str], str],
) -> None:
    """Record the verdict on each rule of a whole game, and deduct for the rules that are not kept.

    `prefix` names the game in a lesson that has several exercises. `how_to_replay` takes some
    cards, and returns the instructions for playing a game with them.
    """
    for rule in behaviour.rules:
        message = rule.result.message
        if behaviour.stopped_short and rule in behaviour.not_judged[:1]:
            message = behaviour.stopped_short  # we say this once, on the first rule that it affects
        is_kept = rule.verdict == Verdict.KEPT
        result.rules.append(SavedRule(rule.id, rule.words, is_kept, rule.verdict, message))
        if is_kept:
            result.sections.setdefault(RIGHT_HEADING, []).append(f"✓ {prefix}{rule.words}")
    if behaviour.attention or (check_result.passed and result.is_lesson):
        return
    result.deductions += _game_deductions(behaviour, prefix, how_to_replay)
    if not check_result.passed and _is_sample_helpful(behaviour, check_result):
        result.sections.setdefault(SAMPLE_HEADING, []).extend(check_result.feedback().parts)


def _game_deductions(
    behaviour: Behaviour, prefix: str, how_to_replay: Callable[[str], str]
) -> list[Deduction]:
    """Return a deduction for each broken rule, and one for all the rules that were not judged."""
    deductions = []
    remaining = 10.0
    for rule in sorted(behaviour.broken, key=lambda rule: -rule.cost):
        cost = min(rule.cost, remaining)  # the mark stops at 0
        remaining -= cost
        cards = rule.result.cards
        explanation = [rule.result.message, how_to_replay(cards) if cards else ""]
        title = f"{prefix}A rule is broken: {rule.words}"
        topic = rule.words if rule.cost else ""
        deductions.append(Deduction(cost, title, list(filter(None, explanation)), topic))
    if behaviour.not_judged or remaining > behaviour.score:
        # If the game stopped early, that is the first thing for the student to fix.
        place = 0 if behaviour.stopped_short else len(deductions)
        cost = remaining - behaviour.score
        deductions.insert(place, _deduction_for_unjudged_rules(behaviour, prefix, cost))
    return deductions


def _deduction_for_unjudged_rules(behaviour: Behaviour, prefix: str, cost: float) -> Deduction:
    count = len(behaviour.not_judged)
    if not count:
        return Deduction(cost, f"{prefix}We did not see your program keep any of the rules.", [])
    rules_earn = f"{count} rules earn" if count > 1 else "1 rule earns"
    title = (
        f"{prefix}{rules_earn} nothing yet. "
        "A rule earns its marks when we see your program keep it in a game."
    )
    if behaviour.stopped_short:
        return Deduction(cost, title, [behaviour.stopped_short])
    return Deduction(
        cost, title, [f"{rule.words} {rule.result.message}" for rule in behaviour.not_judged]
    )


def _is_sample_helpful(behaviour: Behaviour, check_result: CheckResult) -> bool:
    """Return whether the first line that differs from the sample tells the student anything new.

    The check types the sample's answers. Those only fit a game that is worded like the sample, or
    a game that does not start at all.
    """
    if check_result.mistake == Symptom.BROKEN_RULE:  # there is no line to show
        return False
    kept_rules = behaviour.having(Verdict.KEPT)
    if behaviour.stopped_short:
        return not kept_rules
    is_worded_like_the_sample = any(rule.id == "wording" for rule in kept_rules)
    is_explained = any(rule.result.is_a_crash or rule.id == "other" for rule in behaviour.rules)
    return is_worded_like_the_sample and not is_explained


def add_review(result: FileResult, review: Review, prefix: str = "") -> None:
    """Record the findings on a program's design, and its chart."""
    for finding in review.findings:
        saved = SavedFinding(finding.kind, finding.file, finding.line, finding.message)
        result.findings.append(saved)
    for advice in review.advice():
        topic = DESIGN_TOPICS.get(advice.kind, "") if advice.cost else ""
        deduction = Deduction(advice.cost, f"{prefix}Design", [advice.words], topic, is_design=True)
        result.deductions.append(deduction)
    result.sections.setdefault(STRUCTURE_HEADING, []).extend(review.structure())


def scale_deductions(result: FileResult, design_share: float) -> None:
    """Scale the deductions, so that they add up to the marks that were lost out of 100.

    For example, with equal weights, a behaviour of 8 loses 10 marks. The deductions for behaviour
    share those 10 in proportion to their costs.
    """
    share = 0 if result.design is None else design_share
    lost_for_behaviour = 10 * (10 - result.behaviour) * (1 - share)
    lost_for_design = 10 * (10 - (result.design or 0)) * share
    for_behaviour = [deduction for deduction in result.deductions if not deduction.is_design]
    for_design = [deduction for deduction in result.deductions if deduction.is_design]
    _scale_to(lost_for_behaviour, for_behaviour)
    _scale_to(lost_for_design, for_design)
    result.deductions = for_behaviour + for_design


def _scale_to(lost: float, deductions: list[Deduction]) -> None:
    total = sum(deduction.marks for deduction in deductions)
    if lost and not total:
        raise ValueError("marks were lost, but no deduction explains why")
    for deduction in deductions:
        deduction.marks = deduction.marks * lost / (total or 1)


def hold_if_unmarkable(result: FileResult, behaviour: Behaviour, name: str) -> None:
    """Hold a whole game for the teacher if we could not follow it, or if it earned nothing.

    One small mistake, such as a missing import, is enough to keep a right game from starting.
    """
    if behaviour.attention:
        result.held = f"{name}: {behaviour.attention}"
    elif behaviour.score == 0:
        broken = ", ".join(rule.id for rule in behaviour.broken)
        reason = behaviour.stopped_short or f"The program breaks these rules: {broken}."
        result.held = f"{name} would get 0 for behaviour. {reason}"
