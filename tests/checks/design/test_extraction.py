import ast
from contextlib import suppress
from itertools import combinations_with_replacement
from textwrap import indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import SAMPLE_IN, SAMPLE_OUT
from twentyone_widget.cards import Deck, Hand
from twentyone_widget.checks.design.extraction import Listing
from twentyone_widget.course import editions
from twentyone_widget.student_code.running import run


def listing(body):
    """A function of a and b. Each bar in its body starts a new line."""
    return Listing("def f(a, b):\n" + indent(body.replace("|", "\n"), "    "))


def legal_cuts(source):
    for lines in combinations_with_replacement(range(2, len(source.lines) + 1), 2):
        with suppress(ValueError):
            yield source.cut(*lines)


def defined(code, name, **names):
    exec(compile(code, "<cell>", "exec"), names)
    return names[name]


@pytest.mark.parametrize(
    ("body", "first", "last", "needs", "gives"),
    [
        ("x = 0|for i in a:|  print(x)|  x = i", 5, 5, "i", "x"),
        ("x = 0|while a:|  print(x)|  x = b", 4, 5, "b x", "x"),
        ("x = 0|if a:|  x = 1|return x", 3, 4, "a x", "x"),
        ("x = 0|if a:|  x = 1|else:|  x = 2|return x", 3, 6, "a", "x"),
        ("x = 5|if a:|  x = 1|return x", 2, 2, "", "x"),
        ("x = 5|x = 6|return x", 2, 2, "", ""),
        ("x = 0|for x in a:|  pass|return x", 3, 4, "a x", "x"),
        ("a += 1|return a", 2, 2, "a", "a"),
        ("a[0] += b|return a", 2, 2, "a b", ""),
        ("x = [b for b in a]|return x, b", 2, 2, "a", "x"),
        ("x = [a for a in a if b]|return x", 2, 2, "a b", "x"),
        ("import os.path|return os", 2, 2, "", "os"),
        ("def g(b):|  return g(a + b)|return g", 2, 3, "a", "g"),
        ("x = 1|def g():|  return x|return g", 2, 2, "", "x"),
        ("while True:|  x = a()|  if x:|    break|return x", 2, 5, "a", "x"),
        ("while x := a():|  print(x)", 2, 3, "a", ""),
        ("x = 0|try:|  x = int(a)|except ValueError:|  pass|return x", 3, 6, "a x", "x"),
        ("x = 0|try:|  x = int(a)|except ValueError:|  pass|return x", 4, 4, "a", "x"),
        ("match a:|  case [x]:|    b = x|return b", 2, 4, "a b", "b"),
        ("while a:|  a = sum(a - x for x in b)", 3, 3, "a b", "a"),
    ],
)
def test_what_crosses_a_cut(body, first, last, needs, gives):
    cut = listing(body).cut(first, last)
    assert (cut.needs, cut.gives) == (needs.split(), gives.split())


@pytest.mark.parametrize(
    ("body", "first", "last", "reason"),
    [
        ("if a:|  b = 1|else:|  b = 2", 2, 3, "only part of a block"),
        ("if a:|  b = 1|elif b:|  b = 2", 4, 5, "only part of a block"),
        ("if a:|  b = 1|else: b = 2", 4, 4, "only part of a block"),
        ("if a:|  b = 1|print(b)", 3, 4, "only part of a block"),
        ("while a:|  if b:|    break", 3, 4, "Line 4 has a `break`"),
        ("while a:|  for x in b:|    pass|  else:|    continue", 3, 6, "Line 6 has a `continue`"),
        ("return a", 2, 2, "has a `return`"),
        ("yield a", 2, 2, "has a `yield`"),
        ("print(a)", 1, 2, "from 2 to 2"),
        ("print(a)", 2, None, "from 2 to 2"),
        ("print(a)|print(b)", 3, 2, "comes after"),
        ("# why|print(a)", 2, 2, "no code"),
        ("if a:|  x = 1|if a:|  print(x)", 2, 3, "may have no value"),
        ("global x|x = 1", 3, 3, "shares a variable"),
        ("g = lambda: a|a = 2|return g()", 2, 2, "reads `a` later"),
        ("def g():|  print(a)", 3, 3, "inner `def`"),
        ("try:|  a = 1|  b()|except OSError:|  print(a)", 3, 4, "lose the new value of `a`"),
    ],
)
def test_a_cut_that_cannot_work_says_why(body, first, last, reason):
    with pytest.raises(ValueError, match=reason):
        listing(body).cut(first, last)


@pytest.mark.parametrize("name", ["a", "f", "print", "for", "two words"])
def test_a_name_that_would_break_the_code_is_refused(name):
    with pytest.raises(ValueError, match="name"):
        listing("print(a)").cut(2, 2, name)


def test_a_function_without_source_is_refused():
    with pytest.raises(ValueError, match="cannot be found"):
        Listing.of(defined("def f():\n    pass", "f"))


def test_comments_move_and_long_strings_keep_their_spaces():
    cut = listing("if a:|  # greet|  b = '''x|  y'''|return b").cut(3, 5)
    assert "# greet" in cut.definition
    assert defined(cut.code, "f")(1, 0) == "x\n      y"


def test_a_very_long_expression_can_be_cut():
    assert listing(f"x = {' + '.join('a' * 350)}|return x").cut(2, 2).needs == ["a"]


def filled(templates, *parts):
    return st.builds(str.format, st.sampled_from(templates), *parts)


NAME = st.sampled_from("abxy")
SIMPLE = [
    "{0} = {1} + 1",
    "{0} = 2",
    "{0} += {1}",
    "{0}, {1} = {1}, 3",
    "log({0})",
    "log(6 // {0})",
    "{0} = sum([{1} + {2} for {1} in range(2)])",
    "log({0} % 2 and ({1} := 7))",
    "from math import e as {0}",
    "def g({1}): return {1} + {2}\n{0} = g(1)",
]
BLOCKS = [
    "if {0} % 2:\n{1}",
    "if {0} % 2:\n{1}\nelse:\n{2}",
    "for {0} in range(int({0}) % 3):\n{1}",
    "for _ in range(2):\n{1}\n    if {0} % 2: continue\n{2}",
    "while more():\n{1}\n    if {0} % 2: break\nelse:\n{2}",
    "try:\n{1}\n    log(6 // ({0} % 2))\nexcept ZeroDivisionError:\n{2}",
    "try:\n{1}\nfinally:\n    log({0})",
]


def several(statement):
    return st.lists(statement, min_size=1, max_size=3).map(lambda s: indent("\n".join(s), "    "))


STATEMENT = st.recursive(
    filled(SIMPLE, NAME, NAME, NAME),
    lambda inner: filled(BLOCKS, NAME, several(inner), several(inner)),
    max_leaves=6,
)


def behaviour(code):
    seen = []
    for arguments in [(0, 1), (1, 2), (2, 0), (5, 3)]:
        rounds = iter([True, True, False, True])
        f = defined(code, "f", log=seen.append, more=lambda rounds=rounds: next(rounds, False))
        try:
            seen.append(f(*arguments))
        except ZeroDivisionError:
            seen.append("error")
    return seen


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(several(STATEMENT), NAME)
def test_every_legal_cut_behaves_as_the_original(body, result):
    source = f"def f(a, b):\n    x = y = 1\n{body}\n    return {result}"
    cuts, expected = list(legal_cuts(Listing(source))), behaviour(source)
    assert cuts
    for cut in cuts:
        assert behaviour(cut.code) == expected, cut.code


def test_every_legal_cut_of_tangled_keeps_its_transcript():
    cells = ("".join(cell["source"]) for cell in editions.worked("07")["cells"])
    cell = next(text for text in cells if text.startswith("def tangled("))
    source = ast.get_source_segment(cell, ast.parse(cell).body[0])
    games = [(9, SAMPLE_IN.split()), (4, ["-1", "10", "y", "y", "y", "0", "0", "0"])]

    def transcripts(code):
        tangled = defined(code, "tangled", Deck=Deck, Hand=Hand)
        return [run(tangled, seed, answers=typed).printed for seed, typed in games]

    cuts, expected = list(legal_cuts(Listing(source))), transcripts(source)
    assert expected[0] == SAMPLE_OUT
    assert len(cuts) > 200
    for cut in cuts:
        assert transcripts(cut.code) == expected, cut.code
