"""Judging a classic program of any design. Start at `judge.py`.

`driver.py` learns the program's questions, and plays it on cards that we choose. `decisions.py`
turns each played hand into decisions, and `hand_rules.py` blames each wrong one on a rule.
"""
