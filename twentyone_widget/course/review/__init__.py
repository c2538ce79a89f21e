"""`review`: how well is this program broken into functions? It reads, and never runs."""

from twentyone_widget.course.review.report import review

__all__ = ["review"]
