"""Reading a folder of marks from version 0.1.0, which kept only its table and its pages."""

import csv
from contextlib import suppress
from pathlib import Path

from twentyone_widget.grading.record import Record

NO_MARK = "Marked by version 0.1.0, which gave no mark. To get one, update with their work."


def records_from_table(folder: Path, exercises: list[str]) -> list[Record]:
    path = folder / "grades.csv"
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [_record(folder, line, exercises) for line in csv.DictReader(file)]
    except (ValueError, KeyError, TypeError, AttributeError):
        reason = "It may have been saved again by a spreadsheet. Mark into a new folder."
        raise ValueError(f"{path} is not as grade wrote it. {reason}") from None


def _record(folder: Path, line: dict[str, str], exercises: list[str]) -> Record:
    number = int(line["feedback"].removeprefix("feedback/").partition("_")[0])
    student = line["student"].removeprefix("'")
    record = Record(number, student, line["id"], line["status"], late=bool(line["late"]))
    record.notes = [*filter(None, [line["note"]]), NO_MARK]
    record.files = list(filter(None, line["file"].split(", ")))
    if line["points"]:
        record.points = {name: int(line[name]) for name in exercises}
        record.design = int(line["decomposition"])
    with suppress(OSError):
        page = (folder / record.page).read_text("utf-8")
        record.html = page.partition("</h1>")[2].removesuffix("</html>\n")
    return record
