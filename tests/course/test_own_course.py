"""A teacher's course is proved before it is handed out, and nothing secret leaves with it."""

import json
from zipfile import ZipFile

import nbformat
import pytest

from tests.grading.submissions import notebook, rows, zipped
from tests.support import twentyone

IMPORTS = "from twentyone_widget import answers, check, exercise"
BLANK = "...  # Replace this line with your code."


def answer(heading, *lines):
    body = ["### BEGIN SOLUTION", *lines, "### END SOLUTION"]
    return "\n    ".join([f"def {heading}:", *body])


TRIPLE = answer("triple(n)", "return 3 * n")
SET = "exercise(triple, [(1,)], unseen=[(4242,)])\ncheck(triple)"


class Teacher:
    def __init__(self, folder):
        self.folder, self.mine, self.out = folder, folder / "mine", folder / "out"
        self.mine.mkdir()

    def writes(self, *cells, name="w1.ipynb"):
        (self.mine / name).write_text(notebook(IMPORTS, *cells))
        return self

    def hands_out(self, *flags):
        return twentyone("lessons", self.out, "--course", self.mine, *flags)

    def edition(self, name="w1.ipynb"):
        done = self.hands_out()
        assert done.returncode == 0, done.stderr
        return (self.out / name).read_text()

    def is_refused(self):
        done = self.hands_out()
        assert (done.returncode, self.out.exists()) == (1, False), done.stdout
        assert "Traceback" not in done.stderr
        return done.stderr

    def marks(self, *bodies):
        """What `check` says of the students' edition, with its blanks filled in, in order."""
        (self.folder / "ada").mkdir(exist_ok=True)
        (self.folder / "ada/w1.ipynb").write_text(filled(self.edition(), *bodies))
        done = twentyone("check", self.folder / "ada/w1.ipynb", "--course", self.mine, "--json")
        self.told = done.stderr
        return json.loads(done.stdout)

    def grades(self, files, *flags):
        download, marks = zipped(self.folder / "in.zip", files), self.folder / "marks"
        return twentyone("grade", download, "-o", marks, "--course", self.mine, *flags)


def filled(edition, *bodies):
    for body in bodies:
        edition = edition.replace(BLANK, json.dumps(body)[1:-1], 1)
    return edition


@pytest.fixture
def teacher(tmp_path):
    return Teacher(tmp_path)


STACK = """class Stack:
    def __init__(self):
        ### BEGIN SOLUTION
        self.items = []
        ### END SOLUTION

    def push(self, item):
        ### BEGIN SOLUTION
        self.items.append(item)
        ### END SOLUTION

    def pop(self):
        ### BEGIN SOLUTION
        return self.items.pop()
        ### END SOLUTION"""
STACK_TESTS = """def pushes_then_pops():
    stack = Stack()
    stack.push(1)
    stack.push(2)
    assert stack.pop() == 2

# Secret: it must raise.
def pops_when_empty():
    try:
        Stack().pop()
    except IndexError:
        return
    assert False

exercise(Stack, [pushes_then_pops], unseen=[pops_when_empty])
check(Stack)"""


def test_a_class_is_marked_by_tests_and_a_failure_shows_its_assert_with_the_values(teacher):
    edition = teacher.writes(STACK, STACK_TESTS).edition()
    assert "pushes_then_pops" in edition
    assert not any(secret in edition for secret in ("pops_when_empty", "IndexError", "Secret"))
    start = "self.xs = []", "self.xs += [item]"
    assert teacher.marks(*start, "return self.xs.pop()")["mark"] == 100
    (stack,) = teacher.marks(*start, "return self.xs.pop(0)")["exercises"]
    assert "    assert stack.pop() == 2\n`stack.pop()` is 1.\n" in stack["message"]
    marks = teacher.marks(*start, "return self.xs.pop() if self.xs else None")
    assert (marks["mark"], "pops_when_empty" in str(marks)) == (0, False)
    assert "not for the student: `Stack` fails the test `pops_when_empty`." in teacher.told
    assert "not attempted" in teacher.marks()["exercises"][0]["message"]


@pytest.mark.parametrize(
    ("teachers", "test", "right", "wrong"),
    [
        (
            "return int(input('Age?'))",
            "with answers('12'):\n        assert f() == 12",
            "print('How old?'); return int(input())",
            "return input()",
        ),
        (
            "return random.randint(1, 6)",
            "assert {f() for _ in range(ROLLS)} == {1, 2, 3, 4, 5, 6}",
            "return random.choice(range(1, 7))",
            "return random.randrange(1, 6)",
        ),
        (
            "return np.arange(3) / 10",
            "assert np.allclose(f(), [0, 0.1, 0.2])",
            "return np.array([0, 1, 2]) * 0.1",
            "return np.zeros(3)",
        ),
    ],
)
def test_a_test_covers_input_chance_and_arrays(teacher, teachers, test, right, wrong):
    setting = f"def works():\n    {test}\n\nexercise(f, [works])\ncheck(f)"
    teacher.writes(
        "import random\nimport numpy as np\nROLLS = 200", answer("f()", teachers), setting
    )
    assert [teacher.marks(body)["mark"] for body in (right, wrong)] == [100, 0]


def test_a_class_needs_no_methods(teacher):
    kind = "class Suit:\n    ### BEGIN SOLUTION\n    COUNT = 4\n    ### END SOLUTION"
    teacher.writes(kind, "def t():\n    assert Suit.COUNT == 4\n\nexercise(Suit, [t])\ncheck(Suit)")
    assert [teacher.marks(body)["mark"] for body in ("COUNT = 2 * 2", "COUNT = 3")] == [100, 0]


def test_an_edition_that_is_too_long_to_mark_is_not_handed_out(teacher):
    cases = "[([10**9 + n] * 25,) for n in range(1000)]"
    teacher.writes(answer("f(x)", "return sum(x)"), f"exercise(f, {cases})\ncheck(f)")
    assert "characters of code" in teacher.is_refused()


def test_a_student_who_edits_a_test_or_its_helper_gains_nothing(teacher):
    tests = "def same(a, b):\n    return a == b\n\ndef works():\n    assert same(triple(2), 6)"
    edition = teacher.writes(TRIPLE, tests, "exercise(triple, [works])\ncheck(triple)").edition()
    teacher.grades({"ada.ipynb": filled(edition, "return 0").replace("a == b", "True")})
    assert rows(teacher.folder / "marks")["ada"]["mark"] == "0"


def test_listed_files_are_handed_out_and_are_there_when_marking(teacher):
    (teacher.mine / "words.txt").write_text("fig pear")
    (teacher.mine / "prices.py").write_text("PRICES = {'fig': 2, 'pear': 5}")
    start = "from prices import PRICES\nWORDS = open('words.txt').read().split()"
    cost = answer("cost(n)", "return PRICES[WORDS[n]]")
    teacher.writes(start, cost, "exercise(cost, [(0,), (1,)])\ncheck(cost)")
    assert "files=[" in teacher.is_refused()
    setting = "exercise(cost, [(0,), (1,)], files={})\ncheck(cost)"
    assert "not a file inside" in teacher.writes(start, cost, setting.format(["../x"])).is_refused()
    teacher.writes(start, cost, setting.format(["words.txt", "prices.py"]))
    assert teacher.marks("return PRICES.get(WORDS[n])")["mark"] == 100
    assert {each.name for each in teacher.out.iterdir()} == {"w1.ipynb", "words.txt", "prices.py"}


@pytest.mark.parametrize(
    ("teachers", "cases", "right", "wrong"),
    [
        ("return 6.6e-34 * x", "[(5e14,), (1e9,)]", "return x * 66e-35", "return 0"),
        ("return x + 0.2 - 0.3", "[(0.1,), (1,)]", "return round(x - 0.1, 9)", "return x"),
        ("return {e * 0.1 for e in x}", "[([3, 7],)]", "return {e / 10 for e in x}", "return {*x}"),
        (
            "return sum(x) > 2",
            "[([1, 2],), ([],)]",
            "import numpy; return numpy.sum(x) > 2",
            "return 1",
        ),
        (
            "x[0][0] = 1; return sum(map(sum, x))",
            "[([[0] * 2] * 2,)]",
            "x[0][0] = 1; return 1",
            "return 1",
        ),
        (
            "return sum(range(x))",
            "[(10**6,)]",
            "t = 0\n    for i in range(x): t += i\n    return t",
            "return x",
        ),
    ],
)
def test_a_right_answer_in_other_words_earns_its_point(teacher, teachers, cases, right, wrong):
    teacher.writes(answer("f(x)", teachers), f"exercise(f, {cases})\ncheck(f)")
    assert [teacher.marks(body)["mark"] for body in (right, wrong)] == [100, 0]


def test_two_long_values_are_told_apart(teacher):
    teacher.writes(answer("f(n)", "return {'a': [0] * n}"), "exercise(f, [(40,)])\ncheck(f)")
    (wrong,) = teacher.marks("return {'a': [0] * 30 + [1] * 10}")["exercises"]
    assert '`f` gave a wrong answer for `n` = 40.\nAt `["a"][30]`, yours has 1' in wrong["message"]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (
            [answer("f(x)", "return list(set(x))"), "exercise(f, [([*'abcd'],)])\ncheck(f)"],
            "the order of a set",
        ),
        (
            [answer("f(x)", "x += 0") + "\n    return x", "exercise(f, [(1,)])\ncheck(f)"],
            "earns the point for f with no work",
        ),
        ([TRIPLE, "exercise(triple, [(2,)])\n" + SET], "`triple` is an exercise already"),
        (
            [TRIPLE, "def t():\n    assert triple(1) == 4", SET.replace("(1,)", "t")],
            "`triple(1)` is 3",
        ),
        (
            [TRIPLE, "more = [(7,)]", "print(more)", SET.replace("[(4242,)]", "more")],
            "would see `more`",
        ),
        *(
            ([TRIPLE, SET, cell], "students must not see")
            for cell in [
                "# BEGIN HIDDEN TESTS\nassert triple(7)\n# END HIDDEN TESTS",
                "### BEGIN HIDDEN TESTS\nassert triple(7)",
                "dozen = triple(4)  # SOLUTION",
                "# HIDDEN\ntriple(11) == 33",
                "'''\n=== BEGIN MARK SCHEME ===\n'''",
            ]
        ),
    ],
)
def test_a_course_that_would_mark_wrongly_or_leak_is_refused(teacher, cells, words):
    assert words in teacher.writes(*cells).is_refused()


def test_a_cell_that_nbgrader_would_clear_is_refused(teacher):
    book = json.loads(notebook(IMPORTS, TRIPLE, SET, "nine = 9"))
    book["cells"][-1]["metadata"] = {"nbgrader": {"solution": True}}
    (teacher.mine / "w1.ipynb").write_text(json.dumps(book))
    assert "cell 4" in teacher.is_refused()


@pytest.mark.parametrize(
    "cells",
    [
        ["def hidden():\n    return [(n,) for n in (4242, 4243)]", "hidden()"],
        ["nums = [4242]\nprint('kept')", "more = [(n,) for n in nums]", "more"],
        ["more = []\nfor n in [4242]:\n    more.append((n,))", "more"],
        ["BIG = 4242  # or 4243\n\ndef t():\n    assert triple(BIG) > 0", "[t]"],
        ["for n in [1]:\n\t### BEGIN HIDDEN TESTS\n\t4242\n\t### END HIDDEN TESTS\n\tpass", "[]"],
    ],
)
def test_what_only_an_unseen_case_needs_is_left_out(teacher, cells):
    edition = teacher.writes(TRIPLE, *cells[:-1], SET.replace("[(4242,)]", cells[-1])).edition()
    assert "424" not in "".join(cell["source"] for cell in json.loads(edition)["cells"])
    assert ("kept" in edition) == ("kept" in cells[0])
    assert teacher.marks("return n + n + n")["mark"] == 100


def test_an_unseen_value_that_an_answer_keeps_is_not_on_the_students_page(teacher):
    other = answer("other(n)", "return n"), "exercise(other, [(1,)])\ncheck(other)"
    edition = teacher.writes("kept = []", TRIPLE, SET, *other).edition()
    work = filled(edition, "kept.append(n); return 3 * max(kept)", "return kept")
    teacher.grades({"ada.ipynb": work})
    (page,) = (teacher.folder / "marks/feedback").glob("*.html")
    assert "<code>other</code> gave [1" in page.read_text() and "4242" not in page.read_text()


def test_notebooks_that_are_not_lessons_are_left_out_and_named(teacher):
    teacher.writes(TRIPLE, SET).writes("def triple(n): return 3 * n\nprint(", name="Untitled.ipynb")
    assert "left out: Untitled.ipynb" in teacher.hands_out().stderr
    assert [each.name for each in teacher.out.iterdir()] == ["w1.ipynb"]


def test_hints_are_not_in_plain_sight(teacher):
    assert (
        "Multiply"
        not in teacher.writes(TRIPLE, SET.replace("])\n", "], hints='Multiply')\n")).edition()
    )


def test_await_a_chart_and_a_cell_with_the_id_install_do_not_break_the_build(teacher):
    start = "import asyncio, matplotlib.pyplot as plt\nawait asyncio.sleep(0)\nplt.show()"
    book = nbformat.v4.new_notebook(
        cells=[*map(nbformat.v4.new_code_cell, [IMPORTS, start, TRIPLE, SET])]
    )
    book.cells[0].id = "install"
    nbformat.write(book, teacher.mine / "w1.ipynb")
    assert teacher.hands_out("--install-from", "course.whl").returncode == 0
    ids = [cell["id"] for cell in json.loads((teacher.out / "w1.ipynb").read_text())["cells"]]
    assert len(set(ids)) == 5


def test_an_edited_lesson_replaces_its_untouched_edition_and_old_work_is_held(teacher):
    old = teacher.writes(TRIPLE, SET).edition()
    assert "[4]" in teacher.writes(TRIPLE.replace("3", "4"), SET).edition()
    teacher.grades({"ada.ipynb": filled(old, "return 3 * n")})
    ada = rows(teacher.folder / "marks")["ada"]
    assert (ada["mark"], "earlier edition" in ada["attention"]) == ("", True)

    (teacher.out / "w1.ipynb").write_text(filled(old, "return 1"))
    assert "may hold someone's work: w1.ipynb" in teacher.hands_out().stderr
    assert "return 1" in (teacher.out / "w1.ipynb").read_text()


def test_next_weeks_lesson_does_not_halve_this_weeks_marks(teacher):
    work = {"ada.ipynb": filled(teacher.writes(TRIPLE, SET).edition(), "return 3 * n")}
    teacher.writes(*(each.replace("triple", "treble") for each in (TRIPLE, SET)), name="w2.ipynb")
    assert "as in --lesson w1. Nothing was marked." in teacher.grades(work).stderr
    assert "w3 does not match exactly one lesson" in teacher.grades(work, "--lesson", "w3").stderr
    assert "design" not in teacher.grades(work, "--lesson", "w1").stdout
    assert rows(teacher.folder / "marks")["ada"]["mark"] == "100"


def test_a_set_among_the_results_is_the_same_course_in_an_update(teacher):
    teacher.writes(answer("f(x)", "return set(x)"), "exercise(f, [('abcdefgh',)])\ncheck(f)")
    work = filled(teacher.edition(), "return {*x}")
    teacher.grades({"ada.ipynb": work})
    assert teacher.grades({"bo.ipynb": work}, "--update").returncode == 0


def test_gradescope_installs_what_the_course_imports(teacher):
    teacher.writes("import math, numpy", TRIPLE, SET)
    twentyone("gradescope", "-o", teacher.folder / "a.zip", "--course", teacher.mine)
    assert ZipFile(teacher.folder / "a.zip").read("requirements.txt") == b"numpy\n"
