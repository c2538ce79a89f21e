"""Build the students' edition as a JupyterLite site: `python -m scripts.build_site DIR`."""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from string import Template
from urllib.parse import quote

from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL, PYODIDE_KERNEL_PLUGIN_ID

from scripts import pyodide_release
from twentyone_widget.course import editions
from twentyone_widget.grading.course_proof import proved_course
from twentyone_widget.support.files import write_whole

ROOT = Path(__file__).resolve().parent.parent
PARTS = ROOT / "scripts" / "site"
NAME = "Twenty-one"
# The widgets' Python side must match the JavaScript that the build copies from this environment.
LIBRARIES = ["ipywidgets", "anywidget", "psygnal", "typing_extensions", "comm", "tqdm"]
LIBRARIES += ["charset_normalizer", "jinja2"]


def build(
    site: Path, pyodide: Path | None, lessons: dict[str, editions.Notebook], files: dict[str, bytes]
) -> None:
    """Write the site. Given a release of Pyodide, it needs no other host."""
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        source, built = scratch / "source", scratch / "built"
        if pyodide:
            pyodide_release.copy(pyodide, scratch / "pyodide")
        editions.hand_out(source / "files", lessons)
        for name, data in files.items():
            write_whole(source / "files" / name, data)
        (source / "jupyter-lite.json").write_text(json.dumps(settings(bool(pyodide))))
        flags = ["--output-dir", built, "--apps", "lab", "--no-sourcemaps"]
        python("jupyterlite_core", "build", *flags, cwd=source)
        if pyodide:
            shutil.move(scratch / "pyodide", built)
        add_our_parts(built, lessons)
        pack_python(built / "course" / "packages", scratch)
        if (site / "course" / "lessons.json").exists():  # so that no lesson of the last build stays
            for folder in ("files", "api/contents"):
                shutil.rmtree(site / folder, ignore_errors=True)
        shutil.copytree(built, site, dirs_exist_ok=True, copy_function=shutil.copyfile)


def students_editions(course: Path | None, solutions: bool) -> tuple[dict, dict[str, bytes]]:
    """Return the notebooks, and the other files that they need."""
    if course:
        proved = proved_course(course.expanduser(), solutions)
        return proved.editions, proved.files
    ours = editions.lesson_files()
    return {e.name: editions.for_students(editions.lesson_of(e), solutions) for e in ours}, {}


def settings(self_contained: bool) -> dict:
    kernel = {
        "pyodideUrl": f"./course/python.js?{stamp()}",
        "disablePyPIFallback": self_contained,
        "loadPyodideOptions": {
            "indexURL": "./pyodide/" if self_contained else f"{PYODIDE_CDN_URL}/",
            "packages": pyodide_release.KERNEL_NEEDS,
        },
    }
    notebooks = {"autoStartDefaultKernel": True}  # whichever kernel a notebook was saved with
    notebooks |= {"codeCellConfig": {"lineNumbers": True}}  # which `check` refers to
    config = {
        "appName": NAME,
        "exposeAppInBrowser": True,
        "litePluginSettings": {PYODIDE_KERNEL_PLUGIN_ID: kernel},
        "settingsOverrides": {"@jupyterlab/notebook-extension:tracker": notebooks},
    }
    return {"jupyter-lite-schema-version": 0, "jupyter-config-data": config}


def add_our_parts(site: Path, lessons: dict[str, editions.Notebook]) -> None:
    """Put the notices on JupyterLite's page, and make the root open the first lesson."""
    names = {each["metadata"]["twentyone"]["lesson"]: name for name, each in lessons.items()}
    values = {"name": NAME, "stamp": stamp(), "first": quote(next(iter(lessons)))}
    shutil.copytree(PARTS, site / "course", ignore=shutil.ignore_patterns("*.html", "*.py", "__*"))
    (site / "course" / "lessons.json").write_text(json.dumps(names))
    (site / "index.html").write_text(filled("index.html", values), "utf-8")

    lab = site / "lab" / "index.html"
    page = lab.read_text("utf-8")
    page = replaced(page, "<title>JupyterLite</title>", filled("head.html", values))
    page = replaced(page, "</body>", filled("notices.html", values) + "</body>")
    lab.write_text(page, "utf-8")


def pack_python(archive: Path, scratch: Path) -> None:
    """Zip the package and its libraries, for the kernel to unpack before its first cell."""
    python("build", "--wheel", "--no-isolation", "--outdir", scratch, ROOT)
    wanted = [*scratch.glob("*.whl"), *(f"{name}=={version(name)}" for name in LIBRARIES)]
    packages = scratch / "packages"
    pure = ["--no-deps", "--no-compile", "--only-binary=:all:", "--platform=any"]
    python("pip", "install", *pure, "--target", packages, *wanted)
    add_markupsafe(packages)
    for unused in ("bin", "etc", "share"):
        shutil.rmtree(packages / unused, ignore_errors=True)
    shutil.copy(PARTS / "twentyone_site.py", packages)
    shutil.make_archive(str(archive), "zip", packages)


def add_markupsafe(packages: Path) -> None:
    """It has no pure wheel, but without its compiled part it falls back on plain Python."""
    wanted = f"markupsafe=={version('markupsafe')}"
    python("pip", "install", "--no-deps", "--no-compile", "--target", packages, wanted)
    for compiled in packages.glob("markupsafe/_speedups.*"):
        compiled.unlink()


def stamp() -> str:
    """Ends the address of each of our scripts, so that a changed one is never read from a cache."""
    parts = b"".join(path.read_bytes() for path in sorted(PARTS.glob("*.*")))
    return hashlib.sha256(parts).hexdigest()[:8]


def filled(template: str, values: dict[str, str]) -> str:
    return Template((PARTS / template).read_text("utf-8")).substitute(values)


def replaced(page: str, old: str, new: str) -> str:
    if old not in page:
        raise ValueError(f"the page of JupyterLite {version('jupyterlite-core')} has no {old}")
    return page.replace(old, new, 1)


def python(module: str, *arguments: object, cwd: Path | None = None) -> None:
    command = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode != 0:
        raise ValueError(f"{module} failed:\n{done.stdout}{done.stderr}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", metavar="DIR", type=Path)
    parser.add_argument(
        "--pyodide", metavar="PATH", type=Path, help="a release of Pyodide, packed or unpacked"
    )
    parser.add_argument("--no-solutions", action="store_true", help="no lesson mentions solution")
    parser.add_argument("--course", metavar="DIR", type=Path, help="your own notebooks")
    args = parser.parse_args()
    try:
        lessons, files = students_editions(args.course, not args.no_solutions)
        build(args.site, args.pyodide and args.pyodide.expanduser(), lessons, files)
    except (OSError, ValueError) as error:
        sys.exit(f"The site was not built: {error}")
    print(f"Put {args.site} on a static host with HTTPS, and give the class its address.")


if __name__ == "__main__":
    main()
