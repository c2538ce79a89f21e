import json
import os
import pwd
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import pytest

from tests.students import PROGRAM
from tests.support import ROOT, twentyone
from twentyone_widget.course import editions

# As root, students' code runs as `nobody`, who cannot read a Python in root's home folder.
IS_PYTHON_PRIVATE = os.geteuid() == 0 and Path(sys.base_prefix).is_relative_to(Path.home())
SYSTEM_PYTHON = shutil.which(f"python{sysconfig.get_python_version()}", path=os.defpath)


def public_python():
    """Return a Python of our version that students' code can read, or None if there is none."""
    if not IS_PYTHON_PRIVATE:
        return sys.executable
    if SYSTEM_PYTHON and subprocess.call([SYSTEM_PYTHON, "-c", "import ensurepip"]) == 0:
        return SYSTEM_PYTHON
    return None


def unpack(root, *flags):
    assert twentyone("gradescope", "-o", root / "autograder.zip", *flags).returncode == 0
    with ZipFile(root / "autograder.zip") as archive:
        for entry in archive.infolist():
            os.chmod(archive.extract(entry, root / "source"), entry.external_attr >> 16)


def set_up(root, **commands):
    """With stand-ins for these commands and for apt, and with pip content with our libraries."""
    (root / "bin").mkdir()
    logged = f'echo "$@" >> "{root}/apt.log"'
    for name, body in ({"apt-get": logged, "add-apt-repository": logged} | commands).items():
        (root / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (root / "bin" / name).chmod(0o755)
    path = f"{root}/bin:{os.defpath}"
    offline = {"PATH": path, "PYTHONPATH": sysconfig.get_path("purelib"), "PIP_NO_INDEX": "1"}
    subprocess.run([root / "source/setup.sh"], env=offline | {"AUTOGRADER_ROOT": root}, check=True)
    (libraries,) = root.glob("venv/lib/*/site-packages")
    for needed in installed_by(root / "source/setup.sh"):
        for found in Path(sysconfig.get_path("purelib")).glob(needed):
            # The sandbox would not follow a link that leads out of the environment.
            if found.is_dir():
                shutil.copytree(
                    found, libraries / found.name, ignore=shutil.ignore_patterns("tests")
                )
            else:
                shutil.copy(found, libraries)


def installed_by(script):
    """The folders that pip would have made. IPython is left out, as only magics need it."""
    folders = {
        "charset-normalizer": ["charset_normalizer", "*__mypyc.*"],
        "ipython": [],
        "jinja2": ["jinja2", "markupsafe"],
        "matplotlib": [
            *("matplotlib*", "mpl_toolkits", "contourpy*", "cycler", "dateutil", "fontTools"),
            *("kiwisolver", "packaging", "PIL", "pillow*", "pyparsing", "six.py"),
        ],
        "nono-py": ["nono_py"],
        "numpy": ["numpy*"],
        "psutil": ["psutil"],
        "pydantic": ["annotated_types", "pydantic*", "typing_*"],
    }
    for library in re.findall(r"'([\w-]+)>=", script.read_text()):
        yield from folders[library]


def results(root, files, encoding="utf-8"):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for name, text in files.items():
        (root / "submission" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "submission" / name).write_text(text, encoding)
    environment = {"PATH": os.defpath, "AUTOGRADER_ROOT": root}
    subprocess.run([root / "source/run_autograder"], env=environment, cwd=root, timeout=200)
    return json.loads((root / "results/results.json").read_text())


def assert_no_mark(found):
    """Gradescope's specification asks for a score at the top, or else one on every test."""
    assert "score" not in found
    assert [(test["score"], test["max_score"]) for test in found["tests"]] == [(0, 0)]


@pytest.fixture(scope="module")
def root():
    """A folder that any user may enter, as /autograder is. pytest's own folders are private."""
    settings = '[rules]\nties = "dealer"\n[weights]\nbehaviour = 80\ndesign = 20'
    with TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        (root / "a.toml").write_text(settings)
        unpack(root, "--assignment", root / "a.toml")
        set_up(root, python3=f'exec "{public_python() or sys.executable}" "$@"')
        yield root


def test_a_python_that_is_new_enough_is_used(root):
    assert (root / "venv/bin/python").exists()
    assert not (root / "apt.log").exists()


@pytest.mark.slow
def test_another_python_is_installed_where_all_are_too_old(tmp_path):
    unpack(tmp_path)
    old = dict.fromkeys(["python3", "python3.11", "python3.13"], "exit 1")
    installed = f'grep -q python3.12-venv "{tmp_path}/apt.log" && exec "{sys.executable}" "$@"'
    set_up(tmp_path, **old, **{"python3.12": installed})
    assert "ppa:deadsnakes" in (tmp_path / "apt.log").read_text()
    assert (tmp_path / "venv/bin/python").exists()


def test_a_program_is_marked_by_the_teachers_settings(root):
    files = {"hw/mine.py": PROGRAM, "hw/assignment.toml": "[rules]", ".venv/game.py": "argv"}
    found = results(root, files)
    behaviour, design = found["tests"]
    assert (behaviour["score"], behaviour["max_score"], design["max_score"]) == (72, 80, 20)
    assert "Equal totals go to the dealer" in behaviour["output"]
    assert found["score"] == behaviour["score"] + design["score"]
    costs = re.findall(r"\(-([\d.]+)\)$", f"{behaviour['output']}\n{design['output']}", re.M)
    assert f"Your mark is 100 - {' - '.join(costs)} = {found['score']:g}." in found["output"]


def test_each_library_is_installed_at_the_packages_own_floor(root):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    ours = {requirement.partition(";")[0] for requirement in project["dependencies"]}
    installed = re.findall(r"'([\w-]+>=[^']+)'", (root / "source/setup.sh").read_text())
    assert set(installed) <= ours
    assert {"numpy", "matplotlib"} <= {requirement.partition(">")[0] for requirement in installed}


def test_a_program_may_import_numpy_and_matplotlib(root):
    if not public_python():
        pytest.skip("there is no Python that the user `nobody` can read")
    found = results(root, {"game.py": f"import numpy\nimport matplotlib.pyplot\n{PROGRAM}"})
    assert found["tests"][0]["score"] == 72, found["output"]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "No .py"),
        ({"game.pdf": "x"}, "game.pdf is not a .py"),
        ({"game.py": ""}, "game.py is empty"),
    ],
)
def test_nothing_usable_gets_no_score_and_the_reason(root, files, said):
    found = results(root, files)
    assert_no_mark(found)
    assert said in found["output"]


def test_files_are_found_as_grade_finds_them(root, tmp_path):
    twentyone("lessons", tmp_path)
    untouched = {str(p.relative_to(tmp_path)): p.read_text() for p in tmp_path.rglob("*.ipynb")}
    assert "Skipped the course's own answers" in results(root, untouched)["output"]
    assert "Marked: game.py.txt" in results(root, {"game.py.txt": PROGRAM})["output"]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can change user")
def test_a_students_code_can_reach_neither_the_results_nor_the_source(root):
    tries = f"""import os
print("user", os.getuid(), end=": ")
for path in [{str(root / "results/results.json")!r}, {str(root / "source/settings.json")!r}]:
    try:
        open(path, "r+")
    except PermissionError:
        print("refused", end=" ")
"""
    said = results(root, {"game.py": tries})["tests"][0]["output"].replace("·", " ")
    assert f"user {pwd.getpwnam('nobody').pw_uid}: refused refused" in said
    assert [(root / name).stat().st_mode & 0o77 for name in ("source", "results")] == [0, 0]


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_program_and_its_module_are_read_however_they_are_saved(root, encoding):
    files = {"game.py": f"# José\nif False: import words\n{PROGRAM}", "words.py": "# é\nHI = 1"}
    clean = results(root, files)
    assert clean["score"] > 0
    assert results(root, files, encoding) == clean


def test_a_teachers_zip_is_not_overwritten_but_our_own_is(tmp_path):
    path = tmp_path / "a.zip"
    assert [twentyone("gradescope", "-o", path).returncode for _ in "12"] == [0, 0]
    with ZipFile(path, "a") as archive:
        archive.writestr("mine.txt", "")
    assert "already exists" in twentyone("gradescope", "-o", path).stderr
    assert "mine.txt" in ZipFile(path).namelist()


def test_a_students_text_stays_text(root):
    found = results(root, {"game.py": "print('<b>hello</b>')"})
    assert "<b>hello</b>" in found["tests"][0]["output"]
    assert {value for key, value in found.items() if key.endswith("format")} == {"text"}


def test_lessons_share_the_mark_and_need_no_other_library(root, tmp_path):
    unpack(tmp_path, "--lesson", "2", "3", "9")
    (tmp_path / "venv").symlink_to(root / "venv")
    files = {f"{each}.ipynb": json.dumps(editions.worked(each)) for each in ("02", "09")}
    found = results(tmp_path, files)
    assert found["score"] == 66.7
    assert "lesson 03" in found["output"]


def test_results_are_written_even_if_python_cannot_start(tmp_path):
    unpack(tmp_path)
    found = results(tmp_path, {"game.py": PROGRAM})
    assert "Tell your teacher" in found["output"]
    assert_no_mark(found)


def test_a_lesson_without_exercises_is_refused(tmp_path):
    done = twentyone("gradescope", "-o", tmp_path / "a.zip", "--lesson", "00")
    assert "has no exercises" in done.stderr
    assert not (tmp_path / "a.zip").exists()
