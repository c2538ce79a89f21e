"""`twentyone gradescope`: the zip that a teacher uploads."""

import hashlib
import io
import json
import stat
from importlib.metadata import packages_distributions
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from twentyone_widget.course.editions import lesson_files
from twentyone_widget.grading.settings import Settings
from twentyone_widget.support.display.assets import PACKAGE, asset
from twentyone_widget.support.files import write_atomically

SETTINGS_FILE = "settings.json"
SCRIPTS = ("setup.sh", "run_autograder")


def write_autograder(path: Path, settings: Settings) -> None:
    """Write the zip: two scripts, the settings and this package. An edited zip is not replaced."""
    if path.suffix.lower() != ".zip":
        raise ValueError(f"Gradescope takes a .zip file, so name it autograder.zip, not {path}.")
    if path.exists() and not _is_untouched_autograder(path):
        raise FileExistsError(
            f"{path} already exists, and may hold your own changes. Choose another name with -o."
        )
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name in SCRIPTS:
            archive.writestr(_executable(name), asset(f"grading/gradescope/{name}"))
        archive.writestr(SETTINGS_FILE, json.dumps(settings.to_json(), indent=1))
        archive.writestr("requirements.txt", "".join(f"{name}\n" for name in _libraries(settings)))
        for name, file in _package_files().items():
            archive.writestr(f"twentyone_widget/{name}", file.read_bytes())
        archive.comment = _contents_digest(archive)
    write_atomically(path, data.getvalue())


def _libraries(settings: Settings) -> list[str]:
    """Return what pip must install for the teacher's own exercises, such as "numpy"."""
    modules = {
        module for lesson in settings.lessons_to_mark if lesson.own for module in lesson.modules
    }
    teachers_modules = {
        Path(name).stem for lesson in settings.lessons_to_mark for name in lesson.files
    }
    modules -= {PACKAGE.name, *teachers_modules}
    installed = packages_distributions() if modules else {}
    return sorted({name for module in modules for name in installed.get(module, [])})


def _is_untouched_autograder(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return archive.comment == _contents_digest(archive)
    except BadZipFile:
        return False


def _contents_digest(archive: ZipFile) -> bytes:
    """Return a hash of the files. The zip's comment holds it, so a later edit can be seen."""
    contents = [(info.filename, info.CRC) for info in archive.infolist()]
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest().encode()


def _executable(name: str) -> ZipInfo:
    entry = ZipInfo(name)
    entry.create_system = 3  # Unix, or the mode is ignored in a zip that was made on Windows
    entry.external_attr = (stat.S_IFREG | 0o755) << 16
    return entry


def _package_files() -> dict[str, Path]:
    """Return the files of this package by their names in it, since pip cannot download it."""
    files = {}
    for file in sorted(PACKAGE.rglob("*")):
        name = file.relative_to(PACKAGE)
        if file.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            files[name.as_posix()] = file
    for file in lesson_files():  # a git checkout keeps the lessons outside the package
        files[f"notebooks/{file.name}"] = file
    return files
