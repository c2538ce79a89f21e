"""A mark depends on the work, and not on the machine, on our own faults or on other students."""

import ast
import json
import re
import threading
import time
from contextlib import suppress

import psutil
import pytest

from tests.grading.submissions import EXPORT, ONE_ACE, finished, grade, notebook, rows, worked_cells
from tests.students import PROGRAM, edited
from tests.support import ROOT, twentyone
from twentyone_widget import solution
from twentyone_widget.grading import time_limits


def checked(tmp_path, text, *flags, name="game.py"):
    (tmp_path / name).write_text(text)
    done = twentyone("check", name, "--json", "--seed", 1, *flags, cwd=tmp_path)
    return json.loads(done.stdout)


def test_a_fault_of_the_machine_is_no_zero_and_an_update_fixes_it(tmp_path, monkeypatch):
    (tmp_path / "export.csv").write_text(EXPORT)
    monkeypatch.setenv("TWENTYONE_MEMORY_MB", "1")
    done = grade(tmp_path, {"ada_1_10_game.py": PROGRAM}, "--gradebook", "export.csv")
    row = rows(tmp_path / "out")["ada"]
    assert (done.returncode, row["status"], row["mark"]) == (1, "not-marked", "")
    assert "TWENTYONE_MEMORY_MB" in row["note"]
    assert "Ada" not in (tmp_path / "out/gradebook.csv").read_text()
    assert checked(tmp_path, PROGRAM)["mark"] is None

    monkeypatch.delenv("TWENTYONE_MEMORY_MB")
    assert grade(tmp_path, {"bo_2_11_game.py": PROGRAM}, "--update").returncode == 0
    assert rows(tmp_path / "out")["ada"]["points"] == "2"


def test_a_fault_in_the_marker_is_no_zero(tmp_path):
    breaks_it = "import ast\nast.walk = None"
    summary = checked(tmp_path, finished("06", breaks_it), "--lesson", "06", name="a.ipynb")
    assert (summary["status"], summary["mark"]) == ("not-marked", None)
    assert "TypeError" in summary["notes"][0]


# A program can tell no one that it has started, so it starts a process that the test can see.
SHOWS_ITSELF = "import subprocess\nif sys.argv[1] == '0': subprocess.run(['sleep', '0.3'])\n"


def when_the_program_starts(action):
    """Call `action` with the process that runs the student's code, from another thread."""

    def watch():
        while True:
            with suppress(psutil.Error):
                for process in psutil.Process().children(recursive=True):
                    if process.name() == "sleep":
                        return action(process.parent())
            time.sleep(0.01)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    return watcher


def test_a_process_that_is_killed_once_costs_nothing(tmp_path):
    killer = when_the_program_starts(psutil.Process.kill)
    summary = checked(tmp_path, f"import sys\n{SHOWS_ITSELF}{PROGRAM}")
    assert not killer.is_alive()
    assert (summary["status"], summary["behaviour"]) == ("marked", 10)


@pytest.mark.slow
def test_waiting_for_the_processor_is_not_running_for_too_long(tmp_path, monkeypatch):
    """The worker is held back for longer than any limit, as on a machine that is very busy."""
    monkeypatch.setattr(time_limits, "STEP_SECONDS", 3)
    monkeypatch.setattr(time_limits, "WAITING_SECONDS", 3)

    def hold_back(worker):
        worker.suspend()
        time.sleep(8)
        worker.resume()

    holder = when_the_program_starts(hold_back)
    summary = checked(tmp_path, f"import sys\n{SHOWS_ITSELF}{PROGRAM}")
    assert not holder.is_alive()
    assert (summary["status"], summary["behaviour"]) == ("marked", 10)


@pytest.mark.slow
@pytest.mark.parametrize(
    "setting", ["TERM=xterm", "COLUMNS=20", "PYTHONWARNINGS=error", "PYTHONPATH=."]
)
def test_the_terminal_and_the_folder_change_no_mark(tmp_path, monkeypatch, setting):
    start = """import os, shutil, warnings
warnings.warn("old")
if sys.argv[1] == "9":
    os.system("clear")
assert shutil.get_terminal_size().columns == 80
"""
    (tmp_path / "work").mkdir()
    (tmp_path / "shutil.py").write_text("raise ImportError")
    monkeypatch.setenv(*setting.split("="))
    assert checked(tmp_path, f"import sys\n{start}{PROGRAM}", name="work/a.py")["behaviour"] == 10


def test_a_program_that_uses_random_gets_the_same_feedback_each_time(tmp_path):
    program = f"import random\nprint(random.random())\n{PROGRAM}"
    assert checked(tmp_path, program) == checked(tmp_path, program)


@pytest.mark.parametrize(
    "scratch",
    [
        "Deck.shuffle = lambda self: None",
        "del Hand.add",
        "import builtins\nbuiltins.print = builtins.len = None",
        "from twentyone_widget.classic import rules\nrules.LIMIT = 30\nrules.POINTS['Ace'] = 11",
    ],
)
def test_a_last_cell_that_changes_our_code_breaks_no_answer(tmp_path, scratch):
    text = notebook(*worked_cells("06"), "from twentyone_widget.cards import Deck, Hand", scratch)
    assert checked(tmp_path, text, "--lesson", "06", name="a.ipynb")["points"] == 2


def test_each_of_two_games_shows_the_marks_that_it_lost(tmp_path):
    first, second = (  # as format 2 had them, each with a game of its own
        repr(solution(name)).partition(f"def {name}")[0].replace("untangled", name)
        + f"check({name})"
        for name in ("soft_17", "dealer_wins_ties")
    )
    cells = [first.replace("Let's play", "Lets play"), second]
    (tmp_path / "a.ipynb").write_text(notebook(*cells))
    said = twentyone("check", "a.ipynb", "--lesson", "08b", cwd=tmp_path).stdout
    assert "soft_17: A rule is broken: Every line is worded" in said
    assert "dealer_wins_ties: A rule is broken" not in said
    assert "Mark: 98.8 out of 100.\nBehaviour: 9.8 out of 10. Design: 10 out of 10." in said
    assert "(-1.2)" in said


def test_every_run_and_the_class_page_give_the_rules_and_weights(tmp_path):
    usual = "The rules are the usual ones. Behaviour counts 50% and design 50%."
    assert usual in grade(tmp_path, {"ada.py": PROGRAM}).stdout
    assert usual in (tmp_path / "out/class.html").read_text()
    (tmp_path / "game.py").write_text(PROGRAM)
    assert usual in twentyone("check", tmp_path / "game.py").stdout


def test_a_flag_says_that_names_are_from_canvas_and_an_update_remembers(tmp_path):
    files = {"ada_1_10_game.py": ONE_ACE, "ada_1_11_game.py": PROGRAM}
    grade(tmp_path, files, "--system", "canvas")
    said = grade(tmp_path, {f"bo{name[3:]}": PROGRAM for name in files}, "--update").stdout
    assert "1, ada and now bo" in said
    assert [(row["id"], row["points"]) for row in rows(tmp_path / "out").values()] == [("1", "2")]
    assert "as Moodle names" in grade(tmp_path, files, "--update", "--system", "moodle").stderr


def test_what_a_student_prints_reaches_the_page_whatever_its_characters(tmp_path):
    grade(tmp_path, {"ada.py": edited('"You win."', 'str(1 / 0 if 0 else int("\\ud800"))')})
    assert rows(tmp_path / "out")["ada"]["status"] == "marked"


def test_nothing_from_a_students_process_is_unpickled():
    """No module of the package imports a way to turn bytes into objects, in any form."""
    for path in (ROOT / "twentyone_widget").rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        imports = [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
        assert not re.search(r"pickle|marshal|shelve|multiprocessing", " ".join(imports)), path
