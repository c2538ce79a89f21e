"""The cause of an exception, which often lies on another line than the one that raised it."""

import ast
import builtins
import re
from collections.abc import Iterator
from traceback import walk_tb
from types import FrameType, FunctionType
from typing import Any

import twentyone_widget
from twentyone_widget import cards, supplied
from twentyone_widget.cards.card import RANKS
from twentyone_widget.checks.evidence import Evidence, called, variables_of
from twentyone_widget.checks.messages import written
from twentyone_widget.checks.wording import Cause, say
from twentyone_widget.classic.transcript import RESULTS
from twentyone_widget.reading import Line, is_students_frame
from twentyone_widget.running import nearest

_WORDS = {*RANKS, *RESULTS, "y", "n", "Manny", "Moe"}


def names(seen: Evidence, error: BaseException, line: Line) -> Iterator[Cause]:
    """Why a name had no value."""
    if not isinstance(error, NameError) or not (quoted := re.search(r"'(\w+)'", str(error))):
        return
    name, frame = quoted[1], _last_frame(error)
    outside, facts = frame.f_globals, {"name": name, "line": line}
    owners = [
        each.__name__
        for each in outside.values()
        if isinstance(each, FunctionType) and each.__globals__ is outside
        if name in each.__code__.co_varnames and each.__name__ != line.function
    ]
    ran = {each.name for each in seen.definitions}
    owners = [each for each in owners if each in ran] or owners
    later = [
        node
        for tree in seen.trees
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name
    ]
    is_called = name in map(called, seen.on(line, ast.Call))
    if isinstance(error, UnboundLocalError):
        if callable(outside.get(name, getattr(builtins, name, None))):
            yield say("name-clash", **facts)
        elif name in outside:
            yield say("global-assigned", **facts)
        else:
            yield say("no-value-yet", **facts)
    elif later:
        is_inside = seen.around(seen.parent(later[0]), ast.FunctionDef)
        slip = "nested-def" if is_inside and is_inside.name != line.function else "above-def"
        yield say(slip, name=name, line=line, definition=later[0].lineno)
    elif is_called and name in (each.name for each in seen.exercise.builds_on):
        yield say("cell-not-run", **facts)
    elif statement := _import_for(name, is_called):
        yield say("missing-import", statement=statement, **facts)
    elif owners and not is_called:
        yield say(
            "others-local",
            owner=" and of ".join(owners[:3]),
            own=_own_variables(seen, line),
            **facts,
        )
    elif name in _WORDS:
        yield say("needs-quotes", **facts)
    else:
        theirs = [each for each in outside if not each.startswith("_")]
        known = [*frame.f_locals, *theirs, "True", "False", "None", "print", "input"]
        similar = nearest(name, known, cutoff=0.75)
        yield say("unknown-name", similar=similar, own=_own_variables(seen, line), **facts)


def calls(seen: Evidence, error: BaseException, line: Line) -> Iterator[Cause]:
    """A call that could not be made as it is written."""
    for node in seen.on(line, ast.Call):
        name, values = called(node), list(seen.values(node.func))
        if isinstance(error, AttributeError) and error.name == name:
            if isinstance(seen.globals_at(node).get(name), FunctionType):
                yield say("not-a-method", name=name, line=line)
            elif isinstance(error.obj, cards.Hand | cards.Deck):
                kind = type(error.obj)
                methods = ", ".join(
                    f"{each}()"
                    for each, value in vars(kind).items()
                    if isinstance(value, FunctionType) and not each.startswith("_")
                )
                yield say("no-method", kind=kind.__name__, name=name, methods=methods, line=line)
        elif isinstance(error, TypeError) and values and not callable(values[-1]):
            yield say(
                "not-a-function", name=ast.unparse(node.func), value=written(values[-1]), line=line
            )
        elif isinstance(error, TypeError) and values and f"{name}() " in str(error):
            code = getattr(values[-1], "__code__", None)
            if code and code.co_argcount != len(node.args) + len(node.keywords):
                first_line = f"{name}({', '.join(code.co_varnames[: code.co_argcount])})"
                yield say("argument-count", wanted=first_line, given=len(node.args), line=line)


def values(seen: Evidence, error: BaseException, line: Line) -> str:
    """What the line's variables held, and which call passed them in. These are plain facts."""
    frame = _last_frame(error)
    names = dict.fromkeys(node.id for node in seen.on(line, ast.Name))
    held = {name: frame.f_locals[name] for name in names if name in frame.f_locals}
    held = {name: value for name, value in held.items() if not callable(value)}
    facts = [f"{name} is {written(value)}" for name, value in held.items()]
    words = [f"In that line, {' and '.join(facts)}."] if facts else []
    if isinstance(error, TypeError) and re.search(r"\bstr\b.*\bint\b|\bint\b.*\bstr\b", str(error)):
        words.append(
            "Text and numbers do not mix. int(...) makes a number out of text, such as an "
            "answer from input(), and str(...) makes text out of a number."
        )
    call = next((each for each in reversed(seen.calls) if each.code is frame.f_code), None)
    if call and call.site:
        passed = [name for name in held if call.arguments.get(name, held) is held[name]]
        if passed:
            words.append(f"{' and '.join(passed)} came from the call on {call.site}")
    return "\n".join(words)


def _last_frame(error: BaseException) -> FrameType:
    return [frame for frame, _ in walk_tb(error.__traceback__) if is_students_frame(frame)][-1]


def _own_variables(seen: Evidence, line: Line) -> str:
    own = [variables_of(each) for each in seen.definitions if each.name == line.function]
    return f" {line.function} has only these variables: {', '.join(own[0])}." if any(own) else ""


def _import_for(name: str, is_called: bool) -> str:
    modules: list[Any] = [cards, *([supplied, twentyone_widget] if is_called else [])]
    for module in modules:
        if name in module.__all__:
            return f"from {module.__name__} import {name}"
    return f"import {name}" if name in ("sys", "random", "time", "math", "os", "re") else ""
