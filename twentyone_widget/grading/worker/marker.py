"""Marking one file with the checks that the lessons use."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from twentyone_widget import supplied
from twentyone_widget.checks import SAMPLE, Script, Symptom, Verdict, WholeGame, attempt_once
from twentyone_widget.classic import HouseRules
from twentyone_widget.course.exercises import EXERCISES, OF_FORMAT_2, exercises_of, under
from twentyone_widget.course.games import LIBRARY, ClassicGame, TableGame
from twentyone_widget.course.rounds import Round
from twentyone_widget.design import assess
from twentyone_widget.grading.intake import WHOLE_PROGRAM, defines
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.work import Work
from twentyone_widget.grading.worker.notebook import Begin, Notebook, lesson_imports
from twentyone_widget.reading import (
    Function,
    Program,
    Source,
    from_sources,
    holders,
    is_blank,
    with_imports,
)
from twentyone_widget.running import as_main

_NOT_THEIR_WORK = (Symptom.NOT_ATTEMPTED, Symptom.BORROWED, Symptom.SYNTAX_ERROR, Symptom.STOPPED)


def prepare(settings: Settings) -> None:
    """Do once what every student's marking would otherwise repeat."""
    for lesson in settings.lessons:
        lesson_imports(lesson)
    for name in settings.exercises:
        EXERCISES[name].prepare(settings.seed)
    if WHOLE_PROGRAM in settings.lessons:
        under(settings.assignment.house).prepare(settings.seed)


@dataclass
class Marker:
    seed: int
    house: HouseRules  # for a program of the student's own. The lessons keep their own rules
    begin: Begin

    def mark(self, path: Path, source: Source, lesson: str) -> Work:
        sys.path.insert(0, str(path.parent))
        work = Work(lesson, path.name)
        if source.is_notebook or lesson != WHOLE_PROGRAM:
            self._lesson(work, source)
        else:
            self._script(work, path, source)
        return work

    def _lesson(self, work: Work, source: Source) -> None:
        names = exercises_of(work.lesson)
        notebook, marks, designs = Notebook(source, work.lesson, names, self.begin), [], []
        work.code = notebook.cells
        for name in names:
            work.verdicts[name] = self._verdict(notebook, source, name)
            exercise = EXERCISES[name]
            if isinstance(exercise, WholeGame | Round):
                self._game(work, exercise, notebook.names.get(name))
                designs.append(work.reviews[name].score if name in work.reviews else 0)
            partly = work.games[name].score if name in work.games else 0
            marks.append(10 if work.verdicts[name] else partly)
        work.behaviour = mean(marks)
        if designs:
            work.design = int(mean(designs) + 0.5)
        else:
            self._building_on_helpers(work, source)

    def _game(
        self, work: Work, exercise: WholeGame | Round, function: Callable[..., object] | None
    ) -> None:
        name, verdict = exercise.name, work.verdicts[exercise.name]
        is_theirs = verdict.mistake not in _NOT_THEIR_WORK
        if is_theirs and function and self.begin(f"the marks for {name}"):
            game: TableGame | ClassicGame = TableGame(function)
            if isinstance(exercise, WholeGame):
                game = ClassicGame(function, exercise.as_played(function).house)
            work.games[name] = game.behaviour(verdict)
            with suppress(ValueError):  # it has no def to read, as a lambda has none
                work.reviews[name] = game.review()

    def _building_on_helpers(self, work: Work, source: Source) -> None:
        """The review's mark, times the share of the exercises with a helper that use one."""
        program = from_sources({work.file: source}, LIBRARY)
        own = [name for name, each in work.verdicts.items() if each.mistake not in _NOT_THEIR_WORK]
        functions = {name: program.functions[name] for name in own if name in program.functions}
        asked = [name for name in work.verdicts if EXERCISES[name].uses]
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
        exercise = (EXERCISES | OF_FORMAT_2 if source.format <= 2 else EXERCISES)[name]
        tried: dict[tuple[int, ...], Verdict] = {}
        for names in versions:
            notebook.go_back_to(names)
            key = id(names[name]), *(id(holder.value) for holder in holders(names[name]))
            if key not in tried:
                tried[key] = exercise.check(names[name], self.seed)
            if tried[key]:
                return tried[key]
        notebook.go_back_to(versions[0])
        return next(iter(tried.values()))

    def _script(self, work: Work, path: Path, source: Source) -> None:
        """A right program earns both points, whatever its functions are called."""
        main, whole = as_main(path, source.cells[0]), _stopped(path.name)
        game = under(self.house)
        exercise = Script(path.name, game.lesson, game.model, game.cases, house=game.house)
        sources = with_imports(path, source)
        work.is_a_program = True
        work.code, work.design = {name: each.cells[0].text for name, each in sources.items()}, 0
        if self.begin(path.name):
            whole = exercise.check(main, self.seed)
            program = ClassicGame(main, self.house, from_sources(sources, LIBRARY))
            rules, review = program.behaviour(whole), program.review()
            work.games["main"], work.reviews["main"] = rules, review
            work.behaviour, work.design = rules.score, review.score
        part = whole
        if not whole and defines(source.cells[0].text, "play_hand") and self.house == HouseRules():
            notebook = Notebook(source, work.lesson, ["play_hand"], self.begin)
            part = self._verdict(notebook, source, "play_hand") or whole
        elif whole:
            sample_run = attempt_once(main, SAMPLE)
            if id(supplied.play_hand.__code__) in sample_run.run.borrowed:
                part = Verdict.borrowed("play_hand")
        work.verdicts = {"play_hand": part, "main": whole}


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
