"""Lesson 08b: a game whose rules change, and which of its functions each change touches."""

import ast
import linecache
from dataclasses import dataclass
from types import FunctionType

from twentyone_widget.checks.functions import Case, Function, Verdict, WholeGame, attempt_once
from twentyone_widget.classic import HouseRules
from twentyone_widget.course import editions
from twentyone_widget.student_code.reading import functions_reached, notebook_cell

A_TIE = Case((391,), ("10", "n", "0"))  # with no ace, and no card drawn
TOP = ""  # stands for the game's own function, whatever it is called

Definitions = dict[str, ast.FunctionDef]

# A cell that is edited in place forgets what it held. So this has the student's functions as they
# were when a check saw them play by each set of rules.
_seen: dict[HouseRules, Definitions] = {}


@dataclass(frozen=True, eq=False, kw_only=True)
class Change(WholeGame):
    """A game that played by the rules of `before`, and may go on to those of `after`."""

    before: WholeGame
    after: WholeGame | None = None

    def as_played(self, function: Function) -> WholeGame:
        """Both exercises call the one game, which ends up with both changes in it."""
        if self.after and _only_calls_the_game(function):
            printed = attempt_once(function, A_TIE).run.printed
            if printed == attempt_once(self.after.model, A_TIE).run.printed:
                return self.after
        return self

    def judge(self, function: Function, seed: int) -> Verdict:
        game = self.as_played(function)
        return super().judge(function, seed) if game is self else game.judge(function, seed)

    def remark(self, function: Function, verdict: Verdict) -> str:
        if self.as_played(function) is not self:
            return "It has the next change too, so that is what it was checked on."
        if verdict:
            _seen[self.house] = _functions_of(function)
            return _touched(_seen.get(self.before.house), _seen[self.house])
        if self.before.house not in _seen and self.before.check(function):
            _seen[self.before.house] = _functions_of(function)
            return "It is right by the old rules. Its functions are noted: now make the change."
        return ""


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


def _only_calls_the_game(function: Function) -> bool:
    definition = _definition_of(function)
    match definition and _body(definition):
        case [ast.Expr(ast.Call()) | ast.Return(ast.Call())]:
            return True
    return False


def _functions_of(game: Function) -> Definitions:
    functions = functions_reached(game)[_only_calls_the_game(game) :]
    named = {each.__qualname__ if place else TOP: each for place, each in enumerate(functions)}
    return {key: found for key, each in named.items() if (found := _definition_of(each))}


def _definition_of(function: Function) -> ast.FunctionDef | None:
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
    """Without its name, its docstring and its comments."""
    return list(map(ast.dump, [function.args, *_body(function)]))


def _length(function: ast.FunctionDef) -> int:
    return (function.end_lineno or 0) - function.lineno + 1
