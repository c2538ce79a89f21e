"""Tells whether a student has written a function yet."""

import ast
import dis
import re
from types import CodeType

STARTER_LINE = "There is no game here yet."  # what a homework's starter prints
_EMPTY_BODY_OPCODES = {"NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


def is_blank(function: object) -> bool:
    """Check whether a function or a `def` has no real body.

    A docstring, `pass`, `...` and raising NotImplementedError do not count as a body. This reads
    the bytecode, because a live function's source cannot always be found.
    """
    code = getattr(function, "__code__", None)
    if isinstance(function, ast.stmt):
        code = _compiled(function)
    if not isinstance(code, CodeType):
        return False
    for instruction in dis.get_instructions(code):
        is_empty = instruction.opname in _EMPTY_BODY_OPCODES and instruction.argval in (None, ...)
        if not is_empty and instruction.opname != "RESUME":
            return instruction.argval in ("NotImplementedError", NotImplementedError)
    return True


def is_unwritten(definition: ast.stmt) -> bool:
    """Check whether a `def` is blank, or is still the starter's, with no loop or `input` added."""
    if not isinstance(definition, ast.FunctionDef):
        return False
    code = ast.unparse(definition)
    is_the_starter = STARTER_LINE in code and not re.search(r"\b(for|while|input)\b", code)
    return is_the_starter or is_blank(definition)


def _compiled(definition: ast.stmt) -> CodeType | None:
    """Return the bytecode of a `def`'s body, or None if it does not compile by itself."""
    try:
        module = compile(ast.Module([definition], []), "", "exec", dont_inherit=True)
    except (SyntaxError, RecursionError):  # such as a nonlocal with no function around it
        return None
    return [constant for constant in module.co_consts if isinstance(constant, CodeType)][-1]
