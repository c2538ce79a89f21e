"""Decoding a text file, and writing a file without losing it or a teacher's edits to it."""

from twentyone_widget.support.files.text import (
    NotText,
    decode_python_source,
    decode_text,
    encoding_of,
)
from twentyone_widget.support.files.writing import Ledger, remove_drafts, write_atomically
