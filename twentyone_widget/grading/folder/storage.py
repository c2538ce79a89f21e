"""Reading and writing a folder of marks, so that a run may be stopped at any moment.

Three rules make that safe. Each file is written whole or not at all. Nothing is moved or deleted
before its replacement is there. A student's files are stored before the record that names them.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from twentyone_widget.grading.folder.saved_run import FORMAT, SavedRun
from twentyone_widget.grading.folder.upgrade import upgrade
from twentyone_widget.grading.marks import Marks
from twentyone_widget.grading.submitted_file import SubmittedFile
from twentyone_widget.support.files import Ledger, remove_drafts, write_atomically

TABLE = "grades.csv"
GRADEBOOK = "gradebook.csv"
OUTPUTS = ("run.json", TABLE, "class.html", "feedback", "records", "feedback.zip", GRADEBOOK)
_MARKS = TypeAdapter(Marks)


class MarksFolder:
    """The folder that `grade -o` names."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._ledger = Ledger(path / ".written.json")  # it tells our files from edited ones
        self.backups: list[str] = []  # the copies that we made of files that someone had edited
        self._needs_upgrade = False  # whether an earlier release wrote it

    def earlier_output(self) -> Path | None:
        """Return the first of `OUTPUTS` that is already in the folder, or None."""
        return next((self.path / name for name in OUTPUTS if (self.path / name).exists()), None)

    def is_output(self, path: Path) -> bool:
        """Return whether a run writes to this path."""
        outputs = [self.path.resolve() / name for name in (*OUTPUTS, "overrides.csv")]
        return any(path.resolve().is_relative_to(output) for output in outputs)

    def load(self) -> tuple[SavedRun, list[Marks]]:
        """Read the earlier run and every student's marks, whichever release wrote them."""
        path = self.path / "run.json"  # this is always the file to name if reading fails
        try:
            saved = json.loads(path.read_bytes())
            version = saved.get("format", 1)
            if version > FORMAT:
                raise ValueError("a later version of twentyone wrote it")
            run = SavedRun.from_json(saved)
            students, old_records = [], []
            record_paths = sorted(self.path.glob("records/*.json")) if version > 1 else []
            for path in record_paths:
                record = json.loads(path.read_bytes())
                if "results" in record:  # only the current format has this key
                    students.append(self._marks_from(record))
                else:
                    old_records.append(record)
            self._needs_upgrade = version < FORMAT
            if self._needs_upgrade:
                path = self.path / TABLE
                students = upgrade(self.path, run, students, old_records, self.is_edited(TABLE))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
            raise ValueError(
                f"{path} cannot be read as grade wrote it ({reason}). Choose a new folder with -o."
            ) from None
        return run, students

    def _marks_from(self, record: dict[str, Any]) -> Marks:
        for file in record["files"] + record["chosen"]:
            file["folder"] = self.path.absolute() / file["folder"]
        return _MARKS.validate_python(record)

    def begin_run(self, run: SavedRun, students: list[Marks]) -> None:
        """Record that a run has begun, and save any older records in the current format."""
        remove_drafts(self.path)
        if self._needs_upgrade:
            for marks in students:
                self.save(marks)
        run.is_finished = False
        self.save_run(run)

    def save_run(self, run: SavedRun) -> None:
        write_atomically(self.path / "run.json", json.dumps(run.to_json()).encode() + b"\n")

    def save(self, marks: Marks) -> None:
        """Save a student's record. Its paths are relative, so the teacher can move the folder."""
        record = asdict(marks)
        for file in record["files"] + record["chosen"]:
            file["folder"] = file["folder"].relative_to(self.path.absolute()).as_posix()
        write_atomically(self.path / f"records/{marks.number:04}.json", json.dumps(record).encode())

    def store_files(
        self, files: list[SubmittedFile], marks: Marks, name: str
    ) -> list[SubmittedFile]:
        """Copy one hand-in into a new folder of this name, and return the copies."""
        destination = self.path.absolute() / f"records/{marks.number:04}" / name
        for folder in {file.folder for file in files}:
            for path in filter(Path.is_file, folder.rglob("*")):
                write_atomically(destination / path.relative_to(folder), path.read_bytes())
        return [replace(file, folder=destination) for file in files]

    def is_edited(self, name: str) -> bool:
        """Return whether someone has changed this file since we wrote it."""
        return not self._ledger.is_free(name)

    def back_up_table(self) -> None:
        """Copy grades.csv to grades-previous-N.csv. After that, grades.csv may be replaced."""
        if (self.path / TABLE).is_file():
            self._copy_to_first_free(
                TABLE, (f"grades-previous-{number}.csv" for number in count(1))
            )
            self._ledger.expect({TABLE: (self.path / TABLE).read_bytes()})

    def publish(self, files: dict[str, bytes]) -> None:
        """Write these files in order. First back up any that someone has edited."""
        for name, content in files.items():
            if not self._ledger.is_free(name, content):
                self._back_up(name)
        self._ledger.expect(files)
        for name, content in files.items():
            self._ledger.write(name, content)

    def remove(self, name: str) -> bool:
        """Remove a file that is about to be out of date. Return whether there was one."""
        was_there = (self.path / name).exists()
        if self.is_edited(name):
            self._back_up(name)
        (self.path / name).unlink(missing_ok=True)
        return was_there

    def _back_up(self, name: str) -> None:
        path = Path(name)
        places = (f"previous/{path.stem}-{number}{path.suffix}" for number in count(1))
        self.backups.append(self._copy_to_first_free(name, places))

    def _copy_to_first_free(self, name: str, places: Iterable[str]) -> str:
        """Copy a file to the first free place, and return that place.

        If an earlier place already has the same content, return that one and copy nothing.
        """
        content = (self.path / name).read_bytes()
        for place in places:
            copy = self.path / place
            if not copy.exists():
                write_atomically(copy, content)
            if copy.read_bytes() == content:
                break
        return place
