"""Lesson 03b's exercises: examples that fit the right function, and catch our faulty ones."""

import ast
import inspect
from dataclasses import dataclass
from functools import partial
from typing import Any

from twentyone_widget import supplied
from twentyone_widget.checks.functions import SUPPLIED, AnyFunction, CheckResult, Exercise
from twentyone_widget.checks.functions.causes import faulty
from twentyone_widget.student_code.reading import statement_at
from twentyone_widget.student_code.running import (
    Called,
    Recording,
    RunError,
    Stepped,
    record,
    run,
    student_repr,
    swapped,
)

Bug = dict[str, AnyFunction]  # its faulty versions, each by exactly what it does wrong

_ace_always_11 = partial(faulty.demoting_aces, most=0)
_one_ace_demoted = partial(faulty.demoting_aces, most=1)
_players_bust_ignored = partial(faulty.ignoring_busts, True, False)
_dealers_bust_ignored = partial(faulty.ignoring_busts, False, True)

HAND_VALUE_BUGS: list[Bug] = [
    {"counts only the first card": lambda hand: supplied.card_value(hand[0])},
    {"counts a jack as 11, a queen as 12 and a king as 13": faulty.total_by_position},
    {"never lets an ace count 11": lambda hand: hand.value_ace1()},
    {"never lets an ace count 1": _ace_always_11},
    {"keeps an ace at 11 when later cards take the total over 21": faulty.deciding_aces_in_turn},
    {"never has one ace count 11 while another counts 1": faulty.demoting_all_aces},
    {"lets only one ace count 1, when two or more have to": _one_ace_demoted},
    {"does not let an ace count 11 when that makes exactly 21": faulty.upgrading_below_21},
]
OUTCOME_BUGS: list[Bug] = [
    {"says win when it should say push": partial(faulty.tie_is, "win")},
    {
        "lets a bust player beat a dealer who is not bust": _players_bust_ignored,
        "lets a bust dealer beat a player who is not bust": _dealers_bust_ignored,
    },
    {"says win when both are bust": faulty.dealer_bust_first},
    {"says push when both are bust with the same total": faulty.tie_first},
    {"lets the player's 21 beat the dealer's 21": partial(faulty.any_21_wins, 21)},
    {"lets the player's 21 of two cards beat the dealer's 21 of more": faulty.blackjack_wins},
]


@dataclass(frozen=True, eq=False)
class ExamplesExercise(Exercise):
    """A function of `assert` lines about one of the supplied functions."""

    subject: AnyFunction
    bugs: list[Bug]

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        with swapped(function, self.subject, self.subject):
            recording = record(function, also=SUPPLIED)
        calls = [call for call in recording.every(Called) if call.code is self.subject.__code__]
        for call in calls:
            if any(isinstance(value, bool) for value in call.arguments.values()):
                return self._misplaced_bracket(call)
        if recording.run.error:
            return self._wrong(recording.run.error, calls)
        return self._counted(function, _has_an_assert(recording))

    def _counted(self, function: AnyFunction, has_an_assert: bool) -> CheckResult:
        """For examples that all hold."""
        name, nudges = self.subject.__name__, [self._missed(function, bug) for bug in self.bugs]
        missed = [each[0] for each in nudges if each]
        count = f"Your examples catch {len(self.bugs) - len(missed)} of {len(self.bugs)} bugs."
        if missed:
            form = f"No assert ran.\nEach example needs the form: assert {name}(...) == ..."
            advice = f"Add another example.\nOne bug {missed[0]}." if has_an_assert else form
            return CheckResult(False, f"{count} {advice}", "too-few-examples")
        if not (function.__doc__ or "").strip():
            advice = f"Now start {self.name} with a docstring: one sentence on what {name} does."
            return CheckResult(False, f"{count} {advice}", "no-docstring")
        return CheckResult(True, f"{self.name} is right. {count}")

    def _missed(self, function: AnyFunction, bug: Bug) -> list[str]:
        missed = []
        for nudge, version in bug.items():
            with swapped(function, self.subject, partial(self._call, version)):
                if run(function).error is None:
                    missed.append(nudge)
        return missed

    def _call(self, version: AnyFunction, *args: Any, **keywords: Any) -> Any:
        return version(*inspect.signature(self.subject).bind(*args, **keywords).args)

    def _misplaced_bracket(self, call: Called) -> CheckResult:
        message = (
            f"{call.name} was given True or False, and not a hand. If the == is inside its "
            f"brackets, close them first and compare the result.\nLook at {call.line}"
        )
        return CheckResult(False, message, "misplaced-bracket")

    def _wrong(self, error: RunError, calls: list[Called]) -> CheckResult:
        if not isinstance(error.raised, AssertionError):
            message = str(error.about(self.name))
            if isinstance(error.raised, TypeError | AttributeError):
                message += '\nWrite each hand as one text inside Hand, such as Hand("K Q").'
            return CheckResult(False, message, error.kind)
        words = "One of your examples is wrong."
        if calls and statement_at(calls[-1].line) is statement_at(error.line):
            given = list(calls[-1].arguments.values())
            call = f"{calls[-1].name}({', '.join(map(student_repr, given))})"
            words = (
                f"One of your examples is wrong: {call} is {student_repr(self.subject(*given))}."
            )
        return CheckResult(False, f"{words}\nLook at {error.line}", "wrong-example")


def _has_an_assert(recording: Recording) -> bool:
    statements = [statement_at(step.line) for step in recording.every(Stepped)]
    return any(each is None or isinstance(each.node, ast.Assert) for each in statements)
