"""Lesson 08c: each mistake in a class gets a true message, which points at the right line."""

import re

import pytest

from tests.students import cell
from twentyone_widget import check, solution

GAME = repr(solution("table_game"))
GIVEN = ["self.total += card", "self.dealer.deal(self.players)", "self.report(self.find_winner())"]


def checked(name, *edits):
    code = GAME
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in code
        code = code.replace(old, new, 1)
    return check(cell(code)[name])


def blamed(verdict):
    return re.findall(r"^Look at line \d+, in `\w+`:\n    (.*)", verdict.message, re.M)


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("Player", "self.total < 17", "total < 17", "write `self.total`"),
        ("Player", "def wants_card(self):", "def wants_card():", "must be `self`"),
        ("Player", 'input() == "y"', 'input == "y"', "does not call it"),
        ("Dealer", "player.take(self.draw())", "player.take(self.draw)", "does not call it"),
        ("Dealer", "player.take(self.draw())", "player.take(draw())", "write `self.draw`"),
        ("Dealer", "return random.choice", "card = random.choice", None),
        ("table_game", 'Game("Ada").play()', 'Game("Ada").play', "does not call it"),
        ("table_game", "if player.wants_card():", "if player.wants_card:", "does not call it"),
        ("table_game", "self.dealer.draw())", "self.dealer.draw)", "does not call it"),
        ("table_game", "self.play_round()", "play_round()", "write `self.play_round`"),
        ("table_game", "waiting = list(self.players)", "waiting = self.players", "not a copy"),
        ("table_game", "best = player.total", "best = player.score", "which has no `score`"),
    ],
)
def test_a_slip_in_a_method_is_named_with_its_line(name, old, new, words):
    verdict = checked(name, old, new)
    assert not verdict
    assert (words or "ends without a `return`") in verdict.message, verdict
    assert [new in line for line in blamed(verdict)] == ([True] if words else []), verdict
    assert not any(f"    {line}\n" in verdict.message for line in GIVEN), verdict


def test_a_list_that_all_objects_share_is_named():
    in_the_class = 'for one round."""', 'for one round."""\n    cards = []'
    used = "self.total += card", "self.cards.append(card); self.total = sum(self.cards)"
    verdict = checked("Player", *in_the_class, *used)
    assert (verdict.mistake, blamed(verdict)) == ("shared-by-all", ["cards = []"]), verdict


def test_a_value_that_is_lost_for_lack_of_self_is_named():
    verdict = checked("Player", "self.total += card", "total = self.total + card")
    assert blamed(verdict) == ["total = self.total + card"], verdict


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('return input() == "y"', "return input()", '`ada.wants_card()` is "y"'),
        ("return self.total < 17", "self.total < 17", "does not keep it"),
        ("self.total < 17", "self.total <= 17", "17 <= 17"),
        ("random.seed(seed)", "pass", "Begin it with `random.seed(seed)`"),
        ("random.seed(seed)", "random.seed(4)", "dealt the same cards"),
    ],
)
def test_the_whole_game_must_do_all_that_the_lesson_asks(old, new, words):
    verdict = checked("table_game", old, new)
    assert not verdict
    assert words in verdict.message, verdict


def test_a_broken_rule_comes_with_its_log():
    message = checked("table_game", "winner = None\n        return", "pass\n        return").message
    assert re.match(r"No one should win, but your program named.*This was round", message, re.S)


def test_the_first_check_says_which_methods_are_left():
    code = re.sub(r'(def (?:take_turns|find_winner|report)\(.*\n.*"""\n)(?: {8}.*\n)+', r"\1", GAME)
    message = check(cell(code)["table_game"]).message
    assert message.startswith("These have no body yet: `take_turns`, `find_winner`, `report`.\n"), (
        message
    )


def test_a_rare_crash_is_told_as_a_crash_and_names_no_rule():
    crash = "best = 0 * max(each.total for each in self.players if each.total <= 21)"
    message = checked("table_game", "best = 0", crash).message
    assert re.match(
        r"`table_game\(\d+\)` stopped with the error ValueError.*It stopped at"
        r".*what your program printed",
        message,
        re.S,
    )
    assert "rule" not in message.lower()
