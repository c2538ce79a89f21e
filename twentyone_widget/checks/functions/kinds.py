"""The kinds of exercise that are compared with a model, and what counts in each."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from twentyone_widget.checks.functions import difference as differ
from twentyone_widget.checks.functions import messages, transcripts
from twentyone_widget.checks.functions.cases import Case
from twentyone_widget.checks.functions.check_result import CheckResult
from twentyone_widget.checks.functions.difference import (
    Attempt,
    Difference,
    Failure,
    Symptom,
    attempt_once,
)
from twentyone_widget.checks.functions.exercise import ComparedExercise, run_model
from twentyone_widget.checks.functions.variants import AnyFunction
from twentyone_widget.checks.functions.whole_games import GOES_BROKE
from twentyone_widget.classic.transcript import BROKE
from twentyone_widget.student_code.running import Ending, student_repr
from twentyone_widget.support.display import shell_quote


class RuleExercise(ComparedExercise):
    """A function that calculates a result. What it prints is ignored."""

    def compare(self, actual: Attempt, expected: Attempt) -> Difference | None:
        return (
            differ.in_ending(actual)
            or differ.in_hands(actual, expected)
            or differ.in_result(actual, expected, self.returns)
            or differ.in_decks(actual, expected)
        )

    def replay(self, case: Case) -> str:
        return messages.replay_in_the_panel(self.name, case) or super().replay(case)


class QuestionExercise(ComparedExercise):
    """A function that asks the player something, in any words, and returns the answer."""

    def compare(self, actual: Attempt, expected: Attempt) -> Difference | None:
        # At least one new character must be printed before each answer is read.
        earliest = [position + 1 for position in [0, *actual.run.reads]]
        return (
            differ.in_ending(actual)
            or differ.in_result(actual, expected, self.returns)
            or differ.in_timing(actual.run, earliest)
            or _in_amount(actual, expected)
        )

    def remark(self, function: AnyFunction, result: CheckResult) -> str:
        """Warn about a question in other words, which passes here but fails in a whole game."""
        if not result:
            return ""
        for trial in self.trials:
            run = attempt_once(function, trial.case).run
            question = _first_question(trial)
            for start, end in pairwise([0, *run.reads]):
                printed = run.printed[start:end]
                if not printed.endswith(question):
                    return transcripts.inexact_question(printed, question, again=start > 0)
        return ""


class PrintingExercise(ComparedExercise):
    """A function that draws, asks or prints. Every printed line is compared."""

    enough_fresh_cases = 12  # as no guess gets the printed lines of that many cases right

    def compare(self, actual: Attempt, expected: Attempt) -> Difference | None:
        """Report a wrong line before an error, since the error often follows from that line.

        After a wrong line, the prepared answers no longer fit the questions. But the error comes
        first if the code ran away, or if the error is the reason that a line is missing.
        """
        wrong_line = self.compare_lines(actual.run.printed, expected.run.printed)
        error = actual.run.error
        if wrong_line and not (error and (error.ran_away or wrong_line.actual is None)):
            return wrong_line
        return (
            differ.in_ending(actual)
            or differ.in_hands(actual, expected)
            or differ.in_result(actual, expected, self.returns)
            or differ.in_decks(actual, expected)
            or self.compare_timing(actual, expected)
        )

    def remark(self, function: AnyFunction, result: CheckResult) -> str:
        if result and self.returns is None:
            value = attempt_once(function, self.trials[0].case).run.value
            if value is not None:
                return f"But it returns {student_repr(value)}, and it should return nothing."
        return super().remark(function, result)

    def compare_lines(self, printed: str, expected: str) -> Difference | None:
        return transcripts.first_difference(printed, expected)

    def compare_timing(self, actual: Attempt, expected: Attempt) -> Difference | None:
        """Check that each question is printed before its answer is read, apart from its newline."""
        return differ.in_timing(actual.run, [position - 1 for position in expected.run.reads])


@dataclass(frozen=True, eq=False)
class GameExercise(PrintingExercise):
    """A function that plays the whole classic game from a seed."""

    ending_is_open: bool = True  # whether any last line will do when the money is gone

    def as_played(self, function: AnyFunction) -> "GameExercise":
        """Return the exercise whose rules apply to this function. A subclass may have several."""
        return self

    def compare(self, actual: Attempt, expected: Attempt) -> Difference | None:
        """Compare as usual, but let the game end with `sys.exit()`, as a script may."""
        if actual.run.error and actual.run.error.kind is Ending.EXIT:
            actual.run.error = None
        return super().compare(actual, expected)

    def compare_lines(self, printed: str, expected: str) -> Difference | None:
        return transcripts.first_difference(printed, expected, self.ending_is_open)

    def remark(self, function: AnyFunction, result: CheckResult) -> str:
        """Warn if the last line is missing. The lessons ask for it, but the homework does not."""
        if result and not attempt_once(function, GOES_BROKE).run.printed.endswith(f"{BROKE}\n"):
            return f'But when the money is gone, its last line should be "{BROKE}"'
        return ""

    def explained(self, failure: Failure) -> CheckResult:
        return super().explained(self._shortened(failure))

    def _shortened(self, failure: Failure) -> Failure:
        """Return a game that quits after the hand that goes wrong, if it fails the same way."""
        case = failure.expected.case
        run = failure.actual.run
        start = transcripts.start_of(run.printed, failure.difference.line)
        answers_read = len([position for position in run.reads if position <= start])
        rest_of_hand = takewhile(str.isalpha, case.answers[answers_read:])
        answers = (*case.answers[:answers_read], *rest_of_hand, "0")
        if not failure.difference.line or len(answers) >= len(case.answers):
            return failure
        (expected,) = run_model(self.model, [Case(case.args, answers)])
        actual = attempt_once(failure.function, expected.case)
        if self.compare(actual, expected) != failure.difference:
            return failure
        return Failure(failure.function, actual, expected, failure.difference)


@dataclass(frozen=True, eq=False)
class HomeworkExercise(GameExercise):
    """A whole game as homework. The exercise has the name of its file."""

    is_notebook: bool = False

    def compare_timing(self, actual: Attempt, expected: Attempt) -> Difference | None:
        """Check the order of questions and answers, unless the program buffers its own output."""
        return super().compare_timing(actual, expected) if any(actual.run.reads[:3]) else None

    def replay(self, case: Case) -> str:
        seed = case.args[0]
        answers = " ".join(case.answers)
        if self.is_notebook:
            return f"To try it yourself, run `main({seed})` and type {answers}."
        command = f"python {shell_quote(self.name)} {seed}"
        return f"To try it yourself, run this and type {answers}:\n    {command}"


def _first_question(attempt: Attempt) -> str:
    return attempt.run.printed[: attempt.run.reads[0]] if attempt.run.reads else ""


def _in_amount(actual: Attempt, expected: Attempt) -> Difference | None:
    """Check that a question with amounts in it shows the amount that the function was given.

    A "{" is a sign of an f-string without its f. Any question may mention 0 and 1, as the lowest
    bets.
    """
    question = _first_question(actual)
    amounts = set(re.findall(r"\d+", question.replace(",", "")))
    for amount in expected.case.args:
        if "{" in question or (amounts - {"0", "1"} and str(amount) not in amounts):
            return Difference(Symptom.WRONG_QUESTION, question, _first_question(expected))
    return None
