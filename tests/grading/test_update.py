"""Carrying a run on: with late work, after a closed terminal or a failed write."""

import signal
import subprocess

import pytest

from tests.grading.submissions import ONE_ACE, final_marks, finished, grade, rows, zipped
from tests.students import PROGRAM
from tests.support import COMMAND


def test_late_and_new_work_is_added_and_overrides_outlive_it(tmp_path):
    out = tmp_path / "out"
    grade(tmp_path, {"ada_1_10_game.py": ONE_ACE, "bo_2_11_game.py": PROGRAM}, "--seed", 5)
    first, table = rows(out), (out / "grades.csv").read_bytes()
    (out / "overrides.csv").write_text("student,id,mark,comment\nbo,2,55,See me <soon>\n")

    late = {"ada_LATE_1_20_game-1.py": PROGRAM, "al_LATE_3_21_game.py": PROGRAM}
    assert "--seed 5" in grade(tmp_path, late, "--update").stdout
    assert (out / "grades-previous-1.csv").read_bytes() == table
    grade(tmp_path, late, "--update")
    now = rows(out)
    assert [(now[who]["points"], now[who]["late"]) for who in ("ada", "al")] == [("2", "late")] * 2
    assert now["bo"] == first["bo"] | {"mark": "55", "attention": now["bo"]["attention"]}
    assert now["ada"]["feedback"] == first["ada"]["feedback"]
    assert "See me &lt;soon&gt;" in (out / now["bo"]["feedback"]).read_text()


def test_late_work_on_one_lesson_keeps_the_marks_of_another(tmp_path):
    grade(tmp_path, {"ada_1_10_a.ipynb": finished("02"), "bo_2_11_a.ipynb": "{"}, "--lesson", 2, 3)
    assert final_marks(tmp_path / "out") == {"ada": "50", "bo": ""}
    grade(tmp_path, {"ada_1_12_b.ipynb": finished("03"), "bo_2_11_a.ipynb": "{"}, "--update")
    row = rows(tmp_path / "out")["ada"]
    assert (row["points"], row["file"], row["mark"]) == ("6", "a.ipynb, b.ipynb", "100")


@pytest.mark.slow
def test_a_late_essay_does_not_part_a_program_from_its_modules(tmp_path):
    program = {"ada_1_10_game.py": f"import words\n{PROGRAM}", "ada_1_11_words.py": "HI = 1"}
    grade(tmp_path, program, "--system", "canvas")
    for number in (12, 13):
        grade(tmp_path, {f"ada_1_{number}_essay.pdf": f"%PDF {number}"}, "--update")
        assert rows(tmp_path / "out")["ada"]["points"] == "2"


def test_an_update_on_other_cases_is_refused(tmp_path):
    assert "no earlier run" in grade(tmp_path, {"a.py": PROGRAM}, "--update").stderr
    grade(tmp_path, {"a.py": PROGRAM}, "--seed", 1)
    assert "another seed" in grade(tmp_path, {"a.py": PROGRAM}, "--update", "--seed", 2).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "second"), [("ada.py", "ada.py"), ("ada_1_10_game.py", "ada_1_20_game-1.py")]
)
def test_the_first_download_again_does_not_undo_late_work(tmp_path, first, second):
    grade(tmp_path, {first: ONE_ACE})
    late = grade(tmp_path, {second: PROGRAM}, "--update")
    assert "Final marks that changed (1):\n  ada: 75, and now 80" in late.stdout
    again = grade(tmp_path, {first: ONE_ACE}, "--update")
    assert "newer work counts for (1): ada" in again.stdout
    assert rows(tmp_path / "out")["ada"]["points"] == "2"


def test_earlier_work_on_another_lesson_is_taken_in(tmp_path):
    grade(tmp_path, {"ada_1_20_b.ipynb": finished("03")}, "--lesson", 2, 3)
    grade(tmp_path, {"ada_1_10_a.ipynb": finished("02")}, "--update")
    assert rows(tmp_path / "out")["ada"]["points"] == "6"


@pytest.mark.slow
@pytest.mark.parametrize("again", ["ada.py", "bo.py"])
def test_a_row_that_crashed_is_marked_again_whoever_is_in_the_download(
    tmp_path, monkeypatch, again
):
    fragile = f"import os\nif 'gate' not in os.environ['PATH']: os.abort()\n{PROGRAM}"
    assert "try again (1): ada (crashed)" in grade(tmp_path, {"ada.py": fragile}).stdout
    monkeypatch.setenv("PATH", "gate", prepend=":")
    grade(tmp_path, {again: fragile}, "--update")
    row = rows(tmp_path / "out")["ada"]
    assert (row["status"], row["points"], row["file"]) == ("marked", "2", "ada.py")


def test_a_failed_write_is_named_and_the_run_can_be_finished(tmp_path):
    grade(tmp_path, {"a.py": PROGRAM})
    (tmp_path / "out/class.html").unlink()
    (tmp_path / "out/class.html").mkdir()
    done = grade(tmp_path, {"b.py": PROGRAM}, "--update")
    assert (done.returncode, "class.html: Is a directory" in done.stderr) == (1, True)
    assert "Open" not in done.stdout
    assert [row["points"] for row in rows(tmp_path / "out").values()] == ["2", "2"]


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGHUP, signal.SIGKILL])
def test_after_a_closed_terminal_the_same_command_finishes_the_run(tmp_path, monkeypatch, how):
    waits = f"import os\nif 'gate' not in os.environ['PATH']: os.system('sleep 5')\n{PROGRAM}"
    files = {"ada.py": PROGRAM} | {f"z{n}.py": waits for n in range(3)}
    command = [*COMMAND, "grade", zipped(tmp_path / "in.zip", files), "-o", tmp_path / "out"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as grading:
        seen = b""
        while b" 1/4" not in seen:
            assert grading.poll() is None
            seen += grading.stderr.read1()
        grading.stderr.close()
        grading.send_signal(how)
    if how == signal.SIGHUP:
        assert rows(tmp_path / "out")["ada"]["points"] == "2"
    monkeypatch.setenv("PATH", "gate", prepend=":")
    assert grade(tmp_path, files).returncode == 0
    assert [row["points"] for row in rows(tmp_path / "out").values()] == ["2"] * 4


def test_ctrl_c_that_reaches_a_worker_does_not_crash_right_work(tmp_path):
    interrupts = "import os, signal\nos.kill(os.getpid(), signal.SIGINT)"
    grade(tmp_path, {"ada.ipynb": finished("06", interrupts)})
    row = rows(tmp_path / "out")["ada"]
    assert (row["status"], row["points"]) == ("marked", "2")
