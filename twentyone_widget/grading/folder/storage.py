"""Reading and writing a folder of marks, so that a run may be stopped at any moment.

Three habits make that safe. Each file is written whole or not at all. Nothing is moved or deleted
before its replacement is there. A student's files are kept before the record that names them.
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
from twentyone_widget.support.files import Ledger, remove_drafts, write_whole

TABLE, GRADEBOOK = "grades.csv", "gradebook.csv"
OUTPUTS = ("run.json", TABLE, "class.html", "feedback", "records", "feedback.zip", GRADEBOOK)
_MARKS = TypeAdapter(Marks)


class MarksFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.ledger = Ledger(path / ".written.json")
        self.set_aside: list[str] = []  # the copies that were made of files that someone edited
        self.is_old = False  # whether an earlier release wrote it

    def earlier_output(self) -> Path | None:
        return next((self.path / name for name in OUTPUTS if (self.path / name).exists()), None)

    def is_output(self, path: Path) -> bool:
        """Whether a run writes to this path."""
        outputs = [self.path.resolve() / name for name in (*OUTPUTS, "overrides.csv")]
        return any(path.resolve().is_relative_to(output) for output in outputs)

    def load(self) -> tuple[SavedRun, list[Marks]]:
        """Read the earlier run and every student's marks, whichever release wrote them."""
        path = self.path / "run.json"
        try:
            saved = json.loads(path.read_bytes())
            version = saved.get("format", 1)
            if version > FORMAT:
                raise ValueError("a later version of twentyone wrote it")
            run, students, old_records = SavedRun.from_json(saved), [], []
            for path in sorted(self.path.glob("records/*.json")) if version > 1 else []:
                record = json.loads(path.read_bytes())
                if "results" in record:
                    students.append(self._marks_from(record))
                else:
                    old_records.append(record)
            self.is_old = version < FORMAT
            if self.is_old:
                path = self.path / TABLE
                students = upgrade(self.path, run, students, old_records, self.is_edited(TABLE))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
            raise ValueError(
                f"{path} is not as grade wrote it ({reason}). Mark into a new folder."
            ) from None
        return run, students

    def _marks_from(self, record: dict[str, Any]) -> Marks:
        for file in record["files"] + record["chosen"]:
            file["folder"] = self.path.absolute() / file["folder"]
        return _MARKS.validate_python(record)

    def begin(self, run: SavedRun, students: list[Marks]) -> None:
        """Note that a run is under way. Until then, the folder is still that of the last run."""
        remove_drafts(self.path)
        for marks in students if self.is_old else []:
            self.save(marks)
        run.is_finished = False
        self.save_run(run)

    def save_run(self, run: SavedRun) -> None:
        write_whole(self.path / "run.json", json.dumps(run.to_json()).encode() + b"\n")

    def save(self, marks: Marks) -> None:
        """Paths are saved from the top of the folder, so that the teacher can move it."""
        record = asdict(marks)
        for file in record["files"] + record["chosen"]:
            file["folder"] = file["folder"].relative_to(self.path.absolute()).as_posix()
        write_whole(self.path / f"records/{marks.number:04}.json", json.dumps(record).encode())

    def keep(self, files: list[SubmittedFile], marks: Marks, name: str) -> list[SubmittedFile]:
        """Copy one hand-in into a new folder of this name, and return the copies."""
        kept = self.path.absolute() / f"records/{marks.number:04}" / name
        for folder in {file.folder for file in files}:
            for path in filter(Path.is_file, folder.rglob("*")):
                write_whole(kept / path.relative_to(folder), path.read_bytes())
        return [replace(file, folder=kept) for file in files]

    def is_edited(self, name: str) -> bool:
        return not self.ledger.is_free(name)

    def keep_previous_table(self) -> None:
        """Copy grades.csv to grades-previous-N.csv. With that copy made, it is ours to replace."""
        if (self.path / TABLE).is_file():
            self._copy(TABLE, (f"grades-previous-{number}.csv" for number in count(1)))
            self.ledger.expect({TABLE: (self.path / TABLE).read_bytes()})

    def publish(self, files: dict[str, bytes]) -> None:
        """Write these files in order. A copy is kept of any that someone has edited."""
        for name, content in files.items():
            if not self.ledger.is_free(name, content):
                self._set_aside(name)
        self.ledger.expect(files)
        for name, content in files.items():
            self.ledger.write(name, content)

    def withdraw(self, name: str) -> bool:
        """Remove a file that is about to be out of date. Return whether there was one."""
        was_there = (self.path / name).exists()
        if self.is_edited(name):
            self._set_aside(name)
        (self.path / name).unlink(missing_ok=True)
        return was_there

    def _set_aside(self, name: str) -> None:
        path = Path(name)
        places = (f"previous/{path.stem}-{number}{path.suffix}" for number in count(1))
        self.set_aside.append(self._copy(name, places))

    def _copy(self, name: str, places: Iterable[str]) -> str:
        """Copy a file to the first free place, unless an earlier place has the same copy."""
        content = (self.path / name).read_bytes()
        for place in places:
            copy = self.path / place
            if not copy.exists():
                write_whole(copy, content)
            if copy.read_bytes() == content:
                break
        return place
