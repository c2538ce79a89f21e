"""Programs with their own questions, words and faults, as `twentyone check` marks them."""

import inspect
import json
import re
from itertools import combinations

import pytest

from tests.grading.submissions import notebook
from tests.students import busy_for, cell, examples
from tests.support import twentyone
from tests.verdicts import marks_in_short, marks_of, rules_that_are, saved
from twentyone_widget import check, extract, review

PROGRAMS = dict(examples("programs.txt"))
RIGHT = PROGRAMS["00_right"]
BROKEN = {
    "00_right": "",
    "01_play_again": "wording",
    "01b_play_again_insists": "wording",
    "02_h_or_s": "wording",
    "03_asks_name": "wording",
    "03b_pause": "wording",
    "04_deal_before_bet": "",
    "05_stops_at_21": "draw",
    "05b_stops_at_21_asks_again": "draw",
    "06_ace_is_ten": "aces dealer",
    "07_higher_unpaid": "higher",
    "08_soft_17_when_behind": "soft wording",
    "09_purse_reset": "money wording",
    "10_natural_ends_hand": "twenty-one",
    "11_own_card_names_shows_both": "hidden wording",
    "12_own_card_names_deals_in_pairs": "deal wording",
    "16_two_aces_22": "aces wording",
    "18_recursion_resumes": "end wording",
    "22_enter_to_exit": "wording",
    "23_letter_by_letter": "",
    "24_number_in_prompt": "wording",
    "25_crash_on_dealer_bust": "dealer-bust",
    "26_dealers_ace_stays_11": "aces",
    "clear": "",
}
COSTS = {
    **dict.fromkeys(["higher", "money"], 3),
    **dict.fromkeys(["hidden", "dealer", "dealer-bust"], 2),
    **dict.fromkeys(["deal", "draw", "aces", "tie", "end"], 1),
    **dict.fromkeys(["soft", "twenty-one", "wording"], 0.5),
}
SLIPS = {
    "tie": ("if me == them:", "if False:"),
    "deal": ("(mine, house, mine, house)", "(house, mine, house, mine)"),
    "dealer": ("score(house) < 17", "score(house) < 16"),
    "draw": ("while score(mine) <= 21:", "while score(mine) < 21:"),
    "start": ("purse = 100", "purse = 50"),
    "money": ("    return stake\n", "    return 2 * stake\n"),
    "aces": ("return high if high <= 21 else hand.value_ace1()", "return high"),
    "wording": ('input() != "y"', 'input("Otra? (s/n)") != "s"'),
}


def broken_in(text, **options):
    return rules_that_are("broken", marks_of(text, **options))


def feedback_on(text):
    """What the homework's own check says in a notebook."""
    return check(cell(text, __name__="game")["main"], assignment={}).message


def slipped(*names):
    text = RIGHT
    for name in names:
        assert SLIPS[name][0] in text
        text = text.replace(*SLIPS[name])
    return text


def costs_add_up(feedback):
    mark = float(re.match(r"Mark: ([\d.]+)", feedback)[1])
    costs = map(float, re.findall(r"\(-([\d.]+)\)$", feedback, re.M))
    return sum(costs) == pytest.approx(100 - mark)


def jobs_in(text, name="main"):
    return review(cell(text, __name__="game")[name], run=True).jobs


@pytest.mark.slow
@pytest.mark.parametrize("name", PROGRAMS)
def test_only_its_own_rules_are_broken_and_the_design_is_left_alone(name):
    marks = marks_of(PROGRAMS[name])
    assert marks_in_short(marks) == saved("programs.txt", PROGRAMS[name])
    if name in BROKEN:
        broken = BROKEN[name].split()
        assert rules_that_are("broken", marks) == broken
        lost = sum(COSTS[rule] for rule in broken + rules_that_are("not-judged", marks))
        assert marks["behaviour"] == 10 - lost
        assert marks["design"] == 10 or name == "18_recursion_resumes"  # which loops by recursion


@pytest.mark.parametrize("name", ["06_ace_is_ten", "09_purse_reset", "18_recursion_resumes"])
def test_the_costs_in_the_feedback_add_up_to_the_marks_lost(name):
    assert costs_add_up(feedback_on(PROGRAMS[name]))


@pytest.mark.slow
@pytest.mark.parametrize("names", [*combinations(SLIPS, 1), *combinations(SLIPS, 2)], ids="+".join)
def test_each_slip_breaks_its_own_rule_beside_any_other(names):
    assert broken_in(slipped(*names)) == sorted(names)


def test_a_game_that_ends_on_a_large_bankroll_is_found():
    assert broken_in(RIGHT.replace("purse > 0", "0 < purse < 1000")) == ["end"]


def test_a_main_that_leans_on_the_supplied_hand_is_followed():
    text = RIGHT.replace(
        "purse += one_hand(deck, stake)", "purse = settle(purse, 1, play_hand(deck))"
    )
    imports = "from twentyone_widget.supplied import play_hand, settle"
    lesson = notebook(imports, text.partition("if __name__")[0], twentyone={"lesson": "06"})
    assert broken_in(lesson) == ["money"]


def test_a_line_in_a_second_file_is_named_with_its_file(tmp_path):
    start, end = RIGHT.index("def score"), RIGHT.index("def ask_stake")
    score = RIGHT[start:end]
    (tmp_path / "game.py").write_text(RIGHT.replace(score, "from scoring import score\n"))
    (tmp_path / "scoring.py").write_text(score.replace("value_ace1()", "value_ace_1()"))
    assert "line 3 of scoring.py, in `score`" in twentyone("check", tmp_path / "game.py").stdout


def test_a_crash_is_told_once_with_its_line_and_accuses_no_rule():
    feedback = feedback_on(RIGHT.replace("return int(input())", "return input()"))
    assert "A rule is broken" not in feedback
    assert feedback.count("TypeError") == 1
    assert "Look at line" in feedback
    assert feedback.startswith("No mark yet")


def test_a_bet_that_becomes_a_number_only_later_is_found():
    text = RIGHT.replace("return int(input())", "return input()").replace("== 0:", '== "0":')
    marks = marks_of(text.replace("one_hand(deck, stake)\n", "one_hand(deck, int(stake))\n"))
    assert marks["behaviour"] == 10


def test_a_game_with_no_bets_is_judged_by_its_words():
    text = RIGHT.replace("stake = ask_stake(purse)", 'stake = input("Play? [y/n]") == "y"')
    marks = marks_of(text.replace("if me == them:", "if False:").replace("purse > 0", "True"))
    assert rules_that_are("broken", marks) == ["start", "tie", "wording"]
    assert rules_that_are("not-judged", marks) == ["end", "money"]
    assert marks["behaviour"] == 3.5


def test_what_one_hand_leaves_behind_is_found_in_the_next():
    text = RIGHT.replace("def house_turn(deck, house):", "def house_turn(deck, house, seen=[]):")
    text = text.replace(
        "    while score(house) < 17",
        "    seen.append(1)\n    while score(house) < 17 - len(seen) // 6 * 5",
    )
    assert broken_in(text) == ["dealer"]


def test_half_a_game_is_shown_its_log_and_the_rules_that_it_keeps():
    text = PROGRAMS["27_half_done"]
    marks, feedback = marks_of(text), feedback_on(text)
    assert {"start", "deal", "hidden", "draw"} <= {*rules_that_are("kept", marks)}
    assert marks["mark"] is None
    assert feedback.count("prints the same thing after a win and after a loss") == 1
    assert "The dealer is showing: 10:hearts" in feedback
    undone = [job.name for job in jobs_in(text) if not job.places]
    assert undone == ["the dealer's turn", "settle the result"]


def test_scoring_is_found_without_our_hand():
    design = review(cell(PROGRAMS["14_cards_as_numbers"], __name__="game")["main"], run=True)
    assert (design.score, design.jobs[4].places) == (10, ["score"])


def test_a_deck_of_its_own_goes_to_a_person_and_stays_out_of_the_gradebook(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/ada_1_10_game.py").write_text(PROGRAMS["13_own_random_deck"])
    (tmp_path / "in/bob_2_11_game.py").write_text(RIGHT)
    (tmp_path / "export.csv").write_text(
        "Student,ID,Section,Game (7)\nPoints Possible,,,100\nAda,1,A,\nBob,2,A,\n"
    )
    command = ("grade", "in", "-o", "out", "--gradebook", "export.csv", "--column", "Game")
    said = twentyone(*command, cwd=tmp_path).stdout
    assert re.search(r"need your attention.*Ada", said, re.S)
    assert "Ada" not in (tmp_path / "out/gradebook.csv").read_text()
    assert "the `Deck` of `twentyone_widget`" in (tmp_path / "out/grades.csv").read_text()
    page = (tmp_path / "out/class.html").read_text()
    assert page.index("need your attention") < page.index("<h2>Students")

    overrides = tmp_path / "out/overrides.csv"
    lines = overrides.read_text().splitlines()
    lines[1] = lines[1].removesuffix(",") + "85,"
    overrides.write_text("\n".join(lines))
    twentyone(*command, "--update", cwd=tmp_path)
    assert re.search(r"Ada.*85", (tmp_path / "out/gradebook.csv").read_text())

    found = json.loads(twentyone("check", "in/ada_1_10_game.py", "--json", cwd=tmp_path).stdout)
    assert {rule["verdict"] for rule in found["rules"]} == {"not-judged"}
    assert (found["mark"], found["design"], len(found["attention"])) == (None, 10, 1)


@pytest.mark.slow
@pytest.mark.parametrize(("slips", "mark"), [([], 100), (["tie"], 95)])
def test_a_game_that_is_slow_to_start_gets_its_usual_mark(slips, mark):
    assert marks_of(busy_for(0.08) + slipped(*slips))["mark"] == mark


@pytest.mark.slow
def test_a_right_game_that_is_past_the_time_limit_goes_to_a_person_and_gets_no_zero():
    marks = marks_of(busy_for(0.3) + RIGHT)
    assert marks["mark"] is None
    assert "more than 25 seconds" in marks["attention"][0]


def test_the_winner_is_placed_whatever_its_function_returns():
    inline, as_dict = (
        jobs_in(PROGRAMS[name], "play_round")
        for name in ("winner_found_inline", "winner_is_a_dict")
    )
    assert [job.places for job in inline if not job.is_alone] == [["play_round"]]
    assert [job.places[0] for job in as_dict] == ["opening", "go_round", "find_winner", "report"]
    assert all(job.is_alone for job in as_dict)


def test_a_deal_in_two_functions_has_functions_of_its_own():
    text = PROGRAMS["winner_is_a_dict"].replace(
        "    opening(players, cards)\n", "    hidden(players, cards)\n    face_up(players, cards)\n"
    )
    for name, note in (("hidden", " (hidden)"), ("face_up", "")):
        text += f"def {name}(players, cards):\n    for p in players: take(p, cards, {note!r})\n"
    deal = jobs_in(text, "play_round")[0]
    assert (deal.is_alone, deal.places) == (True, ["hidden", "face_up"])


def test_loose_prose_is_forgiven_and_a_winner_that_cannot_be_read_goes_to_a_person():
    text = PROGRAMS["winner_is_a_dict"]
    text = text.replace(
        "    players = seat", '    print("Welcome to Blackjack!")\n    players = seat'
    )
    text = text.replace(
        "    card = cards", '    print(player["name"], "is drawing")\n    card = cards'
    )
    assert broken_in(text) == ["wording"]
    marks = marks_of(text.replace(" wins with ", " ist Sieger mit "))
    assert marks["mark"] is None
    assert "ist Sieger mit" in marks["attention"][0]


def test_a_function_that_nothing_calls_is_named(tmp_path):
    (tmp_path / "a.py").write_text(PROGRAMS["20_review_uncalled"])
    assert "When your program runs, nothing calls `double`" in repr(review(tmp_path / "a.py"))


@pytest.mark.parametrize(
    "text", [PROGRAMS["21_review_elif"], *dict(examples("class.txt")).values()]
)
def test_a_suggested_cut_is_one_that_extract_accepts(text):
    names = cell("".join(re.findall(r"^def .*\n(?:(?: .*)?\n)+", text, re.M)), LIMIT=21)
    for function in [
        each for each in names.values() if "<cell" in str(getattr(each, "__code__", ""))
    ]:
        finding = next((f for f in review(function).findings if f.kind == "long-function"), None)
        cut = finding and re.search(r"from `(.*?)` to `(.*?)`", finding.message)
        if cut and finding.function == function.__name__:
            lines = inspect.getsource(function).splitlines()
            starts, ends = (
                [n for n, line in enumerate(lines, 1) if line.strip() == each]
                for each in cut.groups()
            )
            assert any(accepts(function, first, last) for first in starts for last in ends)
        elif finding:
            assert finding.function != function.__name__ or "Find some lines" in finding.message


def accepts(function, first, last):
    try:
        return bool(extract(function, first, last))
    except ValueError:
        return False


def test_a_wrong_tie_does_not_hide_a_rare_fault_of_the_dealers():
    broken = broken_in(PROGRAMS["08_soft_17_when_behind"], settings='[rules]\nties = "dealer"')
    assert broken == ["soft", "tie", "wording"]
