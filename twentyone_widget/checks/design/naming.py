"""Names that say nothing."""

import re
from collections.abc import Iterator

from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.function import Function, defs_among

_SAYS_NOTHING = re.compile(
    r"""_* ( [a-z] \d* | [a-z]{2} \d+
           | (my_?|do_?)?
             (part|step|stage|section|block|func|function|fun|fn|method|helper
              |stuff|thing|do|it|foo|bar|baz|temp)
             s? _? (\d*|(?<=_)[a-z]|one|two|three|four|five) )""",
    re.IGNORECASE | re.VERBOSE,
)
# Such as hp or chk_bst, but not Python's own __str__.
_CRYPTIC = re.compile(r"[a-z]{1,2}|(?!__)[b-df-hj-np-tv-xz_]+", re.IGNORECASE)
_USUAL_LETTERS = {"_", "i", "j", "k", "n"}


def poor_function_names(functions: list[Function]) -> Iterator[Finding]:
    for function in defs_among(functions):
        if _SAYS_NOTHING.fullmatch(function.node.name) or _CRYPTIC.fullmatch(function.node.name):
            words = "has a name that says nothing. Name it for its job, or for what it returns."
            yield Finding.about("poor-name", function, words)


def poor_variable_names(functions: list[Function]) -> Iterator[Finding]:
    """Yield one finding if more than a third of the variables have such names."""
    homes = _first_homes(functions)
    poor = [name for name in homes if _SAYS_NOTHING.fullmatch(name) and name not in _USUAL_LETTERS]
    if len(poor) > max(2, len(homes) / 3):
        function = homes[poor[-1]]
        node = next((each for each in function.names if each.id == poor[-1]), function.node)
        words = f"and others use names such as {', '.join(poor[:5])}. Name each for what it holds."
        yield Finding.at("poor-name", function, node, words)


def _first_homes(functions: list[Function]) -> dict[str, Function]:
    """Each variable's name, with the first function that has one of that name."""
    homes: dict[str, Function] = {}
    for function in reversed(functions):
        homes |= dict.fromkeys(sorted(function.locals - {"self", "cls"}), function)
    return homes
