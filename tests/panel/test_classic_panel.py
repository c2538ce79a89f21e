from xml.etree import ElementTree

import ipywidgets
import pytest

from tests.support import buttons, enabled, log, parts, shown, state, twentyone
from twentyone_widget import play
from twentyone_widget.cards import Deck


def dealt(cards, **options):
    panel = play(deck=Deck.stacked(cards), **options)
    panel.deal_button.click()
    return panel


def test_only_legal_controls_are_enabled():
    panel = play(9)
    assert enabled(panel) == {"Deal", "Quit", "New game"}
    panel.deal_button.click()
    assert enabled(panel) == {"Hit", "Stand", "New game"}
    assert panel.bet_slider.disabled
    panel.stand_button.click()
    buttons(panel)["Quit"].click()
    assert panel.game.can_bet
    buttons(panel)["Yes, quit"].click()
    assert enabled(panel) == {"New game"}
    assert "You leave with $90." in shown(panel)


def test_an_illegal_click_is_ignored():
    panel = dealt("K 10 9 8")
    before = state(panel)
    panel.deal_button.click()
    buttons(panel)["Quit"].click()
    assert state(panel) == before


def test_the_hidden_card_is_nowhere_until_it_is_turned():
    def picture_and_words(panel):
        return shown(panel), log(panel), panel._repr_mimebundle_()["text/html"]

    one, other = dealt("2 10 3 Q:hearts 4"), dealt("2 10 3 7:spades 4")
    for panel in (one, other):
        panel.hit_button.click()
    assert picture_and_words(one) == picture_and_words(other)
    assert "Queen" not in state(one)
    one.stand_button.click()
    assert "Queen of hearts" in shown(one)


def test_totals_result_and_reason_are_in_words():
    panel = dealt("A 10 7 6 K")
    assert "soft 18" in shown(panel)
    panel.stand_button.click()
    assert "You win $10.</b> The dealer went bust with 26." in shown(panel)
    assert "Bankroll chart: from $100 to $110" in shown(panel)


def test_only_new_cards_move():
    panel = dealt("2 10 3 5 4 K")
    assert shown(panel).count("t21-new") == 4
    panel.hit_button.click()
    assert shown(panel).count("t21-new") == 1
    panel.stand_button.click()
    assert shown(panel).count("t21-new") == 2


def test_the_slider_follows_the_bankroll_until_the_money_is_gone():
    panel = play(deck=Deck.stacked("K 10 7 8 " * 3))
    seen = []
    panel.bet_slider.value = 40
    for _ in range(3):
        panel.deal_button.click()
        panel.stand_button.click()
        seen.append((panel.bet_slider.value, panel.bet_slider.max))
    assert seen[:2] == [(40, 60), (20, 20)]
    assert enabled(panel) == {"New game"}
    assert "out of money" in shown(panel)
    assert "t21-error" not in shown(panel)
    buttons(panel)["New game"].click()
    assert (panel.game.bankroll, panel.bet_slider.value, panel.bet_slider.max) == (100, 10, 100)


def test_a_picked_seed_is_shown_and_replays_in_the_console():
    panel = play(bankroll=100)
    for _ in range(3):
        panel.deal_button.click()
        panel.hit_button.click()
        panel.stand_button.click()
    assert f"seed {panel.game.seed}<" in shown(panel)
    replay = twentyone("play", panel.game.seed, typed=panel.game.inputs)
    assert replay.stdout == panel.game.transcript == log(panel)


def test_two_panels_share_nothing():
    one, other = play(9), play(9)
    before = state(other)
    one.bet_slider.value = 50
    one.deal_button.click()
    assert state(other) == before


def test_an_error_shows_in_the_panel_and_play_goes_on():
    panel = dealt("K 10 9 8")
    panel.hit_button.click()
    assert "stacked deck is empty" in shown(panel)
    panel.stand_button.click()
    assert panel.game.bankroll == 110
    assert "t21-error" not in shown(panel)


def test_the_log_keeps_the_newest_200_lines():
    panel = play(1, bankroll=10_000)
    for _ in range(100):
        panel.deal_button.click()
        panel.stand_button.click()
    assert log(panel).splitlines() == panel.game.transcript.splitlines()[-200:]


def test_the_saved_form_is_a_picture_of_the_table():
    picture = ElementTree.fromstring(dealt("A 10 7 6")._repr_mimebundle_()["image/svg+xml"])
    assert "Ace of clubs" in [each.get("aria-label") for each in picture.iter()]


def bet_typed(text):
    panel = play(9, bankroll=5000)
    (box,) = (part for part in parts(panel) if isinstance(part, ipywidgets.Text))
    box.value = text
    panel.deal_button.click()
    return panel


@pytest.mark.parametrize("text", ["2.5", "5.0", "7,5", "1e2", "-5", "", "1 0", "ten", "<b>"])
def test_a_bet_that_is_no_whole_number_is_refused_with_the_reason(text):
    panel = bet_typed(text)
    assert panel.game.inputs == ""
    assert "A bet is a whole number of dollars" in shown(panel)
    assert "<b>&#34;" not in shown(panel)


@pytest.mark.parametrize(("text", "typed"), [(" $25", "25"), ("1,000", "1000"), ("0", "0")])
def test_the_box_takes_what_the_console_takes(text, typed):
    assert bet_typed(text).game.inputs == f"{typed}\n"


def test_new_game_takes_a_second_press_and_any_other_move_calls_it_off():
    panel = dealt("K 10 9 8")
    game = panel.game
    buttons(panel)["New game"].click()
    panel.stand_button.click()
    buttons(panel)["New game"].click()
    assert panel.game is game
    buttons(panel)["Yes, new game"].click()
    assert (panel.game.bankroll, panel.game.inputs) == (100, "")


def test_the_panel_follows_moves_made_on_its_game():
    panel = play(9)
    panel.game.bet(10)
    assert enabled(panel) == {"Hit", "Stand", "New game"}
    panel.game.stand()
    assert "You lose $10." in shown(panel)
    assert log(panel) == panel.game.transcript


def test_a_face_down_card_shows_no_number():
    picture = ElementTree.fromstring(dealt("A 10 7 6")._repr_mimebundle_()["image/svg+xml"])
    (back,) = (each for each in picture.iter() if each.get("aria-label") == "face-down card")
    assert "".join(back.itertext()) == ""
