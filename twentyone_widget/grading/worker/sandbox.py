"""Confining this process permanently, before any of a student's code runs. Start at `confine`.

The code may read Python and its libraries, and may write only in its scratch folder. It has no
network. The kernel enforces this where it can: Landlock on Linux, and Seatbelt on macOS. Anywhere
else, an audit hook refuses the same things to ordinary Python.
"""

import errno
import mmap
import os
import socket
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, wraps
from pathlib import Path
from typing import Any

from twentyone_widget.course.editions import lesson_files
from twentyone_widget.support.display.assets import PACKAGE

try:
    import nono_py
except ImportError:  # it has no build for Windows
    nono_py = None  # type: ignore[assignment, unused-ignore]

BY_THE_KERNEL = "Students' code ran in the operating system's sandbox."
BY_AN_AUDIT_HOOK = (
    "This operating system has no sandbox, so students' code ran under Python's audit hook. "
    "That stops ordinary Python, but not an attack."
)
MAX_WRITTEN_BYTES = 10 * 2**20  # to any one file
MIN_FREE_MEMORY = 32 * 2**20  # with fewer bytes than this, even right code could fail

# What Python's compiled libraries, and programs such as `clear`, need of the system.
_SYSTEM_PATHS = [
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/share/zoneinfo", "/etc/ld.so.cache", "/etc/localtime", "/dev/urandom"),
    *("/System/Library", "/opt/homebrew/Cellar", "/usr/local/Cellar"),
]
_METADATA_CALLS = ("chmod", "chown", "chflags", "utime", "setxattr", "removexattr")
_SOCKET_CALLS = ("connect", "bind", "sendto", "sendmsg")

# The names of Python's audit events.
_READ_EVENTS = ("os.listdir", "os.scandir")
# These change the file that their first argument names, or the files that their first two name.
_ONE_PATH_EVENTS = {
    *(f"os.{name}" for name in ("mkdir", "remove", "rmdir", "truncate", *_METADATA_CALLS)),
    "sqlite3.connect",
}
_TWO_PATH_EVENTS = {"os.rename", "os.link", "os.symlink", "_winapi.CopyFile2"}
_NETWORK_EVENTS = {
    f"socket.{name}" for name in (*_SOCKET_CALLS, "getaddrinfo", "gethostbyname", "gethostbyaddr")
}
_PROCESS_EVENTS = {
    *("subprocess.Popen", "os.system", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn"),
    *("os.spawn", "os.startfile", "os.killpg", "_winapi.CreateProcess"),
}
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND


def confine(scratch: Path, memory: int, user: str | None) -> str:
    """Keep this process inside the scratch folder, and return a sentence on how that was done."""
    os.chdir(scratch)
    os.environ |= dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(scratch))
    tempfile.tempdir = str(scratch)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.platform != "win32":
        _set_limits(memory)
        if user:
            _switch_user(user, scratch)
    permissions = _Permissions(
        readable_paths(), [scratch.resolve(), Path(os.path.realpath(os.devnull))]
    )
    if nono_py is not None and nono_py.is_supported():
        _apply_kernel_sandbox(permissions)
        return BY_THE_KERNEL
    sys.addaudithook(permissions.audit)
    # A hook cannot follow a new process. Every command fails quietly, as it would in a shell,
    # because right programs call os.system only to clear or to colour the screen.
    vars(os)["system"] = lambda command: 1
    return BY_AN_AUDIT_HOOK


@cache
def readable_paths() -> list[Path]:
    """Return the paths of Python, its libraries and this package.

    The folders around those are left out, because they may hold a teacher's own files.
    """
    paths = [PACKAGE, lesson_files()[0].parent, Path(sys.prefix, "pyvenv.cfg")]
    paths += [Path(sys.executable).resolve(), *map(Path, _SYSTEM_PATHS)]
    paths += [Path(sys.base_prefix, name) for name in ("lib", "DLLs", "Library", "Python")]
    paths += [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]
    for folder in map(Path, sys.path):
        if any(folder.glob("*.dist-info")) and not Path.cwd().is_relative_to(folder):
            paths.append(folder)  # pip has installed libraries there
    return [path.resolve() for path in paths if path.exists()]


@dataclass(frozen=True)
class _Permissions:
    """The files and folders that a student's code may read, and those that it may also change."""

    readable: list[Path]
    writable: list[Path]

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        """Raise a PermissionError if this audit event is not allowed."""
        if event == "open":
            self._check_path(args[0], is_change=bool(args[2] & _WRITE_FLAGS))
        elif event in _READ_EVENTS:
            self._check_path(args[0] or ".", is_change=False)
        elif event in _ONE_PATH_EVENTS:
            self._check_path(args[0], is_change=True)
        elif event in _TWO_PATH_EVENTS:
            self._check_path(args[0], is_change=True)
            self._check_path(args[1], is_change=True)
        elif event in _NETWORK_EVENTS:
            raise PermissionError(errno.EACCES, "Your code cannot use the network during marking")
        elif event in _PROCESS_EVENTS or (event == "os.kill" and args[0] != os.getpid()):
            raise PermissionError(
                errno.EACCES, "Your code cannot start or stop other programs during marking"
            )

    def _check_path(self, file: Any, is_change: bool) -> None:
        if isinstance(file, int):  # a descriptor, which was checked when it was opened
            return
        path = Path(os.path.realpath(os.fsdecode(file)))
        allowed = self.writable if is_change else self.writable + self.readable
        if not any(path.is_relative_to(folder) for folder in allowed):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(file))


def _apply_kernel_sandbox(permissions: _Permissions) -> None:
    access = nono_py.CapabilitySet()
    modes = dict.fromkeys(permissions.readable, nono_py.AccessMode.READ)
    modes |= dict.fromkeys(permissions.writable, nono_py.AccessMode.READ_WRITE)
    for path, mode in modes.items():
        with suppress(PermissionError):  # Gradescope's user for students may not reach it
            allow = access.allow_path if path.is_dir() else access.allow_file
            allow(str(path), mode)
    access.block_network()
    if sys.platform == "linux":
        nono_py.apply_seccomp(access)  # plain `apply` would leave UDP open
    else:
        nono_py.apply(access)

    # Landlock does not cover a file's mode and dates, or a socket that is a file. The audit hook
    # would, but it makes marking take 50% longer, so only these few calls are checked.
    for name in _METADATA_CALLS:
        if hasattr(os, name):
            setattr(os, name, _audited(getattr(os, name), f"os.{name}", permissions))
    for name in (*_SOCKET_CALLS, "connect_ex"):
        method = getattr(socket.socket, name)
        setattr(socket.socket, name, _audited(method, "socket.connect", permissions))


def _audited(
    function: Callable[..., Any], event: str, permissions: _Permissions
) -> Callable[..., Any]:
    """Return the function, wrapped so that each call is first checked as this audit event."""

    @wraps(function)
    def audited(*args: Any, **keywords: Any) -> Any:
        permissions.audit(event, args or (keywords.get("path"),))
        return function(*args, **keywords)

    return audited


def _set_limits(memory: int) -> None:
    """Limit the memory and the size of files, and check that some memory is still free."""
    import resource

    for kind, limit in [
        (resource.RLIMIT_AS, memory),
        (resource.RLIMIT_FSIZE, MAX_WRITTEN_BYTES),
        (resource.RLIMIT_CORE, 0),
    ]:
        with suppress(ValueError, OSError):  # macOS refuses a limit on memory
            resource.setrlimit(kind, (limit, limit))
    try:
        mmap.mmap(-1, MIN_FREE_MEMORY).close()
    except OSError:
        raise MemoryError("TWENTYONE_MEMORY_MB is too small to run any code") from None


def _switch_user(user: str, scratch: Path) -> None:
    """Give the scratch folder to this user, and run as that user from now on."""
    import pwd

    account = pwd.getpwnam(user)
    scratch.parent.chmod(0o711)
    for path in [scratch, *scratch.rglob("*")]:
        os.chown(path, account.pw_uid, account.pw_gid)
    os.setgroups([])
    os.setgid(account.pw_gid)
    os.setuid(account.pw_uid)
