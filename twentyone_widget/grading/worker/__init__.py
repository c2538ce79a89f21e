"""The process that marks one student: the only part of grading that runs their code."""
