"""Exact odds, simulations and charts. This is the only part of the package that uses NumPy.

The public functions are in `exact.py`, `simulation.py`, `tournament.py` and `charts.py`. Each first
turns a student's strategy into a table of answers, with `answer_table.py`.
"""
