"""Marking one file with the checks that the lessons use."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean

from twentyone_widget import supplied
from twentyone_widget.checks.design import assess
from twentyone_widget.checks.functions import (
    SAMPLE,
    Exercise,
    Symptom,
    Verdict,
    WholeGame,
    attempt_once,
)
from twentyone_widget.classic import STANDARD
from twentyone_widget.course.exercises import EXERCISES, OF_FORMAT_2, under
from twentyone_widget.course.games import LIBRARY, ClassicGame, JoinedGame, TableGame
from twentyone_widget.course.rounds import Joined, Round
from twentyone_widget.grading.homework import mark_program
from twentyone_widget.grading.intake import defines, program_in
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.work import Work
from twentyone_widget.grading.worker.notebook import Begin, Notebook, our_imports
from twentyone_widget.student_code.reading import (
    Function,
    Program,
    Source,
    from_sources,
    holders,
    is_blank,
    with_imports,
)
from twentyone_widget.student_code.running import as_main

_NOT_THEIR_WORK = (Symptom.NOT_ATTEMPTED, Symptom.BORROWED, Symptom.SYNTAX_ERROR, Symptom.STOPPED)


def prepare(settings: Settings) -> None:
    """Do once what every student's marking would otherwise repeat."""
    for lesson in settings.chosen:
        if lesson.imports is None:
            our_imports(lesson.name)
        for exercise in lesson.exercises.values():
            exercise.prepare(settings.seed)
        if lesson.game == "classic":
            under(settings.assignment.house).prepare(settings.seed)


@dataclass
class Marker:
    settings: Settings  # its assignment is for a whole program. The lessons keep their own rules
    begin: Begin

    def mark(self, path: Path, source: Source, lesson: str) -> Work:
        sys.path.insert(0, str(path.parent))
        work, self.lesson = Work(lesson, path.name), self.settings.lesson(lesson)
        program = program_in(source, self.lesson, self.settings.assignment)
        if program:
            self._script(work, path, program)
        else:
            self._lesson(work, source)
        return work

    def _lesson(self, work: Work, source: Source) -> None:
        notebook, marks, designs = (
            Notebook(source, self.lesson, self.lesson.names, self.begin),
            [],
            [],
        )
        work.code = notebook.cells
        for name, exercise in self.lesson.exercises.items():
            work.verdicts[name] = self._verdict(notebook, source, name)
            if isinstance(exercise, WholeGame | Round | Joined):
                self._game(work, exercise, notebook.names.get(name))
                designs.append(work.reviews[name].score if name in work.reviews else 0)
            partly = work.games[name].score if name in work.games else 0
            marks.append(10 if work.verdicts[name] else partly)
        work.behaviour = mean(marks)
        if designs:
            work.design = int(mean(designs) + 0.5)
        else:
            self._building_on_helpers(work, source)

    def _game(self, work: Work, exercise: Exercise, function: Callable[..., object] | None) -> None:
        name, verdict = exercise.name, work.verdicts[exercise.name]
        is_theirs = verdict.mistake not in _NOT_THEIR_WORK
        if is_theirs and function and self.begin(f"the marks for {name}"):
            game: ClassicGame | TableGame | JoinedGame
            if isinstance(exercise, WholeGame):
                game = ClassicGame(function, exercise.as_played(function).house)
            else:
                game = TableGame(function) if isinstance(exercise, Round) else JoinedGame(function)
            work.games[name] = game.behaviour(verdict)
            with suppress(ValueError):  # it has no def to read, as a lambda has none
                work.reviews[name] = game.review()

    def _building_on_helpers(self, work: Work, source: Source) -> None:
        """The review's mark, times the share of the exercises with a helper that use one."""
        program = from_sources({work.file: source}, LIBRARY)
        own = [name for name, each in work.verdicts.items() if each.mistake not in _NOT_THEIR_WORK]
        functions = {name: program.functions[name] for name in own if name in program.functions}
        asked = [name for name in work.verdicts if self.lesson.exercises[name].uses]
        without = [name for name in asked if not _uses_its_helper(program, functions.get(name))]
        if asked:
            review = assess(program, program.reached(functions.values()))
            reasons = [_why_no_helper(name, has_code=name in functions) for name in without]
            work.reviews[work.file] = review.scaled(
                1 - len(without) / len(asked), " ".join(reasons)
            )
            work.design = work.reviews[work.file].score

    def _verdict(self, notebook: Notebook, source: Source, name: str) -> Verdict:
        """A later scratch cell does not spoil an answer, and a later correction still counts."""
        versions = notebook.versions(name)
        broken = [cell for cell in source.cells if cell.error and defines(cell.text, name)]
        if broken and all(is_blank(names[name]) for names in versions):
            message = f"The cell with {name} does not run. {broken[-1].error}"
            return Verdict(False, message, Symptom.SYNTAX_ERROR)
        if not versions:
            message = f"{name} is not attempted: no function has exactly that name."
            return Verdict(False, message, Symptom.NOT_ATTEMPTED)
        if not self.begin(name):
            return _stopped(name)
        exercise = self.lesson.exercises[name]
        if source.format <= 2 and name not in self.lesson.own:
            exercise = OF_FORMAT_2.get(name, exercise)
        tried: dict[tuple[int, ...], Verdict] = {}
        for names in versions:
            notebook.go_back_to(names)
            key = id(names[name]), *(id(holder.value) for holder in holders(names[name]))
            if key not in tried:
                tried[key] = exercise.check(names[name], self.settings.seed)
            if tried[key]:
                return tried[key]
        notebook.go_back_to(versions[0])
        return next(iter(tried.values()))

    def _script(self, work: Work, path: Path, source: Source) -> None:
        """A right program earns each of its lesson's points, whatever its functions are called."""
        main, whole = as_main(path, source.cells[0]), _stopped(path.name)
        sources = with_imports(path, source)
        work.is_a_program = True
        work.code, work.design = {name: each.cells[0].text for name, each in sources.items()}, 0
        if self.begin(path.name):
            files = from_sources(sources, LIBRARY)
            whole = mark_program(work, main, self.settings, files, partial(self.begin, path.name))
        work.verdicts = dict.fromkeys(self.lesson.names, whole)
        if self.lesson.game == "classic":
            work.verdicts["play_hand"] = self._one_hand(main, source, whole)

    def _one_hand(self, main: Callable[..., object], source: Source, whole: Verdict) -> Verdict:
        """A wrong program may still have a right `play_hand`, and a right one may borrow ours."""
        if whole:
            is_ours = id(supplied.play_hand.__code__) in attempt_once(main, SAMPLE).run.borrowed
            return Verdict.borrowed("play_hand") if is_ours else whole
        if defines(source.text, "play_hand") and self.settings.assignment.house == STANDARD:
            notebook = Notebook(source, self.lesson, ["play_hand"], self.begin)
            return self._verdict(notebook, source, "play_hand") or whole
        return whole


def _uses_its_helper(program: Program, function: Function | None) -> bool:
    if function is None:
        return False
    callees = [name for each in program.reached([function]) for name in program.callees(each)]
    return any(name in EXERCISES[function.name].uses for name in callees)


def _why_no_helper(name: str, has_code: bool) -> str:
    if has_code:
        return f"{name} does not call {EXERCISES[name].uses[0]}."
    return f"{name} has no code of yours that runs, so it earns nothing for design."


def _stopped(name: str) -> Verdict:
    message = f"{name} was stopped: it took too long or too much memory, or ended Python itself."
    return Verdict(False, message, Symptom.STOPPED)
