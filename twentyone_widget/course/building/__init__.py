"""Turning a teacher's folder of notebooks into lessons to mark, and into editions for students.

Start with `build_course` in `course.py`, which uses the other files in this order:

draft.py         reads one notebook, and checks its syntax and markers
answers.py       runs the notebook, to record what the teacher's answers do
dependencies.py  finds the statements that a test, an answer or an unseen case needs
redaction.py     takes out the answers and the unseen cases

`grading/course_proof.py` then marks the teacher's own answers, before anything is handed out.
"""

from twentyone_widget.course.building.course import BuiltLesson, Course, build_course
