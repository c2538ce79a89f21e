"""One function against its model: the cases, the Difference, and its Cause."""

from twentyone_widget.checks.functions.cases import Case
from twentyone_widget.checks.functions.causes.cause import advice_on, label_of
from twentyone_widget.checks.functions.difference import (
    Attempt,
    Difference,
    Failure,
    Symptom,
    attempt,
    attempt_once,
)
from twentyone_widget.checks.functions.exercise import LESSON_SEED, Compared, Exercise, helpers_of
from twentyone_widget.checks.functions.general import General
from twentyone_widget.checks.functions.kinds import Question, Rule, Script, Step, WholeGame
from twentyone_widget.checks.functions.mismatch import plain
from twentyone_widget.checks.functions.results import HANDS, NUMBER, RESULT, TRUTH
from twentyone_widget.checks.functions.tests import Test
from twentyone_widget.checks.functions.transcripts import NO_WINNER, around, first_difference
from twentyone_widget.checks.functions.variants import SUPPLIED, Function, game_under
from twentyone_widget.checks.functions.verdict import Verdict
from twentyone_widget.checks.functions.whole_games import SAMPLE, careless_games, classic_games
from twentyone_widget.checks.functions.words import in_a_test
