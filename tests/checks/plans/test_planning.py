import pickle

import pytest

from tests.students import cell, examples, last_function
from twentyone_widget import check, solution

SOUND = dict(examples("plans.txt"))
PLAN = SOUND["four steps that return"]
DEAL = "    totals = deal(cards, names)\n"
TURNS = "    totals = turns(cards, names, totals)\n"
JUDGE = "    winner = judge(totals)\n"


def result_for(plan, *edits, **names):
    for old, new in edits:
        assert old in plan
        plan = plan.replace(old, new)
    return check(last_function(plan, **names))


@pytest.mark.parametrize("label", SOUND)
def test_a_sound_plan_passes_in_any_design(label):
    result = result_for(SOUND[label])
    assert result, result


FAULTS = [
    ("no-owner", [("Rules 4-7", "Rules 4-6")], 'Rule 7 says: "The players take turns'),
    ("never-called", [(TURNS, "")], "`turns` is in charge of rules 4, 5, 6 and 7, but nothing"),
    ("no-stub", [("= judge(", "= jugde(")], "    winner = jugde(totals)"),
    ("two-owners", [("Rules 4-7", "Rules 3-7")], "rule 3, and so is `deal`"),
    (
        "unrelated-jobs",
        [("Rules 2, 3", "Rules 2, 3, 10"), ("Rules 9 and 10", "Rule 9")],
        "dealing (rule 2) and printing how it ended (rule 10)",
    ),
    ("not-given", [("turns(cards, names, totals)", "turns(cards, names)")], "totals for rule 4"),
    ("not-given", [("judge(totals)", "judge(cards)")], "    def judge(cards):"),
    ("not-given", [(", winner)", ")")], "`report` needs the winner for rule 9"),
    ("not-provided", [("    return 1\n", "")], "`judge` returns nothing"),
    ("not-provided", [("    return [19, 20, 19]\n", "")], "`plan_round` uses its result"),
    ("not-provided", [("winner = judge", "best = judge")], "passes `winner` to `report`"),
    ("not-caught", [("winner = judge", "judge")], "as in `winner = judge(totals)`"),
    ("not-caught", [("totals = turns", "turns")], "only changes a list"),
    ("wrong-order", [(DEAL + TURNS, TURNS + DEAL)], "passes `totals` to `turns` too early"),
    ("wrong-order", [(TURNS + JUDGE, JUDGE + TURNS)], "calls `judge` before `turns`"),
    ("wrong-arguments", [("= deal(cards, names)", "= deal(cards)")], "`def deal(cards, names)`"),
    (
        "wrong-arguments",
        [("= deal(cards, names)", "= deal(names, cards)")],
        "passes `names` to `deal`",
    ),
]


@pytest.mark.parametrize(("kind", "edits", "words"), FAULTS)
def test_each_fault_is_named(kind, edits, words):
    result = result_for(PLAN, *edits)
    assert (result.passed, result.mistake) == (False, kind), result
    assert words in result.message


def test_a_step_out_of_order_is_named_once():
    report = "    report(names, totals, winner)\n"
    message = result_for(PLAN, (JUDGE + report, report + JUDGE)).message
    assert message.count(report.strip()) == 1


def test_a_top_function_cannot_own_every_rule():
    plan = 'def plan_round(cards):\n    "Rules 1-10"\n    print(cards)'
    assert result_for(plan).mistake == "unrelated-jobs"


def test_a_variable_left_by_another_cell_provides_nothing():
    assert result_for(PLAN, ("winner = judge", "best = judge"), winner=1).mistake == "not-provided"


def test_a_plan_is_never_run(capsys):
    assert result_for(PLAN, (JUDGE, JUDGE + "    print('ran')\n    1 / 0\n"))
    assert capsys.readouterr().out == ""


def test_stubs_may_be_in_another_cell():
    stubs, start, top = PLAN.partition("def plan_round")
    assert result_for(start + top, **cell(stubs))


def test_the_result_marks_the_fault_on_its_chart_and_can_be_pickled():
    result = pickle.loads(pickle.dumps(result_for(PLAN, (", winner)", ")"))))
    assert "report(names, totals)  [finding 1]" in repr(result)
    assert "<img" in result._repr_html_()


@pytest.mark.parametrize(
    ("kind", "edits"),
    [
        ("unrelated-jobs", [("Rules 4 and 5", "Rules 4, 5, 7"), ("6, 7 and 8", "6, 8")]),
        ("not-caught", [("bankroll = pay", "pay")]),
        ("not-carried", [("    bankroll = 100\n", ""), ("bankroll = pay", "money = pay")]),
        ("not-given", [("take_turns(deck, hands)", "take_turns(hands)")]),
    ],
)
def test_the_classic_game_gets_the_same_feedback(kind, edits):
    assert result_for(repr(solution("plan_game")), *edits).mistake == kind


PAY = "money = pay(money, bet, outcome)"
NEXT = "\n        "


def result_with_money(*edits):
    plan = repr(solution("plan_game"))
    stubs, start, top = plan.partition("def plan_game")
    return result_for(stubs + start + top.replace("bankroll", "money"), *edits)


@pytest.mark.parametrize(
    ("kind", "edits", "words"),
    [
        ("not-caught", [("money = pay", "pay")], f"as in `{PAY}`"),
        ("not-carried", [("money = pay", "bankroll = pay")], f"as in `{PAY}`"),
        ("not-carried", [("money = pay", "new_money = pay")], f"as in `{PAY}`"),
        ("no-loop", [("while money", "if money")], "rule 12, but has no loop"),
        ("hidden-function", [("who_won", "outcome")], "hides the function `outcome`"),
    ],
)
def test_a_value_that_is_lost_is_named(kind, edits, words):
    result = result_with_money(*edits)
    assert result.mistake == kind, result
    assert words in result.message
    assert "nothing in the plan calls" not in result.message


@pytest.mark.parametrize(
    "payment",
    [
        PAY,
        f"new_{PAY}{NEXT}money = new_money",
        f"old_money = money{NEXT}money = pay(old_money, bet, outcome)",
        "money += pay(money, bet, outcome)",
        f"{PAY}{NEXT}if money == 0: money = 100",
    ],
)
def test_the_bankroll_may_reach_the_next_round_in_any_way(payment):
    result = result_with_money((PAY, payment))
    assert result, result


IN_PARTS = SOUND["a choice that is caught, and then tested"]


@pytest.mark.parametrize(
    ("kind", "edits"),
    [
        ("not-used", [("if choice:", "if names:")]),
        ("no-loop", [("while names:", "if names:")]),
    ],
)
def test_turns_in_parts_must_be_joined_up(kind, edits):
    assert result_for(IN_PARTS, *edits).mistake == kind


def test_a_number_that_may_be_a_count_is_never_a_fault():
    assert result_for(repr(solution("plan_game")), ("Rule 3.", "Rule 3, 2 cards each."))
    assert result_for(PLAN, ("Rules 2, 3.", "Rule 3, 2 cards each."))


def test_bare_numbers_cite_nothing_if_another_stub_claims_them():
    helper = 'def draw(cards):\n    "Take a card (1-10)."\n    return 5\ndef deal('
    assert result_for(PLAN, ("def deal(", helper), ("[8, 10, 19]", "[draw(cards), 10, 19]"))


def test_a_stub_that_nothing_calls_is_named_though_another_shares_one_of_its_rules():
    result = result_for(PLAN, (TURNS, ""), ("Rules 4-7", "Rules 3-7"))
    assert result.mistake == "never-called"
