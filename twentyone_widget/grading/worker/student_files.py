"""A copy of a student's files that can be put back as it was handed in."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


class StudentFiles:
    """The copy of a student's files that their code runs in.

    Each game starts from the same files, so a saved bankroll cannot change the next game.
    """

    def __init__(self, original: Path, copy: Path, teacher_files: dict[Path, bytes]) -> None:
        """Make the copy. The teacher's files replace any of the student's with the same names."""
        self._copy = copy
        paths = filter(Path.is_file, original.rglob("*"))
        self._contents = {copy / path.relative_to(original): path.read_bytes() for path in paths}
        self._contents |= teacher_files
        self._write()

    def restore(self) -> None:
        """Undo every change to the files since they were copied."""
        if self._listing() == self._first_listing:
            return
        for path in self._copy.iterdir():
            with suppress(OSError):  # Windows cannot remove a file that is still open
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()
        with suppress(OSError):
            self._write()

    def _write(self) -> None:
        for path, content in self._contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            os.utime(path, (0, 0))  # so that any later write shows, however soon it comes
        self._first_listing = self._listing()

    def _listing(self) -> list[tuple[str, float]]:
        """Return each folder, and each file with the time of its last change."""
        listing = []
        for folder, _, names in os.walk(self._copy):
            listing.append((folder, 0.0))
            for name in names:
                path = os.path.join(folder, name)
                listing.append((path, os.lstat(path).st_mtime))
        return listing
