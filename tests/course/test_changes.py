"""House rules, from the value itself to lesson 08b."""

from itertools import product
from random import Random

import pytest

from tests.students import cell, last_function
from tests.support import buttons, shown
from twentyone_widget import HouseRules, check, play, solution
from twentyone_widget.cards import Deck
from twentyone_widget.checks import Program, classic_games
from twentyone_widget.classic import Game
from twentyone_widget.guard import run
from twentyone_widget.marks import mark_classic

EVERY = [HouseRules(*each) for each in product(range(15, 20), (False, True), ("push", "dealer"))]


@pytest.mark.parametrize(
    ("rules", "cards", "bankroll"),
    [
        (HouseRules(dealer_hits_soft=True), "10 A 8 6 2", 90),
        (HouseRules(dealer_hits_soft=True), "10 K 8 7 2", 110),
        (HouseRules(dealer_stands_on=15), "10 K 6 5 5", 110),
        (HouseRules(dealer_stands_on=19), "10 K 9 8 2", 90),
        (HouseRules(ties="dealer"), "10 K 8 8", 90),
    ],
)
def test_a_game_keeps_its_house_rules(rules, cards, bankroll):
    game = Game(deck=Deck.stacked(cards), rules=rules)
    game.bet(10)
    game.stand()
    assert game.bankroll == bankroll


@pytest.mark.parametrize(
    "bad",
    [{"dealer_stands_on": 20}, {"dealer_stands_on": "17"}, {"dealer_hits_soft": 1}, {"ties": []}],
)
def test_a_bad_rule_is_named(bad):
    with pytest.raises(ValueError, match=min(bad)):
        HouseRules(**bad)


@pytest.mark.parametrize("rules", EVERY, ids=lambda rules: rules.changes or "standard")
def test_the_checks_agree_with_the_game_and_tell_every_variant_from_the_usual_one(rules):
    for case in classic_games(Random(1), rules):
        game = Game(*case.args, rules=rules)
        for answer in case.answers:
            moves = {"y": game.hit, "n": game.stand, "0": game.quit}
            if game.can_bet or game.can_hit:
                moves[answer]() if answer in moves else game.bet(int(answer))
        assert run(Program(rules).main, *case.args, answers=case.answers).printed == game.transcript
    assert mark_classic(Program(rules).main, rules, own_work=False).broken == []
    broken = {rule.id for rule in mark_classic(Program().main, rules, own_work=False).broken}
    assert broken <= {"dealer", "soft", "tie"}
    assert bool(broken) == (rules != HouseRules())


def test_the_panel_states_the_rules_keeps_them_and_does_not_flag_what_they_make_right():
    mine = last_function("def outcome(player, dealer): return 'lose'")
    rules = HouseRules(ties="dealer")
    panel = play(deck=Deck.stacked("10 K 8 8"), rules=rules, using=[mine], coach=True)
    panel.deal_button.click()
    panel.stand_button.click()
    assert "You both have 18, and ties go to the dealer." in shown(panel)
    assert "I cannot advise" in shown(panel)
    assert "✗" not in shown(panel)
    buttons(panel)["New game"].click()
    buttons(panel)["Yes, new game"].click()
    assert "Ties go to the dealer." in shown(panel)


def test_the_old_game_fails_on_the_changed_rule_and_is_not_lectured_on_17():
    old = repr(solution("untangled")).replace("untangled", "soft_17")
    message = check(cell(old)["soft_17"]).message
    assert "✗ Not yet: The dealer draws on a soft 17." in message
    assert "It looks as if" not in message


def test_a_change_lists_the_functions_that_it_touched():
    before = cell(repr(solution("soft_17")))["soft_17"]
    after = cell(repr(solution("dealer_wins_ties")), soft_17=before)["dealer_wins_ties"]
    assert "touched 1 of your 10 functions:\n    winnings: edited" in check(after).message


def test_check_remarks_on_a_helper_that_was_written_again():
    verdict = check(last_function("def is_bust(hand): return hand.value_ace1() > 21"))
    assert verdict
    assert "it does not call hand_value" in verdict.message


def test_a_table_game_that_only_deals_sees_its_progress():
    code = repr(solution("play_round")).split("    take_turns(names")[0]
    message = check(cell(code)["play_round"]).message
    assert "Rules kept so far: 1 of 8.\n✓ Each player gets one card" in message
