import io
import zipfile

import pytest

from tests.grading.submissions import finished
from tests.students import PROGRAM
from twentyone_widget.course.lesson import our_lesson
from twentyone_widget.grading.intake import (
    System,
    choose,
    lessons_in,
    read_download,
    stage,
    why_not_marked,
)

GAME = our_lesson("06")


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


@pytest.fixture
def staged(tmp_path):
    def staged(files):
        named = {f"ada_41_{n}_{name}": text for n, (name, text) in enumerate(files, start=1)}
        (tmp_path / "class.zip").write_bytes(zipped(named))
        (tmp_path / "stage").mkdir()
        with read_download(tmp_path / "class.zip", System.CANVAS) as found:
            (student,) = found.students
            return {path: each.name for path, each in stage(student, tmp_path / "stage").items()}

    return staged


@pytest.mark.parametrize("second", ["homework-1.ipynb", "homework.ipynb", "HOMEWORK.ipynb"])
def test_a_later_lesson_under_the_same_name_drops_nothing(staged, second):
    files = staged([("homework.ipynb", finished("02")), (second, finished("03"))])
    chosen = [choose(list(files), our_lesson(lesson), False)[0] for lesson in ("03", "02")]
    assert chosen == list(files)
    assert lessons_in(chosen) == {"02", "03"}


def test_the_newest_helper_is_the_one_imported(staged, tmp_path):
    files = staged([("game.py", PROGRAM), ("parts.py", "old = 1"), ("parts-1.py.txt", "new = 1")])
    assert (tmp_path / "stage/parts.py").read_text() == "new = 1"
    assert [path.read_text() for path in files] == ["new = 1", "old = 1", PROGRAM]


def test_an_inner_zip_keeps_its_folders_and_stays_inside(staged, tmp_path):
    inner = {
        "w/game.py": PROGRAM,
        "w/parts/a.py": "",
        "../../up.py": "",
        "C:/aux.py": "",
        "nul/b.py": "",
    }
    files = staged([("game.zip", zipped(inner))])
    paths = {path.relative_to(tmp_path / "stage").as_posix() for path in files}
    assert paths == {"w/game.py", "w/parts/a.py", "up.py", "C_/_aux.py", "_nul/b.py"}
    assert files[choose(list(files), GAME, True)[0]] == "game.zip/w/game.py"


def test_every_file_not_marked_has_its_reason(staged):
    files = staged(
        [
            ("old.ipynb", finished()),
            ("game.ipynb", finished()),
            ("game.py", "# In[1]:\ndef main(seed):\n    return 1"),
            ("early.ipynb", finished("02")),
            ("essay.pdf", "%PDF"),
            ("more.zip", "PK"),
        ]
    )
    assert why_not_marked(files, [choose(list(files), GAME, True)[0]], [GAME]) == [
        "Not marked: more.zip, as it is a zip that is damaged, is too large or holds no code.",
        "Not marked: essay.pdf, as it is not a .py or .ipynb file.",
        "Not marked: early.ipynb, as it is lesson 02.",
        "Not marked: game.py, as it is an export, and the notebook was marked.",
        "Not marked: old.ipynb, as a newer file for the same lesson was marked.",
    ]
