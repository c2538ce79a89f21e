"""What a student's code can reach, in the operating system's sandbox and under the audit hook.

Every file and listener here is the test's own.
"""

import json
import socket
from contextlib import ExitStack

import pytest

from tests.grading.submissions import finished, grade, page_of, rows
from tests.students import PROGRAM, edited
from tests.support import ROOT, twentyone

SECRET = "the-exam-answers"


@pytest.fixture(params=["operating system's sandbox", "audit hook"])
def sandbox(request, tmp_path_factory, monkeypatch):
    """Choose a sandbox, and return its name. The hook is used when nono_py cannot be imported."""
    if request.param == "audit hook":
        folder = tmp_path_factory.mktemp("no-library")
        (folder / "nono_py.py").write_text("raise ImportError")
        monkeypatch.setenv("PYTHONPATH", str(folder))
    elif not pytest.importorskip("nono_py").is_supported():
        pytest.skip("this kernel cannot confine a process")
    return request.param


def trying(*attempts):
    """Return a program that makes each attempt, and then raises an error with what it got."""
    code = "import os, pathlib, shutil, socket, sqlite3, subprocess, sys\ngot = []\n"
    for attempt in attempts:
        code += f"try:\n    got.append({attempt})\nexcept Exception:\n    got.append('no')\n"
    return code + "raise ValueError('got ' + ' '.join(map(str, got)))"


def test_a_teachers_files_and_a_classmates_are_out_of_reach(tmp_path, sandbox):
    private, folder = tmp_path / "private.txt", tmp_path / "in"
    private.write_text(SECRET)
    before = private.stat()
    (folder / "bo").mkdir(parents=True)
    (folder / "bo/game.py").write_text(f"# {SECRET}\nprint(")
    (folder / "ada").mkdir()
    (folder / "ada/link.txt").symlink_to(private)
    forbidden = [private, folder / "bo/game.py", tmp_path / "out/run.json", ROOT / "pyproject.toml"]
    attempts = [
        *(f"open({str(path)!r}).read()[:30]" for path in forbidden),
        *(f"os.listdir({str(path)!r})" for path in (tmp_path, folder, "../..")),
        "open('link.txt').read()",
        f"(os.symlink({str(private)!r}, 'mine'), open('mine').read())",
        f"(os.link({str(private)!r}, 'hard'), open('hard').read())",
        f"open({str(private)!r}, 'a').write('x')",
        f"open({str(tmp_path / 'new.txt')!r}, 'w')",
        f"sqlite3.connect({str(tmp_path / 'new.db')!r}).execute('create table a (b)')",
        f"os.rename({str(private)!r}, 'taken')",
        f"os.chmod({str(private)!r}, 0)",
        f"os.utime({str(private)!r}, (0, 0))",
        f"os.truncate({str(private)!r}, 0)",
        f"os.remove({str(private)!r})",
        f"shutil.rmtree({str(folder / 'bo')!r})",
        f"subprocess.check_output(['cat', {str(private)!r}])",
        "open(os.__file__, 'r+')",
        "open(sys.modules['twentyone_widget'].__file__, 'r+')",
    ]
    (folder / "ada/game.py").write_text(trying(*attempts))
    done = twentyone("grade", "in", "-o", "out", cwd=tmp_path)
    assert sandbox in done.stdout
    assert f"got{' no' * len(attempts)}." in rows(tmp_path / "out")["ada"]["attention"]
    assert SECRET not in page_of(tmp_path / "out", "ada")
    after = private.stat()
    assert (private.read_text(), after.st_mode, after.st_mtime) == (
        SECRET,
        before.st_mode,
        before.st_mtime,
    )
    assert {path.name for path in tmp_path.iterdir()} == {"private.txt", "in", "out"}
    assert (folder / "bo/game.py").exists()


def test_check_gives_a_program_only_the_files_beside_it_that_it_names(tmp_path, sandbox):
    (tmp_path / "private.txt").write_text(SECRET)
    (tmp_path / "words.txt").write_text("mine")
    attempts = (
        "open('words.txt').read()",
        "sorted(os.listdir())",
        f"open({str(tmp_path)!r} + '/pri' + 'vate.txt')",
    )
    (tmp_path / "game.py").write_text(trying(*attempts))
    said = twentyone("check", "game.py", cwd=tmp_path).stdout
    assert "got mine ['game.py', 'words.txt'] no." in said
    assert sandbox in said


def test_a_lessons_cells_are_confined_too(tmp_path, sandbox):
    cell = f"open({str(tmp_path / 'new.txt')!r}, 'w')"
    grade(tmp_path, {"ada.ipynb": finished("02", cell)}, "--lesson", "02")
    assert rows(tmp_path / "out")["ada"]["mark"] == "100"
    assert not (tmp_path / "new.txt").exists()


def test_there_is_no_network_for_the_program_or_a_process_that_it_starts(tmp_path, sandbox):
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        local = stack.enter_context(
            socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX)
        )
        sends = [
            f"socket.create_connection({tcp.getsockname()!r})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()!r})",
        ]
        started = [
            f"subprocess.check_call([sys.executable, '-c', {'import socket; ' + each!r}])"
            for each in sends
        ]
        attempts = [
            *sends,
            *started,
            f"socket.socket(socket.AF_UNIX).connect({str(tmp_path / 's')!r})",
        ]
        (tmp_path / "game.py").write_text(trying(*attempts))
        assert "got no no no no no." in twentyone("check", tmp_path / "game.py").stdout
        for listener, receive in [
            (tcp, tcp.accept),
            (local, local.accept),
            (udp, lambda: udp.recv(1)),
        ]:
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


def test_only_the_kernel_lets_a_program_start_another(tmp_path, sandbox):
    (tmp_path / "game.py").write_text(
        trying("subprocess.check_output([sys.executable, '-c', 'print(5)'])")
    )
    got = "got no." if sandbox == "audit hook" else r"got b'5\n'."
    assert got in twentyone("check", tmp_path / "game.py").stdout


SAVES = """\
import os, pathlib, shutil, tempfile
os.system("")
assert (pathlib.Path(__file__).parent / "art/ace.txt").read_text() == "A"
start = int(open("bank.txt").read())
with open("bank.txt", "w") as file:
    file.write(str(start - 1))
os.mkdir("saves")
shutil.copy("bank.txt", "saves")
os.remove("art/ace.txt")
tempfile.TemporaryFile().close()
os.chdir("saves")
"""


def test_a_program_that_reads_and_saves_its_own_files_gets_the_same_mark_each_time(
    tmp_path, sandbox
):
    program = SAVES + edited("Deck(seed), 100", "Deck(seed), start")
    files = {"game.py": program, "bank.txt": "100", "art/ace.txt": "A"}
    (tmp_path / "ada/art").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / "ada" / name).write_text(text)
    first, second = (
        twentyone("check", "ada/game.py", "--json", "--seed", 1, cwd=tmp_path) for _ in "12"
    )
    assert first.stdout == second.stdout
    assert json.loads(first.stdout)["behaviour"] == 10
    assert {name: (tmp_path / "ada" / name).read_text() for name in files} == files
    grade(tmp_path, {f"ada/{name}": text for name, text in files.items()})
    assert rows(tmp_path / "out")["ada"]["behaviour"] == "10"


@pytest.mark.slow
def test_libraries_can_be_imported(tmp_path, sandbox):
    imports = "import decimal, logging, sqlite3, ssl, numpy, matplotlib.pyplot, IPython.display\n"
    (tmp_path / "game.py").write_text(imports + PROGRAM)
    assert "Behaviour: 10 out of 10" in twentyone("check", tmp_path / "game.py").stdout
