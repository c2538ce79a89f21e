"""A file gives the same result however it was saved, and however short it is."""

import pytest

from tests.students import PROGRAM
from tests.support import twentyone
from twentyone_widget.grading.assignment import read_assignment
from twentyone_widget.grading.reports.spreadsheet import read_csv
from twentyone_widget.student_code.reading import read_source
from twentyone_widget.support.files import decode_text

SAVED = {
    "UTF-8": lambda text: text.encode(),
    "UTF-8 with a BOM": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: f"\ufeff{text}".replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 BE": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "Windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
}
NOT_TEXT = "# あ、\nx = 1".encode("shift_jis")


@pytest.fixture(params=SAVED)
def save(request):
    return SAVED[request.param]


@pytest.mark.parametrize("form", ["?", "?\n", "Jos?", "# ?", "x='?'", f"{PROGRAM}# ?\n"], ids=len)
def test_one_letter_or_sign_comes_back_as_it_was(save, form):
    for letter in "éñüßÅøçÃ€£¿½\u2019\u201c\u2014":
        text = form.replace("?", letter)
        assert decode_text(save(text), "a file") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["", "李", "print('┌──┐♠🂡')", "# coding: cp1252\nx = 'é'"])
def test_unicode_is_never_taken_for_windows_1252(text, encoding):
    assert decode_text(text.encode(encoding), "a file") == text


def test_a_program(save, tmp_path):
    (tmp_path / "a.py").write_bytes(save("x = 'é'\n"))
    assert read_source(tmp_path / "a.py").cells[0].text == "x = 'é'\n"


def test_a_spreadsheet(save, tmp_path):
    (tmp_path / "a.csv").write_bytes(save("José,1,5\n"))
    assert [line.cells for line in read_csv(tmp_path / "a.csv")] == [["José", "1", "5"]]


def test_answers_to_the_console(save):
    typed = "10\né\nn\n0\n"
    assert (
        twentyone("play", 9, typed=save(typed)).stdout == twentyone("play", 9, typed=typed).stdout
    )


@pytest.mark.parametrize("read", [read_source, read_csv, read_assignment])
def test_any_other_encoding_is_named_with_the_fix(tmp_path, read):
    (tmp_path / "a.py").write_bytes(NOT_TEXT)
    with pytest.raises(ValueError, match=r"a\.py is not text in .* Save it again as UTF-8\."):
        read(tmp_path / "a.py")
