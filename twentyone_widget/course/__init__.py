"""The course: its lessons, their exercises, and the tools that students call in them.

Start with `exercises.py`, which lists every exercise, and `checking.py`, which has `check`.
`editions.py` makes the students' notebooks, and `building/` does that for a teacher's own course.
"""
