"""One function against its model: the cases, the Difference, and its Cause."""

from twentyone_widget.checks.cases import Case
from twentyone_widget.checks.causes.cause import advice_on, label_of
from twentyone_widget.checks.difference import Attempt, Difference, Failure, Symptom, attempt_once
from twentyone_widget.checks.exercise import LESSON_SEED, Compared, Exercise
from twentyone_widget.checks.general import General
from twentyone_widget.checks.kinds import Question, Rule, Script, Step, WholeGame
from twentyone_widget.checks.results import HANDS, NUMBER, RESULT, TRUTH
from twentyone_widget.checks.transcripts import NO_WINNER, around, first_difference
from twentyone_widget.checks.variants import SUPPLIED, Function, game_under
from twentyone_widget.checks.verdict import Verdict
from twentyone_widget.checks.whole_games import SAMPLE, careless_games, classic_games
