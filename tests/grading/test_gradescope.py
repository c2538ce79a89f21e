import json
import os
import pwd
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.students import PROGRAM
from tests.support import twentyone
from twentyone_widget.course import editions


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
            (libraries / found.name).symlink_to(found)


def installed_by(script):
    """The folders that pip would have made. IPython is left out, as only magics need it."""
    folders = {
        "charset-normalizer": ["charset_normalizer", "*__mypyc.*"],
        "ipython": [],
        "jinja2": ["jinja2", "markupsafe"],
        "nono-py": ["nono_py"],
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
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("autograder")
    (root / "a.toml").write_text('[rules]\nties = "dealer"\n[weights]\nbehaviour = 80\ndesign = 20')
    unpack(root, "--assignment", root / "a.toml")
    set_up(root, python3=f'exec "{sys.executable}" "$@"')
    return root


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
