"""Whether a function has been written yet."""

import ast
import dis
import re
from types import CodeType

STARTERS_LINE = "There is no game here yet."  # what a homework's starter prints
_IDLE = {"NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


def is_blank(function: object) -> bool:
    """Whether a function, or its `def`, is only a docstring, `pass`, `...` or NotImplementedError.

    This reads instructions, because a live function's source cannot always be found.
    """
    code = (
        _compiled(function) if isinstance(function, ast.stmt) else getattr(function, "__code__", 0)
    )
    if not isinstance(code, CodeType):
        return False
    for step in dis.get_instructions(code):
        if step.opname != "RESUME" and not (step.opname in _IDLE and step.argval in (None, ...)):
            return step.argval in ("NotImplementedError", NotImplementedError)
    return True


def is_unwritten(definition: ast.stmt) -> bool:
    """Whether a `def` is blank, or is still the starter's, with no loop or question added."""
    code = ast.unparse(definition) if isinstance(definition, ast.FunctionDef) else ""
    is_the_starter = STARTERS_LINE in code and not re.search(r"\b(for|while|input)\b", code)
    return is_the_starter or (bool(code) and is_blank(definition))


def _compiled(definition: ast.stmt) -> CodeType | None:
    try:
        module = compile(ast.Module([definition], []), "", "exec", dont_inherit=True)
    except (SyntaxError, RecursionError):  # such as a nonlocal with no function around it
        return None
    return [each for each in module.co_consts if isinstance(each, CodeType)][-1]
