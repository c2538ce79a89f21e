"""Lesson 06b's exercises: behave as before, with some of the work in a new function."""

import ast
from collections.abc import Iterator
from random import Random
from types import CodeType

from twentyone_widget.checks.functions import AnyFunction, Case, CheckResult, PrintingExercise
from twentyone_widget.student_code.reading import statement_at
from twentyone_widget.student_code.running import Called, Printed, Recording, Returned, record

NOT_CUT = "not-cut"


# The models are the lesson's programs line for line, because a cut must be shorter than they are.
def play_bets(bankroll: int, bet: int, wins: list[bool]) -> int:
    for won in wins:
        if won:
            print("You win.")
            bankroll = bankroll + bet
        else:
            bankroll = bankroll - bet
        print("Bankroll:", bankroll)
    return bankroll


def report_bets(bets: list[int], limit: int) -> None:
    total = 0
    for bet in bets:
        total = total + bet
    print("Total of the bets:", total)
    large = 0
    for bet in bets:
        if bet > limit:
            large = large + 1
    print("Bets over the limit:", large)


def runs_of_hands(rng: Random) -> list[Case]:
    chosen = [(100, 10, [False]), (100, 10, [True]), (50, 5, [True, True, False]), (30, 5, [])]
    seeded = [
        (rng.randint(100, 200), rng.randint(1, 20), rng.choices([True, False], k=5))
        for _ in range(16)
    ]
    return [Case(args) for args in chosen + seeded]


def lists_of_bets(rng: Random) -> list[Case]:
    chosen = [([5, 30], 20), ([20], 20), ([], 10)]
    seeded = [(rng.choices(range(1, 50), k=5), rng.randint(5, 40)) for _ in range(17)]
    return [Case(args) for args in chosen + seeded]


class CuttingExercise(PrintingExercise):
    """It behaves as its model does, and a helper does some of the work."""

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        verdict = super().judge(function, seed)
        if not verdict:
            return verdict
        recordings = [record(function, *trial.case.fresh_args()) for trial in self.trials]
        for lack in self._what_is_not_cut(recordings):
            return CheckResult(False, f"{self.name} behaves as it should, but {lack}", NOT_CUT)
        names = " and ".join(helper.co_name for helper in _working_helpers(recordings))
        return CheckResult(True, f"{verdict.message} You cut out {names}.")

    def _what_is_not_cut(self, recordings: list[Recording]) -> Iterator[str]:
        helpers, before = _working_helpers(recordings), _length(self.model.__code__)
        now = _length(recordings[0].every(Called)[0].code)
        for name in _setters_of_globals(recordings):
            yield f"{name} sets a global variable.\nUse parameters and a result."
        if not helpers:
            yield (
                "no function of yours outside it does any of its work.\n"
                "Move the lines of one job into a new function above it, and call that."
            )
        for helper in helpers:
            if _length(helper) >= before and now <= 2:
                yield f"{helper.co_name} is as long as the whole program.\nCut out only one job."
        if now >= before:
            yield "it is no shorter than before.\nMove all of one job, and leave only a call."


def _setters_of_globals(recordings: list[Recording]) -> list[str]:
    ends = [end for recording in recordings for end in recording.every(Returned)]
    statements = filter(None, (statement_at(end.line) for end in ends))
    return [each.function.name for each in statements if each.function.shared]


def _working_helpers(recordings: list[Recording]) -> list[CodeType]:
    """The student's other functions that were seen to do something."""
    helpers = []
    for recording in recordings:
        first, *calls = recording.every(Called)
        for call in calls:
            is_outside = call.is_students and "<" not in call.code.co_qualname
            if is_outside and call.code is not first.code and _does_work(call, recording):
                helpers.append(call.code)
    return list(dict.fromkeys(helpers))


def _does_work(call: Called, recording: Recording) -> bool:
    """Whether it prints, changes what it is given, or gives a result that is not dropped."""
    end, statement = recording.ends[call], statement_at(call.line)
    prints = any(call in printed.stack for printed in recording.every(Printed))
    changes = any(end.variables.get(name) != value for name, value in call.arguments.items())
    match statement and statement.node:
        case ast.Expr(ast.Call(ast.Name(call.name))):
            return prints or changes
    return prints or end.value is not None


def _length(code: CodeType) -> int:
    """How many lines of a function's body do something."""
    return len({line for _, _, line in code.co_lines() if line} - {code.co_firstlineno})
