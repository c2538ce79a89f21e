import pytest

from twentyone_widget.grading.record import Record
from twentyone_widget.grading.reports import overrides_table, read_overrides, with_overrides

ROWS = [
    Record(1, "=Queen", "007"),
    Record(2, "Jack", "8"),
    Record(3, "Jack", "9"),
    Record(4, "0042", ""),
]


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "overrides.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode("cp1252"))
        return read_overrides(path, ROWS)

    return read


def test_a_missing_or_untouched_file_has_no_overrides(tmp_path, read):
    assert read_overrides(tmp_path / "none.csv", ROWS) == {}
    assert read(overrides_table(ROWS)) == {}
    assert len(overrides_table(ROWS).splitlines()) == 1 + len(ROWS)


@pytest.mark.parametrize("comment", ["=1", "- a\n\n- b", "'=x", "'tis", 'a;-b;\'+c, "d"', "é\t♠"])
def test_what_was_typed_survives_every_update(read, comment):
    typed = overrides = {1: (83.3333333, comment), 3: (0, ""), 4: (None, comment)}
    for _ in range(3):
        table = overrides_table(with_overrides(ROWS, overrides))
        overrides = read(table)
    assert overrides == typed
    assert b"\n=" not in table and b",=" not in table


def test_a_file_that_excel_saved_again_is_read(read):
    text = "student;id;mark;comment\r\n'=Queen;7;85,5;Très bien\r\n;;;\r\nJack;9;85%\r\n42;;1;\r\n"
    assert read(text) == {1: (85.5, "Très bien"), 3: (85, ""), 4: (1, "")}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Jack,8,101,", "0 to 100"),
        ("Jack,8,-1,", "0 to 100"),
        ("Jack,8,nan,", "0 to 100"),
        ("Jack,,50,", "2 students"),
        ("Joker,,,Good", "no student"),
        ("Joker,8,50,", "no student"),
        ("Jack,007,50,", "no student"),
        ("Jack,9,50,", "earlier line"),
        ("Jack,8,50,Good, but late", "would be lost"),
        ("Jack,8,,#NAME?", "formula"),
        ('Jack,8,,"Good', "quotation marks"),
    ],
)
def test_a_line_that_could_not_be_kept_is_refused_by_number(read, line, words):
    with pytest.raises(ValueError, match=f"line 3.*{words}"):
        read(f"student,id,mark,comment\nJack,9,1,\n{line}\n")


def test_a_name_that_excel_could_not_save_is_found_by_its_id(tmp_path):
    (tmp_path / "overrides.csv").write_text("student,id,mark,comment\n????,5,70,")
    assert read_overrides(tmp_path / "overrides.csv", [Record(1, "Дама", "5")]) == {1: (70, "")}
