"""Judging a whole game of any design by playing it: rule by rule, and job by job.

We do not know the names of the student's functions, or the words of the program's questions. So
a *driver* runs the program many times, and learns what each question is for by trying answers.
A *judge* then plays games through the driver, and gives each rule a verdict.

Start at `classic/judge.py` or `table/referee.py`. `behaviour.py` turns the verdicts into a mark,
and `job_map.py` finds which function does each job.
"""

from twentyone_widget.checks.games.behaviour import (
    COSTS,
    OTHER_RULE,
    Behaviour,
    JudgedRule,
    RuleResult,
    Verdict,
    quoted_log,
)
from twentyone_widget.checks.games.classic.commentary import Commentator, ShownTable
from twentyone_widget.checks.games.classic.driver import ClassicDriver
from twentyone_widget.checks.games.classic.hand_follower import DEALER, PLAYER
from twentyone_widget.checks.games.classic.jobs import classic_jobs
from twentyone_widget.checks.games.classic.judge import (
    all_kept,
    classic_rules_for,
    judge_classic,
    own_work_only,
)
from twentyone_widget.checks.games.classic.played_game import Deal
from twentyone_widget.checks.games.classic.replay import Move, Replay
from twentyone_widget.checks.games.classic.variables import HeldHand
from twentyone_widget.checks.games.questions import QuestionKind
from twentyone_widget.checks.games.runner import OUT_OF_TIME, SECONDS_PER_PROGRAM, CannotFollow
from twentyone_widget.checks.games.table.driver import TableDriver, cards_for_round
from twentyone_widget.checks.games.table.jobs import table_jobs
from twentyone_widget.checks.games.table.referee import TABLE_RULES, judge_table, threshold_fault
