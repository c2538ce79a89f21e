"""A teacher's own exercises, from their notebook to the marks."""

import json
import shutil
from zipfile import ZipFile

import nbformat
import pytest
from nbclient import NotebookClient

from tests.grading.submissions import notebook, rows, zipped
from tests.students import cell
from tests.support import ROOT, twentyone
from twentyone_widget import check, exercise, hint, solution
from twentyone_widget.course.teacher_exercises import TEACHER_EXERCISES

IMPORTS = "from twentyone_widget import check, exercise, hint, step_through"
ANSWER = """def initials(name):
    ### BEGIN SOLUTION
    return "".join(word[0].upper() for word in name.split())
    ### END SOLUTION"""
SET = """exercise(initials, [("Ada King",), ("Plato",)], unseen=[("de la Tour",)],
    hints=["Split it."])
check(initials)"""
BLANK = "...  # Replace this line with your code."
RIGHT = 'return "".join(w[0] for w in name.upper().split())'


@pytest.fixture(autouse=True)
def no_exercises_left():
    yield
    TEACHER_EXERCISES.clear()


def built(folder, *cells):
    (folder / "mine").mkdir(exist_ok=True)
    (folder / "mine/Week 1.ipynb").write_text(notebook(*cells))
    return twentyone("lessons", folder / "out", "--course", folder / "mine")


@pytest.fixture
def edition(tmp_path):
    assert built(tmp_path, IMPORTS, ANSWER, SET).returncode == 0
    return (tmp_path / "out/Week 1.ipynb").read_text()


def with_body(edition, body):
    return edition.replace(BLANK, json.dumps(body)[1:-1])


def test_the_edition_has_the_seen_cases_and_neither_the_answer_nor_the_others(edition, tmp_path):
    assert [each.name for each in (tmp_path / "out").iterdir()] == ["Week 1.ipynb"]
    assert "'AK'" in edition
    assert not any(secret in edition for secret in ("upper", "Tour", "DLT"))


@pytest.mark.slow
def test_the_edition_works_alone(edition):
    book = nbformat.reads(with_body(edition, RIGHT), 4)
    book.cells += [nbformat.from_dict(book.cells[0] | {"source": "hint(initials)"})]
    *_, checked, hinted = NotebookClient(book).execute().cells
    assert "right on all 2 cases.\nYour teacher has 1 more" in checked.outputs[0].data["text/plain"]
    assert "Split it." in hinted.outputs[0].data["text/plain"]


def test_unseen_cases_count_and_stay_unseen_and_the_students_copy_decides_nothing(
    edition, tmp_path
):
    files = {
        "right.ipynb": with_body(edition, RIGHT),
        "lower.ipynb": with_body(edition, RIGHT.replace(".upper()", "")),
        "cheat.ipynb": with_body(edition, 'return ""').replace("'AK', 'P'", "'', ''"),
        "blank.ipynb": edition,
    }
    flags = ["-o", tmp_path / "marks", "--course", tmp_path / "mine"]
    assert twentyone("grade", zipped(tmp_path / "in.zip", files), *flags).returncode == 0
    marks = rows(tmp_path / "marks")
    assert {name: row["mark"] for name, row in marks.items() if row["initials"] == "1"} == {
        "right": "100"
    }
    page = (tmp_path / "marks" / marks["lower"]["feedback"]).read_text()
    assert "not on 1 of the 1 that are not shown" in page and "Tour" not in page
    shutil.rmtree(tmp_path / "mine")
    zipped(tmp_path / "in.zip", {"late.ipynb": files["right.ipynb"]})
    assert twentyone("grade", tmp_path / "in.zip", *flags[:2], "--update").returncode == 0
    assert rows(tmp_path / "marks")["late"]["mark"] == "100"


def test_check_and_gradescope_take_the_course(edition, tmp_path):
    (tmp_path / "work.ipynb").write_text(with_body(edition, RIGHT))
    course = "--course", tmp_path / "mine"
    assert twentyone("check", tmp_path / "work.ipynb", *course).returncode == 0
    assert "--course" in twentyone("check", tmp_path / "work.ipynb").stderr
    assert twentyone("gradescope", "-o", tmp_path / "a.zip", *course).returncode == 0
    assert b"Tour" in ZipFile(tmp_path / "a.zip").read("settings.json")


def test_in_an_edited_copy_of_our_lessons_what_is_checked_is_marked(tmp_path):
    book = nbformat.read(ROOT / "notebooks/02_values.ipynb", 4)
    book.cells = [each for each in book.cells if "is_bust" not in each.source]
    book.cells += map(nbformat.v4.new_code_cell, [IMPORTS, ANSWER, SET])
    (tmp_path / "mine").mkdir()
    nbformat.write(book, tmp_path / "mine/02_values.ipynb")
    flags = "--course", tmp_path / "mine", "--lesson", "2", "--json"
    marks = json.loads(twentyone("check", tmp_path / "mine/02_values.ipynb", *flags).stdout)
    assert [each["name"] for each in marks["exercises"]] == ["card_value", "hand_value", "initials"]
    assert (marks["lesson"], marks["mark"]) == ("02_values", 100)


def test_an_answer_with_its_def_leaves_a_stub(tmp_path):
    whole = "### BEGIN SOLUTION\ndef initials(name):\n    return name[0]\n### END SOLUTION"
    assert built(tmp_path, IMPORTS, f"{whole}\n\n{SET}").returncode == 0
    source = nbformat.read(tmp_path / "out/Week 1.ipynb", 4).cells[1].source
    assert source.startswith(f"def initials(name):\n    {BLANK}")


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([ANSWER.replace("### END", "# END"), SET], "cell 2 (def initials(name):): In a code cell"),
        (
            ["def initials(name):\n    return name[0]", SET],
            "cell 2 (def initials(name):): Students would see",
        ),
        ([ANSWER, SET.replace('("Plato",)', '("Plato")')], "Write `('Plato',)`, with the comma"),
        (
            [ANSWER, SET.replace('"Plato"', "3")],
            "`initials(3)` stopped with the error AttributeError",
        ),
        ([ANSWER, SET.replace("check(initials)", "")], "has `check(initials)`. Add one"),
        ([ANSWER, SET, "check(initial)"], "`check(initial)` has no `exercise"),
        (
            [ANSWER, "print(nothing)", SET],
            "cell 3 (print(nothing)): It stopped with the error NameError",
        ),
        ([ANSWER, "print(", SET], "cell 3 (print(): Python cannot read"),
        ([ANSWER.replace('"".join', "iter"), SET], "cannot be written into a notebook"),
        ([ANSWER, "# initials('de la Tour')", SET], "would see an unseen case of `initials`"),
        (
            [
                ANSWER.replace("initials", "is_bust"),
                "check(is_bust)",
            ],
            "Your `is_bust` fails the course's own check",
        ),
        ([ANSWER, SET, SET], "`initials` is an exercise already"),
        (
            [e.replace("initials", "mark") for e in (ANSWER, SET)],
            "`mark` is a column of grades.csv",
        ),
    ],
)
def test_a_teachers_mistake_is_told_with_its_cell_and_nothing_is_written(cells, words, tmp_path):
    done = built(tmp_path, IMPORTS, *cells)
    assert (done.returncode, (tmp_path / "out").exists()) == (1, False)
    assert "Week 1.ipynb, cell " in done.stderr
    assert words in done.stderr


def mean(numbers):
    return sum(numbers) / len(numbers)


def double_all(rows):
    for row in rows:
        row[0] *= 2


def greet(name, mark="!"):
    print(f"Hello, {name}{mark}")


def outcome(score):
    return score >= 50


CASES = {
    mean: [([0.1, 0.2, 0.3],), ([2, 4],)],
    double_all: [([[1], [2]],)],
    greet: [("Ada",), ("Bo", "?")],
    outcome: [(49,), (50,), (51,)],
}


@pytest.mark.parametrize(
    ("answer", "code", "mistake"),
    [
        (mean, "def mean(numbers): return sum(n / len(numbers) for n in numbers[::-1])", None),
        (mean, "def mean(numbers): print(sum(numbers) / len(numbers))", "prints-instead"),
        (mean, "def mean(numbers): return str(numbers[0])", "wrong-type"),
        (
            mean,
            "def mean(numbers):\n for n in numbers:\n  return n / len(numbers)",
            "returns-in-loop",
        ),
        (mean, "def mean(numbers): return totl / 2", "unknown-name"),
        (mean, "def mean(a, b): return 1", "wrong-signature"),
        (
            mean,
            "def mean(numbers):\n m = sum(numbers) / len(numbers)\n numbers.pop()\n return m",
            "wrong-argument",
        ),
        (double_all, "def double_all(rows):\n for r in rows: r[0] += r[0]", None),
        (double_all, "def double_all(rows): rows = [[2 * r[0]] for r in rows]", "wrong-argument"),
        (greet, "def greet(name, mark='!'): print('Hello, ' + name + mark)", None),
        (greet, "def greet(name, mark='!'): print('Hello, {name}' + mark)", "missing-f"),
        (outcome, "def outcome(score): return score > 50", "wrong-answer"),
    ],
)
def test_check_explains_on_any_topic_and_never_speaks_of_cards(answer, code, mistake):
    exercise(answer, CASES[answer])
    students = TEACHER_EXERCISES[answer.__name__].for_students()
    TEACHER_EXERCISES.clear()
    verdict = check(cell(f"{code}\n{students}", exercise=exercise)[answer.__name__])
    assert verdict.mistake == mistake, verdict
    assert not {"hand", "card", "dealer", "ace"} & {*verdict.message.split()}


def test_there_is_no_solution_and_may_be_no_hint():
    exercise(outcome, CASES[outcome])
    assert "Only your teacher" in repr(solution("outcome"))
    assert "gave no hints" in repr(hint("outcome"))


@pytest.mark.slow
def test_our_own_lessons_are_a_course(tmp_path):
    assert twentyone("lessons", tmp_path, "--course", ROOT / "notebooks").returncode == 0
    done = twentyone("check", ROOT / "notebooks/08b_change.ipynb", "--course", ROOT / "notebooks")
    assert "2 of 2 right" in done.stdout
