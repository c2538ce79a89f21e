"""Lesson 03b's exercises: examples that pass on the right function and fail on our faulty ones."""

import ast
import inspect
from dataclasses import dataclass
from functools import partial
from typing import Any

from twentyone_widget import supplied
from twentyone_widget.checks.functions import SUPPLIED_NAMES, AnyFunction, CheckResult, Exercise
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
    with_function_replaced,
)

# A bug is one or more faulty functions, and is caught when the examples fail on all of them.
# Each key says exactly what its function does wrong, and ends the sentence "One bug ...".
Bug = dict[str, AnyFunction]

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
    {'returns `"win"` when it should return `"push"`': partial(faulty.tie_is, "win")},
    {
        "lets a bust player beat a dealer who is not bust": _players_bust_ignored,
        "lets a bust dealer beat a player who is not bust": _dealers_bust_ignored,
    },
    {'returns `"win"` when both hands are bust': faulty.dealer_bust_first},
    {'returns `"push"` when both hands are bust with the same total': faulty.tie_first},
    {"lets the player's 21 beat the dealer's 21": partial(faulty.any_21_wins, 21)},
    {"lets the player's 21 of two cards beat the dealer's 21 of more cards": faulty.blackjack_wins},
]


@dataclass(frozen=True, eq=False)
class ExamplesExercise(Exercise):
    """A function of `assert` lines about `subject`, which is one of the supplied functions."""

    subject: AnyFunction
    bugs: list[Bug]

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        # The examples run on our right function, even if the student has one of the same name.
        with with_function_replaced(function, self.subject, self.subject):
            recording = record(function, also=SUPPLIED_NAMES)
        calls = [call for call in recording.every(Called) if call.code is self.subject.__code__]
        for call in calls:
            if any(isinstance(value, bool) for value in call.arguments.values()):
                message = (
                    f"`{call.name}` was given `True` or `False` instead of a hand. If the `==` is "
                    "inside its brackets, close the brackets first and then compare the result.\n"
                    f"Look at {call.line}"
                )
                return CheckResult(False, message, "misplaced-bracket")
        if recording.run.error:
            return self._explain_error(recording.run.error, calls)
        return self._count_bugs_caught(function, recording)

    def _count_bugs_caught(self, function: AnyFunction, recording: Recording) -> CheckResult:
        """Judge examples that are all right, by how many of the bugs they catch."""
        name = self.subject.__name__
        missed = [fault for bug in self.bugs if (fault := self._fault_missed(function, bug))]
        count = f"Your examples catch {len(self.bugs) - len(missed)} of {len(self.bugs)} bugs."
        if missed:
            if _ran_an_assert(recording):
                advice = f"Add another example.\nOne bug {missed[0]}."
            else:
                advice = (
                    f"No `assert` ran.\nEach example needs the form `assert {name}(...) == ...`"
                )
            return CheckResult(False, f"{count} {advice}", "too-few-examples")
        if not (function.__doc__ or "").strip():
            advice = (
                f"Now start `{self.name}` with a docstring: "
                f"one sentence that says what `{name}` does."
            )
            return CheckResult(False, f"{count} {advice}", "no-docstring")
        return CheckResult(True, f"`{self.name}` is right. {count}")

    def _fault_missed(self, function: AnyFunction, bug: Bug) -> str | None:
        """Return the description of the first faulty function that passes all the examples."""
        for description, faulty_version in bug.items():
            with with_function_replaced(
                function, self.subject, partial(self._call_by_position, faulty_version)
            ):
                if run(function).error is None:
                    return description
        return None

    def _call_by_position(self, faulty_version: AnyFunction, *args: Any, **keywords: Any) -> Any:
        """Call a faulty function, whose parameters may not have the same names as the subject's."""
        return faulty_version(*inspect.signature(self.subject).bind(*args, **keywords).args)

    def _explain_error(self, error: RunError, calls: list[Called]) -> CheckResult:
        """Explain why the examples failed on the right function."""
        if not isinstance(error.raised, AssertionError):
            message = str(error.about(f"`{self.name}`"))
            if isinstance(error.raised, TypeError | AttributeError):
                message += '\nWrite each hand as one text inside `Hand`, such as `Hand("K Q")`.'
            return CheckResult(False, message, error.kind)
        message = "One of your examples is wrong."
        if calls and statement_at(calls[-1].line) is statement_at(error.line):
            args = calls[-1].arguments.values()
            call = f"{calls[-1].name}({', '.join(map(student_repr, args))})"
            message += f" `{call}` is {student_repr(self.subject(*args))}."
        return CheckResult(False, f"{message}\nLook at {error.line}", "wrong-example")


def _ran_an_assert(recording: Recording) -> bool:
    """Check whether an `assert` ran. A line that we cannot read may have been one."""
    statements = [statement_at(step.line) for step in recording.every(Stepped)]
    return any(
        statement is None or isinstance(statement.node, ast.Assert) for statement in statements
    )
