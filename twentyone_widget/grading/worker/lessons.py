"""Marking a lesson's notebook, with the checks that the student ran in it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import mean

from twentyone_widget.checks.design import Review, assess
from twentyone_widget.checks.functions import AnyFunction, CheckResult, Symptom
from twentyone_widget.course.exercises import EXERCISES, game_in, is_a_game
from twentyone_widget.course.games import LIBRARY
from twentyone_widget.course.lesson import Lesson
from twentyone_widget.grading.deductions import (
    add_exercise,
    add_game,
    add_review,
    hold_if_zero,
    weigh,
)
from twentyone_widget.grading.jobs import Reply
from twentyone_widget.grading.marks import Deduction, FileResult
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.worker.notebook import Begin, Notebook
from twentyone_widget.student_code.reading import Source, from_sources, is_blank, references_from

_DID_NOT_RUN = (Symptom.SYNTAX_ERROR, Symptom.STOPPED)
_NOT_THEIR_WORK = (Symptom.NOT_ATTEMPTED, Symptom.BORROWED, *_DID_NOT_RUN)


def mark_lesson(
    path: Path, source: Source, lesson: Lesson, settings: Settings, begin: Begin
) -> Reply:
    """Behaviour is the mean over the exercises, of which only a whole game can be partly right."""
    notebook = Notebook(source, lesson, lesson.names, begin)
    result = FileResult(lesson.name, path.name, is_lesson=True, code=notebook.cells)
    # Each message that can quote a value is written before any unseen case is tried.
    verdicts = {
        name: check_exercise(notebook, name, partial(exercise.check, seed=settings.seed), begin)
        for name, exercise in lesson.exercises.items()
    }
    for name, own in lesson.teachers.items():
        if own.unseen and verdicts.get(name):
            verdicts[name] = check_exercise(notebook, name, own.judge_unseen, begin)

    scores, reviews, designs = [], [], []
    for name, exercise in lesson.exercises.items():
        verdict = verdicts[name]
        prefix = f"{name}: " if len(lesson.names) > 1 else ""
        score, review, game = 0.0, None, None
        is_students = verdict.mistake not in _NOT_THEIR_WORK
        if is_a_game(exercise) and is_students and begin(f"the marks for {name}"):
            notebook.go_back_to(notebook.judged[name])
            game = game_in(exercise, notebook.names[name])
        if game:
            add_exercise(result, name, verdict, is_charged=False)
            rules = game.behaviour(verdict).costing(settings.costs[game.name])
            add_game(result, rules, verdict, prefix, partial(_replay, name))
            hold_if_zero(result, rules, f"{name} in {path.name}")
            score = rules.score
            with suppress(ValueError):  # it has no def to read, as a lambda has none
                review = game.review()
        else:
            add_exercise(result, name, verdict, is_charged=True)
        scores.append(10 if verdict else score)
        if review:
            reviews.append(review)
            designs.append(review.score)
            add_review(result, review, prefix)
        elif is_a_game(exercise):
            designs.append(0)
            words = "A game that is missing, or that does not run, earns nothing for design."
            result.deductions.append(Deduction(10, f"{prefix}Design", [words], is_design=True))

    if not designs and any(exercise.uses for exercise in lesson.exercises.values()):
        review = _review_of_helpers(source, path.name, lesson, verdicts)
        reviews.append(review)
        designs.append(review.score)
        add_review(result, review)
    result.behaviour = mean(scores)
    result.design = int(mean(designs) + 0.5) if designs else None
    did_not_run = [each for each in verdicts.values() if each.mistake in _DID_NOT_RUN]
    if did_not_run and result.behaviour == 0:
        result.held = f"{path.name} would get 0 for behaviour. {did_not_run[0].message}"
    if not result.held:
        weigh(result, settings.assignment.design_share)
    return Reply(result, reviews)


def check_exercise(
    notebook: Notebook, name: str, judge: Callable[[AnyFunction], CheckResult], begin: Begin
) -> CheckResult:
    """A later scratch cell does not spoil an answer, and a later correction still counts."""
    versions = notebook.versions(name)
    broken = [cell for cell in notebook.source.cells if cell.error and cell.defines(name)]
    if broken and all(is_blank(names[name]) for names in versions):
        message = f"The cell with {name} does not run. {broken[-1].error}"
        return CheckResult(False, message, Symptom.SYNTAX_ERROR)
    if not versions:
        message = f"{name} is not attempted: no function has exactly that name."
        return CheckResult(False, message, Symptom.NOT_ATTEMPTED)
    if not begin(name):
        return stopped(name)
    tried: dict[tuple[int, ...], CheckResult] = {}
    for names in versions:
        notebook.go_back_to(names)
        key = id(names[name]), *(id(holder.value) for holder in references_from(names[name]))
        if key not in tried:
            tried[key] = judge(names[name])
        if tried[key]:
            notebook.judged[name] = names
            return tried[key]
    notebook.judged[name] = versions[0]
    return next(iter(tried.values()))


def stopped(name: str) -> CheckResult:
    message = f"{name} was stopped: it took too long or too much memory, or ended Python itself."
    return CheckResult(False, message, Symptom.STOPPED)


def _replay(name: str, cards: str) -> str:
    if name == "play_round":
        return f"To see it, run:\n    play_round([{cards.replace(' ', ', ')}])"
    return f'To play it yourself, run this in a notebook:\n    play(program={name}, deck="{cards}")'


def _review_of_helpers(
    source: Source, file: str, lesson: Lesson, verdicts: dict[str, CheckResult]
) -> Review:
    """Review the exercises by reading, and scale the mark by how many call their helper."""
    program = from_sources({file: source}, LIBRARY)
    written = [name for name in verdicts if verdicts[name].mistake not in _NOT_THEIR_WORK]
    functions = {name: program.functions[name] for name in written if name in program.functions}
    asked = [name for name, exercise in lesson.exercises.items() if exercise.uses]
    reasons = []
    for name in asked:
        helpers = EXERCISES[name].uses
        if name not in functions:
            reasons.append(
                f"{name} has no code of yours that runs, so it earns nothing for design."
            )
            continue
        reached = program.reached([functions[name]])
        if not any(callee in helpers for each in reached for callee in program.callees(each)):
            reasons.append(f"{name} does not call {helpers[0]}.")
    review = assess(program, program.reached(functions.values()))
    return review.scaled(1 - len(reasons) / len(asked), " ".join(reasons))
