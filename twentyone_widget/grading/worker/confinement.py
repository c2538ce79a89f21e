"""Keeping a student's accidents inside their own job."""

import mmap
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

MAX_WRITTEN_BYTES = 10 * 2**20  # to any one file
LEAST_ROOM = 32 * 2**20  # of memory, without which right code could fail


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
