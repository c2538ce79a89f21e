"""Lesson 08b: a student changes a rule of their game, and `check` lists the functions they edited.

Start with `ChangeExercise.check_in_a_lesson`.
"""

import ast
import linecache
from copy import deepcopy
from dataclasses import dataclass
from types import FunctionType

from twentyone_widget.checks.functions import (
    AnyFunction,
    Case,
    CheckResult,
    GameExercise,
    advice_on,
    attempt_once,
)
from twentyone_widget.classic import HouseRules
from twentyone_widget.course import editions
from twentyone_widget.student_code.reading import functions_reached, is_stored, notebook_cell

A_TIE = Case((391,), ("10", "n", "0"))  # the hands have no ace, and no one draws a card
TOP_FUNCTION = ""  # the key of the game's top function, so that renaming it does not make it new

Definitions = dict[str, ast.FunctionDef]

# Editing a cell loses its old code. So for each set of rules, we keep the student's functions as
# they were when a check saw the game follow those rules.
_definitions_by_rules: dict[HouseRules, Definitions] = {}
# The first time that a check asks for a change, its message is short. These were asked for already.
_rules_asked_for: set[HouseRules] = set()


@dataclass(frozen=True, eq=False, kw_only=True)
class ChangeExercise(GameExercise):
    """A change to one rule. `before` is the game without it, and `after` has the next one too."""

    before: GameExercise
    after: GameExercise | None = None

    def as_played(self, function: AnyFunction) -> GameExercise:
        """Return `after` if the game has the next change too, or else this exercise.

        Both of the lesson's exercises call the same game, which ends up with both changes in it.
        """
        if self.after and _only_calls_the_game(function):
            actual = attempt_once(function, A_TIE).run.printed
            expected = attempt_once(self.after.model, A_TIE).run.printed
            if actual == expected:
                return self.after
        return self

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        game = self.as_played(function)
        return super().judge(function, seed) if game is self else game.judge(function, seed)

    def check_in_a_lesson(self, function: AnyFunction) -> CheckResult:
        """Check the game. Note its functions before the change, and compare them after it."""
        result = self.check(function)
        if self.as_played(function) is not self:
            result.message += "\nYour game has the next change too, so it was checked with both."
        elif result:
            before = _definitions_by_rules.get(self.before.house)
            now = _definitions_by_rules[self.house] = _definitions_in_game(function)
            result.message += f"\n{_describe_edits(before, now)}"
        elif self.before.check(function):
            # This is noted each time, as an edit that keeps the old rules is no part of the change.
            _definitions_by_rules[self.before.house] = _definitions_in_game(function)
            is_first_time = self.house not in _rules_asked_for
            _rules_asked_for.add(self.house)
            if is_first_time and result.mistake in ("old-dealer-rule", "old-tie-rule"):
                result = CheckResult(False, advice_on(result.mistake), result.mistake)
            result.message += (
                "\nYour game follows the old rules correctly. "
                "`check` has noted your functions as they are. Now make the change."
            )
        return result


def _describe_edits(before: Definitions | None, now: Definitions) -> str:
    """Return a list of the edited and new functions, to compare with lesson 07's long function."""
    if not before:
        return (
            "`check` did not see your game before the change, "
            "so it cannot list the functions that you edited."
        )
    rows = []
    for key, definition in now.items():
        if key not in before or _normalised(definition) != _normalised(before[key]):
            status = "edited" if key in before else "new"
            rows.append(f"    {definition.name}: {status}, {_line_count(definition)} lines long")
    cells = editions.code_in(editions.worked("07"))
    (tangled,) = _definitions_in(next(code for code in cells if code.startswith("def tangled")))
    return "\n".join(
        [
            f"The change is in {len(rows)} of your {len(now)} functions:",
            *rows,
            "In lesson 07's program, the same change is in a function that holds the whole game:",
            f"    tangled: edited, {_line_count(tangled)} lines long",
        ]
    )


def _only_calls_the_game(function: AnyFunction) -> bool:
    """Check whether the function's whole body is one call, such as `untangled(seed)`."""
    definition = _definition_of(function)
    match definition and _body_without_docstring(definition):
        case [ast.Expr(ast.Call()) | ast.Return(ast.Call())]:
            return True
    return False


def _definitions_in_game(game: AnyFunction) -> Definitions:
    """Return the def of each function that the game uses, by its name."""
    functions = functions_reached(game)
    if _only_calls_the_game(game):
        functions = functions[1:]
    definitions = {}
    for function in functions:
        key = TOP_FUNCTION if function is functions[0] else function.__qualname__
        if definition := _definition_of(function):
            definitions[key] = definition
    return definitions


def _definition_of(function: AnyFunction) -> ast.FunctionDef | None:
    """Return the function's def. If its cell has several of that name, return the nearest."""
    if not isinstance(function, FunctionType):
        return None
    code = function.__code__
    cell = "".join(linecache.getlines(code.co_filename))
    same_name = [node for node in _definitions_in(cell) if node.name == code.co_name]
    return min(same_name, key=lambda node: abs(node.lineno - code.co_firstlineno), default=None)


def _definitions_in(cell: str) -> list[ast.FunctionDef]:
    tree = notebook_cell(cell).tree
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


def _body_without_docstring(definition: ast.FunctionDef) -> list[ast.stmt]:
    return definition.body[1:] if ast.get_docstring(definition) else definition.body


def _normalised(definition: ast.FunctionDef) -> list[str]:
    """Return the code in a form that ignores its name, docstring, comments and variables' names."""
    parts = deepcopy([definition.args, *_body_without_docstring(definition)])
    nodes = [node for part in parts for node in ast.walk(part)]
    local_names = [node.arg for node in nodes if isinstance(node, ast.arg)]
    local_names += [node.id for node in nodes if isinstance(node, ast.Name) and is_stored(node)]
    for node in nodes:
        if isinstance(node, ast.arg):
            node.arg = str(local_names.index(node.arg))
        elif isinstance(node, ast.Name) and node.id in local_names:
            node.id = str(local_names.index(node.id))
    return list(map(ast.dump, parts))


def _line_count(definition: ast.FunctionDef) -> int:
    return (definition.end_lineno or 0) - definition.lineno + 1
