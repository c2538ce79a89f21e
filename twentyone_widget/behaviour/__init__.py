"""Marking a whole game of any design by playing it: rule by rule, and job by job."""

from twentyone_widget.behaviour.behaviour import Behaviour, Rule
from twentyone_widget.behaviour.classic_rules import cost_of, mark_classic, rules_of
from twentyone_widget.behaviour.job_map import map_classic, map_table
from twentyone_widget.behaviour.table_rules import mark_table
