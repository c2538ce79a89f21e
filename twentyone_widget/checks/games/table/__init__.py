"""Judging the table game, from its log. Start at `referee.py`.

The same referee judges lesson 08's round of three players, and the whole game with a seat for us.
"""
