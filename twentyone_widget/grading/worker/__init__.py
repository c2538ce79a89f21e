"""The process that marks one file. It is the only part of grading that runs a student's code.

`__main__.py` takes each job into the sandbox. `lessons.py` or `programs.py` then marks the file.
"""
