"""A teacher's folder of notebooks, as lessons to mark and as their students' editions.

draft      one notebook, and its mistakes of form
answers    running it, for what the teacher's answers do
needs      which of its statements a test, an answer or an unseen case needs
edition    taking out the answers and the unseen cases
course     all of that, for a folder

`grading/course_proof.py` then marks the teacher's own answers, before anything is handed out.
"""

from twentyone_widget.course.building.course import Built, Course, build_course
