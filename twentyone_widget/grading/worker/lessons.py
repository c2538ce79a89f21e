"""Marking a lesson's notebook, with the checks that the student ran in it.

Start at `mark_lesson`.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import mean

from twentyone_widget.checks.design import Review, review_functions
from twentyone_widget.checks.functions import AnyFunction, CheckResult, Symptom
from twentyone_widget.course.exercises import EXERCISES, game_in, is_a_game
from twentyone_widget.course.games import LIBRARY
from twentyone_widget.course.lesson import Lesson
from twentyone_widget.grading.deductions import (
    add_exercise,
    add_game,
    add_review,
    hold_if_unmarkable,
    scale_deductions,
)
from twentyone_widget.grading.jobs import Reply
from twentyone_widget.grading.marks import Deduction, FileResult, mean_design
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.worker.notebook import BeginStep, NotebookRun, cell_texts
from twentyone_widget.student_code.reading import (
    Source,
    is_blank,
    program_from_sources,
    references_from,
)

_DID_NOT_RUN = (Symptom.SYNTAX_ERROR, Symptom.STOPPED)
_NO_WORK_TO_JUDGE = (Symptom.NOT_ATTEMPTED, Symptom.BORROWED, *_DID_NOT_RUN)


def mark_lesson(
    path: Path, source: Source, lesson: Lesson, settings: Settings, begin_step: BeginStep
) -> Reply:
    """Run a lesson's notebook, and mark each exercise.

    Behaviour is the mean over the exercises. Each gets 10 or 0, except that a whole game can be
    partly right. Design is the mean over the whole games. A lesson with no game gets a mark for
    design only if it asks for a helper to be called.
    """
    notebook = NotebookRun(source, lesson, lesson.names, begin_step)
    result = FileResult(lesson.name, path.name, is_lesson=True, code=cell_texts(source))
    check_results = _check_every_exercise(notebook, lesson, settings.seed)

    behaviour_scores, design_scores, reviews = [], [], []
    for name, exercise in lesson.exercises.items():
        check_result = check_results[name]
        prefix = f"{name}: " if len(lesson.names) > 1 else ""
        game = review = None
        score = 0.0
        has_work = check_result.mistake not in _NO_WORK_TO_JUDGE
        if is_a_game(exercise) and has_work and begin_step(f"the marking of {name}"):
            notebook.restore(notebook.judged_versions[name])
            game = game_in(exercise, notebook.namespace[name])
        add_exercise(result, name, check_result, deduct_if_wrong=not game)
        if game:
            behaviour = game.behaviour(check_result).costing(settings.costs[game.name])
            add_game(result, behaviour, check_result, prefix, partial(_how_to_replay, name))
            hold_if_unmarkable(result, behaviour, f"{name} in {path.name}")
            score = behaviour.score
            with suppress(ValueError):  # the game may be a lambda, which has no `def` to read
                review = game.review()
        behaviour_scores.append(10 if check_result.passed else score)
        if review:
            reviews.append(review)
            design_scores.append(review.score)
            add_review(result, review, prefix)
        elif is_a_game(exercise):
            design_scores.append(0)
            message = "A game that is missing, or that does not run, earns nothing for design."
            result.deductions.append(Deduction(10, f"{prefix}Design", [message], is_design=True))

    if not design_scores and any(exercise.uses for exercise in lesson.exercises.values()):
        review = _review_use_of_helpers(source, path.name, lesson, check_results)
        reviews.append(review)
        design_scores.append(review.score)
        add_review(result, review)
    result.behaviour = mean(behaviour_scores)
    result.design = mean_design(design_scores)
    not_run = [checked for checked in check_results.values() if checked.mistake in _DID_NOT_RUN]
    if not_run and result.behaviour == 0:
        result.held = f"{path.name} would get 0 for behaviour. {not_run[0].message}"
    if not result.held:
        scale_deductions(result, settings.assignment.design_share)
    return Reply(result, reviews)


def _check_every_exercise(
    notebook: NotebookRun, lesson: Lesson, seed: int
) -> dict[str, CheckResult]:
    """Check each exercise, and then try those that pass on the teacher's unseen cases.

    The unseen cases come last, so that no message can quote a value that one of them left behind.
    """
    check_results = {
        name: check_exercise(notebook, name, partial(exercise.check, seed=seed))
        for name, exercise in lesson.exercises.items()
    }
    for name, teacher_exercise in lesson.teacher_exercises.items():
        if teacher_exercise.unseen and check_results.get(name):
            check_results[name] = check_exercise(notebook, name, teacher_exercise.judge_unseen)
    return check_results


def check_exercise(
    notebook: NotebookRun, name: str, check: Callable[[AnyFunction], CheckResult]
) -> CheckResult:
    """Check each version of an exercise. Return the first result that passes, or else the first.

    So a later cell that breaks a right answer costs nothing, and a later correction still counts.
    """
    versions = notebook.versions(name)
    broken_cells = [cell for cell in notebook.source.cells if cell.error and cell.defines(name)]
    if broken_cells and all(is_blank(namespace[name]) for namespace in versions):
        message = f"The cell with `{name}` does not run. {broken_cells[-1].error}"
        return CheckResult(False, message, Symptom.SYNTAX_ERROR)
    if not versions:
        message = f"`{name}` is not attempted: no function has exactly that name."
        return CheckResult(False, message, Symptom.NOT_ATTEMPTED)
    if not notebook.begin_step(name):
        return CheckResult(False, stopped_message(f"`{name}`"), Symptom.STOPPED)
    failures: dict[tuple[int, ...], CheckResult] = {}
    for namespace in versions:
        notebook.restore(namespace)
        function = namespace[name]
        # Two versions are the same if the function and all that it refers to are the same objects.
        identity = id(function), *(id(reference.value) for reference in references_from(function))
        if identity in failures:
            continue
        check_result = check(function)
        if check_result.passed:
            notebook.judged_versions[name] = namespace
            return check_result
        failures[identity] = check_result
    notebook.judged_versions[name] = versions[0]
    return next(iter(failures.values()))


def stopped_message(subject: str) -> str:
    return f"{subject} was stopped. It took too long, used too much memory, or ended Python itself."


def _how_to_replay(name: str, cards: str) -> str:
    if name == "play_round":
        return f"To see it, run:\n    play_round([{cards.replace(' ', ', ')}])"
    return f'To play it yourself, run this in a notebook:\n    play(program={name}, deck="{cards}")'


def _review_use_of_helpers(
    source: Source, file: str, lesson: Lesson, check_results: dict[str, CheckResult]
) -> Review:
    """Review the exercises by reading, and scale the mark by how many call their helper."""
    program = program_from_sources({file: source}, LIBRARY)
    functions = {
        name: program.functions[name]
        for name, check_result in check_results.items()
        if check_result.mistake not in _NO_WORK_TO_JUDGE and name in program.functions
    }
    needing_a_helper = [name for name, exercise in lesson.exercises.items() if exercise.uses]
    reasons = []
    for name in needing_a_helper:
        if name not in functions:
            reasons.append(
                f"`{name}` has no code of yours that runs, so it earns nothing for design."
            )
            continue
        helpers = EXERCISES[name].uses
        reached = program.reached([functions[name]])
        if not any(callee in helpers for caller in reached for callee in program.callees(caller)):
            reasons.append(f"`{name}` does not call `{helpers[0]}`.")
    review = review_functions(program, program.reached(functions.values()))
    return review.scaled(1 - len(reasons) / len(needing_a_helper), " ".join(reasons))
