import pytest

from twentyone_widget.grading.intake.download import Entry
from twentyone_widget.grading.intake.roster import roster


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ("a_1_5_x.py a_1_5_x-2.py a_1_5_x-1.py", [("a", ["x-2.py"])]),
        ("a_1_5_x.py a_2_6_x.py", [("a", ["x.py"]), ("a", ["x.py"])]),
        ("a/part-2.py a/part-3.py b/x.py", [("a", ["part-3.py", "part-2.py"]), ("b", ["x.py"])]),
        ("week/a.py week/a-1.py x.csv", [("a", ["a.py"]), ("a-1", ["a-1.py"]), ("x", ["x.csv"])]),
        ("a/h_6_1_x.py b/h_6_1_x.py", [("a", ["h_6_1_x.py"]), ("b", ["h_6_1_x.py"])]),
        ("a_1_text.html a_1_5_x.py", [("a", ["x.py", "text.html"])]),
        ("s-1.py s-2.py", [("s-1", ["s-1.py"]), ("s-2", ["s-2.py"])]),
        ("h_6_1_a.py h_6_1_b.py", [("h_6_1_a", ["h_6_1_a.py"]), ("h_6_1_b", ["h_6_1_b.py"])]),
        ("A_B_7_assignsubmission_file_/x.py", [("A_B", ["x.py"])]),
    ],
)
def test_no_student_is_lost_and_the_latest_version_counts(paths, expected):
    students = roster([Entry(tuple(path.split("/")), 0, (), open) for path in paths.split()])
    assert [(each.name, [u.name for u in each.uploads]) for each in students] == expected
