"""Taking a teacher's answers and unseen cases out of their cells, and seeing that none is left."""

import ast
import re
from functools import partial

from twentyone_widget.course.building.draft import DraftCell
from twentyone_widget.course.editions import BLANK, SOLUTION, WORKED_ONLY
from twentyone_widget.course.own import Own
from twentyone_widget.student_code import reading

_HIDDEN_TESTS = re.compile(r"^ *### BEGIN HIDDEN TESTS.*?### END HIDDEN TESTS *$", re.M | re.S)
_TOOLS = "from twentyone_widget import check, exercise, hint, step_through\n\n"
_OR_HIDE_IT = f'or give that cell the tag "{WORKED_ONLY}".'


def take_out_secrets(cells: list[DraftCell], own: dict[str, Own]) -> None:
    """Edit the cells."""
    calls = [(cell, *pair) for cell in cells for pair in cell.calls("exercise").items()]
    for cell, name, _ in calls:
        cell.saved["source"] = _with_results(cell, name, own.get(name))
    shown = [cell for cell in cells if cell.is_shown]
    for cell in (each for each in shown if each.is_code):
        text = _HIDDEN_TESTS.sub("", cell.text)
        cell.saved["source"] = SOLUTION.sub(partial(_blank, own), text)
    for cell, name, call in calls:
        _refuse_an_answer(name, shown, cell)
        _refuse_unseen_variables(call, shown, cell)
        _refuse_unseen_cases(own[name], shown, own)


def _with_results(cell: DraftCell, name: str, exercise: Own | None) -> str:
    """Its text, with the call in the students' form."""
    call = cell.calls("exercise")[name]
    code = ast.get_source_segment(cell.code.text, call) or ""
    is_shown = cell.is_shown and code in SOLUTION.sub("", cell.text)
    if exercise is None or call.col_offset or not is_shown:
        raise cell.mistake(
            "Put exercise(name, ...) at the start of a line that students get, "
            "with the function's own name in it."
        )
    return cell.text.replace(code, _TOOLS + exercise.for_students())


def _blank(own: dict[str, Own], answer: re.Match[str]) -> str:
    """An answer that takes in the def of an exercise leaves that def behind."""
    blank, stubs = answer.expand(BLANK), []
    for node in reading.python_cell(answer[2]).tree.body:
        if isinstance(node, ast.FunctionDef) and node.name in own:
            stubs.append(f"def {node.name}({ast.unparse(node.args)}):\n    {blank}")
    return "\n\n\n".join(stubs) or blank


def _refuse_an_answer(name: str, shown: list[DraftCell], caller: DraftCell) -> None:
    statements = [(cell, node) for cell in shown for node in cell.code.tree.body]
    defs = [
        (c, node)
        for c, node in statements
        if isinstance(node, ast.FunctionDef) and node.name == name
    ]
    if not defs:
        raise caller.mistake(f"No cell that students get has def {name}.")
    for cell, node in defs:
        if not any(getattr(each, "value", None) is ... for each in ast.walk(node)):
            words = "Put it between ### BEGIN SOLUTION and ### END SOLUTION."
            raise cell.mistake(f"Students would see this answer. {words}")


def _refuse_unseen_variables(call: ast.Call, shown: list[DraftCell], caller: DraftCell) -> None:
    unseen = [each.value for each in call.keywords if each.arg in ("unseen", None)]
    used = {name for e in unseen for name in reading.read_names(e) - reading.stored_names(e)}
    made = [node for cell in shown for node in reading.walk(cell.code.tree.body)]
    names = {node.id for node in made if isinstance(node, ast.Name) and reading.is_stored(node)}
    for name in sorted(used & names):
        words = f"Students would see {name}, and so the unseen cases. Write them in the call,"
        raise caller.mistake(f"{words} {_OR_HIDE_IT}")


def _refuse_unseen_cases(exercise: Own, shown: list[DraftCell], own: dict[str, Own]) -> None:
    """Written out as a case or as a call, even in a comment."""
    seen = [example.args for example in exercise.seen]
    cases = [_bare(repr(each.args)) for each in exercise.unseen if each.args not in seen]
    secrets = [before + each for each in cases for before in "[,"]
    secrets += [exercise.name + each.replace(",)", ")") for each in cases]
    for cell in shown:
        text = cell.text
        for each in own.values():
            text = text.replace(each.for_students(), "")
        if any(secret in _bare(text) for secret in secrets):
            words = f"Students would see an unseen case of {exercise.name} here. Take it out,"
            raise cell.mistake(f"{words} {_OR_HIDE_IT}")


def _bare(code: str) -> str:
    return "".join(code.split()).replace('"', "'")
