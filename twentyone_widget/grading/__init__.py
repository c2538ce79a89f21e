"""Turning students' files into marks and feedback.

Start at `marks.py`, which has the one record of a student's marks. `grade.py` then follows a
download from start to end, and `marking.py` follows one student's files.
"""
