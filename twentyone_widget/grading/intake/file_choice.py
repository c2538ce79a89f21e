"""Choosing which of a student's files to mark for each lesson, and saying why not the others."""

import ast
import hashlib
import re
from enum import IntEnum
from pathlib import Path, PurePosixPath

from twentyone_widget.course.lesson import GAME_OF_LESSON, Lesson
from twentyone_widget.grading.intake.names import is_code, split_version, without_added_ending
from twentyone_widget.grading.settings import Settings
from twentyone_widget.grading.submitted_file import SubmittedFile, is_starter
from twentyone_widget.student_code.reading import Damage, is_blank


class Fit(IntEnum):
    """How well a file fits a lesson. The newest of the files that fit best is marked."""

    NONE = 0
    UNLIKELY = 1  # work on something else, or a file that cannot be read
    BLANK = 2  # an untouched starter or lesson
    SIDE_FILE = 3  # a helper module, a test, or code in a text file
    EXPORT = 4  # a script that was exported from a notebook, which was handed in too
    WORK = 5


_REASONS = {
    Fit.BLANK: "its exercises are blank",
    Fit.SIDE_FILE: "it is a helper, a test or a text file, and not the main file",
    Fit.EXPORT: "it is an export of a notebook, and the notebook was marked",
    Fit.WORK: "a newer file was marked in its place",
}


class FileChoice:
    """The files to mark for one student. The files must be given newest first."""

    def __init__(self, files: list[SubmittedFile], settings: Settings) -> None:
        self.files = files
        self._settings = settings
        self._fits = {lesson.name: self._fits_for(lesson) for lesson in settings.lessons_to_mark}
        best_files = [self.file_for(lesson) for lesson in settings.lessons_to_mark]
        self.chosen = list(dict.fromkeys(file for file in best_files if file))

    def fit(self, file: SubmittedFile, lesson: Lesson) -> Fit:
        return self._fits[lesson.name][file]

    def file_for(self, lesson: Lesson) -> SubmittedFile | None:
        """Return the newest of the files that fit this lesson best, or None if no file fits."""
        fitting = [file for file in self.files if self.fit(file, lesson)]
        return max(fitting, key=lambda file: self.fit(file, lesson), default=None)

    def best_fit(self, file: SubmittedFile) -> Fit:
        """Return how well the file fits the lesson that it fits best."""
        return max(fits[file] for fits in self._fits.values())

    @property
    def has_unexplained_file(self) -> bool:
        """Whether some file is not used, and we cannot tell which lesson it was meant for."""
        return any(self.best_fit(file) <= Fit.UNLIKELY for file in self._unused)

    @property
    def has_rival_work(self) -> bool:
        """Whether one lesson has several pieces of work that are not versions of one file."""
        for fits in self._fits.values():
            work = [file for file in self.files if fits[file] is Fit.WORK]
            pieces = {(file.path.parent, _stem(file)) for file in work}
            has_repeated_name = len({file.name for file in work}) < len(work)
            if len(pieces) > 1 or has_repeated_name:
                return True
        return False

    def digest(self) -> str:
        """Return a hash of the work that is marked. A notebook's outputs do not change it."""
        contents = []
        for file in self.chosen or self.files:
            if file.problem:
                contents.append(file.path.read_bytes())
            else:
                contents.append(ascii(file.source.text).encode())
            contents += [path.read_bytes() for path in file.files_used[1:]]
        return hashlib.sha256(b"\0".join(contents)).hexdigest()

    def notes(self) -> list[str]:
        """Say why each of the other files is not marked."""
        if len(self.files) == 1 and self.files[0].problem:
            return []  # the status says why
        return [f"Not marked: {file.name}, because {self._reason(file)}." for file in self._unused]

    @property
    def _unused(self) -> list[SubmittedFile]:
        used = {path for file in self.chosen for path in file.files_used}
        return [file for file in self.files if file.path not in used]

    def _reason(self, file: SubmittedFile) -> str:
        """Return why a file is not marked, as the words that follow "because"."""
        fit = self.best_fit(file)
        lessons = self._settings.lessons_to_mark
        if file.path.suffix.lower() == ".zip":
            return "it is a zip that is damaged, is too large or holds no code"
        if file.problem:
            return f"it {file.problem.problem}"
        if fit in _REASONS:
            return _REASONS[fit]
        if file.lesson and not any(lesson.is_called(file.lesson) for lesson in lessons):
            if file.is_program and file.lesson in GAME_OF_LESSON:
                return f"it is the {GAME_OF_LESSON[file.lesson]} game"
            return f"it is lesson {file.lesson}"
        if fit is Fit.UNLIKELY:
            return "another file looks more like the work that was set"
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
        notebooks = {
            _stem(file) for file in work if file.source.is_notebook and not file.source.is_export
        }
        for file in work:
            is_script = not (file.problem or file.source.is_notebook or file.source.takes_a_seed)
            if (file.source.is_export and notebooks) or (is_script and _stem(file) in notebooks):
                fits[file] = Fit.EXPORT
        return fits

    def _fit_of_unreadable(self, file: SubmittedFile, lesson: Lesson) -> Fit:
        """Return the fit of a file that cannot be read, going by its name.

        A damaged resubmission still counts, so that older work is not marked in its place.
        """
        name = file.path.name.lower()
        is_not_code = file.problem and file.problem.kind is Damage.WRONG_FILE
        if is_not_code or name.startswith(("untitled", "__init__")):
            return Fit.NONE
        lesson_number = re.match(r"\d\d[a-z]?(?=_)", name)
        if lesson_number:
            return Fit.WORK if lesson.is_called(lesson_number[0]) else Fit.NONE
        is_imported = any(_stem(file) in other.imports for other in self.files)
        return Fit.WORK if len(self._settings.lessons) == 1 and not is_imported else Fit.UNLIKELY

    def _fit_of_program(self, file: SubmittedFile, lesson: Lesson) -> Fit:
        if file.game not in (None, lesson.game):
            return Fit.UNLIKELY
        if is_starter(file.source):
            return Fit.BLANK
        if file.source.is_notebook:
            return Fit.WORK
        return Fit.SIDE_FILE if self._is_helper(file) or not is_code(file.path.name) else Fit.WORK

    def _fit_of_notebook(self, file: SubmittedFile, lesson: Lesson) -> Fit:
        source = file.source
        functions = _exercise_functions(file, lesson)
        cells = [cell for cell in source.cells if any(map(cell.defines, lesson.names))]
        if not (lesson.is_called(source.lesson) or cells or functions):
            return Fit.NONE
        is_another_lesson = source.lesson and not lesson.is_called(source.lesson)
        if is_another_lesson or source.homework or self._settings.is_homework:
            return Fit.UNLIKELY
        is_written = any(cell.error for cell in cells) or not all(map(is_blank, functions))
        return Fit.WORK if is_written else Fit.BLANK

    def _fit_of_script(self, file: SubmittedFile, lesson: Lesson) -> Fit:
        if lesson.game or not any(map(file.source.defines, lesson.names)):
            return Fit.NONE
        if "play_round" in lesson.names:
            return Fit.SIDE_FILE if self._is_helper(file) else Fit.WORK
        # A whole program has functions with the names of earlier lessons' exercises.
        may_be_the_lesson = len(self._settings.lessons) == 1 or file.path.suffix == ".ipynb"
        return Fit.SIDE_FILE if may_be_the_lesson and not file.source.takes_a_seed else Fit.NONE

    def _is_helper(self, file: SubmittedFile) -> bool:
        """Return whether a script is a helper or a test. The main file reads its command line."""
        if file.source.takes_a_seed:
            return False
        others = [other for other in self.files if _stem(other) != _stem(file)]
        modules = [
            other for other in others if without_added_ending(other.path.name).suffix == ".py"
        ]
        imports_a_module = any(_stem(module) in file.imports for module in modules)
        is_imported = any(_stem(file) in other.imports for other in others)
        return imports_a_module or is_imported or file.path.name.startswith(("test_", "__init__"))


def _exercise_functions(file: SubmittedFile, lesson: Lesson) -> list[ast.FunctionDef]:
    """Return the functions in a file that answer the lesson. A class gives its methods."""
    functions = []
    for cell in file.source.cells:
        for node in cell.tree.body:
            if isinstance(node, ast.FunctionDef) and node.name in lesson.names:
                functions.append(node)
            elif isinstance(node, ast.ClassDef) and node.name in lesson.names:
                functions += [method for method in node.body if isinstance(method, ast.FunctionDef)]
    return functions


def _stem(file: SubmittedFile) -> str:
    """Return "game" for game.py, game-1.py and every other version of that file."""
    name = re.sub(r" \(older \d+\)", "", PurePosixPath(file.inside).name)
    return Path(split_version(name)[0]).stem
