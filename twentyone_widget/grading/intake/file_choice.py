"""Which of a student's files to mark for each lesson, and why the others are not marked."""

import ast
import hashlib
import re
from enum import IntEnum
from pathlib import Path, PurePosixPath

from twentyone_widget.course.lesson import GAMES, Lesson
from twentyone_widget.grading.intake.names import is_code, restored, version
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.submitted_file import SubmittedFile, is_starter
from twentyone_widget.student_code.reading import Damage, is_blank


class Fit(IntEnum):
    """How well a file fits a lesson. The newest of the files that fit best is marked."""

    NONE = 0
    UNLIKELY = 1  # work on something else, or a file that cannot be read
    BLANK = 2
    BESIDE = 3  # a helper module, a test, or code in a text file
    EXPORT = 4  # of a notebook that is there too
    WORK = 5


_REASONS = {
    Fit.BLANK: "its exercises are blank",
    Fit.BESIDE: "it is a helper, a test or a text file beside the work",
    Fit.EXPORT: "it is an export, and the notebook was marked",
    Fit.WORK: "a newer file for the same lesson counts",
}


class FileChoice:
    """The choice among one student's files, which come newest first."""

    def __init__(self, files: list[SubmittedFile], settings: Settings) -> None:
        self.files, self._settings = files, settings
        self._fits = {lesson.name: self._fits_for(lesson) for lesson in settings.chosen}
        self.chosen = list(dict.fromkeys(filter(None, map(self.file_for, settings.chosen))))

    def fit(self, file: SubmittedFile, lesson: Lesson) -> Fit:
        return self._fits[lesson.name][file]

    def file_for(self, lesson: Lesson) -> SubmittedFile | None:
        fitting = [file for file in self.files if self.fit(file, lesson)]
        return max(fitting, key=lambda file: self.fit(file, lesson), default=None)

    def best_fit(self, file: SubmittedFile) -> Fit:
        return max(fits[file] for fits in self._fits.values())

    @property
    def has_unexplained_file(self) -> bool:
        return any(self.best_fit(file) <= Fit.UNLIKELY for file in self._unused)

    @property
    def has_rival_work(self) -> bool:
        """Whether one lesson has several pieces of work that are not versions of one file."""
        for fits in self._fits.values():
            work = [file for file in self.files if fits[file] is Fit.WORK]
            pieces = {(file.path.parent, _stem(file)) for file in work}
            if len(pieces) > 1 or len({file.name for file in work}) < len(work):
                return True
        return False

    def digest(self) -> str:
        """Identify the work that counts. A notebook's outputs are no part of it."""
        contents = []
        for file in self.chosen or self.files:
            contents.append(
                file.path.read_bytes() if file.problem else ascii(file.source.text).encode()
            )
            contents += [path.read_bytes() for path in file.files_used[1:]]
        return hashlib.sha256(b"\0".join(contents)).hexdigest()

    def notes(self) -> list[str]:
        """Say why each of the other files is not marked."""
        if len(self.files) == 1 and self.files[0].problem:
            return []  # the status says why
        return [f"Not marked: {file.name}, as {self._reason(file)}." for file in self._unused]

    @property
    def _unused(self) -> list[SubmittedFile]:
        used = {path for file in self.chosen for path in file.files_used}
        return [file for file in self.files if file.path not in used]

    def _reason(self, file: SubmittedFile) -> str:
        fit, lessons = self.best_fit(file), self._settings.chosen
        if file.path.suffix.lower() == ".zip":
            return "it is a zip that is damaged, is too large or holds no code"
        if file.problem:
            return f"it {file.problem.problem}"
        if fit in _REASONS:
            return _REASONS[fit]
        if file.lesson and not any(lesson.goes_by(file.lesson) for lesson in lessons):
            is_a_game = file.is_program and file.lesson in GAMES
            return (
                f"it is the {GAMES[file.lesson]} game"
                if is_a_game
                else f"it is lesson {file.lesson}"
            )
        if fit is Fit.UNLIKELY:
            return "another file fits better"
        return f"it is not work on {' or '.join(lesson.title for lesson in lessons)}"

    def _fits_for(self, lesson: Lesson) -> dict[SubmittedFile, Fit]:
        fits = {}
        for file in self.files:
            if file.problem:
                fits[file] = self._fit_of_unreadable(file, lesson)
            elif lesson.game and file.is_program:
                fits[file] = self._fit_of_program(file, lesson)
            elif file.source.is_notebook:
                fits[file] = self._fit_of_notebook(file, lesson)
            else:
                fits[file] = self._fit_of_script(file, lesson)

        work = [file for file in self.files if fits[file] is Fit.WORK]
        notebooks = {_stem(f) for f in work if f.source.is_notebook and not f.source.is_export}
        for file in work:
            is_script = not (file.problem or file.source.is_notebook or file.source.takes_a_seed)
            if (file.source.is_export and notebooks) or (is_script and _stem(file) in notebooks):
                fits[file] = Fit.EXPORT
        return fits

    def _fit_of_unreadable(self, file: SubmittedFile, lesson: Lesson) -> Fit:
        """A damaged resubmission still counts. It may be for any lesson, unless its name says."""
        name = file.path.name.lower()
        is_not_code = file.problem and file.problem.kind is Damage.WRONG_FILE
        if is_not_code or name.startswith(("untitled", "__init__")):
            return Fit.NONE
        number = re.match(r"\d\d[a-z]?(?=_)", name)
        if number:
            return Fit.WORK if lesson.goes_by(number[0]) else Fit.NONE
        is_imported = any(_stem(file) in other.imports for other in self.files)
        return Fit.WORK if len(self._settings.lessons) == 1 and not is_imported else Fit.UNLIKELY

    def _fit_of_program(self, file: SubmittedFile, lesson: Lesson) -> Fit:
        if file.game not in (None, lesson.game):
            return Fit.UNLIKELY
        if is_starter(file.source):
            return Fit.BLANK
        if file.source.is_notebook:
            return Fit.WORK
        return Fit.BESIDE if self._is_helper(file) or not is_code(file.path.name) else Fit.WORK

    def _fit_of_notebook(self, file: SubmittedFile, lesson: Lesson) -> Fit:
        source = file.source
        statements = [statement for cell in source.cells for statement in cell.tree.body]
        named = [s for s in statements if getattr(s, "name", None) in lesson.names]
        # A class counts by its methods.
        defs = [
            s for each in named for s in (each.body if isinstance(each, ast.ClassDef) else [each])
        ]
        defs = [each for each in defs if isinstance(each, ast.FunctionDef)]
        cells = [cell for cell in source.cells if any(map(cell.defines, lesson.names))]
        if not (lesson.goes_by(source.lesson) or cells or defs):
            return Fit.NONE
        is_another_lesson = source.lesson and not lesson.goes_by(source.lesson)
        if is_another_lesson or source.homework or self._settings.is_homework:
            return Fit.UNLIKELY
        is_written = any(cell.error for cell in cells) or not all(map(is_blank, defs))
        return Fit.WORK if is_written else Fit.BLANK

    def _fit_of_script(self, file: SubmittedFile, lesson: Lesson) -> Fit:
        if lesson.game or not any(map(file.source.defines, lesson.names)):
            return Fit.NONE
        if "play_round" in lesson.names:
            return Fit.BESIDE if self._is_helper(file) else Fit.WORK
        # A whole program has functions with the names of earlier lessons' exercises.
        could_be = len(self._settings.lessons) == 1 or file.path.suffix == ".ipynb"
        return Fit.BESIDE if could_be and not file.source.takes_a_seed else Fit.NONE

    def _is_helper(self, file: SubmittedFile) -> bool:
        """Whether a script serves another. The program itself reads its command line."""
        if file.source.takes_a_seed:
            return False
        others = [other for other in self.files if _stem(other) != _stem(file)]
        modules = [other for other in others if restored(other.path.name).suffix == ".py"]
        imports_one = any(_stem(module) in file.imports for module in modules)
        is_imported = any(_stem(file) in other.imports for other in others)
        return imports_one or is_imported or file.path.name.startswith(("test_", "__init__"))


def _stem(file: SubmittedFile) -> str:
    """Return "game" for game.py, game-1.py and every other version of that file."""
    name = re.sub(r" \(older \d+\)", "", PurePosixPath(file.inside).name)
    return Path(version(name)[0]).stem
