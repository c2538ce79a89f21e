"""The plan checker: stubs and the calls between them, read and never run.

A game's `spec` has numbered rules, which need, give and change a few things. In a `plan`, each
function's docstring has `citations` of the rules that it is in charge of. `judging` then asks:

    owners     Does each rule have one function, and each function one job?
    calls      Could each call be made, and are they in an order that the rules allow?
    needs      Does each function get what its rules need, and hand on what they give?
    results    Does each result get to where the game needs it?
    stale      Once a call has given a new value, does the plan stop using the old one?
    ahead      Can it be filled in as it stands, for full marks?

Each answer of no is a Finding. A doubt goes in the plan's favour.
"""

from twentyone_widget.checks.plans.judging import judge_plan
from twentyone_widget.checks.plans.spec import CLASSIC_GAME, TABLE_GAME, TABLE_GAME_OF_FORMAT_2
