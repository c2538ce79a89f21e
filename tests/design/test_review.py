import re

import pytest

from tests.students import PROGRAM, cell, examples, last_function
from tests.support import ROOT
from twentyone_widget import review

DESIGNS = examples("designs.txt")


def reviewed(tmp_path, code, encoding="utf-8"):
    (tmp_path / "game.py").write_bytes(code.encode(encoding))
    return review(tmp_path / "game.py")


def found(result):
    return {f"{finding.kind}@{finding.line}" for finding in result.findings}


@pytest.mark.parametrize(("label", "code"), DESIGNS, ids=[label for label, _ in DESIGNS])
def test_a_file_and_a_live_function_get_the_same_findings(tmp_path, label, code):
    expected = set(re.findall(r"\S+@\d+", label))
    assert found(reviewed(tmp_path, code)) == expected
    assert found(review(last_function(code))) == {e for e in expected if "top-level" not in e}


@pytest.mark.parametrize(
    "path",
    [
        "twentyone_widget/classic/rules.py",
        "notebooks/06_whole_game.ipynb",
        "twentyone_widget/supplied.py",
    ],
)
def test_our_own_answers_get_full_marks(path):
    result = review(ROOT / path)
    assert (result.score, result.findings) == (10, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_clean_program_gets_full_marks_however_it_is_saved(tmp_path, encoding):
    result = reviewed(tmp_path, f"# José\n{PROGRAM}".replace("\n", "\r\n"), encoding)
    assert (result.score, result.findings) == (10, [])


def test_a_file_is_not_run_and_without_a_function_gets_nothing(tmp_path):
    assert reviewed(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w')").score == 0
    assert not (tmp_path / "ran").exists()


def test_one_big_function_gets_four_at_most(tmp_path):
    body = "".join(f"    print(seed + {n})\n" for n in range(30))
    result = reviewed(tmp_path, f"def tiny(x):\n    return x\ndef main(seed):\n{body}")
    assert (result.score, found(result)) == (4, {"long-function@3"})


def test_parts_that_share_everything_through_globals_get_four_at_most(tmp_path):
    code = "def bet():\n    global stake\n    stake = 5\ndef pay():\n    print(stake)\n"
    assert reviewed(tmp_path, code + "def main():\n    bet()\n    pay()\n").score == 4


def test_the_chart_has_parameters_on_its_arrows():
    chart = review(cell(PROGRAM, __name__="game")["main"])._repr_markdown_()
    ids = {name: number for number, name in re.findall(r'(f\d+)\["(\w+)"\]', chart)}
    assert f'{ids["play_hand"]} -->|"mine, theirs"| {ids["judge"]}' in chart


def test_a_syntax_error_names_its_line(tmp_path):
    with pytest.raises(ValueError, match="line 2"):
        reviewed(tmp_path, "x = 1\ndef f(:\n")
