import html

import pytest
from bs4 import BeautifulSoup

from tests.students import cell, last_function
from tests.support import enabled, shown
from twentyone_widget import play, supplied
from twentyone_widget.cards import Deck


def on(code, cards="K 10 7 6 3"):
    panel = play(deck=Deck.stacked(cards), using=[last_function(code)])
    panel.deal_button.click()
    return panel


def test_their_answer_decides_and_is_flagged_beside_the_right_one():
    panel = on("def outcome(a, b): return 'win'")
    panel.stand_button.click()
    assert panel.game.bankroll == 110
    text = html.unescape(shown(panel))
    assert 'outcome(Hand("K 7"), Hand("10 6 3")) → "win"<b> ✗ the rules say "lose"' in text
    assert "<b>Your functions:</b> <code>outcome<" in text
    assert "card_value, hand_value, is_bust, dealer_should_hit, settle" in text


def test_no_call_gives_the_hidden_card_away():
    code = "def card_value(card): return 5"
    assert shown(on(code, "K 10 7 6")) == shown(on(code, "K 10 7 A"))
    assert "(cards: 5 + 5)" in shown(on(code))


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return 1 / 0", "ZeroDivisionError"),
        ("while True: pass", "too long"),
        ("player.add(Card('2')); return 'win'", "left the hand"),
        ("return 'draw'", "The result must be"),
        ("print('win')", "Your function prints"),
    ],
)
def test_a_function_that_fails_leaves_the_game_as_it_was(body, said):
    panel = on(f"def outcome(player, dealer):\n    {body}")
    before = panel.game.transcript
    panel.stand_button.click()
    text = BeautifulSoup(shown(panel), "html.parser").text
    assert said in text
    assert "in outcome" in text
    assert (panel.game.transcript, enabled(panel)) == (before, {"Hit", "Stand", "New game"})
    panel.hit_button.click()
    assert "King:clubs  7:clubs  3:clubs" in panel.game.transcript


def test_code_in_an_error_is_set_as_code():
    panel = on("def is_bust(hand): ...")
    assert "<code>is_bust</code> has no body yet." in shown(panel)


def test_a_failed_deal_does_not_use_up_a_shuffle():
    code = (
        "tries = []\ndef is_bust(hand):\n    tries.append(1)\n    return 1 / (len(tries) - 1) > 9"
    )
    panel = play(9, using=[last_function(code)])
    panel.deal_button.click()
    assert panel.game.inputs == ""
    panel.deal_button.click()
    assert "You have: 2:clubs  4:diamonds" in panel.game.transcript


def test_another_function_is_refused_by_name():
    with pytest.raises(ValueError, match="cannot use `ask_bet`"):
        play(using=[supplied.ask_bet])


def test_a_corrected_function_takes_over_and_the_undone_calls_are_not_listed():
    names = cell("def outcome(a, b): return 1 / 0\ndef dealer_should_hit(h): return len(h) < 3")
    using = [names["outcome"], names["dealer_should_hit"]]
    panel = play(deck=Deck.stacked("K 10 7 6 3"), using=using)
    panel.deal_button.click()
    panel.stand_button.click()
    exec("def outcome(a, b): return 'lose'", names)
    panel.stand_button.click()
    assert panel.game.bankroll == 90
    assert shown(panel).count("dealer_should_hit(") == 2
