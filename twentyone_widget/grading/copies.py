"""Finding whole programs that may be copies. This changes no mark. Start at `find_copies`.

copydetect compares the programs without their names, texts and comments. So a copy still matches
after its variables are renamed, its functions are moved, or a few of its lines are changed.
"""

import ast
import io
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from twentyone_widget import supplied
from twentyone_widget.course import editions
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.course.hints import worked_source
from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.settings import Settings
from twentyone_widget.student_code.reading import python_cell, sources_with_imports
from twentyone_widget.support.display.assets import asset

MIN_SHARE = 0.9  # the share of one program that must be found in the other
MIN_MATCH_LENGTH = 25  # in characters, where a name counts as one. A shorter match is chance
MIN_PROGRAM_LENGTH = 250  # in the same characters. The shortest whole games have about 400
MAX_MATCHES_NAMED = 5
_OUR_ANSWERS = {
    "lessons 02 to 06": supplied.__all__,
    **{name: [name] for name in ("untangled", "soft_17", "dealer_wins_ties", "table_game")},
}


@dataclass(frozen=True, eq=False)
class _Candidate:
    """A program to compare. One of the course's own answers has no `student`."""

    title: str  # such as "the program of Ada"
    code: str
    fingerprint: Any
    student: Marks | None = None


@dataclass(frozen=True)
class Match:
    """Another program that a student's is like, and the share of code that they have in common."""

    share: float
    title: str
    code: str


@dataclass(frozen=True)
class LikelyCopy:
    """A student's program, with the programs that it is much like."""

    student: Marks
    code: str
    matches: list[Match]  # the closest first

    @property
    def message(self) -> str:
        closest = self.matches[:MAX_MATCHES_NAMED]
        named = [f"{match.title} ({int(100 * match.share)}%)" for match in closest]
        unnamed = len(self.matches) - len(closest)
        more = f" and {unnamed} more" if unnamed else ""
        return f"Apart from names, texts and comments, this is much like {', '.join(named)}{more}."


def find_copies(students: list[Marks], settings: Settings) -> list[LikelyCopy]:
    """Compare each student's whole program with the others, and with the course's answers."""
    programs = [(student, _whole_program_of(student)) for student in students]
    programs = [(student, code) for student, code in programs if code]
    if not programs or not any(lesson.game for lesson in settings.lessons_to_mark):
        return []
    from copydetect import compare_files  # it takes half a second to import

    candidates = _candidates(programs)
    matches: dict[_Candidate, list[Match]] = {candidate: [] for candidate in candidates}
    for first, second in combinations(candidates, 2):
        if _are_one_group(first.student, second.student):
            continue
        _, shares, _ = compare_files(first.fingerprint, second.fingerprint)
        # The larger share counts, so that added code does not hide a copy.
        share = min(float(max(shares)), 1)
        if share >= MIN_SHARE:
            matches[first].append(Match(share, second.title, second.code))
            matches[second].append(Match(share, first.title, first.code))
    return [
        LikelyCopy(candidate.student, candidate.code, sorted(alike, key=lambda match: -match.share))
        for candidate, alike in matches.items()
        if candidate.student and alike
    ]


def _candidates(programs: list[tuple[Marks, str]]) -> list[_Candidate]:
    """Return the course's answers and the students' programs that are long enough to compare."""
    ignored = sorted(_fingerprint(_starter_code(), []).hashes)
    candidates = []
    for lesson, names in _OUR_ANSWERS.items():
        code = "\n\n\n".join(worked_source(EXERCISES[name]) for name in names)
        title = f"the course's own answer to {lesson}"
        candidates.append(_Candidate(title, code, _fingerprint([code], ignored)))
    for student, code in programs:
        with suppress(RecursionError, ValueError):
            title = f"the program of {student.name}"
            candidates.append(_Candidate(title, code, _fingerprint([code], ignored), student))
    return [
        candidate
        for candidate in candidates
        if candidate.fingerprint.token_coverage >= MIN_PROGRAM_LENGTH
    ]


def _are_one_group(first: Marks | None, second: Marks | None) -> bool:
    """Return whether two students handed in one file together."""
    if first is None or second is None:
        return False
    return first.chosen[0].download_name == second.chosen[0].download_name


def _whole_program_of(student: Marks) -> str:
    """Return the student's whole program with its modules, or "" if there is none."""
    for file in student.chosen:
        if file in student.files and file.is_program:
            sources = sources_with_imports(file.path, file.source).values()
            cells = [cell for source in sources for cell in source.cells if not cell.error]
            return "\n\n".join(cell.writes or cell.text for cell in cells)
    return ""


def _starter_code() -> list[str]:
    """Return the code that the starters and the lessons give to every student."""
    lessons = [editions.for_students(editions.lesson_of(path)) for path in editions.lesson_files()]
    cells = [cell for lesson in lessons for cell in lesson["cells"] if cell["cell_type"] == "code"]
    starters = [asset(f"grading/handout/{game}.txt") for game in ("classic", "table")]
    return [*(cell["source"] for cell in cells), *starters]


def _fingerprint(codes: Iterable[str], ignored_hashes: list[int]) -> Any:
    """Return copydetect's fingerprint of these pieces of code, taken together."""
    from copydetect import CodeFingerprint

    trees = [_WithoutDecoration().visit(python_cell(code).tree) for code in codes]
    text = io.StringIO("\n".join(map(ast.unparse, trees)))
    return CodeFingerprint(
        "game.py", MIN_MATCH_LENGTH, 1, ignored_hashes, language="python", fp=text
    )


class _WithoutDecoration(ast.NodeTransformer):
    """A transformer that removes what is easy to add to a copy.

    That is imports, docstrings, type hints, and the `f` of an f-string that needs none.
    """

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
                return None
            case ast.JoinedStr([ast.Constant() as text]):
                return text
            case ast.arg():
                node.annotation = None
            case ast.FunctionDef():
                node.returns = None
        return self.generic_visit(node)
