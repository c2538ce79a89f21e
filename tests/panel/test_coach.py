import ipywidgets

from tests.support import parts, shown
from twentyone_widget import HouseRules, play
from twentyone_widget.cards import Deck


def dealt(cards, coach=True):
    panel = play(deck=Deck.stacked(cards), coach=coach)
    panel.deal_button.click()
    return panel


def test_the_coach_gives_the_odds_and_then_compares_the_two_moves():
    panel = dealt("10 K 6 9")
    assert "better move is to hit" in shown(panel)
    assert "standing loses 58.0¢ and hitting loses 54.0¢" in shown(panel)
    assert "go bust on the next card is 59%" in shown(panel)
    panel.stand_button.click()
    assert "stand on 16 was the worse move on average" in shown(panel)
    assert "standing loses 58.0¢ and hitting loses 54.0¢" in shown(panel)


def test_a_right_choice_is_called_better_on_average_even_when_it_busts():
    panel = dealt("10 K 6 9 Q")
    panel.hit_button.click()
    assert "hit on 16 was the better move on average" in shown(panel)
    assert "not about how this one hand ended" in shown(panel)


def test_the_coach_does_not_see_the_hidden_card():
    assert shown(dealt("10 K 6 A")) == shown(dealt("10 K 6 5"))


def test_the_switch_works_in_mid_hand():
    panel = dealt("10 K 6 9", coach=False)
    assert "Coach:" not in shown(panel)
    (switch,) = (part for part in parts(panel) if isinstance(part, ipywidgets.Checkbox))
    switch.value = True
    assert "better move is to hit" in shown(panel)


def test_a_hand_that_no_real_deck_deals_can_still_be_played():
    panel = dealt("A A A 9 A A")
    panel.hit_button.click()
    panel.hit_button.click()
    assert "cannot compare the moves for this hand" in shown(panel)
    panel.stand_button.click()
    assert panel.game.bankroll == 90


def test_the_coach_follows_house_rules_and_calls_a_soft_hand_soft():
    def coached(cards, **rules):
        panel = play(deck=Deck.stacked(cards), coach=True, rules=HouseRules(**rules))
        panel.deal_button.click()
        panel.stand_button.click()
        return shown(panel)

    assert "stand on soft 16 was the worse" in coached("A K 5 9")
    assert "stand on 17 was the better" in coached("10 8 7 9")
    assert "stand on 16 was the worse" in coached("10 8 6 K")
    assert "stand on 16 was the better" in coached("10 8 6 K", dealer_stands_on=18, ties="dealer")
