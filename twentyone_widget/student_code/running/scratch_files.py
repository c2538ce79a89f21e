"""Running a student's program in their own kernel, without changing their files.

The panel plays a program many times. Within one run, the program sees its own changes, but they
go to a scratch folder. The next run starts from the real files again.
"""

import builtins
import io
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import get_ident
from typing import Any

from twentyone_widget.student_code.running.patches import opens_to_write, patch

_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT


@contextmanager
def with_scratch_files() -> Iterator[None]:
    """Send the block's changes to files to a scratch folder. Restore the current folder after."""
    with ExitStack() as folders, ExitStack() as undo:
        redirect = _ScratchCopies(folders).redirect
        undo.callback(os.chdir, os.getcwd())
        patch(undo, sys, "dont_write_bytecode", True)
        patch(undo, builtins, "open", redirect(builtins.open, opens_to_write))
        patch(undo, io, "open", redirect(io.open, opens_to_write))
        patch(undo, os, "open", redirect(os.open, lambda flags, *_, **__: flags & _WRITE_FLAGS))
        patch(undo, os, "stat", redirect(os.stat, lambda *_, **__: False))
        for name in ("remove", "unlink", "mkdir", "rmdir", "utime", "chmod"):
            patch(undo, os, name, redirect(getattr(os, name)))
        for name in ("rename", "replace"):
            patch(undo, os, name, redirect(getattr(os, name), path_count=2))
        if sqlite := sys.modules.get("sqlite3"):
            patch(undo, sqlite, "connect", redirect(sqlite.connect))
        yield


class _ScratchCopies:
    """The scratch copy of each file that the program has changed. A missing copy is a deletion."""

    def __init__(self, folders: ExitStack) -> None:
        self._folders = folders
        self._thread = get_ident()
        self._is_copying = False  # our own calls must reach the real files
        self._folder: Path | None = None
        self._copies: dict[Path, Path] = {}

    def redirect(
        self,
        call: Callable[..., Any],
        is_a_change: Callable[..., object] = lambda *_, **__: True,
        path_count: int = 1,
    ) -> Callable[..., Any]:
        """Wrap a function whose first arguments are paths, so that it uses the scratch copies.

        `is_a_change` gets the other arguments, and returns whether this call will change the file.
        """

        def redirected(*args: Any, **keywords: Any) -> Any:
            if not args and "file" in keywords:
                args = (keywords.pop("file"),)
            if (
                get_ident() != self._thread
                or self._is_copying
                or keywords.get("dir_fd") is not None
            ):
                return call(*args, **keywords)
            will_change = bool(is_a_change(*args[path_count:], **keywords))
            self._is_copying = True
            try:
                new_paths = [self._path_to_use(path, will_change) for path in args[:path_count]]
            finally:
                self._is_copying = False
            return call(*new_paths, *args[path_count:], **keywords)

        return redirected

    def _path_to_use(self, path: Any, will_change: bool) -> Any:
        """Return the path's scratch copy, if it has one or is about to change. Else return it."""
        if not (will_change or self._copies) or not isinstance(path, str | os.PathLike):
            return path
        real = Path(os.path.abspath(path))
        for changed in (real, *real.parents):
            if changed in self._copies:
                return self._copies[changed] / real.relative_to(changed)
        is_special = path == ":memory:" or (real.exists() and not real.is_file())
        if not will_change or is_special or not real.parent.is_dir():
            return path
        if self._folder is None:
            folder = TemporaryDirectory(prefix="twentyone-", ignore_cleanup_errors=True)
            self._folder = Path(self._folders.enter_context(folder))
        copy = self._copies[real] = self._folder / str(len(self._copies))
        if real.exists():
            shutil.copyfile(real, copy)
        return copy
