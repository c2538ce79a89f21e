"""Finds names that do not say what a function does or what a variable holds."""

import re
from collections.abc import Iterator

from twentyone_widget.checks.design.finding import Finding, listed_as_code
from twentyone_widget.student_code.reading.function import Function, defs_among

# Such as x, ab2, part1, do_stuff or my_function.
_MEANINGLESS = re.compile(
    r"""_* ( [a-z] \d* | [a-z]{2} \d+
           | (my_?|do_?)?
             (part|step|stage|section|block|func|function|fun|fn|method|helper
              |stuff|thing|do|it|foo|bar|baz|temp)
             s? _? (\d*|(?<=_)[a-z]|one|two|three|four|five) )""",
    re.IGNORECASE | re.VERBOSE,
)
# One or two letters, or no vowel. Such as hp or chk_bst, but not Python's own __str__.
_CRYPTIC = re.compile(r"[a-z]{1,2}|(?!__)[b-df-hj-np-tv-xz_]+", re.IGNORECASE)
_USUAL_LETTERS = {"_", "i", "j", "k", "n"}


def poor_function_names(functions: list[Function]) -> Iterator[Finding]:
    for function in defs_among(functions):
        if _MEANINGLESS.fullmatch(function.node.name) or _CRYPTIC.fullmatch(function.node.name):
            problem = (
                "has a name that does not say what it does. "
                "Name the function after its job, or after what it returns."
            )
            yield Finding.about("poor-name", function, problem)


def poor_variable_names(functions: list[Function]) -> Iterator[Finding]:
    """Yield one finding if more than a third of the variables have meaningless names."""
    variables = _first_function_by_variable(functions)
    poor_names = [
        name for name in variables if _MEANINGLESS.fullmatch(name) and name not in _USUAL_LETTERS
    ]
    if len(poor_names) > max(2, len(variables) / 3):
        example = poor_names[-1]
        function = variables[example]
        node = next((name for name in function.names if name.id == example), function.node)
        problem = (
            f"has a variable named `{example}`. Your program has several names that do not say "
            f"what they hold, such as {listed_as_code(poor_names[:5])}. "
            "Name each variable after what it holds."
        )
        yield Finding.at("poor-name", function, node, problem)


def _first_function_by_variable(functions: list[Function]) -> dict[str, Function]:
    """Return each variable's name, with the first function that has a variable of that name."""
    variables: dict[str, Function] = {}
    for function in reversed(functions):
        variables |= dict.fromkeys(sorted(function.locals - {"self", "cls"}), function)
    return variables
