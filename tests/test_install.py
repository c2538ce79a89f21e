import os
import resource
import subprocess
import sys
import venv
import zipfile

import nbformat
import pytest

from tests.support import COMMAND, ROOT, twentyone


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp('a "wheel\'s" {folder}')
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.mark.slow
def test_the_wheel_ships_the_lessons_and_the_panel(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "installed")}}

    subprocess.run([*COMMAND, "lessons", "here"], check=True, **elsewhere)
    names = {path.name for path in (tmp_path / "here").glob("*.ipynb")}
    assert names == {path.name for path in (ROOT / "notebooks").glob("*.ipynb")}
    code = "import twentyone_widget as t; t.play(); assert 'installed' in t.__file__"
    subprocess.run([sys.executable, "-c", code], check=True, **elsewhere)


def test_lessons_never_overwrite_work(tmp_path):
    (tmp_path / "00_play.ipynb").write_text("my work")
    said = twentyone("lessons", tmp_path).stdout
    assert "1 already there" in said
    assert "cannot be opened. Move them to get new ones: 00_play.ipynb\n" in said
    assert (tmp_path / "00_play.ipynb").read_text() == "my work"


def test_a_write_that_fails_halfway_is_named_and_leaves_no_part_of_a_lesson(tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    command = [*COMMAND, "lessons", tmp_path]
    done = subprocess.run(command, preexec_fn=small_disk, capture_output=True, text=True)
    assert (done.returncode, "00_play.ipynb: File too large" in done.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []


def test_a_file_in_the_way_is_named(tmp_path):
    (tmp_path / "taken").write_text("")
    done = twentyone("lessons", tmp_path / "taken")
    assert done.returncode == 1
    assert "taken" in done.stderr


def install_cell(folder, address):
    """The code with which every lesson begins, when it is handed out with this address."""
    assert twentyone("lessons", folder, "--install-from", address).returncode == 0
    notebooks = [nbformat.read(path, as_version=4) for path in folder.rglob("*.ipynb")]
    for notebook in notebooks:
        nbformat.validate(notebook)
    (code,) = {notebook.cells[0].source for notebook in notebooks}
    return code


@pytest.mark.slow
def test_the_first_cell_installs_the_package_alone_and_only_where_it_is_missing(wheel, tmp_path):
    venv.create(tmp_path / "bare", with_pip=True)

    def run(code):
        command = [tmp_path / "bare" / "bin" / "python", "-c", code]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    from_nowhere = install_cell(tmp_path / "wrong", tmp_path / "absent.zip")
    failure = run(from_nowhere).stderr
    assert "The course did not install" in failure
    assert "absent.zip" in failure

    installed = run(install_cell(tmp_path / "right", wheel) + "\nimport twentyone_widget")
    assert installed.returncode == 0, installed.stderr
    names = {path.name.split("-")[0] for path in (tmp_path / "bare").rglob("*.dist-info")}
    assert names - {"pip", "setuptools"} == {"twentyone_widget"}

    again = run(from_nowhere)
    assert (again.returncode, again.stdout, again.stderr) == (0, "", "")


@pytest.mark.parametrize(
    ("address", "for_pip"),
    [
        ("https://school.example/course.git", "git+https://school.example/course.git"),
        ("git+https://school.example/course@v2", "git+https://school.example/course@v2"),
        ("https://school.example/main.zip?a=1&b=$c", "https://school.example/main.zip?a=1&b=$c"),
    ],
)
def test_an_address_reaches_pip_in_a_form_that_it_takes(address, for_pip, tmp_path):
    assert repr(for_pip) in install_cell(tmp_path, address)


@pytest.mark.parametrize("address", ["", "https://school.example/course", "-r.zip", "a\nb.zip"])
def test_an_address_that_cannot_be_installed_is_refused_before_any_lesson(address, tmp_path):
    done = twentyone("lessons", tmp_path, f"--install-from={address}")
    assert done.returncode == 1
    assert f"cannot install from {address!r}" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_the_first_cell_changes_no_mark(tmp_path):
    twentyone("lessons", tmp_path, "--install-from", tmp_path / "absent.zip")
    name = "06_whole_game.ipynb"
    with_cell = twentyone("check", tmp_path / "worked" / name, "--seed", 1)
    without = twentyone("check", ROOT / "notebooks" / name, "--seed", 1)
    assert (with_cell.returncode, with_cell.stdout) == (0, without.stdout)
