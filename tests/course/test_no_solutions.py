import ast

import nbformat
import pytest

from tests.support import twentyone
from twentyone_widget import hint, solution
from twentyone_widget.course import editions

LESSONS = [editions.lesson_of(path) for path in editions.lesson_files()]


def sources(lesson, kind, solutions=False):
    cells = editions.for_students(lesson, solutions)["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == kind]


def test_the_folder_has_every_lesson_and_no_mention_of_solutions(tmp_path):
    assert "WARNING" not in twentyone("lessons", tmp_path, "--no-solutions").stdout
    assert {each.name for each in tmp_path.iterdir()} == {p.name for p in editions.lesson_files()}
    for path in tmp_path.iterdir():
        nbformat.validate(nbformat.read(path, 4))
        assert "solution" not in path.read_text("utf-8").lower()


def test_answers_from_an_earlier_hand_out_are_pointed_out(tmp_path):
    twentyone("lessons", tmp_path)
    assert "worked/, 01_outline.ipynb" in twentyone("lessons", tmp_path, "--no-solutions").stdout


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_code_loses_only_that_import(lesson):
    for old, new in zip(sources(lesson, "code", True), sources(lesson, "code"), strict=True):
        if old != new:
            assert ast.unparse(ast.parse(new)) == ast.unparse(ast.parse(old)).replace(
                ", solution", ""
            )


@pytest.mark.parametrize(
    ("lesson", "sentence"),
    [
        ("02", "from the line below and run the cell. It works for every exercise"),
        ("03", "run `hint(outcome)` in a new cell"),
        ("04", "`hint(deal)` is there if you need it."),
        ("08b", "If you did not finish lesson 07, finish it first."),
    ],
)
def test_sentences_stay_whole(lesson, sentence):
    assert sentence in "".join(sources(lesson, "markdown"))


@pytest.mark.parametrize("imported", [{}, {"solution": solution}])
def test_hint_points_to_solution_only_where_it_is_imported(imported):
    hints = eval("[repr(hint('deal')) for _ in range(9)]", {"hint": hint, **imported})
    assert ("solution" in "".join(hints)) == bool(imported)
