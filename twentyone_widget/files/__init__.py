"""Files on disk: each is written whole, and none of a teacher's is lost."""

from twentyone_widget.files.writing import Ledger, write_whole
