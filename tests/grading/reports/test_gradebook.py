import csv
import html
import io
import re
from itertools import count

import pytest

from tests.grading.submissions import grade

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Twenty-one (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,12.50,(read only)
"Hearts, Quéen",101,007,q,A,9.50,,95.00
"Spades, Jack",102,008,j,A,3.00,4.00,30.00
"Clubs, King",103,009,k,A,EX,EX,
"Diamonds, Ace",104,010,a,A,1.00,6.00,10.00
"Student, Test",999,,t,A,,,
"""
MOODLE = """\
Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),\
Feedback comments
Participant 11,Quéen Hearts,Submitted,,20.00,Yes,-,Seen.
Participant 12,Jack Spades,Submitted,4.00,20.00,Yes,"Monday, 5 January 2026, 9:00 AM",
Participant 13,King Clubs,Submitted,5.00,20.00,No,-,
"""


FILE_NAMES = {
    "Canvas": "{name}_{id}_9_essay.pdf",
    "Moodle": "{name}_{id}_assignsubmission_file_/essay.pdf",
    "plain": "{name}.pdf",
}


def row(name, id_, mark=80, comment="", file=None):
    """A student who hands in an essay, so that their only mark is the one that we type."""
    return {"name": name, "id": id_, "mark": mark, "comment": comment, "file": file}


@pytest.fixture
def fill(tmp_path):
    runs = count()

    def fill(content, rows, system="Canvas", column="twenty-one"):
        (folder := tmp_path / str(next(runs))).mkdir()
        (folder / "export.csv").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        files = {each["file"] or FILE_NAMES[system].format(**each): "%PDF" for each in rows}
        grade(folder, files or {"a.pdf": "%PDF"})
        with (folder / "out/overrides.csv").open("w", encoding="utf-8", newline="") as file:
            lines = [[each[key] for key in ("name", "id", "mark", "comment")] for each in rows]
            csv.writer(file).writerows([["student", "id", "mark", "comment"], *lines])
        flags = ["--update", "--gradebook", "export.csv", *(["--column", column] if column else [])]
        done = grade(folder, files or {"a.pdf": "%PDF"}, *flags)
        if done.returncode:
            raise ValueError(done.stderr)
        table = (folder / "out/gradebook.csv").read_text("utf-8-sig")
        return list(csv.reader(io.StringIO(table))), re.sub(r"--seed \d+", "", done.stdout)

    return fill


def canvas_imports(lines):
    """Each score that Canvas would set, by user and assignment. A blank would clear one."""
    head, *rest = lines
    assert len(head) > 3 and "Student" in head[0] and "ID" in head[1]
    first = {"SIS Login ID": 4, "SIS User ID": 5}.get(head[2], 3)
    assert "Section" in head[first - 1]
    return {
        (line[1], re.fullmatch(r".* \((\d+)\)", title)[1]): score
        for line in rest
        if "Points Possible" not in line[0]
        for title, score in zip(head[first:], line[first:], strict=True)
    }


def moodle_imports(lines, grade="Grade", maximum=20):
    head, *rest = lines
    assert {"Identifier", grade, "Last modified (grade)"} <= set(head)
    records = [dict(zip(head, line, strict=True)) for line in rest]
    return {
        each["Identifier"].removeprefix("Participant "): float(each[grade])
        for each in records
        if each[grade] and 0 <= float(each[grade]) <= maximum
    }


def test_canvas_gets_the_scaled_marks_and_nothing_else(fill):
    rows = [row("heartsquéen", "101"), row("spadesjack", "102", None), row("clubsking", "103")]
    lines, remarks = fill(CANVAS, [*rows, row("joker", "555")])
    assert canvas_imports(lines) == {("101", "8"): "10"}
    assert lines[1][-1] == "12.5"
    assert "listed next (1): Diamonds, Ace." in remarks
    for words in ["joker (555)", "Clubs, King (excused)", "no mark yet (1): Spades, Jack"]:
        assert words in remarks


def test_an_override_of_zero_replaces_a_mark_and_says_so(fill):
    lines, remarks = fill(CANVAS, [row("spadesjack", "102", mark=0)])
    assert canvas_imports(lines) == {("102", "8"): "0"}
    assert "Spades, Jack, from 4.00 to 0" in remarks


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("separator", "top"), [(";", ""), ("\t", ""), (";", "sep=;\r\n")])
def test_a_file_that_excel_saved_again_gives_the_same(fill, encoding, separator, top):
    file = io.StringIO()
    for line in csv.reader(io.StringIO(CANVAS)):
        cells = [cell.replace(".", ",") for cell in line]
        csv.writer(file, delimiter=separator).writerows([cells, [""] * 8])
    rows = [row("heartsquéen", "101")]
    assert fill((top + file.getvalue()).encode(encoding), rows) == fill(CANVAS, rows)


@pytest.mark.parametrize(
    ("content", "column", "words"),
    [
        (CANVAS, None, '--column: "Quiz (7)", "Twenty-one (8)"'),
        (CANVAS, "Current Score", 'no assignments are called "Current Score"'),
        (CANVAS.replace("Quiz", "Twenty-one"), "Twenty-one", "2 assignments"),
        (CANVAS.replace("12.50", "0"), "8", "is out of 0"),
        (CANVAS.replace("12.50", "1.000"), "8", "can be read in two ways"),
        (CANVAS.replace("102", "1.02E+15"), "8", "line 5"),
        (CANVAS.replace("102", "101"), "8", "lines 4 and 5"),
        (MOODLE.replace("20.00", "Pass"), None, "grade type to Point"),
        (MOODLE, "Status", '--column: "Grade"'),
        (b"PK\x03\x04", None, "Save As"),
        ("a,b,c\n1,2,3", None, "columns are: a, b, c"),
        ("", None, "no headings"),
    ],
)
def test_a_file_that_cannot_be_filled_in_is_refused(fill, content, column, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        fill(content, [], column=column)


def test_a_name_matches_only_when_it_is_unique_on_both_sides(fill):
    twins = CANVAS.replace("Clubs, King", "Diamonds, Ace")
    names = ["queen_hearts", "Jack Spades", "spades-jack", "ace diamonds"]
    lines, _ = fill(twins, [row(name, "") for name in names], "plain")
    assert canvas_imports(lines) == {("101", "8"): "10"}


def test_an_id_that_is_not_a_canvas_users_matches_no_one(fill):
    anonymous = row("anon_101", "101", file="LATE_anon_101_9_essay.pdf")
    assert canvas_imports(fill(CANVAS, [anonymous])[0]) == {}
    assert canvas_imports(fill(CANVAS, [row("joker", "101")], "Moodle")[0]) == {}


def test_a_canvas_group_is_pointed_out(fill):
    assert "team_1 to Hearts, Quéen" in fill(CANVAS, [row("team_1", "101")])[1]


def test_moodle_gets_marks_and_comments_but_not_a_groups_or_a_locked_one(fill):
    rows = [row("Quéen Hearts", "11", comment="a < b"), row("Team", "12"), row("King Clubs", "13")]
    lines, remarks = fill(MOODLE, rows, "Moodle", None)
    assert moodle_imports(lines) == {"11": 16}
    assert lines[1][-1] == "Seen.<p>a &lt; b</p>"
    assert "Team (12)" in remarks and "King Clubs (locked)" in remarks


@pytest.mark.parametrize("comment", ["OK", "👍", "Looks", "a < b\nc"])
def test_a_comment_reaches_moodle_once_however_short_it_is(fill, comment):
    rows = [row("Quéen Hearts", "11", comment=comment)]
    first = fill(MOODLE.replace("Seen.", "Looks good."), rows, "Moodle", None)[0][1][-1]
    assert re.findall("<p>(.*?)</p>", first) == html.escape(comment).splitlines()
    assert fill(MOODLE.replace("Seen.", first), rows, "Moodle", None)[0][1][-1] == first


@pytest.mark.parametrize("name", ["Jack Spades", "Team-Jack Spades", "Participant"])
def test_a_translated_worksheet_is_read_by_its_shape(fill, name):
    german = MOODLE.replace("Grade,Maximum Grade", "Bewertung,Bestwertung")
    lines, _ = fill(german, [row(name, "12", 100)], "Moodle", None)
    assert moodle_imports(lines, "Bewertung") == {"12": 20}
    assert lines[1][-1] == "Monday, 5 January 2026, 9:00 AM"


def test_canvas_columns_may_have_been_moved(fill):
    file = io.StringIO()
    csv.writer(file).writerows(line[::-1] for line in csv.reader(io.StringIO(CANVAS)))
    rows = [row("heartsquéen", "101")]
    assert fill(file.getvalue(), rows) == fill(CANVAS, rows)
