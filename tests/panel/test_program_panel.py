"""A student's whole program in the panel."""

import html
import re

import pytest

from tests.students import cell, examples
from tests.support import SAMPLE_IN, SAMPLE_OUT, state, twentyone
from twentyone_widget import play

PROGRAMS = dict(examples("programs.txt"))
RIGHT = PROGRAMS["00_right"]
GLOBALS = """
money, seen = 100, []
deck = Deck()
def main():
    global money
    while True:
        bet = int(input(f"Purse {money}. Stake? "))
        seen.append(bet)
        print("Hand number", len(seen))
        money = settle(money, bet, play_hand(deck))
"""


def main_of(text):
    return cell(text, __name__="game")["main"]


def log(panel):
    return panel.log_output.outputs[0]["text"]


def printed(panel):
    """The log without the answers."""
    return re.sub(r"^(\d+|y|n)\n", "", log(panel), flags=re.M)


def shown(panel):
    """The words of the table, the notes and the chart."""
    text = " ".join([*map(str, panel.children[0].children[0].shown.values()), notes(panel)])
    return html.unescape(re.sub(r"<[^>]*>", "", text))


def notes(panel):
    return html.unescape(re.sub(r"<[^>]*>", "", panel.children[0].children[2].value))


def chart(panel):
    rows = re.findall(
        r'<div class="t21-(waiting|ran|idle)">(.*?)</div>', panel.children[1].value, re.S
    )
    return [
        (kind, " ".join(html.unescape(re.sub(r"<[^>]*>", " ", row)).split())) for kind, row in rows
    ]


def press(panel, answers):
    for answer in answers.split():
        if answer.isdigit():
            panel.children[0].children[1].children[0].children[0].value = answer
        buttons = {"y": panel.hit_button, "n": panel.stand_button}
        button = buttons.get(answer, panel.deal_button)
        assert not button.disabled
        button.click()


def send(panel, answer):
    assert not panel.answer_button.disabled
    panel.answer_box.value = answer
    panel.answer_button.click()


@pytest.mark.parametrize("name", ["00_right", "04_deal_before_bet", "23_letter_by_letter"])
@pytest.mark.parametrize("as_a_file", [False, True])
def test_the_sample_run_is_played_by_the_buttons(name, as_a_file, tmp_path):
    (tmp_path / "game.py").write_text(PROGRAMS[name])
    panel = play(9, program=tmp_path / "game.py" if as_a_file else main_of(PROGRAMS[name]))
    assert "Ace" not in shown(panel)
    for answer in SAMPLE_IN.split():
        press(panel, answer)
        assert "A rule is broken" not in notes(panel)
    assert re.findall(r"^(\d+|y|n)$", log(panel), re.M) == SAMPLE_IN.split()
    assert printed(panel) == SAMPLE_OUT
    assert "Bankroll $110" in shown(panel)
    assert "has ended" in shown(panel)


def test_the_hole_card_is_nowhere_on_the_table_until_the_turn_is_over():
    panel = play(program=main_of(RIGHT), deck="2 K 3 Q")
    press(panel, "10")
    assert "Dealer: King. You: 2, 3." in shown(panel)
    press(panel, "n")
    assert "Dealer: King, Queen." in shown(panel)
    assert "The rules say that you lose." in shown(panel)


def test_other_words_go_to_the_buttons_and_other_questions_to_the_box():
    text = PROGRAMS["02_h_or_s"].replace(
        "    purse = 100\n", '    purse = 100\n    print("Hi", input("Name? "))\n'
    )
    panel = play(9, program=main_of(text))
    assert panel.deal_button.disabled
    assert "Your program asks: Name?" in shown(panel)
    send(panel, "<b>Ada</b>")
    press(panel, "10 y n")
    assert "Hi <b>Ada</b>" in log(panel)
    assert "Bankroll $90" in shown(panel)
    assert panel.answer_button.disabled


def test_globals_start_fresh_and_are_left_as_they_were():
    names = cell(GLOBALS)
    panel = play(program=names["main"], deck="10 10 10 9 10 10 10 9")
    press(panel, "10 n 20 n")
    assert re.findall(r"Hand number (\d)", log(panel)) == ["1", "2"]
    assert "Bankroll $130" in shown(panel)
    assert notes(panel).strip() == ""
    assert (names["money"], names["seen"]) == (100, [])


def test_a_constant_that_is_set_again_is_used_and_kept():
    names = cell("EDGE = 16\n" + RIGHT.replace("< 17", "< EDGE"), __name__="game")
    panel = play(program=names["main"], deck="10 10 10 6 5")
    press(panel, "10")
    names["EDGE"] = 17
    press(panel, "n")
    assert "Bankroll $90" in shown(panel)
    assert names["EDGE"] == 17


def test_a_deck_with_no_seed_deals_the_same_cards_on_each_replay():
    panel = play(program=main_of(RIGHT.replace("Deck(seed)", "Deck()")))
    press(panel, "1")
    before = log(panel)
    press(panel, "n")
    assert log(panel).startswith(before)


def test_waiting_calls_are_lit_and_the_last_press_shows_its_values():
    panel = play(9, program=main_of(RIGHT))
    press(panel, "10")
    lit = [row.split()[0] for kind, row in chart(panel) if kind == "waiting"]
    assert lit == ["main", "one_hand", "my_turn"]
    assert ("ran", 'deal ↑ (Hand("2 4"), Hand("A ?"))') in chart(panel)
    press(panel, "n")
    assert ("ran", "winnings ↓ me=6, them=19, stake=10 ↑ -10") in chart(panel)
    assert ("ran", "one_hand ↓ stake=10 ↑ -10") in chart(panel)
    assert ("idle", "deal") in chart(panel)


@pytest.mark.parametrize(
    ("name", "cards", "answers", "said"),
    [
        ("05_stops_at_21", "10 10 5 9 6", "10 y", "ended your turn on 10, 5, 6"),
        (
            "07_higher_unpaid",
            "10 10 10 9",
            "10 n",
            "purse should go from 100 to 110. But its value is 100.",
        ),
        ("08_soft_17_when_behind", "10 A 10 6 2", "10 n", "dealer drew on Ace, 6"),
        ("11_own_card_names_shows_both", "2 3 4 5", "10", "so neither card is hidden"),
    ],
)
def test_a_departure_is_told_at_that_moment(name, cards, answers, said):
    panel = play(program=main_of(PROGRAMS[name]), deck=cards)
    *earlier, last = answers.split()
    press(panel, " ".join(earlier))
    assert "A rule is broken" not in notes(panel)
    press(panel, last)
    assert "A rule is broken" in notes(panel)
    assert said in notes(panel)


@pytest.mark.parametrize("slip", ["print(oops)", "while True: pass"])
def test_a_failure_shows_its_line_and_the_fixed_code_plays_the_same_hand(slip):
    names = cell(
        RIGHT.replace("    if me > 21 or", f"    {slip}\n    if me > 21 or"), __name__="game"
    )
    panel = play(9, program=names["main"])
    press(panel, "10 y")
    before = log(panel)
    press(panel, "n")
    assert f"in winnings:\n    {slip}" in notes(panel)
    assert log(panel) == before

    exec(re.search(r"def winnings.*?\n\n\n", RIGHT, re.S)[0], names)
    press(panel, "n")
    assert SAMPLE_OUT.startswith(printed(panel))
    assert "Bankroll $90" in shown(panel)


def test_a_saved_file_is_read_again_and_a_syntax_error_loses_nothing(tmp_path):
    path = tmp_path / "game.py"
    path.write_text(RIGHT)
    panel = play(9, program=str(path))
    press(panel, "10")
    path.write_text("def (")
    press(panel, "n")
    assert "cannot read line 1" in notes(panel)
    path.write_text(RIGHT.replace("Better luck", "Hard luck"))
    press(panel, "n")
    assert "Hard luck" in log(panel)


def test_half_a_program_plays_as_far_as_it_goes():
    text = RIGHT.replace("    my_turn(deck, mine)\n", "    sys.exit()\n")
    panel = play(9, program=main_of(text))
    press(panel, "10")
    assert "You: 2, 4." in shown(panel)
    assert "has ended" in shown(panel)


def test_a_deck_of_its_own_plays_through_the_log_and_the_box():
    panel = play(9, program=main_of(PROGRAMS["13_own_random_deck"]))
    assert "type your answers in the box" in notes(panel)
    for answer in ("10", "n"):
        before = log(panel)
        send(panel, answer)
        assert log(panel).startswith(before)
    assert "Dealer has:" in log(panel)


def test_a_program_that_cannot_be_repeated_is_noticed():
    text = RIGHT.replace(
        "    purse = 100\n", "    purse = 100\n    import time\n    print(time.time_ns())\n"
    )
    panel = play(9, program=main_of(text))
    press(panel, "10")
    assert "printed something different this time" in notes(panel)


def test_a_long_game_ends_at_the_stated_limit(monkeypatch):
    monkeypatch.setattr("twentyone_widget.panel.program.MAX_MOVES", 4)
    panel = play(9, program=main_of(RIGHT))
    press(panel, "1 n 1 n 1")
    assert "Press New game" in notes(panel)


def test_the_line_in_the_feedback_opens_the_broken_hand(tmp_path, monkeypatch):
    (tmp_path / "game.py").write_text(PROGRAMS["26_dealers_ace_stays_11"])
    said = twentyone("check", "game.py", cwd=tmp_path).stdout
    monkeypatch.chdir(tmp_path)
    panel = eval(re.search(r"twentyone_widget\.(play.*)", said)[1])
    press(panel, "10 n")
    assert re.search(r"The dealer did not draw on .*", said)[0] in notes(panel)


def test_backticks_that_a_failing_program_printed_are_shown_as_printed():
    panel = play(9, program=main_of('def main():\n    print("a `b` c")\n    1 / 0'))
    assert "your program printed:\n    a `b` c" in notes(panel)


def test_what_a_program_prints_stays_text():
    text = RIGHT.replace("    purse = 100\n", '    purse = 100\n    input("<img src=x>")\n')
    assert "&lt;img src=x&gt;" in state(play(9, program=main_of(text)))


@pytest.mark.parametrize("arguments", [{"program": 3}, {"program": "none.py"}, {"coach": True}])
def test_what_is_no_program_is_refused(arguments):
    with pytest.raises(
        (TypeError, ValueError), match=r"must be a function|no file none\.py|leave out"
    ):
        play(**{"program": main_of(RIGHT)} | arguments)
