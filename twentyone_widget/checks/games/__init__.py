"""Marking a whole game of any design by playing it: rule by rule, and job by job.

runner                    running a whole program afresh, within a budget of time
questions, conversation   learning what a classic program asks, by trying answers
following, sitting        one run on chosen cards, followed hand by hand
results                   who won, from its bankroll or its words
probes, faults            the hands that test each rule, and where one goes wrong
hand_rules, game_rules    the verdicts on the classic game, which classic_rules gathers
table_rounds, table_rules the same for the table game
watching, job_map, jobs   which function does each job
joined/                   the table game with a seat for us, from its log
replay, commentary        a person's game with the program, for the panel
"""

from twentyone_widget.checks.games.behaviour import MINOR, Behaviour, Judgement, Rule, Ruling
from twentyone_widget.checks.games.classic_rules import (
    OTHER,
    all_kept,
    cost_of,
    mark_classic,
    own_work_only,
    rules_of,
)
from twentyone_widget.checks.games.commentary import Commentator
from twentyone_widget.checks.games.conversation import Conversation
from twentyone_widget.checks.games.following import DEALER, PLAYER
from twentyone_widget.checks.games.job_map import Seen
from twentyone_widget.checks.games.jobs import map_classic, map_table
from twentyone_widget.checks.games.joined.jobs import map_joined
from twentyone_widget.checks.games.joined.referee import COSTS as JOINED_COSTS
from twentyone_widget.checks.games.joined.referee import RULES as JOINED_RULES
from twentyone_widget.checks.games.joined.referee import mark_joined
from twentyone_widget.checks.games.joined.talk import TableTalk
from twentyone_widget.checks.games.questions import Kind
from twentyone_widget.checks.games.replay import Move, Replay
from twentyone_widget.checks.games.runner import CannotFollow
from twentyone_widget.checks.games.sitting import Deal
from twentyone_widget.checks.games.table_rules import mark_table, takes_cards
