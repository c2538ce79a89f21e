"""Judging a student's examples: they must fit the right function, and catch our faulty ones."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

from twentyone_widget import supplied
from twentyone_widget.checks import MISTAKES, Exercise, Kind, Verdict, written
from twentyone_widget.classic import STANDARD
from twentyone_widget.reading import holders
from twentyone_widget.running import Run, run

# For each function, the mistakes that its examples must catch, with a nudge that keeps the case.
BUGS = {
    "hand_value": {
        "returns-in-loop": "One bug counts only the first card.",
        "face-cards-11-to-13": "One bug is about the cards that have no number on them.",
        "ace-always-1": "One bug is about an ace that counts 11.",
        "ace-always-11": "One bug is about an ace that has to count 1.",
        "ace-decided-early": "One bug depends on whether the ace comes first or last.",
        "all-aces-demoted": "One bug shows only when two aces in a hand count differently.",
        "one-ace-demoted": "One bug shows only when more than one ace has to count 1.",
        "soft-21-missed": "One bug is at the very edge: when does an 11 only just fit?",
    },
    "outcome": {
        "tie-wins": "One bug is about the third result, which is not a win and not a loss.",
        "bust-ignored": "One bug thinks that the bigger total always wins.",
        "dealer-bust-first": "One bug asks about the two busts in the wrong order.",
        "tie-before-bust": "One bug looks for equal totals before it looks for anything else.",
        "any-21-wins": "One bug thinks that the best possible total cannot be matched.",
        "blackjack-special": "One bug cares how many cards it took to reach the best total.",
    },
}


@dataclass
class _Trial:
    """The student's examples, run on one version of the function."""

    test: Callable[[], Any]
    name: str
    version: Callable[..., Any]
    last_call: str = ""

    def run(self) -> Run:
        with ExitStack() as undo:
            for name, value, put in list(holders(self.test)):
                if callable(value) and (name == self.name or value is getattr(supplied, self.name)):
                    put(self._call)
                    undo.callback(put, value)
            return run(self.test)

    def _call(self, *args: Any, **keywords: Any) -> Any:
        getattr(supplied, self.name)(*args, **keywords)  # so that a bad call fails as it would
        given = [*args, *keywords.values()]
        result = self.version(*given)
        self.last_call = f"{self.name}({', '.join(map(written, given))}) is {written(result)}"
        return result


def _judge(name: str, test: Callable[[], Any]) -> Verdict:
    right = _Trial(test, name, getattr(supplied, name))
    problem = right.run().problem
    if problem and isinstance(problem.error, AssertionError) and right.last_call:
        message = f"One of your examples is wrong: {right.last_call}.\nLook at {problem.line}"
        return Verdict(False, message, "wrong-example")
    if problem:
        message = str(problem.about(f"test_{name}"))
        if isinstance(problem.error, TypeError | AttributeError):
            message += '\nWrite each hand as one text inside Hand, such as Hand("K Q").'
        return Verdict(False, message, problem.kind)
    missed = [nudge for bug, nudge in BUGS[name].items() if not _catches(test, name, bug)]
    count = f"Your examples catch {len(BUGS[name]) - len(missed)} of {len(BUGS[name])} bugs."
    if len(missed) == len(BUGS[name]):
        missed[0] += f" Each example needs a line of the form: assert {name}(...) == ..."
    if missed:
        return Verdict(False, f"{count} Add another example.\n{missed[0]}", "too-few-examples")
    if not (test.__doc__ or "").strip():
        advice = f"Now start test_{name} with a docstring: one sentence on what {name} does."
        return Verdict(False, f"{count} {advice}", "no-docstring")
    return Verdict(True, f"test_{name} is right. {count}")


def _catches(test: Callable[[], Any], name: str, bug: str) -> bool:
    versions = [each for each in MISTAKES if each.id == bug and each.replaces == name]
    versions = versions or [each for each in MISTAKES if each.id == bug]
    # Of the versions of a mistake, the first will do, unless each stands for a side of the table.
    return all(
        _Trial(test, name, getattr(each.program(STANDARD), name)).run().problem
        for each in (versions if bug == "bust-ignored" else versions[:1])
    )


EXERCISES = tuple(
    Exercise(
        f"test_{name}", "03b", Kind.DESIGN, lambda: None, lambda _: [], judge=partial(_judge, name)
    )
    for name in BUGS
)
