"""`twentyone assignment`: what students are given for a teacher's own assignment."""

from twentyone_widget.grading.handout.folder import write_handout
