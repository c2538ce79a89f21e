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


def result_for(stubs, body):
    """Each bar in the body starts a new line."""
    return check(last_function(stubs + indent(body.replace("|", "\n"), "    ")))


def test_the_message_names_both_variables_and_quotes_the_call():
    message = result_for(TABLE.format(result=LIST), f"final_totals = {GO}|{END}").message
    assert "never uses `final_totals`, and continues with the old `totals`" in message
    assert message.endswith(f"    final_totals = {GO}")


@pytest.mark.parametrize(
    ("result", "body"),
    [
        (LIST, f"final_totals = {GO}|{END}"),
        (LIST, f"scores = {GO}|{END}"),
        (LIST, f"result = {GO}|{END}"),
        (LIST, f"final_totals = list({GO})|{END}"),
    ],
)
def test_going_on_with_the_old_totals_fails(result, body):
    check_result = result_for(TABLE.format(result=result), body)
    assert check_result.mistake == "not-carried", check_result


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
    check_result = result_for(TABLE.format(result=result), body)
    assert check_result, check_result


@pytest.mark.parametrize("name", ["players", "tally"])
def test_the_new_value_may_be_passed_on_under_any_name(name):
    stubs = TABLE.format(result=LIST).replace("totals", name)
    assert result_for(stubs, f"final_totals = {GO}|{NEW_END}".replace("totals", name))


def test_a_part_of_a_bundle_does_not_replace_it():
    stubs = TABLE.format(result=LIST).replace(GO, "go_round(cards, players)")
    stubs = stubs.replace("totals = deal", "players = deal")
    assert result_for(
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


def classic_result(result, player_variable, dealer_variable, judged):
    steps = [
        f"{player_variable} = my_turn(deck, my_hand)",
        f"{dealer_variable} = dealers_turn(deck, dealer_hand)",
        f"bankroll = pay(bankroll, bet, who_won({judged}))",
        "bet = get_bet(bankroll)",
    ]
    return result_for(CLASSIC.format(result=result), "|".join(f"    {step}" for step in steps))


def test_a_hand_may_come_back_under_a_new_name():
    assert classic_result("'a hand'", "my_hand", "last_hand", "my_hand, last_hand")


def test_a_turn_may_change_a_hand_in_place_and_return_its_score():
    assert classic_result("18", "my_score", "dealer_total", "my_hand, dealer_hand")
