"""Judging the table game from its log, which is all that it prints. Start at `referee.py`.

A table program makes its own cards, so we cannot choose them. We seed `random` instead, and read
hundreds of rounds, among which the rare cases turn up.

1. `driver.py` learns the program's questions, and plays from the fourth seat.
2. `log.py` reads what was printed into rounds and moves.
3. `round_rules.py` and `wording.py` check one round.
4. `referee.py` gathers those checks into a verdict on each rule.

The same referee judges lesson 08's round of three players, and the whole game with a seat for us.
"""
