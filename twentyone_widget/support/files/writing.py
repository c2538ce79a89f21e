"""Writing a file whole or not at all, and telling later whether someone has edited it."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from uuid import uuid4


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file so that it is either complete or unchanged. Any error names the file."""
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
    """Remove the half-written files that a killed `write_atomically` has left below this folder."""
    for draft in folder.rglob(f".{'[0-9a-f]' * 32}.new"):
        draft.unlink()


class Ledger:
    """A saved list of the files that we wrote in a folder, each with a digest of its content.

    Any other file there, or one whose content has changed since, is the teacher's.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._folder = path.parent
        self._digests: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self._digests = dict(json.loads(path.read_bytes()))

    def wrote(self, name: str, content: bytes) -> bool:
        """Return whether this content is what we last wrote under that name."""
        return _digest(content) in str(self._digests.get(name, "")).split()

    def is_free(self, name: str, new: bytes | None = None) -> bool:
        """Return whether the teacher loses nothing if the file is removed, or becomes `new`."""
        path = self._folder / name
        if not path.is_file():
            return True
        old = path.read_bytes()
        return self.wrote(name, old) or (new is not None and _digest(old) == _digest(new))

    def expect(self, files: dict[str, bytes]) -> None:
        """Save a note that these files are about to be written.

        Both the old and the new content then count as ours, even if the writing is interrupted.
        """
        for name, content in files.items():
            path = self._folder / name
            digests = [_digest(content)]
            if path.is_file() and self.is_free(name):
                digests.append(_digest(path.read_bytes()))
            self._digests[name] = " ".join(digests)
        self.save()

    def write(self, name: str, content: bytes) -> bool:
        """Write a file and note its digest. Return whether that changed the file."""
        path = self._folder / name
        is_current = path.is_file() and _digest(path.read_bytes()) == _digest(content)
        if not is_current:
            write_atomically(path, content)
        self._digests[name] = _digest(content)
        return not is_current

    def save(self) -> None:
        write_atomically(self._path, json.dumps(self._digests, indent=1).encode())


def _digest(content: bytes) -> str:
    """Return a hash that ignores line endings, since Git on Windows changes those."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
