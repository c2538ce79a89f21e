"""Plans that go on with an old value, and sound ones that look like them. All model-written."""

from textwrap import indent

import pytest

from tests.students import last_function
from twentyone_widget import check

TABLE = """
def deal(cards, names):
    "Rules 2, 3"
    return [8, 10, 19]
def go_round(cards, names, totals):
    "Rules 4-7"
    return {result}
def judge(totals):
    "Rule 8"
    return 1
def report(names, totals, winner, before=None):
    "Rules 9, 10"
def merge(old, new):
    old[:] = new
def plan_round(cards):
    "Rule 1"
    names = ["Manny", "Moe", "Jack"]
    totals = deal(cards, names)
"""
GO = "go_round(cards, names, totals)"
END = "winner = judge(totals)|report(names, totals, winner)"
NEW_END = END.replace("totals", "final_totals")
LIST = "[19, 20, 19]"


def verdict_on(stubs, body):
    """Each bar in the body starts a new line."""
    return check(last_function(stubs + indent(body.replace("|", "\n"), "    ")))


def test_the_message_names_both_variables_and_quotes_the_stale_line():
    message = verdict_on(TABLE.format(result=LIST), f"final_totals = {GO}|{END}").message
    assert "still uses totals after go_round has given the new totals" in message
    assert "That result is in final_totals" in message
    assert message.endswith("    winner = judge(totals)")


@pytest.mark.parametrize(
    ("result", "body"),
    [
        (LIST, f"final_totals = {GO}|{END}"),
        ("0", f"final_totals = {GO}|{END}"),
        (LIST, f"scores = {GO}|{END}"),
        (LIST, f"result = {GO}|{END}"),
        (LIST, f"after = {GO}|print(after)|{END}"),
        (LIST, f"totals2: list = {GO}|{END}"),
        (LIST, f"final_totals = list({GO})|{END}"),
        (f"cards, {LIST}", f"cards, final_totals = {GO}|{END}"),
        (LIST, f"final_totals = {GO}|winner = judge(final_totals)|report(names, totals, winner)"),
        (LIST, f"final = {GO}|winner = judge(final)|report(names, totals, winner)"),
        (LIST, f"final_totals = {GO}|winner = judge(totals)|report(names, final_totals, winner)"),
        (LIST, f"new = {GO}|winner = judge(totals)|totals = new|report(names, totals, winner)"),
        (LIST, f"final_totals = {GO}|report(names, totals, judge(final_totals))"),
        (LIST, f"after = {GO}|last = after|winner = judge(last)|report(names, totals, winner)"),
        (LIST, f"final_totals = {GO}|print(totals, final_totals)|{END}"),
        (LIST, f"while names:|  final_totals = {GO}|{NEW_END}"),
        (LIST, f"start = totals|totals = {GO}|winner = judge(start)|report(names, totals, winner)"),
    ],
)
def test_going_on_with_the_old_totals_fails(result, body):
    verdict = verdict_on(TABLE.format(result=result), body)
    assert verdict.mistake == "not-carried", verdict


@pytest.mark.parametrize(
    ("result", "body"),
    [
        (LIST, f"final_totals = {GO}|{NEW_END}"),
        (LIST, f"final_totals = {GO}|print(totals)|{NEW_END}"),
        (LIST, f"final_totals = {GO}|totals = final_totals|{END}"),
        (LIST, f"final_totals = {GO}|if final_totals:|  totals = final_totals|{END}"),
        (LIST, f"final_totals = {GO}|totals[:] = final_totals|{END}"),
        (LIST, f"final_totals = {GO}|merge(totals, final_totals)|{END}"),
        (LIST, f"new_totals = {GO}|for i, each in enumerate(new_totals):|  totals[i] = each|{END}"),
        (LIST, f"final_totals = {GO}|report(names, final_totals, judge(final_totals), totals)"),
        (LIST, f"while names:|  new_totals = {GO}|  totals = new_totals|{END}"),
        ("totals", f"final_totals = {GO}|{END}"),
        ("True", f"over = {GO}|{END}"),
        ("7", f"total = {GO}|{END}"),
        ("[True, True, True]", f"passed = {GO}|{END}"),
        ("[4, 5]", f"cards = {GO}|{END}"),
        (f"{LIST}, 'log'", f"totals, story = {GO}|{END}"),
    ],
)
def test_the_new_totals_may_get_there_in_any_way(result, body):
    verdict = verdict_on(TABLE.format(result=result), body)
    assert verdict, verdict


def test_one_players_new_total_must_get_into_the_list():
    stubs = TABLE.format(result="19").replace(GO, "go_round(cards, name, total)")
    turn = "for i in range(3):|  new_total = go_round(cards, names[i], totals[i])"
    assert verdict_on(stubs, f"{turn}|{END}").mistake == "not-carried"
    assert verdict_on(stubs, f"{turn}|  totals[i] = new_total|{END}")


def test_a_helper_may_not_return_the_old_value():
    helper = f"def turns(cards, names, totals):\n    new_totals = {GO}\n    return totals\n"
    stubs = TABLE.format(result=LIST).replace("def judge", f"{helper}def judge")
    body = f"totals = turns(cards, names, totals)|{END}"
    assert verdict_on(stubs, body).mistake == "not-carried"
    assert verdict_on(stubs.replace("return totals", "return new_totals"), body)


def test_the_top_function_may_not_print_the_old_value_for_its_own_rule():
    stubs = TABLE.format(result=LIST).replace("Rules 9, 10", "").replace("Rule 1", "Rules 1, 9, 10")
    body = f"final_totals = {GO}|print(judge(final_totals))|print(names, "
    assert verdict_on(stubs, f"{body}totals)").mistake == "not-carried"
    assert verdict_on(stubs, f"{body}final_totals)")


@pytest.mark.parametrize("name", ["players", "tally"])
def test_a_value_goes_stale_under_any_name(name):
    stubs = TABLE.format(result=LIST).replace("totals", name)
    assert not verdict_on(stubs, f"new_totals = {GO}|{END}".replace("totals", name))
    assert verdict_on(stubs, f"final_totals = {GO}|{NEW_END}".replace("totals", name))


def test_a_part_of_a_bundle_does_not_replace_it():
    stubs = TABLE.format(result=LIST).replace(GO, "go_round(cards, players)")
    stubs = stubs.replace("totals = deal", "players = deal")
    assert verdict_on(
        stubs, "after = go_round(cards, players)|report(names, players, judge(after))"
    )


CLASSIC = """
def get_bet(bankroll):
    "Rule 2"
    return 10
def deal():
    "Rules 1, 3"
    return "deck", "mine", "theirs"
def my_turn(deck, hand):
    "Rule 4"
    return {result}
def dealers_turn(deck, hand):
    "Rule 5"
    return {result}
def who_won(mine, theirs):
    "Rules 6-8"
    return "win"
def pay(bankroll, bet, outcome):
    "Rules 9-11"
    return 110
def plan_game():
    "Rule 12"
    bankroll = 100
    bet = get_bet(bankroll)
    while bankroll > 0:
        deck, my_hand, dealer_hand = deal()
"""


def verdict_on_classic(result, mine, theirs, judged, bet="bet"):
    steps = [
        f"{mine} = my_turn(deck, my_hand)",
        f"{theirs} = dealers_turn(deck, dealer_hand)",
        f"bankroll = pay(bankroll, bet, who_won({judged}))",
        f"{bet} = get_bet(bankroll)",
    ]
    return verdict_on(CLASSIC.format(result=result), "|".join(f"    {each}" for each in steps))


def test_one_hand_of_two_may_be_the_stale_one():
    verdict = verdict_on_classic("'a hand'", "my_hand", "last_hand", "my_hand, dealer_hand")
    assert "still uses dealer_hand after dealers_turn" in verdict.message
    assert verdict_on_classic("'a hand'", "my_hand", "last_hand", "my_hand, last_hand")


def test_a_turn_may_change_a_hand_in_place_and_return_its_score():
    assert verdict_on_classic("18", "my_score", "dealer_total", "my_hand, dealer_hand")


def test_a_new_bet_must_reach_the_next_round():
    verdict = verdict_on_classic("18", "me", "them", "me, them", bet="next_bet")
    assert "catches the result of get_bet in next_bet, but never passes that on" in verdict.message
