"""Handing out the lessons."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def lesson_files() -> list[Path]:
    """The worked notebooks: inside the package when installed, beside it in a checkout."""
    folder = _PACKAGE / "notebooks"
    if not folder.is_dir():
        folder = _PACKAGE.parent / "notebooks"
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def hand_out(folder: Path) -> tuple[int, int]:
    """Write each lesson that is absent. Return how many were written, and how many kept."""
    written = [_write_new(folder / path.name, path.read_text("utf-8")) for path in lesson_files()]
    return written.count(True), written.count(False)


def _write_new(path: Path, text: str) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True
