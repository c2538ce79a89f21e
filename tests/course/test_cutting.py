import pytest

from tests.students import cell
from twentyone_widget import check, extract, solution
from twentyone_widget.course import editions

CALL = "bankroll = after_hand(bankroll, bet, won)"


def uncut(name):
    cells = ("".join(each["source"]) for each in editions.worked("06b")["cells"])
    source = next(text for text in cells if text.startswith(f"def long_{name}("))
    return source.partition("\n\n\n")[0].replace("long_", "") + "\n"


def checked(code, name="report_bets"):
    return check(cell(code)[name])


@pytest.mark.parametrize("lines", [(2, 4), (3, 4), (2, 5), (6, 9), (6, 10), (8, 9)])
def test_any_cut_of_one_job_passes(lines):
    verdict = checked(extract(cell(uncut("report_bets"))["report_bets"], *lines, "my_job").code)
    assert verdict, verdict
    assert "You cut out `my_job`." in verdict.message


@pytest.mark.parametrize("name", ["play_bets", "report_bets"])
def test_a_plain_copy_does_not_pass(name):
    verdict = checked(uncut(name), name)
    assert (verdict.passed, verdict.mistake) == (False, "not-cut")


def test_a_helper_that_changes_nothing_does_not_count():
    code = "def idle(bets):\n    return len(bets)\n" + uncut("report_bets") + "    idle(bets)\n"
    assert "does any of its work" in checked(code).message


@pytest.mark.parametrize(("lines", "words"), [((2, 10), "only one job"), ((2, 2), "no shorter")])
def test_moving_everything_or_one_line_is_no_cut(lines, words):
    verdict = checked(extract(cell(uncut("report_bets"))["report_bets"], *lines).code)
    assert not verdict
    assert words in verdict.message


def test_a_result_cannot_travel_in_a_global():
    code = extract(cell(uncut("report_bets"))["report_bets"], 2, 4).code.replace(
        "total = new_", "new_"
    )
    assert "global" in checked(code.replace("total = 0", "global total; total = 0")).message


@pytest.mark.parametrize(
    ("wrong", "printed"),
    [
        ("after_hand(bankroll, bet, won)", "100"),
        ("bankroll = after_hand(bet, bankroll, won)", "-90"),
    ],
)
def test_each_wrong_line_fails_and_shows_what_it_printed(wrong, printed):
    verdict = checked(solution("play_bets").text.replace(CALL, wrong), "play_bets")
    assert not verdict
    assert printed in verdict.message
