"""Marking one file with the checks that the lessons use."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import mean

from twentyone_widget import supplied
from twentyone_widget.checks import (
    Exercise,
    Flaw,
    Kind,
    Trial,
    Verdict,
    attempt_once,
    borrowed,
    examine,
    make_trials,
)
from twentyone_widget.classic import HouseRules
from twentyone_widget.course.exercises import EXERCISES, LIBRARY, exercises_of, under
from twentyone_widget.course.games import behaviour_of, review_game
from twentyone_widget.design import assess
from twentyone_widget.grading.intake import WHOLE_PROGRAM, defines
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.work import Work
from twentyone_widget.grading.worker.notebook import Begin, Notebook, lesson_imports
from twentyone_widget.grading.worker.script import as_main
from twentyone_widget.reading import Source, from_sources, holders, is_blank, with_imports

_NOT_THEIR_WORK = (Flaw.NOT_ATTEMPTED, Flaw.BORROWED, Flaw.SYNTAX_ERROR, Flaw.STOPPED)
_trials = cache(make_trials)


def prepare(settings: Settings) -> None:
    """Do once what every student's marking would otherwise repeat."""
    for lesson in settings.lessons:
        lesson_imports(lesson)
    for name in settings.exercises:
        _trials(EXERCISES[name], settings.seed)
    if WHOLE_PROGRAM in settings.lessons:
        _trials(under(settings.assignment.house), settings.seed)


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
            if EXERCISES[name].kind is Kind.GAME:
                self._game(work, name, notebook.names.get(name))
                designs.append(work.reviews[name].score if name in work.reviews else 0)
            partly = work.games[name].score if name in work.games else 0
            marks.append(10 if work.verdicts[name] else partly)
        work.behaviour = mean(marks)
        if designs:
            work.design = int(mean(designs) + 0.5)
        else:
            self._building_on_helpers(work, source)

    def _game(self, work: Work, name: str, game: Callable[..., object] | None) -> None:
        verdict, house = work.verdicts[name], EXERCISES[name].house
        is_theirs = verdict.mistake not in _NOT_THEIR_WORK
        if is_theirs and game and self.begin(f"the marks for {name}"):
            work.games[name] = behaviour_of(game, house, verdict)
            with suppress(ValueError):  # it has no def to read, as a lambda has none
                work.reviews[name] = review_game(game, house)

    def _building_on_helpers(self, work: Work, source: Source) -> None:
        """The review's mark, times the share of the exercises with a helper that use one."""
        program = from_sources({work.file: source}, LIBRARY)
        own = [name for name, each in work.verdicts.items() if each.mistake not in _NOT_THEIR_WORK]
        functions = {name: program.functions[name] for name in own if name in program.functions}
        uses = [
            name in functions
            and any(
                callee in EXERCISES[name].uses
                for each in program.reached([functions[name]])
                for callee in program.callees(each)
            )
            for name in work.verdicts
            if EXERCISES[name].uses
        ]
        if uses:
            review = assess(program, program.reached(functions.values()))
            reason = "Not every exercise calls the helper that it was given."
            work.reviews[work.file] = review.scaled(mean(uses), reason)
            work.design = work.reviews[work.file].score

    def _verdict(self, notebook: Notebook, source: Source, name: str) -> Verdict:
        """A later scratch cell does not spoil an answer, and a later correction still counts."""
        versions = notebook.versions(name)
        broken = [cell for cell in source.cells if cell.error and defines(cell.text, name)]
        if broken and all(is_blank(names[name]) for names in versions):
            message = f"The cell with {name} does not run. {broken[-1].error}"
            return Verdict(False, message, Flaw.SYNTAX_ERROR)
        if not versions:
            message = f"{name} is not attempted: no function has exactly that name."
            return Verdict(False, message, Flaw.NOT_ATTEMPTED)
        if not self.begin(name):
            return _stopped(name)
        tried: dict[tuple[int, ...], Verdict] = {}
        for names in versions:
            notebook.go_back_to(names)
            key = id(names[name]), *(id(holder.value) for holder in holders(names[name]))
            if key not in tried:
                tried[key] = examine(EXERCISES[name], names[name], self._trials_of)
            if tried[key]:
                return tried[key]
        notebook.go_back_to(versions[0])
        return next(iter(tried.values()))

    def _trials_of(self, exercise: Exercise) -> list[Trial]:
        return _trials(under(self.house) if exercise.is_script else exercise, self.seed)

    def _script(self, work: Work, path: Path, source: Source) -> None:
        """A right program earns both points, whatever its functions are called."""
        main, whole = as_main(path, source.cells[0]), _stopped(path.name)
        exercise = replace(under(self.house), name=path.name, is_script=True, builds_on=())
        sources = with_imports(path, source)
        work.code, work.design = {name: each.cells[0].text for name, each in sources.items()}, 0
        if self.begin(path.name):
            whole = examine(exercise, main, self._trials_of)
            rules = behaviour_of(main, self.house, whole, own_work=True)
            review = review_game(main, self.house, from_sources(sources, LIBRARY))
            work.games["main"], work.reviews["main"] = rules, review
            work.behaviour, work.design = rules.score, review.score
        part = whole
        if not whole and defines(source.cells[0].text, "play_hand") and self.house == HouseRules():
            notebook = Notebook(source, work.lesson, ["play_hand"], self.begin)
            part = self._verdict(notebook, source, "play_hand") or whole
        elif whole:
            first_game = attempt_once(main, self._trials_of(exercise)[0][0])
            if id(supplied.play_hand.__code__) in first_game.run.borrowed:
                part = borrowed("play_hand")
        work.verdicts = {"play_hand": part, "main": whole}


def _stopped(name: str) -> Verdict:
    message = f"{name} was stopped: it took too long or too much memory, or ended Python itself."
    return Verdict(False, message, Flaw.STOPPED)
