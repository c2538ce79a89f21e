import json
import signal
import subprocess
import zipfile
from contextlib import suppress
from importlib.metadata import version

import psutil
import pytest

from tests.grading.submissions import ONE_ACE, finished, notebook, rows, worked_cells, zipped
from tests.students import PROGRAM
from tests.support import COMMAND, twentyone
from twentyone_widget.course import editions
from twentyone_widget.course.building.answers import COLUMNS
from twentyone_widget.grading import time_limits
from twentyone_widget.grading.intake import download

CELLS = worked_cells("06")
BAD_CELLS = ["while True: pass", "input()", "exit()", "%matplotlib inline\n!ls", "def (", "1/0"]
BAD_CELLS += ["%%bash\nls", "import os; os._exit(0)", "x = 'a' * 2**31", "while 1: print('x')"]
EVERYTHING = "from twentyone_widget.supplied import *"
BLANK_MAIN = "def main(seed):\n    ..."

# The name in the zip, its content, and the row that it must get: status and points.
CLASS = {
    "ada_1_10_06_whole_game.ipynb": (finished(), "marked", 2),
    "bo_LATE_2_11_game.py": (PROGRAM, "marked", 2),
    "cy_3_12_game.py": (PROGRAM, None, None),
    "cy_3_99_game-1.py": (ONE_ACE, "marked", 0),
    "di_4_100_renamed.py": (PROGRAM, "marked", 2),
    "di_4_13_game.py": (ONE_ACE, None, None),
    "José Núñez_5_assignsubmission_file_/a.py": (f"# é\n{PROGRAM}".encode("cp1252"), "marked", 2),
    "李雷_6_assignsubmission_file/a.ipynb": (finished().encode("utf-8-sig"), "marked", 2),
    "=Eve <b>_7_assignsubmission_file_a.py": (ONE_ACE.replace("\n", "\r\n"), "marked", 0),
    "Gone_8_assignsubmission_file_/": ("", "wrong-file", 0),
    "two_9_20_game-1.py": ("import sys, parts\nparts.main(int(sys.argv[1]))", "marked", 2),
    "two_9_21_parts-1.py": (PROGRAM.split("if __name__")[0], None, None),
    "shuffled.ipynb": (notebook(*CELLS[:0:-1], BLANK_MAIN), "marked", 2),
    "imports.ipynb": (notebook("def deal(d): return 0", *CELLS, EVERYTHING), "marked", 2),
    "messy.ipynb": (finished("06", *BAD_CELLS), "crashed", 2),
    "timed.ipynb": (notebook(*(f"%%time\n{cell}" for cell in CELLS)), "marked", 2),
    "half.ipynb": (finished().replace("while bankroll > 0:", "while bankroll > 0"), "marked", 1),
    "untouched.ipynb": (json.dumps(editions.for_students("06")), "marked", 0),
    "thief.ipynb": (notebook(EVERYTHING, "main = main"), "marked", 0),
    "truncated.ipynb": (finished()[:500], "corrupt", 0),
    "nothing.py": ("", "empty", 0),
    "essay.docx": (b"PK\3\4", "wrong-file", 0),
    "early.ipynb": (finished("02"), "wrong-file", 0),
    "huge.py": ("#" * 21 * 2**20, "too-large", 0),
    "../../escape.py": ("print(", "syntax-error", 0),
    "__MACOSX/._ada.py": ("x", None, None),
    ".ipynb_checkpoints/ada-checkpoint.ipynb": ("x", None, None),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    archive = zipped(folder / "all.zip", {name: entry[0] for name, entry in CLASS.items()})
    assert twentyone("grade", archive, "-o", folder / "out", "--seed", 1).returncode == 0
    return folder / "out"


def test_no_exercise_may_take_the_name_of_a_column(marked):
    any_row = next(iter(rows(marked).values()))
    assert set(any_row) - {"play_hand", "main"} == COLUMNS


def test_every_student_gets_the_right_row(marked):
    expected = {
        name.strip("./").split("_")[0].split(".")[0].replace("=", "'="): (status, str(points), "2")
        for name, (_, status, points) in CLASS.items()
        if status
    }
    found = {name: (r["status"], r["points"], r["out_of"]) for name, r in rows(marked).items()}
    assert found == expected


def test_the_columns_tell_the_rest(marked):
    found = rows(marked)
    assert (marked / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,status,points,")
    assert [found["half"][name] for name in ("play_hand", "main")] == ["1", "0"]
    held = [name for name, row in found.items() if not row["mark"]]
    assert held == ["early", "escape", "essay", "Gone", "huge", "nothing", "thief", "truncated"]
    assert all(found[name]["attention"] for name in held)
    assert [found[name]["decomposition"] for name in ("ada", "untouched", "thief")] == [
        "10",
        "0",
        "0",
    ]
    assert (found["bo"]["late"], found["cy"]["file"]) == ("late", "game-1.py")
    assert json.loads((marked / "run.json").read_text())["seed"] == 1


def test_the_pages_group_by_mistake_and_keep_names_as_text(marked):
    page = (marked / "class.html").read_text()
    assert "An ace counts 11 if that fits, and otherwise 1. <b>2 students</b>" in page
    assert "nothing.py is empty." in page
    assert "=Eve &lt;b&gt;" in page
    feedback = {name: (marked / row["feedback"]).read_text() for name, row in rows(marked).items()}
    assert "only one ace can change" in feedback["cy"]
    assert "expected &#39;:&#39;" in feedback["half"]
    assert "Eve <b>" not in feedback["'=Eve <b>"]


def test_earlier_results_are_not_overwritten(marked):
    before = (marked / "grades.csv").read_bytes()
    done = twentyone("grade", marked.parent / "all.zip", "-o", marked)
    assert (done.returncode, (marked / "grades.csv").read_bytes()) == (1, before)
    assert "already exists" in done.stderr


def test_a_folder_for_each_student_over_several_lessons(tmp_path):
    files = {
        "ada/a.ipynb": finished("02"),
        "ada/b.ipynb": finished("03"),
        "bo/02_values.ipynb": finished("02"),
        "bo/03_decisions.ipynb": "{",
        "bo/worked/03_decisions.ipynb": finished("03"),
    }
    for name, text in files.items():
        (tmp_path / "in/week1" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in/week1" / name).write_text(text)
    twentyone("grade", tmp_path / "in", "-o", tmp_path / "out", "--lesson", "02", "03")
    found = [(r["status"], r["points"], r["out_of"]) for r in rows(tmp_path / "out").values()]
    assert found == [("marked", "6", "6"), ("corrupt", "3", "6")]


@pytest.mark.slow
@pytest.mark.parametrize("cell", ["sum(range(10**13))", "import os; os.system('sleep 99')"])
def test_a_cell_that_no_budget_can_stop_costs_nothing_else(tmp_path, monkeypatch, cell):
    monkeypatch.setattr(psutil.Process, "status", lambda _: "running")  # as on macOS and Windows
    monkeypatch.setattr(time_limits, "STEP_SECONDS", 2)
    monkeypatch.setattr(time_limits, "WAITING_SECONDS", 2)
    archive = zipped(tmp_path / "a.zip", {"ada.ipynb": finished("06", cell)})
    twentyone("grade", archive, "-o", tmp_path / "out")
    row = rows(tmp_path / "out")["ada"]
    assert (row["status"], row["points"]) == ("timeout", "2")


def is_sleeping(grading):
    with suppress(psutil.Error):
        return "sleep" in [each.name() for each in psutil.Process(grading.pid).children(True)]


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_stopped_keeps_finished_rows_and_leaves_no_process(tmp_path, how):
    hangs = "import os\nos.system('sleep 99')"
    files = {"ada.py": PROGRAM} | {f"z{n}.py": hangs for n in range(20)}
    command = [*COMMAND, "grade", zipped(tmp_path / "a.zip", files), "-o", tmp_path / "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as grading:
        seen = b""
        while b" 1/21" not in seen or not is_sleeping(grading):
            assert grading.poll() is None
            seen += grading.stderr.read1() if b" 1/21" not in seen else b""
        workers = psutil.Process(grading.pid).children(recursive=True)
        grading.send_signal(how)
        assert b"Traceback" not in grading.communicate()[1]
    _, alive = psutil.wait_procs(workers, timeout=3)
    assert workers
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    if how == signal.SIGINT:
        found = rows(tmp_path / "out")
        assert (grading.returncode, len(found), found["ada"]["points"]) == (130, 21, "2")
        assert (found["z9"]["status"], found["z9"]["points"]) == ("not-marked", "")
        assert not (tmp_path / "out/feedback.zip").exists()


def test_a_download_past_a_limit_is_refused(tmp_path):
    many = zipped(tmp_path / "many.zip", {f"{n}.py": "" for n in range(download.MAX_FILES + 1)})
    with zipfile.ZipFile(tmp_path / "big.zip", "w") as big:
        big.writestr("a.py", "x")
        big.infolist()[0].file_size = download.MAX_TOTAL_BYTES + 1
    (tmp_path / "not.zip").write_text("x")
    for archive, cause in [(many, "10,000 files"), ("big.zip", "1 GB"), ("not.zip", "zip file")]:
        done = twentyone("grade", archive, "-o", "out", cwd=tmp_path)
        assert (done.returncode, cause in done.stderr) == (1, True)
    assert not (tmp_path / "out").exists()


def test_the_version_is_that_of_the_installed_package():
    assert twentyone("--version").stdout == f"twentyone {version('twentyone-widget')}\n"
