"""Whole programs that are the same but for names, comments and layout. It changes no mark."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from twentyone_widget import supplied
from twentyone_widget.course import editions
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.course.hints import worked_source
from twentyone_widget.grading.record import Record
from twentyone_widget.student_code.reading import (
    as_script,
    is_filler,
    python_cell,
    read_names,
    read_source,
    walk,
    with_imports,
)
from twentyone_widget.support.display.assets import asset

SMALLEST_PART = 5  # nodes of a def's body. One that only calls another shows nothing
SMALLEST_PROGRAM = 130  # nodes. The shortest whole games that we have seen have about 170
MOST_NAMED = 5
# Any other attribute is taken for one of the student's own, which could have any name.
_METHODS = {"value_ace1", "value_ace11", "show_one", "shuffle", "randint", "randrange"}

Shape = frozenset[tuple[str, ...]]  # each def or other statement, in whatever order


@dataclass(frozen=True)
class Copy:
    record: Record
    code: str
    others: list[str]  # students, or one of our answers
    others_code: str  # of the first of them

    @property
    def words(self) -> str:
        more = f" and {len(self.others) - MOST_NAMED} more" if self.others[MOST_NAMED:] else ""
        whose = ", ".join(self.others[:MOST_NAMED]) + more
        return f"Apart from names, comments and layout, this program is the same as {whose}."


def copies(programs: Sequence[tuple[Record, Path]]) -> list[Copy]:
    """The members of a group, who handed in one file together, are no copies of each other."""
    alike = defaultdict(list)
    for record, path in programs:
        with suppress(ValueError, OSError, RecursionError):
            code = _code_in(path)
            shape = _shape_of(code) - _given()
            if sum(map(len, shape)) >= SMALLEST_PROGRAM:
                alike[shape].append((record, code))
    found = []
    for shape, group in alike.items():
        for record, code in group:
            others = [
                (f"that of {e.student}", own) for e, own in group if e.sources != record.sources
            ]
            others = [*_ours().get(shape, []), *others]
            if others:
                found.append(Copy(record, code, [name for name, _ in others], others[0][1]))
    return found


def _code_in(path: Path) -> str:
    source = read_source(path)
    sources = with_imports(path, as_script(source) if source.is_notebook else source)
    return "\n\n".join(each.text for each in sources.values())


def _shape_of(code: str) -> Shape:
    """What starts a program is left out, as a notebook has none."""
    tree = python_cell(code).tree
    own, parts = _names_made_in(tree), list(tree.body)
    parts += [each for part in parts if isinstance(part, ast.ClassDef) for each in part.body]
    bodies = [each.body for each in parts if isinstance(each, ast.FunctionDef)]
    loose = [each for each in parts if not bodies or isinstance(each, ast.For | ast.While)]
    shapes = [tuple(_nodes(body, own)) for body in [*bodies, loose]]
    values = [each.value for each in parts if bodies and isinstance(each, ast.Assign)]
    constants = {(ast.dump(each),) for each in values if not read_names(each)}
    return frozenset(each for each in shapes if len(each) > SMALLEST_PART) | constants


def _names_made_in(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name):
                names.add(name)
            case ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
    return names


def _nodes(statements: Iterable[ast.stmt], own: set[str]) -> Iterator[str]:
    """In order, each with its value. A name of the student's is how many came before it."""
    numbers: dict[str, int] = {}
    for node in walk(each for each in statements if not is_filler(each)):
        match node:
            case ast.Name(name) if name in own:
                yield f"name {numbers.setdefault(name, len(numbers))}"
            case ast.Name(name):
                yield name
            case ast.Attribute(_, name) if name in _METHODS:
                yield f".{name}"
            case ast.Constant(value):
                yield repr(value)
            case ast.AST() if not isinstance(node, ast.expr_context):
                yield type(node).__name__


@cache
def _given() -> Shape:
    """What the starters and the students' edition hold."""
    lessons = (editions.for_students(editions.lesson_of(e)) for e in editions.lesson_files())
    cells = [e["source"] for lesson in lessons for e in lesson["cells"] if e["cell_type"] == "code"]
    starters = [asset(f"grading/handout/{game}.txt") for game in ("classic", "table")]
    return frozenset().union(*map(_shape_of, [*cells, *starters]))


@cache
def _ours() -> dict[Shape, list[tuple[str, str]]]:
    games = ("untangled", "soft_17", "dealer_wins_ties", "table_game")
    answers = {name: [name] for name in games} | {"lessons 02 to 06": supplied.__all__}
    found = {}
    for title, names in answers.items():
        code = "\n\n\n".join(worked_source(EXERCISES[name]) for name in names)
        found[_shape_of(code) - _given()] = [(f"the course's own answer to {title}", code)]
    return found
