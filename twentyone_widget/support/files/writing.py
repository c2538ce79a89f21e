"""Writing a file whole or not at all, and telling later whether someone has edited it."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from uuid import uuid4


def write_whole(path: Path, content: bytes) -> None:
    """The file is either as it was or complete, and an error names it."""
    draft = path.with_name(f".{uuid4().hex}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        os.replace(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def remove_drafts(folder: Path) -> None:
    """Remove the half-written files that a killed `write_whole` has left below this folder."""
    for draft in folder.rglob(f".{'[0-9a-f]' * 32}.new"):
        draft.unlink()


class Ledger:
    """A digest of each file that we wrote in a folder. Any other file there is the teacher's."""

    def __init__(self, path: Path) -> None:
        self._path, self._folder = path, path.parent
        self._digests: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self._digests = dict(json.loads(path.read_bytes()))

    def wrote(self, name: str, content: bytes) -> bool:
        """Whether this is what we last wrote under that name."""
        return _digest(content) in str(self._digests.get(name, "")).split()

    def is_free(self, name: str, new: bytes | None = None) -> bool:
        """Whether removing the file, or writing `new` over it, would lose nothing of theirs."""
        path = self._folder / name
        if not path.is_file():
            return True
        old = path.read_bytes()
        return self.wrote(name, old) or (new is not None and _digest(old) == _digest(new))

    def expect(self, files: dict[str, bytes]) -> None:
        """Save that these files are about to be written.

        Both the old and the new content then count as ours, wherever the writing stops.
        """
        for name, content in files.items():
            path = self._folder / name
            old = [path.read_bytes()] if path.is_file() and self.is_free(name) else []
            self._digests[name] = " ".join(map(_digest, [content, *old]))
        self.save()

    def write(self, name: str, content: bytes) -> bool:
        """Return whether that changed the file."""
        path = self._folder / name
        is_current = path.is_file() and _digest(path.read_bytes()) == _digest(content)
        if not is_current:
            write_whole(path, content)
        self._digests[name] = _digest(content)
        return not is_current

    def save(self) -> None:
        write_whole(self._path, json.dumps(self._digests, indent=1).encode())


def _digest(content: bytes) -> str:
    """Git on Windows changes the ends of lines, which is no edit."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
