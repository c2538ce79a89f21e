"""Programs whose faults are easy to miss, to charge twice, or to blame on the wrong rule."""

import pytest

from tests.students import cell, examples
from tests.verdicts import marks_of, rules_that_are
from twentyone_widget import check, review

GAMES = dict(examples("hard_games.txt"))
RIGHT = dict(examples("programs.txt"))["00_right"]
TABLE = ("--lesson", "08c")


def messages(marks):
    return "\n".join([*marks["attention"], *(rule["message"] for rule in marks["rules"])])


def jobs_of(name, tmp_path):
    (tmp_path / "game.py").write_text(GAMES[name])
    return {job.name: job for job in review(tmp_path / "game.py", run=True).jobs}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "broken", "behaviour"),
    [
        ("ace_lowered_again", "aces", 9),
        ("both_bust_wins", "after-bust bust", 7),
        ("broke_by_bust_goes_on", "end", 9),
        ("hole_card_shown_later", "hidden", 8),
        ("minimum_bet", "money", 7),
        ("prompt_in_input", "wording", 9.5),
        ("push_crash_attention", "tie", 9),
        ("soft_21_charged_twice", "aces", 9),
        ("turn_about_attention", "after-bust dealer draw", 6),
        ("pkg", "", 10),
        ("saves_money", "", 10),
    ],
)
def test_a_classic_game_loses_the_marks_of_its_own_faults(name, broken, behaviour):
    marks = marks_of(GAMES[name])
    assert (rules_that_are("broken", marks), marks["behaviour"]) == (broken.split(), behaviour)


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("    while score(mine) <= 21:\n", "    for _ in range(1):\n", "draw"),
        ("purse += one_hand", "one_hand", "money"),
        ("me < them <= 21", "them < me and them <= 21", "higher"),
        ("score(house) < 17", "score(house) < 16", "dealer"),
    ],
    ids=["one card", "unpaid", "lower wins", "stands on 16"],
)
def test_a_common_slip_is_marked_and_not_sent_to_a_person(old, new, broken):
    assert old in RIGHT
    marks = marks_of(RIGHT.replace(old, new))
    assert rules_that_are("broken", marks) == [broken]
    assert "dealer-bust" in rules_that_are("kept", marks)
    assert 50 < marks["mark"] <= (85 if broken in ("money", "higher") else 95)


def test_a_game_in_which_every_answer_takes_a_card_is_told_so():
    text = RIGHT.replace('if input() != "y":', 'if not (input() == "y" or "Y"):')
    (reason,) = marks_of(text)["attention"]
    assert "Every answer that we tried did the same thing, even y and n." in reason
    assert "Your hand is now:" in reason


def test_a_crash_just_after_the_bet_is_told_with_its_own_line():
    (reason,) = marks_of(GAMES["typo"])["attention"]
    assert "NameError" in reason
    assert "dek.shuffle()" in reason


def test_a_question_inside_input_is_explained():
    assert "Use `print(question)`, and then `input()`" in messages(
        marks_of(GAMES["prompt_in_input"])
    )


def test_a_story_names_only_the_cards_that_were_taken():
    said = messages(marks_of(RIGHT.replace("while score(mine) <= 21", "while score(mine) < 21")))
    assert "You get 10, 5 and take 6. The dealer has 10, 9. Your program ended your turn" in said


def test_a_script_that_never_calls_main_is_told_so():
    (reason,) = marks_of(RIGHT.partition("if __name__")[0])["attention"]
    assert "defines `main`, but never calls it" in reason


def test_a_main_that_quits_with_sys_exit_passes():
    text = RIGHT.replace("            return\n", "            sys.exit()\n")
    assert "sys.exit()" in text
    assert check(cell(text, __name__="game")["main"])


@pytest.mark.parametrize("sign", ["\u2013", "\u2018", "\u201c", "\xa0"])
def test_a_pasted_sign_gets_advice(sign):
    (reason,) = marks_of(RIGHT.replace("return -stake", f"return {sign}stake"))["attention"]
    assert "This often happens with pasted text" in reason


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "broken", "not_kept"),
    [
        ("sums_not_reset", "totals", "answers"),
        ("shown_and_not_reset", "answers hidden totals", ""),
        ("more_slips_higher_mark", "bust tie totals", ""),
        ("one_lap", "", "pass"),
    ],
)
def test_a_table_game_that_cannot_be_played_on_gets_a_low_mark(name, broken, not_kept):
    marks = marks_of(GAMES[name], *TABLE)
    assert rules_that_are("broken", marks) == broken.split()
    assert not_kept not in rules_that_are("kept", marks)
    assert (marks["behaviour"] or 0) <= 5


@pytest.mark.slow
def test_behaviour_does_not_move_the_design_mark():
    right, wrong = (marks_of(GAMES[name], *TABLE) for name in ("design_right", "design_tie_slip"))
    assert right["behaviour"] > wrong["behaviour"]
    assert right["design"] == wrong["design"]

    text = GAMES["house_rules_right"]
    before, _, after = text.rpartition(" > ")
    rules = '[rules]\ndealer_hits_soft = true\nties = "dealer"'
    marks = [marks_of(text), marks_of(text, settings=rules), marks_of(f"{before} < {after}")]
    assert [each["design"] for each in marks] == [10, 10, 10]


@pytest.mark.slow
def test_each_job_is_placed_where_it_is_done(tmp_path):
    assert jobs_of("design_label_settles", tmp_path)["settle the result"].places == ["(top level)"]
    turn = jobs_of("design_odds_hide_dealer", tmp_path)["the dealer's turn"]
    assert (turn.places, turn.is_alone) == (["bank_turn"], True)
    jobs = jobs_of("winner_inside_report", tmp_path)
    assert jobs["find the winner"].places == jobs["report"].places == ["tell"]
