"""The structure of any program: its calls, its faults and a mark. It reads, and never runs."""

from twentyone_widget.design.loading import from_function, from_source
from twentyone_widget.design.program import Library
from twentyone_widget.design.report import Review, assess
