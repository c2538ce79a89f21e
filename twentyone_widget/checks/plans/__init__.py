"""The plan checker: stubs and the calls between them, read and never run.

`spec.py` has a game's numbered rules, and `plan.py` finds which function is in charge of each.
`faults.py` makes a few passes over the plan. Every doubt goes in the plan's favour.
"""

from twentyone_widget.checks.plans.judging import judge_plan
from twentyone_widget.checks.plans.spec import CLASSIC_GAME, TABLE_GAME
