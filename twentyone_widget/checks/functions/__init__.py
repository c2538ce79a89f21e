"""Checks one function by comparing it with our right answer, which is called the *model*.

Start with `exercise.py`. It calls the student's function and the model on each `Case`, until there
is a `Difference` between them. Then `causes/` looks for the reason, and `messages.py` describes the
case.
"""

from twentyone_widget.checks.functions.case_tests import Test
from twentyone_widget.checks.functions.cases import Case
from twentyone_widget.checks.functions.causes.cause import advice_on, label_of
from twentyone_widget.checks.functions.check_result import CheckResult
from twentyone_widget.checks.functions.difference import (
    Attempt,
    Difference,
    Failure,
    Symptom,
    attempt,
    attempt_once,
)
from twentyone_widget.checks.functions.exercise import (
    LESSON_SEED,
    ComparedExercise,
    Exercise,
    helpers_of,
)
from twentyone_widget.checks.functions.general import GeneralExercise
from twentyone_widget.checks.functions.kinds import (
    GameExercise,
    HomeworkExercise,
    PrintingExercise,
    QuestionExercise,
    RuleExercise,
)
from twentyone_widget.checks.functions.messages import describe_failed_test
from twentyone_widget.checks.functions.mismatch import without_numpy
from twentyone_widget.checks.functions.result_types import BOOLEAN, HANDS, NUMBER, OUTCOME
from twentyone_widget.checks.functions.transcripts import (
    NO_WINNER,
    describe_wrong_line,
    first_difference,
)
from twentyone_widget.checks.functions.variants import SUPPLIED_NAMES, AnyFunction, game_under
from twentyone_widget.checks.functions.whole_games import (
    SAMPLE_RUN,
    classic_games,
    games_with_bad_answers,
)
