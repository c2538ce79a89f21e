"""A CSV file, in whichever way a spreadsheet has saved it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from twentyone_widget.support.files import decoded

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods start, and .xls
_HOW_TO_SAVE = 'In Excel, choose File, Save As, "CSV UTF-8".'
_FEWEST_HEADINGS = 3  # a line with fewer cells is a title


@dataclass
class CsvLine:
    number: int  # as a spreadsheet numbers its rows
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        """A spreadsheet may leave off the blank cells at the end of a line."""
        return self.cells[column].strip() if column < len(self.cells) else ""

    @property
    def is_wide(self) -> bool:
        return sum(bool(cell.strip()) for cell in self.cells) >= _FEWEST_HEADINGS


def read_lines(path: Path) -> list[CsvLine]:
    """Every line that has something in it."""
    content = path.read_bytes()
    if content.startswith(_WORKBOOKS):
        raise ValueError(f"{path} is a workbook, and not a CSV file. {_HOW_TO_SAVE}")
    text = decoded(content, str(path))
    if "\0" in text:
        raise ValueError(f"{path} is not a CSV file. {_HOW_TO_SAVE}")
    hint = re.match(r'"?sep=(.).*\n', text, re.I)
    if hint:
        text, separator = text[hint.end() :], hint[1]
    else:
        separator = min(",;\t", key=lambda each: _place_of_headings(text, each))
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
    """A number that is not negative, such as 85.5, 85,5 or 1,000.00."""
    grouped = re.fullmatch(r"(\d{1,3}([.,\s'])\d{3})(?!\2)([.,]\d+)", cell)
    if grouped:
        cell = grouped[1].replace(grouped[2], "") + grouped[3]
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+", cell) else None


def written(lines: Iterable[Iterable[str]]) -> bytes:
    """With every cell exactly as it is given."""
    file = io.StringIO()
    csv.writer(file).writerows(lines)
    return file.getvalue().encode("utf-8-sig", "replace")  # Excel needs the byte order mark


def _split(text: str, separator: str) -> Iterator[CsvLine]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    return (CsvLine(number, cells) for number, cells in enumerate(reader, start=1))


def _place_of_headings(text: str, separator: str) -> tuple[float, int]:
    """The right separator is the one that finds headings soonest, and then finds the most."""
    with suppress(csv.Error):
        for line in _split(text, separator):
            if line.is_wide:
                return line.number, -len(line.cells)
    return float("inf"), 0
