"""After a full disk or a kill at any write, the same command finishes with nothing lost."""

import errno
import os
import shutil
import signal
import zipfile
from contextlib import contextmanager
from itertools import count

import pytest

from tests.grading.submissions import (
    EXPORT,
    final_marks,
    finished,
    grade,
    in_gradebook,
    rows,
    type_overrides,
    zipped,
)
from tests.support import ROOT, twentyone

FLAGS = ["--gradebook", "export.csv", "--seed", "5"]
# A lesson is the quickest real work to mark.
FIRST = {"ada_1_10_a.ipynb": finished("02").replace("> 21", "> 22"), "bo_2_11_a.pdf": "%PDF"}
SECOND = {"ada_1_20_a.ipynb": finished("02"), "bo_2_21_b.pdf": "%PDF 2", "cy_3_22_a.pdf": "%PDF"}


@contextmanager
def failing_at(number, fail):
    """Call `fail` in place of that change to the folder of marks. They all end in these calls."""
    changes, real = count(), {name: getattr(os, name) for name in ("replace", "unlink")}

    def counted(name):
        def change(*paths, **options):
            is_ours = "out" in os.fspath(paths[-1]).split(os.sep) and os.path.exists(paths[0])
            if is_ours and next(changes) == number:
                fail()
            return real[name](*paths, **options)

        return change

    with pytest.MonkeyPatch.context() as patch:
        for name in real:
            patch.setattr(os, name, counted(name))
        yield


def with_a_full_disk(number, command, folder):
    """Run the command, and return whether it was stopped."""

    def fail():
        raise OSError(errno.ENOSPC, "No space left on device")

    with failing_at(number, fail):
        done = twentyone(*command, cwd=folder)
    assert done.returncode == 0 or "Free some space, and run the same command" in done.stderr
    return done.returncode != 0


def with_a_kill(number, command, folder):
    child = os.fork()
    if child == 0:
        with failing_at(number, lambda: os.kill(os.getpid(), signal.SIGKILL)):
            os._exit(twentyone(*command, cwd=folder).returncode)
    ending = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert ending in (0, -signal.SIGKILL)
    return ending != 0


def first_run(folder):
    zipped(folder / "in.zip", FIRST)
    (folder / "export.csv").write_text(EXPORT)
    return ["grade", "in.zip", "-o", "out", "--lesson", "02", *FLAGS]


def update(folder):
    """Prepare an update with new work, a new student, an override, and a mark in grades.csv."""
    grade(folder, FIRST | {"di_4_12_a.pdf": "%PDF"}, "--lesson", "02", *FLAGS)
    type_overrides(folder / "out", "bo,2,55,Good")
    table = (folder / "out/grades.csv").read_bytes()
    (folder / "out/grades.csv").write_bytes(table.replace(b"_di.html,,", b"_di.html,,44"))
    zipped(folder / "in.zip", SECOND)
    return ["grade", "in.zip", "-o", "out", "--update", *FLAGS]


def upgrade_of(version):
    def upgrade(folder):
        with zipfile.ZipFile(ROOT / f"tests/data/format_{version}.zip") as archive:
            archive.extractall(folder, [n for n in archive.namelist() if n.startswith("marks/")])
        (folder / "marks").rename(folder / "out")
        zipped(folder / "in.zip", {"six_4106_9100_a.pdf": "%PDF"})
        return ["grade", "in.zip", "-o", "out", "--update"]

    return upgrade


def all_that_matters(out):
    kept = {path.read_bytes() for path in out.glob("records/*/**/*") if path.is_file()}
    published = [*out.glob("feedback/*"), *out.glob("[gof]*[sk].*"), out / "class.html"]
    return kept, {path.name: path.read_bytes() for path in published}, list(out.rglob(".*.new"))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("stop", [with_a_full_disk, with_a_kill])
@pytest.mark.parametrize("prepare", [first_run, update, upgrade_of(1), upgrade_of(3)])
def test_the_same_command_finishes_after_a_stop_at_every_write(tmp_path, prepare, stop):
    (start := tmp_path / "start").mkdir()
    command = prepare(start)
    whole = shutil.copytree(start, tmp_path / "whole")
    said = twentyone(*command, cwd=whole).stdout
    changes = [line for line in said.splitlines() if ", and now" in line]
    if prepare is update:
        assert final_marks(whole / "out") == {"ada": "100", "bo": "", "cy": "", "di": "44"}
        assert len(changes) == 2

    for number in count():
        folder = shutil.copytree(start, tmp_path / str(number))
        if not stop(number, command, folder):
            break
        if prepare is update and number and (folder / "out/gradebook.csv").exists():
            assert in_gradebook(folder / "out") == {"Ada": "100"}, number
        again = twentyone(*command, cwd=folder)
        assert again.returncode == 0, (number, again.stderr)
        assert all(line in again.stdout for line in changes), number
        assert all_that_matters(folder / "out") == all_that_matters(whole / "out"), number
    assert number > 10


def test_a_table_that_is_open_in_excel_is_named_with_advice(tmp_path, monkeypatch):
    real_replace = os.replace

    def replace(draft, path):
        if path.name == "grades.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        real_replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace)
        said = grade(tmp_path, {"ada.pdf": "%PDF"}).stderr
    assert "grades.csv: Access is denied. If it is open in Excel" in said
    assert grade(tmp_path, {"ada.pdf": "%PDF"}).returncode == 0
    assert list(rows(tmp_path / "out")) == ["ada"]
