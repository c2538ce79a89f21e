"""Reading a CSV file in whichever way a spreadsheet has saved it, and writing one for Excel."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from twentyone_widget.support.files import decode_text

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods start, and .xls
_HOW_TO_SAVE = 'In Excel, choose File, Save As, "CSV UTF-8".'
_FEWEST_HEADINGS = 3  # a line with fewer cells is a title


@dataclass
class CsvLine:
    """One line of a CSV file."""

    number: int  # as a spreadsheet numbers its rows
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        """Return a cell, or "" past the end, since a spreadsheet may leave off blank cells."""
        return self.cells[column].strip() if column < len(self.cells) else ""

    @property
    def could_be_headings(self) -> bool:
        return len([cell for cell in self.cells if cell.strip()]) >= _FEWEST_HEADINGS


def read_csv(path: Path) -> list[CsvLine]:
    """Return every line that is not blank. The encoding and the separator are worked out."""
    content = path.read_bytes()
    if content.startswith(_WORKBOOK_STARTS):
        raise ValueError(f"{path} is a workbook, and not a CSV file. {_HOW_TO_SAVE}")
    text = decode_text(content, str(path))
    if "\0" in text:
        raise ValueError(f"{path} is not a CSV file. {_HOW_TO_SAVE}")
    declared = re.match(r'"?sep=(.).*\n', text, re.I)
    if declared:
        separator = declared[1]
        text = text[declared.end() :]
    else:
        separator = min(",;\t", key=lambda candidate: _rank_separator(text, candidate))
    lines: list[CsvLine] = []
    try:
        for line in _split(text, separator):
            lines.append(line)
    except csv.Error as error:
        raise ValueError(
            f"{path}, line {len(lines) + 1}, cannot be read ({error}). Check its quotation marks."
        ) from None
    return [line for line in lines if "".join(line.cells).strip()]


def number_in(cell: str) -> float | None:
    """Return the number in a cell such as 85.5, 85,5 or 1,000.00. A negative number gives None."""
    thousands = re.fullmatch(r"(\d{1,3}([.,\s'])\d{3})(?!\2)([.,]\d+)", cell)
    if thousands:
        cell = thousands[1].replace(thousands[2], "") + thousands[3]
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+", cell) else None


def as_csv(lines: Iterable[Iterable[str]]) -> bytes:
    """Return these lines as a CSV file, with every cell exactly as it is given."""
    file = io.StringIO()
    csv.writer(file).writerows(lines)
    return file.getvalue().encode("utf-8-sig", "replace")  # Excel needs the byte order mark


def _split(text: str, separator: str) -> Iterator[CsvLine]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    return (CsvLine(number, cells) for number, cells in enumerate(reader, start=1))


def _rank_separator(text: str, separator: str) -> tuple[float, int]:
    """Return a key that is lowest for the separator that finds headings first, and finds most."""
    with suppress(csv.Error):
        for line in _split(text, separator):
            if line.could_be_headings:
                return line.number, -len(line.cells)
    return float("inf"), 0
