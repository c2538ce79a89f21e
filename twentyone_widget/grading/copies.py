"""Finding whole programs that are much alike. It changes no mark.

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
from twentyone_widget.student_code.reading import python_cell, with_imports
from twentyone_widget.support.display.assets import asset

ALIKE = 0.9  # the share of one program that must be found in the other
MATCH_LENGTH = 25  # a shorter match is chance. A name counts as one character
SMALLEST_PROGRAM = 250  # in the same characters. The shortest whole games have about 400
MOST_NAMED = 5
_OUR_ANSWERS = {
    "lessons 02 to 06": supplied.__all__,
    **{name: [name] for name in ("untangled", "soft_17", "dealer_wins_ties", "table_game")},
}


@dataclass(frozen=True, eq=False)
class _Candidate:
    title: str  # such as "Ada's program"
    code: str
    fingerprint: Any
    student: Marks | None = None


@dataclass(frozen=True)
class Match:
    share: float
    title: str
    code: str


@dataclass(frozen=True)
class LikelyCopy:
    student: Marks
    code: str
    matches: list[Match]  # the closest first

    @property
    def words(self) -> str:
        named = [f"{each.title} ({int(100 * each.share)}%)" for each in self.matches[:MOST_NAMED]]
        more = f" and {len(self.matches) - MOST_NAMED} more" if self.matches[MOST_NAMED:] else ""
        return f"Apart from names, texts and comments, this is much like {', '.join(named)}{more}."


def find_copies(students: list[Marks], settings: Settings) -> list[LikelyCopy]:
    """Compare each student's whole program with the others, and with the course's answers."""
    programs = [(student, _code_of(student)) for student in students]
    programs = [(student, code) for student, code in programs if code]
    if not programs or not any(lesson.game for lesson in settings.chosen):
        return []
    from copydetect import compare_files  # it takes half a second to import

    given = sorted(_fingerprint(_given_code(), []).hashes)
    candidates = []
    for title, names in _OUR_ANSWERS.items():
        code = "\n\n\n".join(worked_source(EXERCISES[name]) for name in names)
        title = f"the course's own answer to {title}"
        candidates.append(_Candidate(title, code, _fingerprint([code], given)))
    for student, code in programs:
        with suppress(RecursionError, ValueError):
            title = f"the program of {student.name}"
            candidates.append(_Candidate(title, code, _fingerprint([code], given), student))

    candidates = [
        each for each in candidates if each.fingerprint.token_coverage >= SMALLEST_PROGRAM
    ]
    matches: dict[_Candidate, list[Match]] = {each: [] for each in candidates}
    for one, other in combinations(candidates, 2):
        if not _are_one_group(one.student, other.student):
            # The larger share counts, so that added code does not hide a copy.
            share = min(float(max(compare_files(one.fingerprint, other.fingerprint)[1])), 1)
            if share >= ALIKE:
                matches[one].append(Match(share, other.title, other.code))
                matches[other].append(Match(share, one.title, one.code))
    return [
        LikelyCopy(each.student, each.code, sorted(found, key=lambda match: -match.share))
        for each, found in matches.items()
        if each.student and found
    ]


def _are_one_group(one: Marks | None, other: Marks | None) -> bool:
    """Whether two students handed in one file together."""
    if one is None or other is None:
        return False
    return one.chosen[0].download_name == other.chosen[0].download_name


def _code_of(student: Marks) -> str:
    """Return the student's whole program with its modules, or "" if there is none."""
    for file in student.chosen:
        if file in student.files and file.is_program:
            sources = with_imports(file.path, file.source).values()
            cells = [cell for source in sources for cell in source.cells if not cell.error]
            return "\n\n".join(cell.writes or cell.text for cell in cells)
    return ""


def _given_code() -> list[str]:
    """Return the code that the starters and the lessons give to every student."""
    lessons = [editions.for_students(editions.lesson_of(path)) for path in editions.lesson_files()]
    cells = [cell for lesson in lessons for cell in lesson["cells"] if cell["cell_type"] == "code"]
    starters = [asset(f"grading/handout/{game}.txt") for game in ("classic", "table")]
    return [*(cell["source"] for cell in cells), *starters]


def _fingerprint(codes: Iterable[str], given: list[int]) -> Any:
    from copydetect import CodeFingerprint

    trees = [_WithoutDecoration().visit(python_cell(code).tree) for code in codes]
    text = io.StringIO("\n".join(map(ast.unparse, trees)))
    return CodeFingerprint("game.py", MATCH_LENGTH, 1, given, language="python", fp=text)


class _WithoutDecoration(ast.NodeTransformer):
    """Removes what is easy to add to a copy: imports, docstrings, types and a needless `f`."""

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
