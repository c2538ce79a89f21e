"""What a student is told: the cause and its line where they are known, and otherwise no guess."""

import re

import pytest

from tests.students import PROGRAM, cell, examples
from twentyone_widget import check, solution


def check_edited(name, *edits, **names):
    """Check a worked answer after some edits, which are given as old and new text in turn."""
    code = repr(solution(name))
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in code
        code = code.replace(old, new, 1)
    return check(cell(code, **names)[name])


# The exercise, an edit to its worked answer, and the id. The edited line must be the one shown.
EDITS = [
    ("dealer_turn", "dealer_should_hit(hand):", "dealer_should_hit:", "not-called"),
    ("play_hand", "if not is_bust(player):", "if not is_bust:", "not-called"),
    ("play_hand", "player_turn(deck, player)", "player_turn(player, deck)", "argument-order"),
    ("play_hand", "outcome(player, dealer)", "outcome(dealer, player)", "argument-order"),
    ("play_hand", "player_turn(deck, player)", "player = player_turn(deck, player)", "none-caught"),
    ("play_hand", "dealer_turn(deck, dealer)", "dealer_turn(dealer)", "argument-count"),
    ("hand_value", "card_value(card)", "card_value(card.rank)", "argument-kind"),
    ("main", "bankroll = settle(bankroll, bet,", "settle(bankroll, bet,", "result-dropped"),
    ("main", "Deck(seed)", "Deck(9)", "fixed-seed"),
    ("main", "play_hand(deck)", "play_hand(Deck(seed))", "new-deck"),
    ("player_turn", "wants_card():", 'wants_card() == "y":', "never-equal"),
    ("is_bust", "hand_value(hand)", "math.floor(hand_value(hand))", "missing-import"),
    ("is_bust", "hand_value(hand)", "hand.hand_value()", "not-a-method"),
    ("settle", '== "lose"', '== "loss"', "no-such-word"),
    ("settle", '== "win"', "== win", "needs-quotes"),
    ("card_value", 'in ["Jack", "Queen", "King"]', '== "Jack" or "Queen"', "or-is-always-true"),
    ("untangled", "if bet == 0:", "if amount == 0:", "others-local"),
]


@pytest.mark.parametrize(("name", "old", "new", "mistake"), EDITS)
def test_a_mistake_is_named_with_the_line_that_caused_it(name, old, new, mistake):
    result = check_edited(name, old, new)
    assert result.mistake == mistake, result
    assert new in result.message.rpartition("Look at ")[2].splitlines()[1], result
    assert "\nThis is what ran" in result.message


@pytest.mark.parametrize(
    ("name", "edits", "phrase"),
    [
        ("untangled", ["    return bet\n", ""], "`get_bet` has no `return` with a value"),
        ("hand_value", ["card_value(card)", "card"], "`card` is a card, and not a number"),
        (
            "deal",
            ["    player = Hand()\n", "", "def", "player = Hand()\ndef"],
            "`player` is a global",
        ),
        ("play_hand", ["That's", "That\u2019s"], "curly apostrophe"),
        ("play_hand", ["You win", "You\xa0win"], "no-break space"),
        ("dealer_turn", ["takes another", "takes  another"], f"\n{' ' * 26}^\n"),
        (
            "untangled",
            ['print("Do you', 'answer = input("Do you', "input() !=", "answer !="],
            "input(question)",
        ),
    ],
)
def test_the_message_says_what_to_look_for(name, edits, phrase):
    assert phrase in check_edited(name, *edits).message


def test_hands_that_are_compared_are_shown_with_their_suits():
    code = """def outcome(player, dealer):
    if player == dealer:
        return "push"
    return "lose" if is_bust(player) or hand_value(player) <= hand_value(dealer) < 22 else "win"
"""
    message = check(cell(code)["outcome"]).message
    left, right = re.search(r"# (Hand.*) == (Hand.*) gives False", message).groups()
    assert eval(f"{left} != {right}", cell(""))


def test_a_return_under_an_else_is_not_said_to_be_under_the_elif():
    code = """def settle(bankroll, bet, result):
    if result == "win":
        bankroll += bet
    elif result == "lose":
        bankroll -= bet
    else:
        print("Push")
        return bankroll
"""
    assert "It is indented under an `else`" in check(cell(code)["settle"]).message


def test_a_helper_that_returns_none_on_purpose_is_not_said_to_lack_a_return():
    code = """def too_high(hand):
    if hand_value(hand) > 20:
        return hand_value(hand)
    return None
def is_bust(hand):
    return too_high(hand) > 21
"""
    assert "must reach a `return`" not in check(cell(code)["is_bust"]).message
    forgotten = code.replace("    return None\n", "")
    assert "must reach a `return`" in check(cell(forgotten)["is_bust"]).message


def test_a_missing_f_is_found_in_a_method_and_never_in_a_printed_set():
    assert check_edited("Player", 'f"You have', '"You have').mistake == "missing-f"
    printed_set = check_edited("dealer_turn", '"Dealer takes another card."', "{len(hand), 0}")
    assert printed_set.mistake == "wrong-transcript"


def test_the_result_of_any_method_of_text_must_be_kept():
    code = """def card_value(card):
    rank = card.rank
    rank.replace("Ace", "1")
    return 10 if rank in ["Jack", "Queen", "King"] else int(rank) if rank.isdigit() else 0
"""
    assert check(cell(code)["card_value"]).mistake == "result-dropped"


@pytest.mark.parametrize("fits", ["total + 11 <= 21", "total <= 11"])
def test_adding_11_for_an_ace_that_was_counted_is_a_known_mistake(fits):
    code = f"""def hand_value(hand):
    total = hand.value_ace1()
    has_ace = "Ace" in [card.rank for card in hand]
    return total + 11 if has_ace and {fits} else total
"""
    assert check(cell(code)["hand_value"]).mistake == "ace-counts-12"


def test_only_an_error_of_int_is_blamed_on_int():
    assert "`int()` can only" in check_edited("card_value", "Jack", "jack").message
    assert "`int()`" not in check_edited("card_value", "Jack", "jack", "int(", "float(").message


def test_a_dict_is_shown_in_the_students_order():
    code = "def is_bust(hand):\n    words = {'yes': True, 'no': False}\n    return words['no']"
    assert "words is {'yes': True, 'no': False}" in check(cell(code)["is_bust"]).message


def test_a_long_run_shows_the_line_that_called_a_helper_and_the_helper_once():
    code = PROGRAM.replace("judge(score(me), score(house))", "judge(score(house), score(me))")
    table = check(cell(code, __name__="game")["main"]).message.partition("This is what ran")[2]
    assert "result = judge(score(house), score(me))" in table
    assert table.count("return total") == 1


def test_an_earlier_exercise_that_has_not_run_is_asked_for():
    names = cell(repr(solution("is_bust")))
    del names["hand_value"]
    assert check(names["is_bust"]).mistake == "cell-not-run"


@pytest.mark.parametrize(
    ("slip", "mistake"),
    [
        ("most", "unknown-name"),
        ("math.floor(21)", "missing-import"),
        ("limit()", "not-a-function"),
        ("hand_value(hand)", "missing-import"),
    ],
)
def test_advice_speaks_of_cells_only_for_a_line_in_a_cell(tmp_path, slip, mistake):
    code = f"limit = 21\ndef is_bust(hand):\n    return len(hand) > {slip}\n"
    in_a_cell = cell(code)
    del in_a_cell["hand_value"]
    assert "cell" in check(in_a_cell["is_bust"]).message
    (tmp_path / "scoring.py").write_text(code)
    in_a_file = {}
    exec(compile(code, tmp_path / "scoring.py", "exec"), in_a_file)
    result = check(in_a_file["is_bust"])
    assert result.mistake == mistake
    assert "cell" not in result.message


def test_a_variable_that_has_an_earlier_exercises_name_is_not_taken_for_that_function():
    names = cell(
        "def settle(bankroll, bet, result):\n    return bankroll if outcome == 'push' else 0"
    )
    del names["outcome"]
    assert "only these variables: `bankroll`, `bet`, `result`" in check(names["settle"]).message


def test_a_wrong_helper_inside_a_comprehension_is_blamed():
    code = "def card_value(c): return 5\ndef hand_value(h): return sum([card_value(c) for c in h])"
    message = check(cell(code + " + h.value_ace11() - h.value_ace1()")["hand_value"]).message
    assert message.startswith("This uses `card_value`, which is not right yet.")


@pytest.mark.parametrize(
    "code",
    [
        "def dealer_should_hit(hand): return False",
        "def dealer_should_hit(hand): return True",
        "def is_bust(hand): return False",
        "def dealer_turn(deck, hand):\n    while dealer_should_hit(hand): hand.add(deck.draw())",
    ],
)
def test_no_mistake_is_named_that_the_code_rules_out(code):
    result = check(cell(code)[code[4 : code.index("(")]])
    assert result.mistake in ("wrong-answer", "wrong-transcript", "dealer-hits-17"), result


def test_a_helper_of_ones_own_is_not_taken_for_an_earlier_lessons_exercise():
    edits = ["start_hand", "deal"] * 2 + ["You win.", "Won."]
    assert "This uses" not in check_edited("untangled", *edits).message


@pytest.mark.parametrize(
    ("name", "edits"),
    [
        ("main", ["bankroll > 0", "bankroll > 1"]),
        ("main", ["bankroll > 0", "bankroll >= 25"]),
        ("main", ["bankroll > 0", "0 < bankroll < 1000"]),
        ("main", ["while bankroll > 0:", "for _ in range(100):\n        if not bankroll: break"]),
        ("dealer_turn", ["(hand):", "(hand) and len(hand) < 7:"]),
        ("player_turn", ["while not", "while len(hand) < 9 and not"]),
        ("outcome", ["if is_bust(dealer)", "if len(player) >= 5 or is_bust(dealer)"]),
        ("outcome", ["if is_bust(dealer)", "if hand_value(player) < 12 or is_bust(dealer)"]),
        ("play_hand", ["    deck.shuffle()\n", ""]),
        ("untangled", ["bet < 0 or bet > bankroll", "bet < 0"]),
        ("untangled", ["You are out of money.", "Bye."]),
        ("outline", ["bankroll = 100", "return 130"]),
    ],
)
def test_an_answer_that_is_wrong_only_at_an_edge_fails(name, edits):
    assert not check_edited(name, *edits)


def test_a_students_own_program_need_not_check_bets_but_untangled_must():
    assert not check(cell(PROGRAM.replace("def main", "def untangled"), __name__="a")["untangled"])
    assert check(cell(PROGRAM, __name__="a")["main"])


@pytest.mark.slow
def test_a_whole_check_has_a_time_limit():
    slow = "    sum(range(2_000_000))\n    return"
    assert check_edited("is_bust", "    return", slow).mistake == "too-slow"


@pytest.mark.parametrize(
    ("name", "edits", "phrase"),
    [
        (
            "dealer_turn",
            ["hand.add(deck.draw())", "hand = hand.add(deck.draw()); str(hand)"],
            "returns nothing",
        ),
        ("play_hand", ["dealer.show_one()", "dealer[0]"], "print what `show_one()` gives"),
        ("card_value", ['card.rank in ["Jack", "Queen", "King"]', 'card in ["Jack"]'], 'Card("'),
    ],
)
def test_the_advice_fits_the_mistake(name, edits, phrase):
    assert phrase in check_edited(name, *edits).message


def test_an_error_in_the_first_line_of_a_def_is_not_blamed_on_the_line_before():
    code = "def is_bust(hand):\n    limit = 21\n    def over(n=nothing):\n        return n"
    assert "It stopped at line 3, in `is_bust`" in check(cell(code)["is_bust"]).message


def test_an_or_between_two_variables_is_not_called_always_true():
    code = "def outcome(a, b):\n    me, them = hand_value(a), hand_value(b)\n"
    code += "    if me > 21 or me < them: return 'lose'\n    return 'win' if me > them else 'push'"
    assert "always true" not in check(cell(code)["outcome"]).message


BLAMED = examples("answers/blamed.txt")


@pytest.mark.slow
@pytest.mark.parametrize(("label", "code"), BLAMED, ids=range(len(BLAMED)))
def test_a_line_that_is_blamed_is_the_line_with_the_mistake(label, code):
    """The answers, and the line with each mistake, were written without seeing the checks."""
    name, wrong_line = label.split(" | ", 1)
    message = check(cell(code)[name]).message
    assert re.findall(r"^Look at line .*\n    (.*)", message, re.M) == [wrong_line], message
