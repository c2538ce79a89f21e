"""Marking a whole game of any design by playing it: rule by rule, and job by job."""

from twentyone_widget.marks.behaviour import Behaviour, Rule
from twentyone_widget.marks.classic_rules import cost_of, mark_classic, rules_of
from twentyone_widget.marks.job_map import map_classic, map_table
from twentyone_widget.marks.table_rules import mark_table
