"""A run's folder: its settings, and a record of each student from which it can be carried on."""

import json
import shutil
from dataclasses import asdict, dataclass
from itertools import count, zip_longest
from pathlib import Path

from twentyone_widget.grading.first_format import records_from_table
from twentyone_widget.grading.record import Record
from twentyone_widget.grading.settings import Settings
from twentyone_widget.support.files import Ledger, write_whole

FORMAT = 3
OUTPUTS = (
    *("run.json", "grades.csv", "class.html", "feedback"),
    *("records", "feedback.zip", "gradebook.csv"),
)


@dataclass
class Run:
    settings: Settings
    system: str = ""  # that the download came from
    is_finished: bool = False


@dataclass(frozen=True)
class HandedIn:
    """A copy of one of a student's files."""

    path: Path
    name: str  # as the student named it
    source: str  # as the download names it
    is_late: bool


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.overrides = path / "overrides.csv"
        self.ledger = Ledger(path / ".written.json")
        self.set_aside: list[str] = []  # the new names of files that were not ours to replace

    def earlier_output(self) -> Path | None:
        return next((self.path / name for name in OUTPUTS if (self.path / name).exists()), None)

    def is_output(self, path: Path) -> bool:
        """Whether a run writes to this path."""
        outputs = [self.path.resolve() / name for name in (*OUTPUTS, self.overrides.name)]
        return any(path.resolve().is_relative_to(each) for each in outputs)

    def run(self) -> Run:
        path = self.path / "run.json"
        try:
            saved = json.loads(path.read_text("utf-8"))
            if saved.get("format", 1) > FORMAT:
                raise ValueError("a later version of twentyone wrote it")
            settings = Settings.from_json(saved)
            return Run(settings, saved.get("system", ""), saved.get("finished", True))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            reason = getattr(error, "strerror", None) or error
            raise ValueError(f"{path} does not give a run's seed and lessons: {reason}.") from None

    def save_run(self, run: Run) -> None:
        saved = {"format": FORMAT, **run.settings.to_json()}
        saved |= {"system": run.system, "finished": run.is_finished}
        write_whole(self.path / "run.json", json.dumps(saved).encode() + b"\n")

    def records(self, exercises: list[str]) -> list[Record]:
        files = sorted((self.path / "records").glob("*.json"))
        if not files and (self.path / "grades.csv").exists():
            return records_from_table(self.path, exercises)
        try:
            return [Record(**json.loads(each.read_text("utf-8"))) for each in files]
        except (ValueError, TypeError):
            raise ValueError(
                f"A file in {self.path / 'records'} is damaged. Mark into a new folder."
            ) from None

    def save(self, record: Record) -> None:
        path = self._work_of(record).with_suffix(".json")
        write_whole(path, json.dumps(asdict(record)).encode())

    def kept_work(self, record: Record) -> list[HandedIn]:
        """The files that were marked, in the order of `record.files`."""
        folders = sorted(filter(Path.is_dir, self._work_of(record).glob("*")))
        paths = [folder / folder.name.partition(" ")[2] for folder in folders]
        if folders and not record.files:  # none was chosen, so any of them could be the work
            paths += sorted(set(folders[0].rglob("*.py")) - set(paths))
        named = zip_longest(paths, record.files, record.sources, fillvalue="")
        return [
            HandedIn(path, name or path.name, source or record.sources[0], record.late)
            for path, name, source in named
            if isinstance(path, Path) and path.is_file()
        ]

    def keep_work(self, record: Record, files: list[HandedIn]) -> None:
        """Each in a folder that is named for it, with the modules that it could import."""
        kept = self._work_of(record)
        draft = kept.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        for number, path in enumerate(each.path for each in files):
            for each in [path, *filter(Path.is_file, path.parent.rglob("*.py"))]:
                copy = draft / f"{number:02} {path.name}" / each.relative_to(path.parent)
                write_whole(copy, each.read_bytes())
        shutil.rmtree(kept, ignore_errors=True)
        draft.rename(kept)

    def keep_previous_table(self) -> None:
        table = self.path / "grades.csv"
        if table.exists():
            copies = (self.path / f"grades-previous-{number}.csv" for number in count(1))
            write_whole(next(each for each in copies if not each.exists()), table.read_bytes())
            self.ledger.write(table.name, table.read_bytes())  # so it is now ours to replace

    def publish(self, name: str, content: bytes) -> None:
        if not self.ledger.is_free(name, content):
            self._move_aside(name)
        self.ledger.write(name, content)

    def withdraw(self, name: str) -> bool:
        """Return whether there was such a file."""
        was_there = (self.path / name).exists()
        if not self.ledger.is_free(name):
            self._move_aside(name)
        (self.path / name).unlink(missing_ok=True)
        return was_there

    def _move_aside(self, name: str) -> None:
        path = self.path / name
        places = (f"previous/{path.stem}-{number}{path.suffix}" for number in count(1))
        place = next(each for each in places if not (self.path / each).exists())
        (self.path / place).parent.mkdir(exist_ok=True)
        path.rename(self.path / place)
        self.set_aside.append(place)

    def _work_of(self, record: Record) -> Path:
        return self.path / f"records/{record.number:04}"
