"""Pyodide without a network, for the test of the site. A real site loads it from a CDN."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile

from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION
from packaging.utils import canonicalize_name

KERNEL_NEEDS = ["micropip", "ipython", "jedi"]
PLUGIN = "@jupyterlite/pyodide-kernel-extension:kernel"


def add_to(folder, scratch):
    """Put the runtime, with the pure wheels that its kernel needs, in a site's source folder."""
    npm = ["npm", "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"]
    subprocess.run(npm, cwd=scratch, check=True)
    runtime = folder / "static" / "pyodide"
    runtime.mkdir(parents=True)
    with tarfile.open(next(scratch.glob("pyodide-*.tgz"))) as package:
        for member in filter(tarfile.TarInfo.isfile, package):
            (runtime / member.name.split("/")[-1]).write_bytes(package.extractfile(member).read())

    lock = json.loads((runtime / "pyodide-lock.json").read_text())
    names = list(KERNEL_NEEDS)
    for name in names:
        needs = map(canonicalize_name, lock["packages"][name]["depends"])
        names += [each for each in needs if each not in names]
    lock["packages"] = {name: lock["packages"][name] for name in names}
    pins = [f"{name}=={entry['version']}" for name, entry in lock["packages"].items()]
    pure = ["--no-deps", "--only-binary=:all:", "--platform=any", "--python-version=3.14"]
    subprocess.run(
        [sys.executable, "-m", "pip", "download", "-q", *pure, *pins], cwd=scratch, check=True
    )
    for wheel in scratch.glob("*.whl"):
        entry = lock["packages"][canonicalize_name(wheel.name.split("-")[0])]
        entry.update(file_name=wheel.name, sha256=hashlib.sha256(wheel.read_bytes()).hexdigest())
        shutil.copy(wheel, runtime)
    (runtime / "pyodide-lock.json").write_text(json.dumps(lock))

    settings = {
        "litePluginSettings": {PLUGIN: {"disablePyPIFallback": True}},
        "exposeAppInBrowser": True,
    }
    config = {"jupyter-lite-schema-version": 0, "jupyter-config-data": settings}
    (folder / "jupyter-lite.json").write_text(json.dumps(config))
