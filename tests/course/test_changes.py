"""House rules, from the value itself to lesson 08b."""

from itertools import product
from random import Random

import pytest

from tests.students import cell, last_function
from tests.support import buttons, shown
from twentyone_widget import HouseRules, check, play, solution
from twentyone_widget.behaviour import Conversation, mark_classic, mark_table
from twentyone_widget.cards import Deck
from twentyone_widget.checks import classic_games, game_under
from twentyone_widget.classic import Game
from twentyone_widget.classic.rules import deal
from twentyone_widget.running import run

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


@pytest.mark.slow
@pytest.mark.parametrize("rules", EVERY, ids=lambda rules: rules.changes or "standard")
def test_the_checks_agree_with_the_game_and_tell_every_variant_from_the_usual_one(rules):
    for case in classic_games(Random(1), rules):
        game = Game(*case.args, rules=rules)
        for answer in case.answers:
            moves = {"y": game.hit, "n": game.stand, "0": game.quit}
            if game.can_bet or game.can_hit:
                moves[answer]() if answer in moves else game.bet(int(answer))
        assert run(game_under(rules), *case.args, answers=case.answers).printed == game.transcript
    assert mark_classic(Conversation(game_under(rules)), rules).broken == []
    broken = {
        rule.id for rule in mark_classic(Conversation(game_under(HouseRules())), rules).broken
    }
    assert broken <= {"dealer", "soft", "tie"}
    assert bool(broken) == (rules != HouseRules())


def test_the_panel_states_the_rules_keeps_them_and_does_not_flag_what_they_make_right():
    mine = last_function("def outcome(player, dealer): return 'lose'")
    rules = HouseRules(ties="dealer")
    panel = play(deck=Deck.stacked("10 K 8 8"), rules=rules, using=[mine], coach=True)
    panel.deal_button.click()
    panel.stand_button.click()
    assert "You both have 18, and ties go to the dealer." in shown(panel)
    assert "stand on 18 was the better move" in shown(panel)
    assert "✗" not in shown(panel)
    buttons(panel)["New game"].click()
    buttons(panel)["Yes, new game"].click()
    assert "Ties go to the dealer." in shown(panel)


def test_the_old_game_fails_on_the_changed_rule_and_is_not_lectured_on_17():
    old = repr(solution("untangled")).replace("untangled", "soft_17")
    message = check(cell(old)["soft_17"]).message
    assert "the dealer still plays by the usual rule" in message
    assert "does it matter how a 17 is made" not in message


def test_check_remarks_on_a_helper_that_was_written_again():
    verdict = check(last_function("def is_bust(hand): return hand.value_ace1() > 21"))
    assert verdict
    assert "it does not call hand_value" in verdict.message


def test_a_table_game_that_only_deals_sees_its_progress():
    code = repr(solution("play_round")).split("    take_turns(names")[0]
    message = check(cell(code)["play_round"]).message
    assert "Rules kept so far: 2 of 10.\n✓ 2. Each player takes" in message


def changed(name, old, new):
    code = repr(solution(name))
    assert old in code
    return cell(code.replace(old, new))[name]


@pytest.mark.parametrize("name", ["soft_17", "dealer_wins_ties"])
def test_a_dealer_who_draws_on_a_soft_17_after_you_are_bust_fails(name):
    old = "if best_total(player) <= 21:"
    new = "if best_total(player) <= 21 or best_total(dealer) == 17 and dealer.value_ace1() == 7:"
    game = changed(name, old, new)
    assert not check(game)
    house = HouseRules(dealer_hits_soft=True, ties="push" if name == "soft_17" else "dealer")
    assert [rule.id for rule in mark_classic(Conversation(game), house).broken] == ["after-bust"]


@pytest.mark.parametrize("total", range(15, 20))
def test_each_soft_rule_is_tried_on_a_bust_player(total):
    busts_against = set()
    for case in classic_games(Random(1), HouseRules(total, dealer_hits_soft=True)):
        deck = Deck(*case.args)
        deck.shuffle()
        _, dealer = deal(deck)
        if case.answers[-2:] == ("y", "0") and "n" not in case.answers:
            busts_against.add((dealer.value_ace1(), dealer.value_ace11()))
    assert (total - 10, total) in busts_against


@pytest.mark.parametrize(
    "slip",
    [
        ("best_total(hand) > hand.value_ace1()", '"Ace" in [card.rank for card in hand]'),
        ("best_total(hand) < 17", "best_total(hand) <= 17"),
    ],
)
def test_drawing_on_a_hard_17_breaks_a_rule_that_says_to_stand(slip):
    game = changed("soft_17", *slip)
    assert not check(game)
    (rule,) = mark_classic(Conversation(game), HouseRules(dealer_hits_soft=True)).broken
    assert "stands on a 17 that is not soft" in rule.words


@pytest.mark.parametrize(
    "is_soft",
    [
        "hand.value_ace1() == 7 and len(hand) == 2",
        "hand.value_ace1() == 7 and len(hand) < 4",
        'hand.value_ace1() == 7 and hand[0].rank == "Ace"',
        'hand.value_ace1() == 7 or hand[-1].rank == "Ace"',
    ],
)
def test_a_dealer_who_is_wrong_only_on_a_rare_17_fails(is_soft):
    assert not check(changed("soft_17", "best_total(hand) > hand.value_ace1()", is_soft))


STUB = 'def show(totals):\n    """Print the totals."""\n'


def test_a_stub_without_a_body_does_not_hide_progress():
    code = repr(solution("play_round")).split("    take_turns(names")[0] + "    show(totals)\n"
    message = check(cell(STUB + code)["play_round"]).message
    assert "Write that one first" not in message
    assert "Still without a body: show.\nRules kept so far: 2 of 10." in message


@pytest.mark.parametrize("first", ["pass", "print('(dealing)')"])
def test_a_crash_in_the_table_game_comes_first_with_its_line(first):
    body = [first, "totals = []", "totals[0] = cards.pop(0)", "show(totals)"]
    code = "\n    ".join([f"{STUB}def play_round(cards):", *body])
    lines = check(last_function(code)).message.splitlines()
    assert "raised IndexError" in lines[0]
    assert lines[1:3] == ["Look at line 6, in play_round:", "    totals[0] = cards.pop(0)"]


def test_a_wrong_deal_is_described_truthfully():
    (rule,) = mark_table(changed("play_round", "card = cards.pop(0)", "card = cards.pop()")).broken
    assert rule.id == "deal"
    assert "Deal from the front of the list" in rule.judgement.message
    code = repr(solution("play_round")).split("    take_turns(names")[0]
    half = cell(code.replace('[" (hidden)", ""]', '[" (hidden)"]'))["play_round"]
    assert "It shows 3 of the deal's 6 cards" in mark_table(half).next_step


def test_no_one_wins_is_asked_for_its_spaces_and_not_for_a_reason():
    old = "  No one wins: there is no single best total of 21 or less."
    message = check(changed("play_round", old, "No one wins")).message
    assert "expected: ··No·one·wins\n" in message
    assert "has to start with two spaces" in message
