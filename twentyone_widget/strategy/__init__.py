"""Exact odds, simulation and charts. The only part of the package that uses NumPy."""
