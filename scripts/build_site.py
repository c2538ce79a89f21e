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
from twentyone_widget.support.files import write_atomically

ROOT = Path(__file__).resolve().parent.parent
SITE_FILES = ROOT / "scripts" / "site"  # our own scripts, styles and pieces of pages
NAME = "Twenty-one"
# The widgets' Python side must match the JavaScript that the build copies from this environment.
LIBRARIES = [
    "ipywidgets",
    "anywidget",
    "psygnal",
    "typing_extensions",
    "comm",
    "tqdm",
    "charset_normalizer",
    "jinja2",
]


def build(
    site: Path, pyodide: Path | None, lessons: dict[str, editions.Notebook], files: dict[str, bytes]
) -> None:
    """Write the site. If a release of Pyodide is given, the site needs no other host."""
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        source = scratch / "source"
        built = scratch / "built"
        if pyodide:
            pyodide_release.copy(pyodide, scratch / "pyodide")
        editions.hand_out(source / "files", lessons)
        for name, data in files.items():
            write_atomically(source / "files" / name, data)
        (source / "jupyter-lite.json").write_text(json.dumps(settings(bool(pyodide))))
        flags = ["--output-dir", built, "--apps", "lab", "--no-sourcemaps"]
        run_module("jupyterlite_core", "build", *flags, cwd=source)
        if pyodide:
            shutil.move(scratch / "pyodide", built)
        add_site_files(built, lessons)
        pack_python(built / "course" / "packages", scratch)
        # If the folder holds an earlier build, remove that build's lessons.
        if (site / "course" / "lessons.json").exists():
            for folder in ("files", "api/contents"):
                shutil.rmtree(site / folder, ignore_errors=True)
        shutil.copytree(built, site, dirs_exist_ok=True, copy_function=shutil.copyfile)


def students_editions(course: Path | None, solutions: bool) -> tuple[dict, dict[str, bytes]]:
    """Return the notebooks, and the other files that they need."""
    if course:
        proved = proved_course(course.expanduser(), solutions)
        return proved.editions, proved.files
    lessons = {
        path.name: editions.for_students(editions.lesson_of(path), solutions)
        for path in editions.lesson_files()
    }
    return lessons, {}


def settings(self_contained: bool) -> dict:
    """Return the contents of jupyter-lite.json."""
    kernel = {
        "pyodideUrl": f"./course/python.js?{cache_stamp()}",
        "disablePyPIFallback": self_contained,
        "loadPyodideOptions": {
            "indexURL": "./pyodide/" if self_contained else f"{PYODIDE_CDN_URL}/",
            "packages": pyodide_release.KERNEL_NEEDS,
        },
    }
    notebooks = {
        "autoStartDefaultKernel": True,  # A notebook may have been saved with another kernel.
        "codeCellConfig": {"lineNumbers": True},  # The messages of `check` refer to line numbers.
    }
    config = {
        "appName": NAME,
        "exposeAppInBrowser": True,
        "litePluginSettings": {PYODIDE_KERNEL_PLUGIN_ID: kernel},
        "settingsOverrides": {"@jupyterlab/notebook-extension:tracker": notebooks},
    }
    return {"jupyter-lite-schema-version": 0, "jupyter-config-data": config}


def add_site_files(site: Path, lessons: dict[str, editions.Notebook]) -> None:
    """Put the notices on JupyterLite's page, and make the root open the first lesson."""
    names = {lesson["metadata"]["twentyone"]["lesson"]: name for name, lesson in lessons.items()}
    values = {"name": NAME, "stamp": cache_stamp(), "first": quote(next(iter(lessons)))}
    shutil.copytree(
        SITE_FILES, site / "course", ignore=shutil.ignore_patterns("*.html", "*.py", "__*")
    )
    (site / "course" / "lessons.json").write_text(json.dumps(names))
    (site / "index.html").write_text(fill_template("index.html", values), "utf-8")

    lab = site / "lab" / "index.html"
    page = lab.read_text("utf-8")
    page = replace_once(page, "<title>JupyterLite</title>", fill_template("head.html", values))
    page = replace_once(page, "</body>", fill_template("notices.html", values) + "</body>")
    lab.write_text(page, "utf-8")


def pack_python(archive: Path, scratch: Path) -> None:
    """Zip the package and its libraries, for the kernel to unpack before its first cell."""
    run_module("build", "--wheel", "--no-isolation", "--outdir", scratch, ROOT)
    requirements = [*scratch.glob("*.whl"), *(f"{name}=={version(name)}" for name in LIBRARIES)]
    packages = scratch / "packages"
    pure_python = ["--no-deps", "--no-compile", "--only-binary=:all:", "--platform=any"]
    run_module("pip", "install", *pure_python, "--target", packages, *requirements)
    add_markupsafe(packages)
    for unused in ("bin", "etc", "share"):
        shutil.rmtree(packages / unused, ignore_errors=True)
    shutil.copy(SITE_FILES / "twentyone_site.py", packages)
    shutil.make_archive(str(archive), "zip", packages)


def add_markupsafe(packages: Path) -> None:
    """Install MarkupSafe. It has no pure Python wheel, but it works without its compiled part."""
    requirement = f"markupsafe=={version('markupsafe')}"
    run_module("pip", "install", "--no-deps", "--no-compile", "--target", packages, requirement)
    for compiled in packages.glob("markupsafe/_speedups.*"):
        compiled.unlink()


def cache_stamp() -> str:
    """Return a hash to end our scripts' addresses, so that no browser uses an old cached copy."""
    contents = b"".join(path.read_bytes() for path in sorted(SITE_FILES.glob("*.*")))
    return hashlib.sha256(contents).hexdigest()[:8]


def fill_template(template: str, values: dict[str, str]) -> str:
    return Template((SITE_FILES / template).read_text("utf-8")).substitute(values)


def replace_once(page: str, old: str, new: str) -> str:
    if old not in page:
        raise ValueError(f"the page of JupyterLite {version('jupyterlite-core')} has no {old}")
    return page.replace(old, new, 1)


def run_module(module: str, *arguments: object, cwd: Path | None = None) -> None:
    """Run `python -m module`, and raise a ValueError with its output if it fails."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    process = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if process.returncode != 0:
        raise ValueError(f"{module} failed:\n{process.stdout}{process.stderr}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", metavar="DIR", type=Path)
    parser.add_argument(
        "--pyodide",
        metavar="PATH",
        type=Path,
        help="a release of Pyodide: its archive or its folder",
    )
    parser.add_argument(
        "--no-solutions", action="store_true", help="leave solution() out of the lessons"
    )
    parser.add_argument("--course", metavar="DIR", type=Path, help="a folder of your own lessons")
    args = parser.parse_args()
    try:
        lessons, files = students_editions(args.course, not args.no_solutions)
        pyodide = args.pyodide.expanduser() if args.pyodide else None
        build(args.site, pyodide, lessons, files)
    except (OSError, ValueError) as error:
        sys.exit(f"The site was not built: {error}")
    print(f"Put {args.site} on a static host with HTTPS, and give the class its address.")


if __name__ == "__main__":
    main()
