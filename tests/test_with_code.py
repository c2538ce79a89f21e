"""Backticks set code apart, in the same way on every page."""

import pytest

from twentyone_widget.support.display import Feedback, Heading, Table
from twentyone_widget.support.display.assets import with_code


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("Is `a < b`?", "Is <code>a &lt; b</code>?"),
        ("$1 or `$2`", "<span>$</span>1 or <code><span>$</span>2</code>"),
        ("It printed ` in `main`.", "It printed ` in `main`."),
        ("It printed `\nLook at `main`.", "It printed `\nLook at <code>main</code>."),
    ],
)
def test_pairs_of_backticks_become_code_and_dollars_stay_dollars(text, html):
    assert with_code(text) == html


def test_feedback_has_code_in_its_prose_but_leaves_a_block_of_code_alone():
    parts = [Heading("`a`"), "`b`\n    print('`c`')", Table("", ("", ""), [("`d`", "`e`")])]
    html = Feedback(parts).as_html()
    assert [name for name in "abcde" if f"<code>{name}</code>" in html] == [*"abde"]
