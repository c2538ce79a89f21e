"""Taking what the course needs out of a release of Pyodide, for a site that needs no CDN."""

import json
import shutil
import tarfile
import tempfile
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION
from packaging.utils import canonicalize_name

LOCK = "pyodide-lock.json"
RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
KERNEL_NEEDS = ["micropip", "ipython", "jedi"]
COURSE_NEEDS = {"numpy": "the coach and lesson 09", "matplotlib": "the charts of lesson 09"}
ADVICE = f"Use the full release, pyodide-{PYODIDE_VERSION}.tar.bz2, or its unpacked folder."


def copy(release: Path, target: Path) -> None:
    """Copy the runtime and the course's packages from an archive or a folder."""
    if release.is_dir():
        return _copy_from(release, target, release)
    if not release.exists():
        raise ValueError(f"{release} does not exist. {ADVICE}")
    with tempfile.TemporaryDirectory() as unpacked:
        try:
            with tarfile.open(release) as archive:
                archive.extractall(unpacked, filter="data")
        except (tarfile.TarError, EOFError):
            raise ValueError(f"{release} is not a complete tar archive. {ADVICE}") from None
        _copy_from(Path(unpacked), target, release)


def with_dependencies(names: list[str], packages: dict) -> dict:
    """Return the lock file's entries for these packages, and for all that they depend on."""
    names = list(names)
    for name in names:  # The list grows during the loop, which then visits the new names too.
        dependencies = map(canonicalize_name, packages[name]["depends"])
        names += [dependency for dependency in dependencies if dependency not in names]
    return {name: packages[name] for name in names}


def _find_runtime(folder: Path, release: Path) -> Path:
    """Return the folder that holds the runtime, and check its version."""
    locks = [*folder.glob(LOCK), *folder.glob(f"*/{LOCK}")]
    if not locks:
        raise ValueError(f"{release} does not contain {LOCK}. {ADVICE}")
    loader = locks[0].with_name("pyodide.mjs")
    if f'"{PYODIDE_VERSION}"' not in loader.read_text("utf-8"):
        raise ValueError(f"{release} is another version of Pyodide. {ADVICE}")
    return loader.parent


def _copy_from(unpacked: Path, target: Path, release: Path) -> None:
    """Copy from an unpacked release. `release` is the path that the user gave, for messages."""
    folder = _find_runtime(unpacked, release)
    lock = json.loads((folder / LOCK).read_text("utf-8"))
    packages = with_dependencies(KERNEL_NEEDS, lock["packages"])
    if missing := _missing_files([*RUNTIME, *_file_names(packages)], folder):
        raise ValueError(f"{release} does not contain {missing[0]}. {ADVICE}")
    for name, use in COURSE_NEEDS.items():
        needed = with_dependencies([name], lock["packages"])
        if _missing_files(_file_names(needed), folder):
            print(
                f"Warning: {release} does not contain {name}, so {use} will not work on this site."
            )
        else:
            packages |= needed
    target.mkdir(parents=True)
    for name in [*RUNTIME, *_file_names(packages)]:
        shutil.copyfile(folder / name, target / name)
    (target / LOCK).write_text(json.dumps(lock | {"packages": packages}))


def _file_names(packages: dict) -> list[str]:
    return [entry["file_name"] for entry in packages.values()]


def _missing_files(names: list[str], folder: Path) -> list[str]:
    return [name for name in names if not (folder / name).is_file()]
