"""A teacher's folder of notebooks, as lessons to mark and as their students' editions.

draft      one notebook, and its mistakes of form
answers    running it, for what the teacher's answers do
edition    taking out the answers and the unseen cases
course     all of that, for a folder
"""

from twentyone_widget.course.building.course import build_course
