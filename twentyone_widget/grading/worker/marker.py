"""Marking one student's files with the checks that the lessons use."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

from twentyone_widget import supplied
from twentyone_widget.checks import Exercise, Flaw, Trial, Verdict, attempt_once, borrowed, examine
from twentyone_widget.course.exercises import EXERCISES, LIBRARY, exercises_of
from twentyone_widget.design import assess, from_source
from twentyone_widget.grading.intake import choose, defines
from twentyone_widget.grading.results import Result, Status
from twentyone_widget.grading.worker.notebook import Begin, Notebook
from twentyone_widget.grading.worker.script import as_main
from twentyone_widget.guard import holders
from twentyone_widget.source import Source, Unreadable, is_blank

_NOT_THEIR_WORK = (Flaw.NOT_ATTEMPTED, Flaw.BORROWED)


@dataclass
class Marker:
    trials: dict[str, list[Trial]]
    begin: Begin

    def mark(self, files: list[Path], lessons: list[str]) -> Result:
        result = Result()
        for lesson in lessons:
            try:
                path, source = choose(files, lesson, only_lesson=len(lessons) == 1)
            except Unreadable as reason:
                result.trouble(Status(reason.kind), str(reason))
                continue
            result.files += [] if path.name in result.files else [path.name]
            if not source.is_notebook and source.cells[0].error:
                result.trouble(Status.SYNTAX_ERROR, f"{path.name}: {source.cells[0].error}")
                continue
            sys.path.insert(0, str(path.parent))
            if source.is_notebook:
                verdicts = self._notebook(source, lesson, exercises_of(lesson))
            else:
                verdicts = self._script(path, source, lesson)
            result.verdicts |= verdicts
            own = [name for name, each in verdicts.items() if each.mistake not in _NOT_THEIR_WORK]
            if own and self.begin(f"the review of {path.name}"):
                review = assess(from_source(source, LIBRARY), own if source.is_notebook else None)
                result.reviews.append(repr(review))
                result.scores.append(review.score)
        return result

    def _notebook(self, source: Source, lesson: str, exercises: list[str]) -> dict[str, Verdict]:
        notebook = Notebook(source, lesson, exercises, self.begin)
        verdicts = {}
        for name in exercises:
            versions = notebook.versions(name)
            broken = [cell for cell in source.cells if cell.error and defines(cell.text, name)]
            if broken and all(is_blank(names[name]) for names in versions):
                message = f"The cell with {name} does not run. {broken[-1].error}"
                verdicts[name] = Verdict(False, message, Flaw.SYNTAX_ERROR)
            elif not versions:
                message = f"{name} is not attempted: no function has exactly that name."
                verdicts[name] = Verdict(False, message, Flaw.NOT_ATTEMPTED)
            else:
                verdicts[name] = self._best(notebook, name) if self.begin(name) else _stopped(name)
        return verdicts

    def _best(self, notebook: Notebook, name: str) -> Verdict:
        """A later scratch cell does not spoil an answer, and a later correction still counts."""
        tried: dict[tuple[int, ...], Verdict] = {}
        for names in notebook.versions(name):
            notebook.go_back_to(names)
            parts = tuple(id(holder.value) for holder in holders(names[name]))
            key = id(names[name]), *parts
            if key not in tried:
                tried[key] = examine(EXERCISES[name], names[name], self._trials_of)
            if tried[key]:
                return tried[key]
        return next(iter(tried.values()))

    def _trials_of(self, exercise: Exercise) -> list[Trial]:
        return self.trials["main" if exercise.is_script else exercise.name]

    def _script(self, path: Path, source: Source, lesson: str) -> dict[str, Verdict]:
        """A right program earns both points, whatever its functions are called."""
        main, trials = as_main(path, source.cells[0]), self.trials["main"]
        whole = _stopped(path.name)
        if self.begin(path.name):
            whole = examine(
                replace(EXERCISES["main"], name=path.name, is_script=True, builds_on=()),
                main,
                self._trials_of,
            )
        if not whole:
            part = self._notebook(source, lesson, ["play_hand"])["play_hand"] or whole
        elif id(supplied.play_hand.__code__) in attempt_once(main, trials[0][0]).run.borrowed:
            part = borrowed("play_hand")
        else:
            part = whole
        return {"play_hand": part, "main": whole}


def _stopped(name: str) -> Verdict:
    message = f"{name} was stopped: it took too long or too much memory, or ended Python itself."
    return Verdict(False, message, Flaw.STOPPED)
