"""Reading a student's code as Python and IPython would, without running it."""

from twentyone_widget.source.blanks import is_blank
from twentyone_widget.source.cells import Cell, notebook_cell, python_cell
from twentyone_widget.source.files import MAX_FILE_BYTES, Damage, Source, Unreadable, read_source
