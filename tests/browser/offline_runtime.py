"""A release of Pyodide for the tests of the site, put together from npm's runtime and pip's wheels.

It holds what the kernel needs, and NumPy. pip has no matplotlib for a browser.
"""

import hashlib
import json
import subprocess
import sys
import tarfile

from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION
from packaging.utils import canonicalize_name

from scripts.pyodide_release import KERNEL_NEEDS, LOCK, with_dependencies

NUMPY = "numpy>=2.6.0rc1"  # the first with a wheel for browsers, and later than Pyodide's own


def release_in(folder):
    """Write the release as an archive, and return its path."""
    npm = ["npm", "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"]
    subprocess.run(npm, cwd=folder, check=True)
    with tarfile.open(next(folder.glob("pyodide-*.tgz"))) as package:
        package.extractall(folder, filter="data")
    runtime = folder / "package"

    lock = json.loads((runtime / LOCK).read_text())
    needed = with_dependencies(KERNEL_NEEDS, lock["packages"])
    pins = [f"{name}=={entry['version']}" for name, entry in needed.items()]
    flags = f"""--quiet --no-deps --only-binary=:all: --python-version={PYODIDE_PYTHON_VERSION}
        --platform=pyemscripten_{lock["info"]["abi_version"]}_wasm32"""
    download = [sys.executable, "-m", "pip", "download", *flags.split(), *pins, NUMPY]
    subprocess.run(download, cwd=runtime, check=True)
    for wheel in runtime.glob("*.whl"):
        entry = lock["packages"][canonicalize_name(wheel.name.split("-")[0])]
        entry.update(file_name=wheel.name, sha256=hashlib.sha256(wheel.read_bytes()).hexdigest())
    (runtime / LOCK).write_text(json.dumps(lock))

    with tarfile.open(folder / "pyodide.tar", "w") as archive:
        archive.add(runtime, "pyodide")
    return folder / "pyodide.tar"
