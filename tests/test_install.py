import os
import subprocess
import sys
import zipfile

from tests.support import ROOT, twentyone


def test_the_wheel_ships_the_lessons_and_the_panel(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "installed")}}

    assert twentyone("lessons", "here", **elsewhere).returncode == 0
    names = {path.name for path in (tmp_path / "here").glob("*.ipynb")}
    assert names == {path.name for path in (ROOT / "notebooks").glob("*.ipynb")}
    code = "import twentyone_widget as t; t.play(); assert 'installed' in t.__file__"
    subprocess.run([sys.executable, "-c", code], check=True, **elsewhere)


def test_lessons_never_overwrite_work(tmp_path):
    (tmp_path / "00_play.ipynb").write_text("my work")
    assert "1 already there" in twentyone("lessons", tmp_path).stdout
    assert (tmp_path / "00_play.ipynb").read_text() == "my work"


def test_a_file_in_the_way_is_named(tmp_path):
    (tmp_path / "taken").write_text("")
    done = twentyone("lessons", tmp_path / "taken")
    assert done.returncode == 1
    assert "taken" in done.stderr
