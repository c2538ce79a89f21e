"""Lesson 06b's exercises: behave as before, with some of the work cut out into a new function."""

import ast
from random import Random
from types import CodeType

from twentyone_widget.checks.functions import AnyFunction, Case, CheckResult, PrintingExercise
from twentyone_widget.student_code.reading import statement_at
from twentyone_widget.student_code.running import Called, Printed, Recording, Returned, record


# These two models copy the lesson's programs line for line, because an answer must be shorter.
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


def play_bets_cases(rng: Random) -> list[Case]:
    chosen = [(100, 10, [False]), (100, 10, [True]), (50, 5, [True, True, False]), (30, 5, [])]
    seeded = [
        (rng.randint(100, 200), rng.randint(1, 20), rng.choices([True, False], k=5))
        for _ in range(16)
    ]
    return [Case(args) for args in chosen + seeded]


def report_bets_cases(rng: Random) -> list[Case]:
    chosen = [([5, 30], 20), ([20], 20), ([], 10)]
    seeded = [(rng.choices(range(1, 50), k=5), rng.randint(5, 40)) for _ in range(17)]
    return [Case(args) for args in chosen + seeded]


class CuttingExercise(PrintingExercise):
    """A function that must behave as its model does, while a helper does some of the work."""

    def judge(self, function: AnyFunction, seed: int) -> CheckResult:
        result = super().judge(function, seed)
        if not result:
            return result
        recordings = [record(function, *trial.case.fresh_args()) for trial in self.trials]
        helpers = _working_helpers(recordings)
        if fault := self._fault_in_cut(recordings, helpers):
            return CheckResult(False, f"`{self.name}` behaves as it should, but {fault}", "not-cut")
        names = " and ".join(f"`{helper.co_name}`" for helper in helpers)
        return CheckResult(True, f"{result.message} You cut out {names}.")

    def _fault_in_cut(self, recordings: list[Recording], helpers: list[CodeType]) -> str:
        """Return the end of a sentence that says why this is not a good cut, or else ""."""
        if name := _function_with_a_global(recordings):
            return f"`{name}` sets a global variable.\nUse parameters and a result instead."
        if not helpers:
            return (
                "no function of yours outside it does any of its work.\n"
                "Move the lines of one job into a new function above it, and call that function."
            )
        old_length = _line_count(self.model.__code__)
        new_length = _line_count(recordings[0].every(Called)[0].code)
        for helper in helpers:
            if _line_count(helper) >= old_length and new_length <= 2:
                return f"`{helper.co_name}` is as long as the whole program.\nCut out only one job."
        if new_length >= old_length:
            return (
                "it is no shorter than before.\n"
                "Move all the lines of one job, and leave only a call in their place."
            )
        return ""


def _function_with_a_global(recordings: list[Recording]) -> str | None:
    """Return the name of the first function that ran and declares a variable `global`."""
    for recording in recordings:
        for end in recording.every(Returned):
            statement = statement_at(end.line)
            if statement and statement.function.assigned_globals:
                return statement.function.name
    return None


def _working_helpers(recordings: list[Recording]) -> list[CodeType]:
    """Return the student's other functions that were seen to do some of the work."""
    helpers = []
    for recording in recordings:
        top_call, *calls = recording.every(Called)
        for call in calls:
            # A nested def, a lambda and a comprehension each have a "<" in their full name.
            is_outside = call.is_students and "<" not in call.code.co_qualname
            if is_outside and call.code is not top_call.code and _does_work(call, recording):
                helpers.append(call.code)
    return list(dict.fromkeys(helpers))


def _does_work(call: Called, recording: Recording) -> bool:
    """Check whether a call prints, changes an argument, or gives a result that is not dropped."""
    end = recording.ends[call]
    statement = statement_at(call.line)
    prints = any(call in printed.stack for printed in recording.every(Printed))
    changes = any(end.variables.get(name) != value for name, value in call.arguments.items())
    match statement and statement.node:
        case ast.Expr(ast.Call(ast.Name(call.name))):  # a call by itself drops its result
            return prints or changes
    return prints or end.value is not None


def _line_count(code: CodeType) -> int:
    """Return how many lines of a function's body do something."""
    return len({line for _, _, line in code.co_lines() if line} - {code.co_firstlineno})
