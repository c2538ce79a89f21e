"""One function against its model: the cases, the comparison, the mistake and the message."""

from twentyone_widget.checks.cases import Case
from twentyone_widget.checks.comparison import (
    Attempt,
    Flaw,
    Trial,
    attempt_once,
    first_difference,
    in_the_games_words,
    judge,
)
from twentyone_widget.checks.exercise import HANDS, NUMBER, RESULT, TRUTH, Exercise, Kind
from twentyone_widget.checks.messages import written
from twentyone_widget.checks.mistakes import MISTAKES
from twentyone_widget.checks.model import Program
from twentyone_widget.checks.transcripts import around
from twentyone_widget.checks.verdict import Verdict, borrowed, examine, make_trials
from twentyone_widget.checks.whole_games import careless_games, classic_games
from twentyone_widget.checks.wording import wording
