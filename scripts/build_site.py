"""Build the students' edition as a JupyterLite site: `python scripts/build_site.py DIR`."""

import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import nbformat

from twentyone_widget.course import editions

ROOT = Path(__file__).resolve().parent.parent
# The widgets' Python side must match the JavaScript that the build copies from this environment.
WHEELS = ["ipywidgets", "jupyterlab_widgets", "comm", "tqdm"]
INSTALL = """\
# Run this first. It loads the course into your browser, and takes a moment.
%pip install -q ipywidgets{more}
%pip install -q --no-deps twentyone-widget"""
MORE = {"09": " numpy matplotlib tqdm"}
KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}


def python(*arguments, cwd=None):
    subprocess.run([sys.executable, "-m", *map(str, arguments)], check=True, cwd=cwd)


def prepare(folder: Path) -> None:
    """Lay out the lessons and the wheels where JupyterLite looks for them."""
    for path in editions.lesson_files():
        lesson = path.name[:2]
        notebook = editions.for_students(lesson)
        install = nbformat.v4.new_code_cell(INSTALL.format(more=MORE.get(lesson, "")), id="install")
        notebook["cells"].insert(1, install)
        notebook["metadata"]["kernelspec"] = KERNEL
        editions.write_new(folder / "files" / path.name, notebook)
    python("build", "--wheel", "--no-isolation", "--outdir", folder / "pypi", ROOT)
    pins = [f"{name}=={version(name)}" for name in WHEELS]
    python("pip", "download", "--quiet", "--no-deps", "--dest", folder / "pypi", *pins)


def build(folder: Path, site: Path) -> None:
    flags = ["--output-dir", site.resolve(), "--apps", "lab", "--no-sourcemaps"]
    python("jupyterlite_core", "build", *flags, cwd=folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        prepare(Path(scratch))
        build(Path(scratch), Path(sys.argv[1]))
    print(f"Put {sys.argv[1]} on a static host, and link to lab/index.html?path=00_play.ipynb")
