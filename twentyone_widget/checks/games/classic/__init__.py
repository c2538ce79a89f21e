"""Judging a classic program of any design. Start at `judge.py`.

1. `driver.py` learns the program's questions, and plays it on the cards in `deals.py`. Each run is
   a `PlayedGame`, in which `hand_follower.py` works out who gets each card.
2. `results.py` reads who won, from the printed bankroll or from the printed words.
3. `decisions.py` turns each played hand into decisions, such as "the dealer drew on 17".
4. `hand_rules.py` blames each wrong decision on one rule. `game_rules.py` judges the other rules.

`jobs.py` is for the mark for design. `replay.py`, `variables.py` and `commentary.py` are for a
person who plays the program at the panel.
"""
