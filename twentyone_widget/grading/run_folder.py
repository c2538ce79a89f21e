"""A run's folder: its settings, and a record of each student from which it can be carried on."""

import csv
import json
import os
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from uuid import uuid4

from twentyone_widget.classic import HouseRules
from twentyone_widget.course.assignment import Assignment
from twentyone_widget.course.exercises import exercises_of
from twentyone_widget.grading.reports import Row

OUTPUTS = ("run.json", "grades.csv", "class.html", "feedback")
FORMAT = 2
FROM_FORMAT_1 = "Marked by version 0.1.0, which gave no mark. To get one, update with their work."


@dataclass
class Settings:
    seed: int
    lessons: list[str]
    assignment: Assignment
    system: str = ""  # that the download came from
    is_finished: bool = False

    @property
    def exercises(self) -> list[str]:
        return [name for lesson in self.lessons for name in exercises_of(lesson)]


@dataclass
class RunFolder:
    path: Path

    @property
    def overrides(self) -> Path:
        return self.path / "overrides.csv"

    def earlier_output(self) -> Path | None:
        return next((self.path / name for name in OUTPUTS if (self.path / name).exists()), None)

    def settings(self) -> Settings:
        try:
            saved = json.loads((self.path / "run.json").read_text("utf-8"))
            if saved.get("format", 1) > FORMAT:
                raise ValueError("a later version of twentyone wrote it")
            assignment = Assignment(
                HouseRules(**saved.get("rules", {})), saved.get("design_share", 0.5)
            )
            return Settings(
                saved["seed"],
                saved["lessons"],
                assignment,
                saved.get("system", ""),
                saved.get("finished", True),
            )
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            reason = getattr(error, "strerror", None) or error
            raise ValueError(
                f"{self.path / 'run.json'} does not give a run's seed and lessons: {reason}."
            ) from None

    def save_settings(self, settings: Settings) -> None:
        saved = {"format": FORMAT, "seed": settings.seed, "lessons": settings.lessons}
        saved |= {
            "rules": asdict(settings.assignment.house),
            "design_share": settings.assignment.design_share,
        }
        saved |= {"system": settings.system, "finished": settings.is_finished}
        self.write("run.json", json.dumps(saved) + "\n")

    def rows(self, exercises: list[str]) -> list[Row]:
        records = sorted((self.path / "records").glob("*.json"))
        if not records and (self.path / "grades.csv").exists():
            return self._rows_of_format_1(exercises)
        try:
            return [Row(**json.loads(each.read_text("utf-8"))) for each in records]
        except (ValueError, TypeError):
            raise ValueError(
                f"A file in {self.path / 'records'} is damaged. Mark into a new folder."
            ) from None

    def save(self, row: Row) -> None:
        self.write(f"records/{row.number:04}.json", json.dumps(asdict(row)))

    def copies_of(self, row: Row) -> list[Path]:
        """The files that were marked, in the order of `row.files`."""
        folders = sorted(self.path.glob(f"records/{row.number:04}/*"))
        return [folder / folder.name.partition(" ")[2] for folder in folders if folder.is_dir()]

    def keep_copies(self, row: Row, paths: list[Path]) -> None:
        """Each in a folder that is named for it, with the modules that it could import."""
        contents = {  # read first, as some may be the old copies
            f"{number:02} {path.name}/{each.relative_to(path.parent)}": each.read_bytes()
            for number, path in enumerate(paths)
            for each in [path, *filter(Path.is_file, path.parent.rglob("*.py"))]
        }
        shutil.rmtree(self.path / f"records/{row.number:04}", ignore_errors=True)
        for name, content in contents.items():
            self.write(f"records/{row.number:04}/{name}", content)

    def keep_previous_table(self) -> None:
        if (self.path / "grades.csv").exists():
            names = (self.path / f"grades-previous-{number}.csv" for number in count(1))
            shutil.copy(self.path / "grades.csv", next(each for each in names if not each.exists()))

    def write(self, name: str, content: str | bytes) -> None:
        """The file is either as it was or whole, and an error names it."""
        path = self.path / name
        draft = self.path / f".{uuid4().hex}.new"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(
                content.encode("utf-8", "replace") if isinstance(content, str) else content
            )
            os.replace(draft, path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise OSError(error.errno, error.strerror, str(path)) from None

    def _rows_of_format_1(self, exercises: list[str]) -> list[Row]:
        """The first release kept only its table and its pages."""
        path = self.path / "grades.csv"
        try:
            with path.open(encoding="utf-8-sig", newline="") as file:
                return [self._row_of_format_1(line, exercises) for line in csv.DictReader(file)]
        except (ValueError, KeyError, TypeError, AttributeError):
            reason = "It may have been saved again by a spreadsheet. Mark into a new folder."
            raise ValueError(f"{path} is not as grade wrote it. {reason}") from None

    def _row_of_format_1(self, line: dict[str, str], exercises: list[str]) -> Row:
        number = int(line["feedback"].removeprefix("feedback/").partition("_")[0])
        row = Row(
            number,
            line["student"].removeprefix("'"),
            line["id"],
            line["status"],
            bool(line["late"]),
        )
        row.notes = [*filter(None, [line["note"]]), FROM_FORMAT_1]
        row.files = list(filter(None, line["file"].split(", ")))
        if line["points"]:
            row.points = {name: int(line[name]) for name in exercises}
            row.design = int(line["decomposition"])
        with suppress(OSError):
            row.html = (
                (self.path / row.page)
                .read_text("utf-8")
                .partition("</h1>")[2]
                .removesuffix("</html>\n")
            )
        return row
