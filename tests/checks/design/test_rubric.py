"""The table of deductions that the sheet prints, worked by hand on small programs."""

import pytest

from tests.students import examples
from twentyone_widget import review

RIGHT = dict(examples("programs.txt"))["00_right"]


def mark(tmp_path, code):
    (tmp_path / "game.py").write_text(code)
    return review(tmp_path / "game.py").score


def in_main(lines):
    """The right game, with these lines at the start of its main. That has 7 statements now."""
    return RIGHT.replace("def main(seed):\n", "def main(seed):\n" + "".join(lines))


@pytest.mark.parametrize(
    ("extra", "lost"), [(13, 0), (14, 1), (18, 1 + 2), (19, 2 + 2), (60, 3 + 2)]
)
def test_each_five_statements_past_twenty_cost_one_and_doing_most_costs_two(tmp_path, extra, lost):
    assert mark(tmp_path, in_main(["    seed = int(seed)\n"] * extra)) == 10 - lost


def test_prints_do_not_make_a_function_long(tmp_path):
    assert mark(tmp_path, in_main(["    print()\n"] * 50)) == 10


@pytest.mark.parametrize(("count", "lost"), [(1, 1), (3, 3), (6, 4)])
def test_each_global_variable_costs_one_up_to_four(tmp_path, count, lost):
    lines = [f"    global count_{n}\n    count_{n} = seed\n" for n in range(count)]
    assert mark(tmp_path, in_main(lines)) == 10 - lost


def test_each_cryptic_name_costs_one_and_pythons_own_names_are_free(tmp_path):
    code = RIGHT.replace("my_turn", "hp").replace("ask_stake", "gb")
    assert mark(tmp_path, code) == 8
    with_a_class = "class Chip:\n    def __str__(self):\n        return 'chip'\n"
    assert mark(tmp_path, with_a_class + in_main(["    str(Chip())\n"])) == 10
