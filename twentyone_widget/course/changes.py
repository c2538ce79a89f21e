"""Lesson 08b: a game whose rules change, and which of its functions each change touches."""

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

A_TIE = Case((391,), ("10", "n", "0"))  # with no ace, and no card drawn
TOP = ""  # stands for the game's own function, whatever it is called

Definitions = dict[str, ast.FunctionDef]

# A cell that is edited in place forgets what it held. So this has the student's functions as they
# were when a check saw them play by each set of rules.
_seen: dict[HouseRules, Definitions] = {}
_asked: set[HouseRules] = set()  # the changes that a check has asked for. The first ask is short


@dataclass(frozen=True, eq=False, kw_only=True)
class ChangeExercise(GameExercise):
    """A game that played by the rules of `before`, and may go on to those of `after`."""

    before: GameExercise
    after: GameExercise | None = None

    def as_played(self, function: AnyFunction) -> GameExercise:
        """Both exercises call the one game, which ends up with both changes in it."""
        if self.after and _only_calls_the_game(function):
            printed = attempt_once(function, A_TIE).run.printed
            if printed == attempt_once(self.after.model, A_TIE).run.printed:
                return self.after
        return self

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        game = self.as_played(function)
        return super().judge(function, seed) if game is self else game.judge(function, seed)

    def check_in_a_lesson(self, function: AnyFunction) -> CheckResult:
        verdict, old = self.check(function), self.before.house
        if self.as_played(function) is not self:
            verdict.message += "\nIt has the next change too, so that is what it was checked on."
        elif verdict:
            _seen[self.house] = _functions_of(function)
            verdict.message += f"\n{_touched(_seen.get(old), _seen[self.house])}"
        elif self.before.check(function):
            # An edit that leaves the old rules in place is no part of the change.
            is_first, _seen[old] = self.house not in _asked, _functions_of(function)
            _asked.add(self.house)
            noted = "It is right by the old rules. Its functions are noted: now make the change."
            if is_first and verdict.mistake in ("old-dealer-rule", "old-tie-rule"):
                verdict = CheckResult(False, advice_on(verdict.mistake), verdict.mistake)
            verdict.message += f"\n{noted}"
        return verdict


def _touched(before: Definitions | None, now: Definitions) -> str:
    if not before:
        return (
            "No check saw it before the change, so the functions that it touched are not counted."
        )
    rows = [
        f"    {each.name}: {'edited' if key in before else 'new'}, {_length(each)} lines long"
        for key, each in now.items()
        if key not in before or _code(each) != _code(before[key])
    ]
    cells = ("".join(cell["source"]) for cell in editions.worked("07")["cells"])
    (tangled,) = _definitions(next(cell for cell in cells if cell.startswith("def tangled")))
    return "\n".join(
        [
            f"The change touched {len(rows)} of your {len(now)} functions:",
            *rows,
            "The same change in lesson 07's program touches all that there is:",
            f"    tangled: edited, {_length(tangled)} lines long",
        ]
    )


def _only_calls_the_game(function: AnyFunction) -> bool:
    definition = _definition_of(function)
    match definition and _body(definition):
        case [ast.Expr(ast.Call()) | ast.Return(ast.Call())]:
            return True
    return False


def _functions_of(game: AnyFunction) -> Definitions:
    functions = functions_reached(game)[_only_calls_the_game(game) :]
    named = {each.__qualname__ if place else TOP: each for place, each in enumerate(functions)}
    return {key: found for key, each in named.items() if (found := _definition_of(each))}


def _definition_of(function: AnyFunction) -> ast.FunctionDef | None:
    if not isinstance(function, FunctionType):
        return None
    code = function.__code__
    cell = _definitions("".join(linecache.getlines(code.co_filename)))
    namesakes = [each for each in cell if each.name == code.co_name]
    return min(namesakes, key=lambda each: abs(each.lineno - code.co_firstlineno), default=None)


def _definitions(code: str) -> list[ast.FunctionDef]:
    return [
        node for node in ast.walk(notebook_cell(code).tree) if isinstance(node, ast.FunctionDef)
    ]


def _body(function: ast.FunctionDef) -> list[ast.stmt]:
    return function.body[bool(ast.get_docstring(function)) :]


def _code(function: ast.FunctionDef) -> list[str]:
    """Without its name, its docstring, its comments and the names of its own variables."""
    parts = deepcopy([function.args, *_body(function)])
    nodes = [node for part in parts for node in ast.walk(part)]
    own = [node.arg for node in nodes if isinstance(node, ast.arg)]
    own += [node.id for node in nodes if isinstance(node, ast.Name) and is_stored(node)]
    for node in nodes:
        if isinstance(node, ast.arg):
            node.arg = str(own.index(node.arg))
        elif isinstance(node, ast.Name) and node.id in own:
            node.id = str(own.index(node.id))
    return list(map(ast.dump, parts))


def _length(function: ast.FunctionDef) -> int:
    return (function.end_lineno or 0) - function.lineno + 1
