"""A function that answers a question should leave what it was asked about as it was.

`hand_value(hand)` is such a function. `add_score(scores)` is not, as its name says. Nor is
`card_value(deck)`, whose code shows that it is there to take something out.
"""

import ast
from collections.abc import Iterator

from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.function import Function
from twentyone_widget.student_code.reading.syntax import (
    called_method,
    changed_names,
    is_print,
    read_names,
    words_in,
)

_ANSWERS = {"score", "total", "value"}
_ASKING = {"has", "can", "get", "calc", "calculate", "count"}
# A first word that is not among these may be a verb that tells of a change, as in `bump_score`.
_VERBS = {"compute", "find", "check", "sum", "evaluate", "determine"}
_ADJECTIVES = {"best", "high", "highest", "low", "lowest", "max", "min", "average", "final"}
_WHOSE = {"hand", "card", "cards", "player", "dealer", "my", "current", "soft", "hard"}
_OPENINGS = _ANSWERS | _ASKING | _VERBS | _ADJECTIVES | _WHOSE
_TAKING = {"draw", "pop", "popleft", "remove", "discard"}


def changed_arguments(function: Function) -> Iterator[Finding]:
    if len(function.parameters) != 1 or not function.results or not _is_a_question(function):
        return
    (name,) = function.parameters
    changes = _changes_to(function, name)
    if changes and not _is_its_job(function, name, changes):
        words = f"answers a question, but also changes {name}. Work on a copy."
        yield Finding.at("changes-argument", function, changes[0], words)


def _is_a_question(function: Function) -> bool:
    words = words_in(function.node.name)
    if not words or "and" in words:
        return False
    openings = _OPENINGS.union(words_in(function.parameters[0]))
    is_an_amount = words[-1] in _ANSWERS or (words[0] in _ASKING and _names_an_answer(words))
    return words[0] == "is" or (words[0] in openings and is_an_amount)


def _names_an_answer(words: list[str]) -> bool:
    return any(word.removesuffix("s") in _ANSWERS for word in words)


def _changes_to(function: Function, name: str) -> list[ast.expr]:
    """Once the parameter is given another value, such as a copy, it is no longer the caller's."""
    changes = []
    for node in function.nodes:
        if isinstance(node, ast.Assign) and _is_replaced_by(node, name):
            break
        if isinstance(node, ast.expr) and name in changed_names([node]):
            changes.append(node)
    return changes


def _is_replaced_by(assignment: ast.Assign, name: str) -> bool:
    return any(isinstance(each, ast.Name) and each.id == name for each in assignment.targets)


def _is_its_job(function: Function, name: str, changes: list[ast.expr]) -> bool:
    """Whether its name tells of the change, or it is there to take something out."""
    words = words_in(function.node.name)
    methods = [called_method(change) for change in changes]
    if any(method in words for method in methods):
        return True
    takings = [change for change in changes if _takes(change)]
    if not takings or "sort" in methods or words[0] == "is":
        return False
    return not _reads_it_all(function, name) and not _reads_the_rest(function, name, takings)


def _takes(change: ast.expr) -> bool:
    is_deleted = isinstance(change, ast.Subscript) and isinstance(change.ctx, ast.Del)
    return is_deleted or called_method(change) in _TAKING


def _reads_it_all(function: Function, name: str) -> bool:
    """Whether it adds up the argument, or loops or recurses to the end of it."""
    for node in function.nodes:
        match node:
            case ast.For(iter=head) | ast.comprehension(iter=head) | ast.While(test=head):
                takes = any(called_method(each) in _TAKING for each in ast.walk(head))
                if read_names(head) & function.locals == {name} and not takes:
                    return True
            case ast.Call(ast.Name(called), [ast.Name(argument)]):
                if argument == name and called in ("sum", function.name):
                    return True
    return False


def _reads_the_rest(function: Function, name: str, takings: list[ast.expr]) -> bool:
    """Whether its answer rests on what is left. Printing that, or handing it back, is no matter."""
    for node in function.nodes[function.nodes.index(takings[0]) :]:
        if isinstance(node, ast.Name) and node.id == name:
            around = function.around(node)
            is_idle = is_print(function.statement_of(node)) or isinstance(around[0], ast.Tuple)
            if not is_idle and set(takings).isdisjoint(around):
                return True
    return False
