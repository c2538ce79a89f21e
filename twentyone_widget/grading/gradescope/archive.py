"""`twentyone gradescope`: the zip that a teacher uploads."""

import io
import json
import stat
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import twentyone_widget
from twentyone_widget.assets import asset
from twentyone_widget.course.assignment import Assignment
from twentyone_widget.course.editions import lesson_files
from twentyone_widget.course.exercises import exercises_of
from twentyone_widget.grading.supervisor import fresh_seed

SETTINGS = "settings.json"
SCRIPTS = ("setup.sh", "run_autograder")


def write_autograder(path: Path, lessons: list[str], assignment: Assignment) -> None:
    """The seed is chosen here, so that every submission meets the same cases."""
    for lesson in lessons:
        exercises_of(lesson)  # which refuses a lesson that has none
    if path.suffix.lower() != ".zip":
        raise ValueError(f"Gradescope takes a .zip file, so name it autograder.zip, not {path}.")
    settings = {"lessons": lessons, "seed": fresh_seed(), **asdict(assignment)}
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name in SCRIPTS:
            archive.writestr(_executable(name), asset(f"grading/gradescope/{name}"))
        archive.writestr(SETTINGS, json.dumps(settings, indent=1))
        for name, file in dict(_package()).items():
            archive.writestr(f"twentyone_widget/{name}", file.read_bytes())
    path.write_bytes(data.getvalue())


def _executable(name: str) -> ZipInfo:
    entry = ZipInfo(name)
    entry.create_system = 3  # Unix, or the mode is ignored in a zip that was made on Windows
    entry.external_attr = (stat.S_IFREG | 0o755) << 16
    return entry


def _package() -> Iterator[tuple[str, Path]]:
    """This very copy, since it is on no index. A checkout keeps its lessons outside it."""
    folder = Path(twentyone_widget.__file__).parent
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder)
        if file.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            yield name.as_posix(), file
    for file in lesson_files():
        yield f"notebooks/{file.name}", file
