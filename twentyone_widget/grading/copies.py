"""Whole programs that are the same but for names, comments and layout. It changes no mark."""

import ast
import builtins
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from twentyone_widget import supplied
from twentyone_widget.cards import Card, Deck, Hand
from twentyone_widget.course import editions
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.course.hints import worked_source
from twentyone_widget.display.assets import asset
from twentyone_widget.grading.record import Record
from twentyone_widget.reading import (
    as_script,
    is_filler,
    python_cell,
    read_names,
    read_source,
    with_imports,
)

SMALLEST_PART = 5  # nodes of a def's body. One that only calls another shows nothing
SMALLEST_PROGRAM = 130  # nodes. The shortest whole games that we have seen have about 170
MOST_NAMED = 5
_KNOWN = {
    name
    for owner in (builtins, random, str, list, dict, set, Card, Deck, Hand)
    for name in dir(owner)
}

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
    body = python_cell(code).tree.body
    parts = [
        part for node in body for part in (node.body if isinstance(node, ast.ClassDef) else [node])
    ]
    defs = [each for each in parts if isinstance(each, ast.FunctionDef)]
    loose = [
        each
        for each in parts
        if not is_filler(each) and (not defs or isinstance(each, ast.For | ast.While))
    ]
    shapes = [tuple(_nodes(each.body)) for each in defs] + [tuple(_nodes(loose))]
    values = (each.value for each in parts if isinstance(each, ast.Assign))
    constants = {(ast.dump(each),) for each in values if defs and not read_names(each)}
    return frozenset(each for each in shapes if len(each) > SMALLEST_PART) | constants


def _nodes(statements: Iterable[ast.stmt]) -> Iterator[str]:
    """In order, each with its own value. A name of the student's is how many came before it."""
    names: dict[str, int] = {}
    for statement in statements:
        for node in ast.walk(statement) if not is_filler(statement) else ():
            name = getattr(node, "id", None) or getattr(node, "attr", None)
            if name:
                is_ours = name in _KNOWN and not isinstance(getattr(node, "ctx", None), ast.Store)
                yield (
                    name
                    if is_ours and name not in names
                    else f"name {names.setdefault(name, len(names))}"
                )
            elif not isinstance(node, ast.expr_context):
                yield repr(node.value) if isinstance(node, ast.Constant) else type(node).__name__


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
