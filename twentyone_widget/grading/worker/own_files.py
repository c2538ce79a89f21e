"""A copy of a student's files that can be put back as it was handed in."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


class OwnFiles:
    """Each game starts from the same files, so a saved bankroll cannot change the next game."""

    def __init__(self, original: Path, copy: Path, given: dict[Path, bytes]) -> None:
        """`given` are the teacher's files. They take the place of any with the same names."""
        self._copy = copy
        paths = filter(Path.is_file, original.rglob("*"))
        self._contents = {copy / path.relative_to(original): path.read_bytes() for path in paths}
        self._contents |= given
        self._write()

    def put_back(self) -> None:
        if self._state() != self._first_state:
            for path in self._copy.iterdir():
                with suppress(OSError):  # Windows cannot remove a file that is still open
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
            with suppress(OSError):
                self._write()

    def _write(self) -> None:
        for path, content in self._contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            os.utime(path, (0, 0))  # so that any later write shows, however soon it comes
        self._first_state = self._state()

    def _state(self) -> list[tuple[str, float]]:
        """Return each folder, and each file with the time of its last change."""
        state = []
        for folder, _, names in os.walk(self._copy):
            paths = [os.path.join(folder, name) for name in names]
            state += [(folder, 0.0), *((path, os.lstat(path).st_mtime) for path in paths)]
        return state
