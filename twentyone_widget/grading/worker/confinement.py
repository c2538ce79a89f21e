"""Keeping a student's accidents inside their own job."""

import builtins
import mmap
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

MAX_WRITTEN_BYTES = 10 * 2**20  # to any one file
LEAST_ROOM = 32 * 2**20  # of memory, without which right code could fail
_GAMES = tuple(f"twentyone_widget.{name}" for name in ("cards", "classic", "table", "supplied"))


def confine(folder: Path, memory: int, user: str | None) -> None:
    """Give this process an empty home, no keyboard and some limits, and become the user."""
    home = folder / "home"
    home.mkdir()
    os.chdir(home)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(home)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.platform != "win32":
        _set_limits(memory)
        if user:
            _become(user, home)


def _set_limits(memory: int) -> None:
    import resource

    for kind, limit in [
        (resource.RLIMIT_AS, memory),
        (resource.RLIMIT_FSIZE, MAX_WRITTEN_BYTES),
        (resource.RLIMIT_CORE, 0),
    ]:
        with suppress(ValueError, OSError):  # macOS refuses a limit on memory
            resource.setrlimit(kind, (limit, limit))
    try:
        mmap.mmap(-1, LEAST_ROOM).close()
    except OSError:
        raise MemoryError("TWENTYONE_MEMORY_MB leaves no room to run any code") from None


def _become(user: str, home: Path) -> None:
    import pwd

    account = pwd.getpwnam(user)
    home.parent.chmod(0o711)
    os.chown(home, account.pw_uid, account.pw_gid)
    os.setgroups([])
    os.setgid(account.pw_gid)
    os.setuid(account.pw_uid)


@contextmanager
def games_kept() -> Iterator[None]:
    """Put back what the block replaces in our games or Python's built-ins. What it adds stays."""
    before = [(owner, dict(vars(owner))) for owner in _owners()]
    tables = [(table, dict(table)) for table in _tables()]
    depth = sys.getrecursionlimit()
    try:
        yield
    finally:
        vars(builtins).update(before[0][1])  # first, as the next lines use them
        for owner, names in before:
            for name, value in names.items():
                if vars(owner).get(name) is not value:
                    setattr(owner, name, value)
        for table, items in tables:
            table.update(items)
        sys.setrecursionlimit(depth)


@cache
def _owners() -> list[object]:
    """The built-ins, and the games' modules and classes."""
    modules = [module for name, module in sys.modules.items() if name.startswith(_GAMES)]
    values = [value for module in modules for value in vars(module).values()]
    classes = {each for each in values if isinstance(each, type)}
    return [builtins, *modules, *(each for each in classes if each.__module__.startswith(_GAMES))]


@cache
def _tables() -> list[dict[object, object]]:
    """Such as each rank's points."""
    named = [pair for owner in _owners() for pair in vars(owner).items()]
    return [value for name, value in named if name.isupper() and isinstance(value, dict)]
