import re
from base64 import b64decode
from textwrap import dedent
from xml.etree import ElementTree

import pytest

from tests.grading.submissions import notebook, worked_cells
from tests.students import PROGRAM, cell, examples, last_function
from tests.support import ROOT, twentyone
from twentyone_widget import check, review

DESIGNS = examples("designs.txt")
TANGLED = next(code for code in worked_cells("07") if code.startswith("def tangled"))


def reviewed(tmp_path, code, encoding="utf-8"):
    (tmp_path / "game.py").write_bytes(code.encode(encoding))
    return review(tmp_path / "game.py")


def kinds_and_lines(result):
    return {f"{finding.kind}@{finding.line}" for finding in result.findings}


@pytest.mark.parametrize(("label", "code"), DESIGNS, ids=[label for label, _ in DESIGNS])
def test_a_file_and_a_live_function_get_the_same_findings(tmp_path, label, code):
    expected = set(re.findall(r"\S+@\d+", label))
    assert kinds_and_lines(reviewed(tmp_path, code)) == expected
    assert kinds_and_lines(review(last_function(code))) == (
        set() if "top-level" in label else expected
    )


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
def test_a_program_gets_the_same_review_however_it_is_saved(tmp_path, encoding):
    result = reviewed(tmp_path, f"# José\n{PROGRAM}".replace("\n", "\r\n"), encoding)
    assert repr(result) == repr(reviewed(tmp_path, f"#\n{PROGRAM}"))
    assert result.score >= 9


def test_a_file_is_not_run_and_without_a_function_gets_nothing(tmp_path):
    assert reviewed(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w')").score == 0
    assert not (tmp_path / "ran").exists()


def test_the_mark_only_falls_as_a_function_grows(tmp_path):
    def mark(length):
        body = "".join(f"    seed = tiny(seed) + {n}\n" for n in range(length))
        return reviewed(tmp_path, f"def tiny(x):\n    return x\ndef main(seed):\n{body}").score

    marks = [mark(length) for length in range(8, 60)]
    assert marks[0] >= 8
    assert marks[-1] <= 3
    assert marks == sorted(marks, reverse=True)


def test_the_chart_shows_what_goes_down_and_comes_back_with_methods_under_their_class(tmp_path):
    code = (
        "import random\nclass Pile:\n    def shuffle(self, times):\n"
        "        random.shuffle(self.cards)\n        return self.cards[:times]\n"
        "def main(seed):\n    print(Pile().shuffle(2))\n"
    )
    result = reviewed(tmp_path, code)
    assert repr(result).endswith(
        "    main(seed)  [see the advice]\n      Pile.shuffle(times) → result"
    )
    picture = b64decode(re.search(r"base64,([^\"]+)", result._repr_html_())[1])
    words = [element.text for element in ElementTree.fromstring(picture) if element.text]
    assert words == ["main", "↓ seed", "⚠", "Pile", "shuffle", "↓ times", "↑ result"]


def test_a_whole_game_loose_in_a_notebook_is_found(tmp_path):
    game = dedent(TANGLED.partition("\n")[2]).replace("return", "break")
    (tmp_path / "a.ipynb").write_text(notebook("def small(x): return x", game))
    assert review(tmp_path / "a.ipynb").score <= 3


def test_the_command_reads_a_program_in_two_files_as_one(tmp_path):
    (tmp_path / "parts.py").write_text(PROGRAM.split("if __name__")[0])
    (tmp_path / "game.py").write_text("import parts\nparts.main(9)")
    (tmp_path / "other.py").write_text("print(")
    printed = twentyone("review", "game.py", "parts.py", "other.py", cwd=tmp_path).stdout
    assert printed.count("out of 10") == 1
    assert "      main(seed)" in printed
    assert "other.py: Python cannot read line 1" in printed


def test_a_very_long_expression_is_read(tmp_path):
    words = " + ".join(["'a'"] * 350)
    assert reviewed(tmp_path, f"RULES = {words}\ndef rules():\n    return RULES").score == 10


# Cuts from `tangled`, in order. Each is a pattern, the call that replaces it, and the new def.
CUTS = [
    (
        r"(\w+) = (\w)\.value_ace11\(\)\n.*\n.*",
        r"\1 = best(\2)",
        "def best(h):\n    t = h.value_ace11()\n    if t > 21:\n        t = h.value_ace1()\n"
        "    return t",
    ),
    (r"(?s)b = -1.*?input\(\)\)", "b = ask(m)", "def ask(m):\n    {}\n    return b"),
    (
        r"(?s)d\.shuffle.*?show_one\(\)\)",
        "p, h = start(d)",
        "def start(d):\n    {}\n    return p, h",
    ),
    (
        r"(?s)pt = best\(p\).*?pt = best\(p\)",
        "pt = mine(d, p)",
        "def mine(d, p):\n    {}\n    return pt",
    ),
    (
        r"(?s)ht = best\(h\).*?ht = best\(h\)",
        "ht = theirs(d, h, pt)",
        "def theirs(d, h, pt):\n    {}\n    return ht",
    ),
    (
        r"(?s)if pt > 21 or.*m \+ b",
        "m = pay(pt, ht, m, b)",
        "def pay(pt, ht, m, b):\n    {}\n    return m",
    ),
]


@pytest.mark.parametrize("run", [False, True])
def test_each_extraction_from_tangled_raises_the_mark_or_leaves_it(run):
    code, helpers = TANGLED, ""
    marks = [review(cell(code)["tangled"], run=run).score]
    for pattern, call, helper in CUTS:
        helpers += helper.format(re.search(pattern, code)[0].replace("\n    ", "\n")) + "\n"
        code = re.sub(pattern, call, code)
        marks.append(review(cell(helpers + code)["tangled"], run=run).score)
    assert check(cell(helpers + code.replace("tangled", "untangled"))["untangled"])
    assert marks == sorted(marks)
    assert marks[0] <= 3
    assert len(set(marks)) >= 5


def test_a_syntax_error_names_its_line(tmp_path):
    with pytest.raises(ValueError, match="line 2"):
        reviewed(tmp_path, "x = 1\ndef f(:\n")


def test_a_global_comes_from_the_command_line_only_if_it_reads_argv(tmp_path):
    code = "import sys\nSEED = {}\ndef seed():\n    return SEED"
    assert kinds_and_lines(reviewed(tmp_path, code.format("sys.argv[1]"))) == {"global-state@4"}
    assert kinds_and_lines(reviewed(tmp_path, code.format("'no argv'"))) == set()


def test_a_variable_that_hides_one_of_pythons_functions_is_not_to_be_passed_in(tmp_path):
    code = "sum = 0\nsum = sum + 1\ndef low_total(values):\n    return sum(values)\nlow_total([])"
    (tmp_path / "a.py").write_text(code)
    assert "global-state" not in [finding.kind for finding in review(tmp_path / "a.py").findings]
