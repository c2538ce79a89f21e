"""Taking a teacher's answers and unseen cases out of a notebook, and checking that none is left.

A build calls `with_test_support`, then `take_out_unseen_cases`, and then `take_out_answers`.
"""

import ast
import re
from dataclasses import replace
from functools import partial
from textwrap import indent

from twentyone_widget.checks.functions import Test
from twentyone_widget.course.building.dependencies import (
    CellStatement,
    definitions_of,
    names_used,
    needed_for,
    statements_of,
)
from twentyone_widget.course.building.draft import DraftCell, exercise_named_in, names_checked
from twentyone_widget.course.editions import BLANK, SOLUTION, WORKED_ONLY
from twentyone_widget.course.teacher_cases import Example, TeacherCase, as_code
from twentyone_widget.course.teacher_exercises import TeacherExercise
from twentyone_widget.student_code import reading

Exercises = dict[str, TeacherExercise]

_HIDDEN_TESTS = re.compile(
    r"^[ \t]*### BEGIN HIDDEN TESTS.*?^[ \t]*### END HIDDEN TESTS *$", re.M | re.S
)
# The markers of what nbgrader and otter-grader hide. We take out only the two pairs that start
# with ###, so any marker that is left after that stops the build.
SECRET_MARKERS = re.compile(
    r"(?i:\b(BEGIN|END)[ _]+(SOLUTION|HIDDEN[ _]+TESTS?|MARK[ _]+SCHEME)\b)"
    r"|^\W*(BEGIN|END) +(QUESTION|TESTS?|PROMPT|ASSIGNMENT)\b"
    r"|# *(SOLUTION\b|HIDDEN\b|(HASHED )?AUTOTEST\b|IGNORE *#* *$)|\*\*SOLUTION:?\*\*"
    r"|(?i:^ *#+ *hidden( test)?s? *#* *$|\S +# *solution( no prompt)? *$)",
    re.M,
)
_SECRET_TAGS = re.compile(r"solution|answer|hidden|^(hide|remove)[-_](cell|input)", re.I)
_IMPORT_TOOLS = "from twentyone_widget import check, exercise, hint, step_through\n\n"
_BETWEEN_MARKERS = "between `### BEGIN SOLUTION` and `### END SOLUTION`"
_OR_HIDE_THE_CELL = f'or give that cell the tag "{WORKED_ONLY}".'


def with_test_support(cells: list[DraftCell], exercises: Exercises) -> Exercises:
    """Give each test its own copy of the imports, values and helpers that it needs.

    Then a student cannot change a test by editing their notebook. Code that an answer also uses,
    and any class that students get, is not copied: the test uses the student's version of that.
    """
    statements = statements_of(cells)
    answer_names = exercises.keys() | names_checked(cells)
    used_by_answers = needed_for(answer_names, statements)

    def is_students(statement: CellStatement) -> bool:
        if isinstance(statement.node, ast.ClassDef) and statement.cell.is_shown:
            return True
        return statement in used_by_answers and not statement.is_import

    def with_support(case: TeacherCase, exercise_cell: DraftCell) -> TeacherCase:
        if isinstance(case, Example):
            return case
        definitions = definitions_of(case.name, statements)
        if len(definitions) != 1:
            cell = definitions[-1].cell if definitions else cells[-1]
            raise cell.error(
                f"Write the test `{case.name}` exactly once in this notebook, and do not indent it."
            )
        # A name such as `data` may be used again further down, for another exercise.
        available = [
            statement
            for statement in statements
            if statement.cell.number <= exercise_cell.number and not is_students(statement)
        ]
        support = needed_for(definitions[0].uses - answer_names, available)
        return replace(case, support="\n".join(statement.code for statement in support))

    completed = dict(exercises)
    for cell in cells:
        for name in cell.names_given_to("exercise"):
            if name in exercises:
                seen = [with_support(case, cell) for case in exercises[name].seen]
                unseen = [with_support(case, cell) for case in exercises[name].unseen]
                completed[name] = replace(exercises[name], seen=seen, unseen=unseen)
    return completed


def take_out_unseen_cases(cells: list[DraftCell], exercises: Exercises) -> None:
    """Delete the code of the unseen cases, and give each `exercise` call the students' form."""
    # The edits go into a copy, because the statements and calls point into the original text.
    texts = {cell.number: cell.text for cell in cells}
    for statement in _only_for_unseen_cases(cells, exercises):
        with_its_comments = rf"^(#(?!##).*\n)*{re.escape(statement.code)}[ \t]*(#.*)?$\n*"
        number = statement.cell.number
        texts[number], count = re.subn(with_its_comments, "", texts[number], count=1, flags=re.M)
        if not count:
            raise statement.cell.error(
                "Students would see an unseen case here. "
                f"Put it on a line of its own, {_OR_HIDE_THE_CELL}"
            )

    for cell in cells:
        for call in cell.calls("exercise"):
            name = exercise_named_in(call)
            code = ast.get_source_segment(cell.code.text, call) or ""
            students_text = SOLUTION.sub("", _HIDDEN_TESTS.sub("", cell.text))
            is_shown = cell.is_shown and code in students_text
            if name not in exercises or call.col_offset or not is_shown:
                raise cell.error(
                    "Put `exercise(name, ...)` at the start of a line that students get, "
                    "with the function's own name in it."
                )
            students_call = _IMPORT_TOOLS + exercises[name].for_students()
            texts[cell.number] = texts[cell.number].replace(code, students_call)

    for cell in cells:
        if cell.is_code:
            was_edited = texts[cell.number] != cell.text
            cell.saved["source"] = _HIDDEN_TESTS.sub("", texts[cell.number])
            if was_edited and not reading.notebook_cell(cell.text).tree.body:
                # No code is left, and the comments that are left may describe the unseen cases.
                cell.saved["source"] = ""
                cell.saved["metadata"]["tags"] = [WORKED_ONLY]


def _only_for_unseen_cases(cells: list[DraftCell], exercises: Exercises) -> list[CellStatement]:
    """Return what students would get and only an unseen case needs, such as `def hard_cases()`.

    Raise a ValueError if the lesson uses such a statement, as it could then not be taken out.
    """
    calls = [call for cell in cells for call in cell.calls("exercise")]
    statements = [
        statement
        for statement in statements_of(cells)
        if getattr(statement.node, "value", None) not in calls
    ]
    public_names = exercises.keys() | names_checked(cells)
    secret_names = set()
    for exercise in exercises.values():
        public_names |= {case.name for case in exercise.seen if isinstance(case, Test)}
        secret_names |= {case.name for case in exercise.unseen if isinstance(case, Test)}
    for call in calls:
        for keyword in call.keywords:
            if keyword.arg in ("unseen", None):  # None is `**settings`, which may hold `unseen`
                secret_names |= names_used(keyword.value)

    # A helper function that the lesson also calls is no secret. When it becomes public, so does all
    # that it needs, so this repeats until no more helpers are found.
    while True:
        public = needed_for(public_names, statements)
        secrets = [
            statement
            for statement in needed_for(secret_names, statements)
            if statement not in public and not statement.is_import
        ]
        leaks = [
            (secret, user)
            for secret in secrets
            for user in statements
            if user.cell.is_shown and user not in secrets and secret.sets & user.uses
        ]
        helpers = {name for secret, _ in leaks if secret.is_definition for name in secret.sets}
        new_helpers = helpers - secret_names - public_names
        if not new_helpers:
            break
        public_names |= new_helpers

    for secret, user in leaks:
        if secret.cell.is_shown or user not in public:
            name = min(secret.sets & user.uses)
            raise user.cell.error(
                f"Students would see `{name}`, which would show them the unseen cases. "
                f"Remove this use of `{name}`, {_OR_HIDE_THE_CELL}"
            )
    return [secret for secret in secrets if secret.cell.is_shown]


def take_out_answers(cells: list[DraftCell], exercises: Exercises) -> None:
    """Replace each answer with a blank. Raise a ValueError if students would still see a secret."""
    shown = [cell for cell in cells if cell.is_shown]
    for cell in shown:
        answer_count = 0
        if cell.is_code:
            cell.saved["source"], answer_count = SOLUTION.subn(
                partial(_blank, exercises), cell.text
            )
        if sign := _sign_of_a_secret(cell, had_an_answer=answer_count > 0):
            raise cell.error(
                f"It seems from {sign} that this cell has something that students must not see. "
                f"Put that {_BETWEEN_MARKERS} in a code cell, {_OR_HIDE_THE_CELL}"
            )
    for exercise in exercises.values():
        _refuse_visible_answer(exercise, shown)
        _refuse_visible_unseen_case(exercise, shown, exercises)


def _blank(exercises: Exercises, answer: re.Match[str]) -> str:
    """Return what replaces an answer. If it holds an exercise's def or class, that is a stub."""
    blank = answer.expand(BLANK)

    def stub(node: ast.FunctionDef) -> str:
        return f"def {node.name}({ast.unparse(node.args)}):\n    {blank}"

    stubs = []
    for node in reading.python_cell(answer[2]).tree.body:
        if isinstance(node, ast.FunctionDef) and node.name in exercises:
            stubs.append(stub(node))
        elif isinstance(node, ast.ClassDef) and node.name in exercises:
            methods = [stub(child) for child in node.body if isinstance(child, ast.FunctionDef)]
            body = indent("\n\n".join(methods) or blank, "    ")
            stubs.append(f"class {node.name}:\n{body}")
    return "\n\n\n".join(stubs) or blank


def _sign_of_a_secret(cell: DraftCell, had_an_answer: bool) -> str | None:
    """Return what would make another grader hide this cell, as its author may expect us to.

    Metadata and tags do not count in a cell whose answer we have already replaced with a blank.
    """
    metadata = cell.saved["metadata"]
    is_nbgrader_answer = metadata.get("nbgrader", {}).get("solution")
    is_marked_as_answer = is_nbgrader_answer or "solution" in metadata or "solution2" in metadata
    if is_marked_as_answer and not had_an_answer:
        return "its metadata"
    if marker := SECRET_MARKERS.search(cell.text):
        return f'"{marker[0].strip()}"'
    for tag in cell.tags:
        if _SECRET_TAGS.search(tag) and not had_an_answer:
            return f'the tag "{tag}"'
    return None


def _refuse_visible_answer(exercise: TeacherExercise, shown: list[DraftCell]) -> None:
    """Raise a ValueError unless students get the exercise's def or class with a blank in it."""
    name = exercise.name
    definitions = definitions_of(name, statements_of(shown))
    if not definitions:
        exercise_cell = next(cell for cell in shown if exercise.for_students() in cell.text)
        raise exercise_cell.error(f"No cell that students get has `def {name}` or `class {name}`.")
    for definition in definitions:
        has_a_blank = any(getattr(node, "value", None) is ... for node in ast.walk(definition.node))
        if not has_a_blank:
            raise definition.cell.error(
                f"Students would see this answer. Put it {_BETWEEN_MARKERS}."
            )


def _refuse_visible_unseen_case(
    exercise: TeacherExercise, shown: list[DraftCell], exercises: Exercises
) -> None:
    """Raise a ValueError if an unseen case appears in a list or as a call, even in a comment."""
    seen_args = [case.args for case in exercise.seen if isinstance(case, Example)]
    secrets = []
    for case in exercise.unseen:
        if isinstance(case, Example) and case.args not in seen_args:
            args = _normalised(as_code(case.args))
            as_a_call = exercise.name + args.replace(",)", ")")
            secrets += [f"[{args}", f",{args}", as_a_call]
    # The calls that we wrote are skipped, since a seen result may look like an unseen case.
    our_calls = [other.for_students() for other in exercises.values()]
    for cell in shown:
        text = cell.text
        for call in our_calls:
            text = text.replace(call, "")
        text = _normalised(text)
        if any(secret in text for secret in secrets):
            raise cell.error(
                f"Students would see an unseen case of `{exercise.name}` here. "
                f"Remove it, {_OR_HIDE_THE_CELL}"
            )


def _normalised(code: str) -> str:
    """Return the code without white space, and with only one kind of quote."""
    return "".join(code.split()).replace('"', "'")
