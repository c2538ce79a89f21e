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

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


@contextmanager
def leaving_no_trace() -> Iterator[None]:
    """Send the block's changes to files elsewhere, and put back the current folder after it."""
    with ExitStack() as folders, ExitStack() as undo:
        copies = _Copies(folders)
        undo.callback(os.chdir, os.getcwd())
        patches: list[tuple[Any, str, object]] = [
            (sys, "dont_write_bytecode", True),
            (builtins, "open", copies.redirect(builtins.open, _opens_to_write)),
            (io, "open", copies.redirect(io.open, _opens_to_write)),
            (os, "open", copies.redirect(os.open, lambda flags, *_, **__: flags & _WRITING)),
            (os, "stat", copies.redirect(os.stat, lambda *_, **__: False)),
        ]
        for name in ("remove", "unlink", "mkdir", "rmdir", "utime", "chmod"):
            patches.append((os, name, copies.redirect(getattr(os, name))))
        for name in ("rename", "replace"):
            patches.append((os, name, copies.redirect(getattr(os, name), paths=2)))
        if sqlite := sys.modules.get("sqlite3"):
            patches.append((sqlite, "connect", copies.redirect(sqlite.connect)))
        for owner, name, new in patches:
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, new)
        yield


def _opens_to_write(mode: str = "r", *_: object, **__: object) -> bool:
    return not set(mode) <= set("rbt")


class _Copies:
    """The scratch copy of each file that the program has changed. A missing copy is a deletion."""

    def __init__(self, folders: ExitStack) -> None:
        self._folders, self._thread, self._is_busy = folders, get_ident(), False
        self._folder: Path | None = None
        self._copies: dict[Path, Path] = {}

    def redirect(
        self,
        call: Callable[..., Any],
        changes: Callable[..., object] = lambda *_, **__: True,
        paths: int = 1,
    ) -> Callable[..., Any]:
        """Wrap a call whose first arguments are paths. `changes` is given the other arguments."""

        def redirected(*args: Any, **keywords: Any) -> Any:
            if not args and "file" in keywords:
                args = (keywords.pop("file"),)
            if get_ident() != self._thread or self._is_busy or keywords.get("dir_fd") is not None:
                return call(*args, **keywords)
            will_change = bool(changes(*args[paths:], **keywords))
            self._is_busy = True
            try:
                places = [self._place_of(path, will_change) for path in args[:paths]]
            finally:
                self._is_busy = False
            return call(*places, *args[paths:], **keywords)

        return redirected

    def _place_of(self, path: Any, will_change: bool) -> Any:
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
            self._folder = Path(
                self._folders.enter_context(
                    TemporaryDirectory(prefix="twentyone-", ignore_cleanup_errors=True)
                )
            )
        copy = self._copies[real] = self._folder / str(len(self._copies))
        if real.exists():
            shutil.copyfile(real, copy)
        return copy
