"""Checks a plan, which is some stubs and the calls between them. A plan is read, and never run.

Start at `judge_plan` in `judging.py`. `spec.py` has a game's numbered rules, `plan.py` finds which
function is in charge of each rule, and `faults.py` finds the faults. When in doubt, a plan passes.
"""

from twentyone_widget.checks.plans.judging import judge_plan
from twentyone_widget.checks.plans.spec import CLASSIC_SPEC, TABLE_SPEC
