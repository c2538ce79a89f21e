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
from twentyone_widget.checks.functions.exercise import ComparedExercise, by_the_model
from twentyone_widget.checks.functions.variants import AnyFunction
from twentyone_widget.checks.functions.whole_games import GOES_BROKE
from twentyone_widget.classic.transcript import BROKE
from twentyone_widget.student_code.running import Ending, student_repr
from twentyone_widget.support.display import quoted_for_a_shell


class RuleExercise(ComparedExercise):
    """It works out a result. What it prints does not count."""

    def compare(self, theirs: Attempt, model: Attempt) -> Difference | None:
        return (
            differ.in_ending(theirs)
            or differ.in_hands(theirs, model)
            or differ.in_result(theirs, model, self.returns)
            or differ.in_decks(theirs, model)
        )

    def replay(self, case: Case) -> str:
        return messages.in_the_panel(self.name, case) or super().replay(case)


class QuestionExercise(ComparedExercise):
    """It asks the player something, in any words, and returns the answer."""

    def compare(self, theirs: Attempt, model: Attempt) -> Difference | None:
        after_something_new = [position + 1 for position in [0, *theirs.run.reads]]
        return (
            differ.in_ending(theirs)
            or differ.in_result(theirs, model, self.returns)
            or differ.in_timing(theirs.run, after_something_new)
            or _in_amount(theirs, model)
        )

    def remark(self, function: AnyFunction, verdict: CheckResult) -> str:
        """Other words pass here, but would spoil a whole game."""
        for model in self.trials if verdict else []:
            run, question = attempt_once(function, model.case).run, _first_question(model)
            for start, end in pairwise([0, *run.reads]):
                if not run.printed[start:end].endswith(question):
                    return transcripts.inexact(run.printed[start:end], question, again=start > 0)
        return ""


class PrintingExercise(ComparedExercise):
    """It draws, asks or prints, and every printed line counts."""

    def compare(self, theirs: Attempt, model: Attempt) -> Difference | None:
        """After a wrong line, the answers no longer fit the questions, and errors follow."""
        line, error = self.compare_lines(theirs.run.printed, model.run.printed), theirs.run.error
        if line and not (error and (error.ran_away or line.got is None)):
            return line
        return (
            differ.in_ending(theirs)
            or differ.in_hands(theirs, model)
            or differ.in_result(theirs, model, self.returns)
            or differ.in_decks(theirs, model)
            or self.compare_timing(theirs, model)
        )

    def remark(self, function: AnyFunction, verdict: CheckResult) -> str:
        if verdict and self.returns is None:
            result = attempt_once(function, self.trials[0].case).run.value
            if result is not None:
                return f"But it returns {student_repr(result)}, where it should return nothing."
        return super().remark(function, verdict)

    def compare_lines(self, printed: str, expected: str) -> Difference | None:
        return transcripts.first_difference(printed, expected)

    def compare_timing(self, theirs: Attempt, model: Attempt) -> Difference | None:
        """A question's newline may come after its answer."""
        return differ.in_timing(theirs.run, [position - 1 for position in model.run.reads])


@dataclass(frozen=True, eq=False)
class GameExercise(PrintingExercise):
    """It plays the classic game from a seed."""

    ending_is_open: bool = True  # the assignment does not say what going broke prints

    def as_played(self, function: AnyFunction) -> "GameExercise":
        """The game whose rules this function is held to."""
        return self

    def compare(self, theirs: Attempt, model: Attempt) -> Difference | None:
        """A whole game may end itself with `sys.exit()`, as a script may."""
        if theirs.run.error and theirs.run.error.kind is Ending.EXIT:
            theirs.run.error = None
        return super().compare(theirs, model)

    def compare_lines(self, printed: str, expected: str) -> Difference | None:
        return transcripts.first_difference(printed, expected, self.ending_is_open)

    def remark(self, function: AnyFunction, verdict: CheckResult) -> str:
        """The lessons ask for the line that the assignment leaves open."""
        if verdict and not attempt_once(function, GOES_BROKE).run.printed.endswith(f"{BROKE}\n"):
            return f'But when the money is gone, it should end by printing "{BROKE}"'
        return ""

    def explained(self, failure: Failure) -> CheckResult:
        return super().explained(self._shortened(failure))

    def _shortened(self, failure: Failure) -> Failure:
        """A game that quits after the hand that goes wrong, if it still goes wrong then."""
        case, run = failure.model.case, failure.actual.run
        start = transcripts.start_of(run.printed, failure.difference.line)
        read = len([position for position in run.reads if position <= start])
        rest_of_hand = takewhile(str.isalpha, case.answers[read:])
        answers = (*case.answers[:read], *rest_of_hand, "0")
        if not failure.difference.line or len(answers) >= len(case.answers):
            return failure
        (model,) = by_the_model(self.model, [Case(case.args, answers)])
        theirs = attempt_once(failure.function, model.case)
        if self.compare(theirs, model) != failure.difference:
            return failure
        return Failure(failure.function, theirs, model, failure.difference)


@dataclass(frozen=True, eq=False)
class HomeworkExercise(GameExercise):
    """A whole game as homework. The exercise has the name of its file."""

    is_notebook: bool = False

    def compare_timing(self, theirs: Attempt, model: Attempt) -> Difference | None:
        """A program that buffers its own output shows nothing of the order."""
        return super().compare_timing(theirs, model) if any(theirs.run.reads[:3]) else None

    def replay(self, case: Case) -> str:
        if self.is_notebook:
            return (
                f"To try it yourself, run main({case.args[0]}) and type {' '.join(case.answers)}."
            )
        command = f"python {quoted_for_a_shell(self.name)} {case.args[0]}"
        return f"To try it yourself, run this and type {' '.join(case.answers)}:\n    {command}"


def _first_question(asking: Attempt) -> str:
    return asking.run.printed[: asking.run.reads[0]] if asking.run.reads else ""


def _in_amount(theirs: Attempt, model: Attempt) -> Difference | None:
    """If a question shows amounts, the one that the function was given must be among them."""
    question = _first_question(theirs)
    amounts = set(re.findall(r"\d+", question.replace(",", "")))
    for given in model.case.args:
        if "{" in question or (amounts - {"0", "1"} and str(given) not in amounts):
            return Difference(Symptom.WRONG_QUESTION, question, _first_question(model))
    return None
