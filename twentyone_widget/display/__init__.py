"""Results that show themselves, in a notebook and on a page."""

from twentyone_widget.display.feedback import (
    Branch,
    Code,
    Diagram,
    Feedback,
    Heading,
    Part,
    Picture,
    Table,
)
from twentyone_widget.display.shown import Shown
