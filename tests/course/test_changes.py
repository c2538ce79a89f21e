"""House rules, from the value itself to lesson 08b."""

import json
from dataclasses import asdict
from itertools import product

import pytest

from tests.grading.submissions import notebook
from tests.students import PROGRAM, cell, edited, last_function
from tests.support import buttons, shown
from tests.verdicts import marks_of, rules_that_are
from twentyone_widget import HouseRules, check, play, solution
from twentyone_widget.cards import Deck
from twentyone_widget.classic import Game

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


def under(rules):
    """A right program for these rules."""
    total = rules.dealer_stands_on
    draws = f"score(house) < {total}"
    if rules.dealer_hits_soft:
        draws = f"({draws} or score(house) == {total} > house.value_ace1())"
    tie = "push" if rules.ties == "push" else "lose"
    return edited("score(house) < 17", draws).replace('"push" if mine', f'"{tie}" if mine')


def settings_for(rules):
    lines = [f"{key} = {json.dumps(value)}" for key, value in asdict(rules).items()]
    return "\n".join(["[rules]", *lines])


@pytest.mark.slow
@pytest.mark.parametrize("rules", EVERY, ids=lambda rules: rules.changes or "standard")
def test_a_right_program_passes_under_every_variant_and_the_usual_one_does_not(rules):
    right = marks_of(under(rules), settings=settings_for(rules))
    assert (right["points"], right["behaviour"]) == (2, 10)
    broken = rules_that_are("broken", marks_of(PROGRAM, settings=settings_for(rules)))
    assert {*broken} <= {"dealer", "soft", "tie"}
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
    assert "the dealer still follows the old rule" in message
    assert "does it matter which cards make the 17" not in message


def test_check_remarks_on_a_helper_that_was_written_again():
    verdict = check(last_function("def is_bust(hand): return hand.value_ace1() > 21"))
    assert verdict
    assert "it does not call `hand_value`" in verdict.message


def test_a_table_game_that_only_deals_sees_its_progress():
    code = repr(solution("play_round")).split("    take_turns(names")[0]
    message = check(cell(code)["play_round"]).message
    assert "Rules kept so far: 2 of 10.\n✓ 2. Each player takes" in message


def edited_solution(name, old, new):
    code = repr(solution(name))
    assert old in code
    return code.replace(old, new)


def changed(name, old, new):
    return cell(edited_solution(name, old, new))[name]


def broken_rules(code, lesson):
    """Those that `twentyone check` finds in a notebook that holds only this code."""
    marks = marks_of(notebook(code, twentyone={"lesson": lesson}))
    return [rule for rule in marks["rules"] if rule["verdict"] == "broken"]


@pytest.mark.parametrize("name", ["soft_17", "dealer_wins_ties"])
def test_a_dealer_who_draws_on_a_soft_17_after_you_are_bust_fails(name):
    old = "if best_total(player) <= 21:"
    new = "if best_total(player) <= 21 or best_total(dealer) == 17 and dealer.value_ace1() == 7:"
    assert not check(changed(name, old, new))
    broken = broken_rules(edited_solution(name, old, new), "08b")
    assert [rule["name"] for rule in broken] == ["after-bust"]


@pytest.mark.slow
@pytest.mark.parametrize("total", range(15, 20))
def test_each_soft_rule_is_tried_on_a_bust_player(total):
    rules = HouseRules(total, dealer_hits_soft=True)
    on_soft = f"score(house) == {total} > house.value_ace1()"
    program = under(rules).replace("while score(me) <= limit and (", f"while {on_soft} or ALIVE (")
    program = program.replace("ALIVE", "score(me) <= limit and")
    assert marks_of(program, settings=settings_for(rules))["behaviour"] < 10


@pytest.mark.parametrize(
    "slip",
    [
        ("best_total(hand) > hand.value_ace1()", '"Ace" in [card.rank for card in hand]'),
        ("best_total(hand) < 17", "best_total(hand) <= 17"),
    ],
)
def test_drawing_on_a_hard_17_breaks_a_rule_that_says_to_stand(slip):
    assert not check(changed("soft_17", *slip))
    (rule,) = broken_rules(edited_solution("soft_17", *slip), "08b")
    assert "stands on a 17 that is not soft" in rule["rule"]


@pytest.mark.parametrize(
    "is_soft",
    [
        "hand.value_ace1() == 7 and len(hand) == 2",
        "hand.value_ace1() == 7 and len(hand) < 4",
        'hand.value_ace1() == 7 and hand[0].rank == "Ace"',
        'hand.value_ace1() == 7 and "Ace" in (hand[0].rank, hand[1].rank)',
        'hand.value_ace1() == 7 or hand[-1].rank == "Ace"',
    ],
)
def test_a_dealer_who_is_wrong_only_on_a_rare_17_fails(is_soft):
    assert not check(changed("soft_17", "best_total(hand) > hand.value_ace1()", is_soft))


STUB = 'def show(totals):\n    """Print the totals."""\n'


def test_a_stub_without_a_body_does_not_hide_progress():
    code = repr(solution("play_round")).split("    take_turns(names")[0] + "    show(totals)\n"
    message = check(cell(STUB + code)["play_round"]).message
    assert "which has no code yet" not in message
    assert "These have no body yet: `show`.\nRules kept so far: 2 of 10." in message


@pytest.mark.parametrize("first", ["pass", "print('(dealing)')"])
def test_a_crash_in_the_table_game_comes_first_with_its_line(first):
    body = [first, "totals = []", "totals[0] = cards.pop(0)", "show(totals)"]
    code = "\n    ".join([f"{STUB}def play_round(cards):", *body])
    lines = check(last_function(code)).message.splitlines()
    assert "stopped with the error IndexError" in lines[0]
    assert lines[1:3] == ["It stopped at line 6, in `play_round`:", "    totals[0] = cards.pop(0)"]


def test_a_wrong_deal_is_described_truthfully():
    code = edited_solution("play_round", "card = cards.pop(0)", "card = cards.pop()")
    (rule,) = broken_rules(code, "08")
    assert rule["name"] == "deal"
    assert "Deal from the front of the list" in rule["message"]
    code = repr(solution("play_round")).split("    take_turns(names")[0]
    half = marks_of(code.replace('[" (hidden)", ""]', '[" (hidden)"]'))
    assert "No round ended with a winner. This was the round:" in half["attention"][0]
    assert half["attention"][0].endswith("(hidden)")


def test_no_one_wins_is_asked_for_its_spaces_and_not_for_a_reason():
    old = "  No one wins: there is no single best total of 21 or less."
    message = check(changed("play_round", old, "No one wins")).message
    assert "expected: ··No·one·wins\n" in message
    assert "must start with two spaces" in message


def test_renaming_variables_is_no_part_of_the_change():
    old = repr(solution("untangled")).replace("untangled", "soft_17")
    check(cell(old)["soft_17"])
    renamed = (
        old.replace("bankroll", "money")
        .replace("deck", "cards")
        .replace("cards import", "deck import")
    )
    new = renamed.replace(
        "best_total(hand) < 17", "best_total(hand) < 17 + (hand.value_ace1() == 7)"
    )
    assert "The change is in 1 of your" in check(cell(new)["soft_17"]).message


def test_a_right_answer_is_told_what_its_design_would_lose():
    code = "def is_bust(hand):\n    global last\n    last = hand_value(hand)\n    return last > 21"
    verdict = check(last_function(code))
    assert verdict
    assert "But its design gets" in verdict.message


def test_a_failing_round_names_the_rule_that_it_breaks():
    message = check(changed("play_round", "< 17", "< 18")).message
    assert "Your program breaks at least one of these rules:\n? 4. " in message
