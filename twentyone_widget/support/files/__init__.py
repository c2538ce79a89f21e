"""Files on disk: each is read as people save it and written whole, and no teacher's is lost."""

from twentyone_widget.support.files.text import NotText, decoded, decoded_code, encoding_of
from twentyone_widget.support.files.writing import Ledger, remove_drafts, write_whole
