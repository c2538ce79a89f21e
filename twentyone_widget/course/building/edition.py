"""Taking a teacher's answers and unseen cases out of their cells, and seeing that none is left."""

import ast
import re
from dataclasses import replace
from functools import partial
from textwrap import indent

from twentyone_widget.checks.functions import Test
from twentyone_widget.course.building.dependencies import (
    CellStatement,
    names_used,
    needed_for,
    statements_of,
)
from twentyone_widget.course.building.draft import DraftCell
from twentyone_widget.course.editions import BLANK, SOLUTION, WORKED_ONLY
from twentyone_widget.course.teacher_exercises import Example, OwnCase, TeacherExercise, as_code
from twentyone_widget.student_code import reading

_HIDDEN_TESTS = re.compile(
    r"^[ \t]*### BEGIN HIDDEN TESTS.*?^[ \t]*### END HIDDEN TESTS *$", re.M | re.S
)
# What nbgrader and otter-grader hide. We handle only the two pairs that start with ###.
OTHER_MARKERS = re.compile(
    r"(?i:\b(BEGIN|END)[ _]+(SOLUTION|HIDDEN[ _]+TESTS?|MARK[ _]+SCHEME)\b)"
    r"|^\W*(BEGIN|END) +(QUESTION|TESTS?|PROMPT|ASSIGNMENT)\b"
    r"|# *(SOLUTION\b|HIDDEN\b|(HASHED )?AUTOTEST\b|IGNORE *#* *$)|\*\*SOLUTION:?\*\*"
    r"|(?i:^ *#+ *hidden( test)?s? *#* *$|\S +# *solution( no prompt)? *$)",
    re.M,
)
_HIDING_TAGS = re.compile(r"solution|answer|hidden|^(hide|remove)[-_](cell|input)", re.I)
_TOOLS = "from twentyone_widget import check, exercise, hint, step_through\n\n"
_OR_HIDE_IT = f'or give that cell the tag "{WORKED_ONLY}".'


def with_what_tests_need(
    cells: list[DraftCell], own: dict[str, TeacherExercise]
) -> dict[str, TeacherExercise]:
    """Give each test its imports, values and helpers, so that a student's copy cannot change them.

    What the answers use too, and any class that students get, stays the student's own.
    """
    statements = statements_of(cells)
    answers = {*own, *(name for cell in cells for name, _ in cell.calls("check"))}
    students = [each for each in needed_for(answers, statements) if not each.is_import]
    students += [e for e in statements if isinstance(e.node, ast.ClassDef) and e.cell.is_shown]
    teachers = [each for each in statements if each not in students]

    def complete(case: OwnCase, last_cell: int) -> OwnCase:
        if isinstance(case, Example):
            return case
        defs = [each for each in statements if each.is_definition and case.name in each.makes]
        if len(defs) != 1:
            words = f"Write the test {case.name} once, at the left edge of a cell of this notebook."
            raise (defs[-1].cell if defs else cells[-1]).mistake(words)
        # A name such as `data` may be used again further down, for another exercise.
        above = [each for each in teachers if each.cell.number <= last_cell]
        support = needed_for(defs[0].uses - answers, above)
        return replace(case, support="\n".join(each.code for each in support))

    completed = dict(own)
    for cell in cells:
        for name in own.keys() & dict(cell.calls("exercise")):
            seen = [complete(case, cell.number) for case in own[name].seen]
            unseen = [complete(case, cell.number) for case in own[name].unseen]
            completed[name] = replace(own[name], seen=seen, unseen=unseen)
    return completed


def take_out_unseen_cases(cells: list[DraftCell], own: dict[str, TeacherExercise]) -> None:
    """Edit the cells, so that each `exercise` has the students' form and nothing of the rest."""
    calls = [(cell, name, call) for cell in cells for name, call in cell.calls("exercise")]
    texts = {cell.number: cell.text for cell in cells}
    for statement in _only_for_unseen_cases(cells, own):
        with_its_comments = rf"^(#(?!##).*\n)*{re.escape(statement.code)}[ \t]*(#.*)?$\n*"
        number = statement.cell.number
        texts[number], count = re.subn(with_its_comments, "", texts[number], count=1, flags=re.M)
        if not count:
            words = "Students would see an unseen case here. Put it on a line of its own,"
            raise statement.cell.mistake(f"{words} {_OR_HIDE_IT}")
    for cell, name, call in calls:
        code = ast.get_source_segment(cell.code.text, call) or ""
        is_shown = cell.is_shown and code in SOLUTION.sub("", _HIDDEN_TESTS.sub("", cell.text))
        if name not in own or call.col_offset or not is_shown:
            raise cell.mistake(
                "Put exercise(name, ...) at the start of a line that students get, "
                "with the function's own name in it."
            )
        texts[cell.number] = texts[cell.number].replace(code, _TOOLS + own[name].for_students())
    for cell in cells:
        text = _HIDDEN_TESTS.sub("", texts[cell.number]) if cell.is_code else cell.text
        is_emptied = texts[cell.number] != cell.text and not reading.notebook_cell(text).tree.body
        cell.saved["source"] = "" if is_emptied else text
        if is_emptied:
            cell.saved["metadata"]["tags"] = [WORKED_ONLY]


def take_out_answers(cells: list[DraftCell], own: dict[str, TeacherExercise]) -> None:
    """Edit the cells, and refuse any that would still give something away."""
    shown = [cell for cell in cells if cell.is_shown]
    for cell in shown:
        had_an_answer = cell.is_code and SOLUTION.search(cell.text)
        if had_an_answer:
            cell.saved["source"] = SOLUTION.sub(partial(_blank, own), cell.text)
        _refuse_other_markers(cell, bool(had_an_answer))
    for each in own.values():
        _refuse_an_answer(each, shown)
        _refuse_unseen_cases(each, shown, own)


def _only_for_unseen_cases(
    cells: list[DraftCell], own: dict[str, TeacherExercise]
) -> list[CellStatement]:
    """Return what students would get and only an unseen case needs, such as `def hard_cases()`."""
    calls = [call for cell in cells for _, call in cell.calls("exercise")]
    others = [s for s in statements_of(cells) if getattr(s.node, "value", None) not in calls]
    unseen = [
        each.value for call in calls for each in call.keywords if each.arg in ("unseen", None)
    ]
    named = set[str]().union(*map(names_used, unseen))
    tests = [case.name for each in own.values() for case in each.seen if isinstance(case, Test)]
    checked = [name for cell in cells for name, _ in cell.calls("check")]
    named |= {case.name for each in own.values() for case in each.unseen if isinstance(case, Test)}
    public = {*own, *tests, *checked}
    while True:
        needed = needed_for(public, others)
        secret = [s for s in needed_for(named, others) if s not in needed and not s.is_import]
        users = [s for s in others if s.cell.is_shown and s not in secret]
        shared = [(s, user) for s in secret for user in users if s.makes & user.uses]
        helpers = {name for s, _ in shared if s.is_definition for name in s.makes} - named - public
        if not helpers:
            break
        public |= helpers  # the lesson uses them too
    for statement, user in shared:
        if statement.cell.is_shown or user not in needed:
            name = min(statement.makes & user.uses)
            words = f"Students would see {name}, and so the unseen cases. Take this use of it out,"
            raise user.cell.mistake(f"{words} {_OR_HIDE_IT}")
    return [statement for statement in secret if statement.cell.is_shown]


def _blank(own: dict[str, TeacherExercise], answer: re.Match[str]) -> str:
    """An answer that takes in the def or the class of an exercise leaves its headings behind."""
    blank, stubs = answer.expand(BLANK), []

    def stub(node: ast.FunctionDef) -> str:
        return f"def {node.name}({ast.unparse(node.args)}):\n    {blank}"

    for node in reading.python_cell(answer[2]).tree.body:
        if isinstance(node, ast.FunctionDef) and node.name in own:
            stubs.append(stub(node))
        elif isinstance(node, ast.ClassDef) and node.name in own:
            methods = [stub(each) for each in node.body if isinstance(each, ast.FunctionDef)]
            body = indent("\n\n".join(methods) or blank, "    ")
            stubs.append(f"class {node.name}:\n{body}")
    return "\n\n\n".join(stubs) or blank


def _refuse_other_markers(cell: DraftCell, had_an_answer: bool) -> None:
    """Another grader would hide such a cell, so its author does not expect students to see it."""
    metadata, marker = cell.saved["metadata"], OTHER_MARKERS.search(cell.text)
    tags = [f"the tag {tag}" for tag in metadata.get("tags", []) if _HIDING_TAGS.search(tag)]
    is_an_answer = metadata.get("nbgrader", {}).get("solution") or metadata.keys() & {
        "solution",
        "solution2",
    }
    sign = f'"{marker[0].strip()}"' if marker else "".join(tags[:1])
    if is_an_answer and not had_an_answer:
        sign = "its metadata"
    if marker or (sign and not had_an_answer):
        raise cell.mistake(
            f"By {sign}, this cell has something that students must not see. Put that between "
            f"### BEGIN SOLUTION and ### END SOLUTION in a code cell, {_OR_HIDE_IT}"
        )


def _refuse_an_answer(exercise: TeacherExercise, shown: list[DraftCell]) -> None:
    name = exercise.name
    defs = [each for each in statements_of(shown) if each.is_definition and name in each.makes]
    if not defs:
        caller = next(cell for cell in shown if exercise.for_students() in cell.text)
        raise caller.mistake(f"No cell that students get has def {name} or class {name}.")
    for each in defs:
        if not any(getattr(node, "value", None) is ... for node in ast.walk(each.node)):
            words = "Put it between ### BEGIN SOLUTION and ### END SOLUTION."
            raise each.cell.mistake(f"Students would see this answer. {words}")


def _refuse_unseen_cases(
    exercise: TeacherExercise, shown: list[DraftCell], own: dict[str, TeacherExercise]
) -> None:
    """Written out as a case or as a call, even in a comment."""
    seen = [case.args for case in exercise.seen if isinstance(case, Example)]
    unseen = [case.args for case in exercise.unseen if isinstance(case, Example)]
    cases = [_bare(as_code(args)) for args in unseen if args not in seen]
    secrets = [before + each for each in cases for before in "[,"]
    secrets += [exercise.name + each.replace(",)", ")") for each in cases]
    calls = [each.for_students() for each in own.values()]
    for cell in shown:
        text = cell.text
        for call in calls:
            text = text.replace(call, "")
        bare = _bare(text)
        if any(secret in bare for secret in secrets):
            words = f"Students would see an unseen case of {exercise.name} here. Take it out,"
            raise cell.mistake(f"{words} {_OR_HIDE_IT}")


def _bare(code: str) -> str:
    return "".join(code.split()).replace('"', "'")
