"""The table of a student's program shows that program's own variables, and leaves no trace."""

import logging
import os
import re

import pytest
from bs4 import BeautifulSoup

from tests.panel.test_program_panel import PROGRAMS, RIGHT, log, main_of, notes, press, send
from tests.students import cell, examples
from tests.support import buttons
from twentyone_widget import play

# At each offer of a card, it prints what its variables hold.
TELLING = RIGHT.replace("my_turn(deck, mine)", "my_turn(deck, mine, house)").replace(
    '        print("Do you want', '        TELL\n        print("Do you want'
)
NEW_HANDS = "    mine, house = Hand(), Hand()\n"
SLIPS = {
    "right": ("", "", ""),
    "made once": (NEW_HANDS, "", "still holds"),
    "never added": ("mine.add(deck.draw())", "deck.draw()", "did not keep that in a hand"),
    "wrong hand": ("mine.add(deck.draw())", "house.add(deck.draw())", "holds other cards"),
}


def table(panel):
    return BeautifulSoup(panel.children[0].children[0].shown["picture"], "html.parser")


def seats(panel):
    """The cards in each seat, by its variable or else by its title."""
    return {
        (seat.code or seat.bdi).text: [card["aria-label"] for card in seat.select("svg")]
        for seat in table(panel).select(".t21-seat")
    }


def bankroll(panel):
    top = table(panel).select_one(".t21-top")
    return top.code.text, top.b.text


def chart(panel):
    return " ".join(BeautifulSoup(panel.children[1].value, "html.parser").text.split())


@pytest.mark.parametrize(("old", "new", "remark"), SLIPS.values(), ids=SLIPS)
def test_the_seats_equal_the_programs_own_variables_at_each_offer(old, new, remark):
    telling = TELLING.replace("TELL", 'print("TRUTH", mine, "|", house[0], len(house))')
    text = "mine, house = Hand(), Hand()\n" + telling.replace(old, new)
    panel, said, offers = play(program=main_of(text), deck="2 3 4 5 " * 20), "", 0
    for answer in ["10", "y", "n"] * 3:
        if not (panel.deal_button if answer == "10" else panel.hit_button).disabled:
            press(panel, answer)
        said += notes(panel)
        if not panel.hit_button.disabled:
            offers += 1
            mine, house = re.findall(r"TRUTH (.*)\| (.*)", log(panel))[-1]
            shown, (first, count) = seats(panel), house.replace(":", " of ").rsplit(" ", 1)
            truth = [card.replace(":", " of ") for card in mine.split()]
            assert len(shown["mine"]) == len(truth)
            assert all(
                a in (b, "face-down card") for a, b in zip(shown["mine"], truth, strict=True)
            )
            assert (shown["house"][0], len(shown["house"])) == (first, int(count))
    assert offers >= 2
    assert remark in said if remark else not said.strip()
    assert "The dealer d" not in said


def test_a_card_that_was_never_added_is_in_no_hand():
    panel = play(program=main_of(RIGHT.replace(*SLIPS["never added"][:2])), deck="2 3 4 5 9")
    press(panel, "10 y")
    assert seats(panel)["In no hand"] == ["9 of clubs"]
    assert seats(panel)["mine"] == ["2 of clubs", "4 of clubs"]


def test_hands_that_are_gone_are_shown_as_they_ended_and_said_to_be_so():
    panel = play(program=main_of(RIGHT), deck="10 10 9 4 3")
    press(panel, "10")
    assert "no longer has" not in table(panel).text
    press(panel, "n")
    assert list(map(len, seats(panel).values())) == [3, 2]
    assert "no longer has these hands" in table(panel).text


IN_OBJECTS = """
class Seat:
    def __init__(self): self.cards, self.chips = [], 100
def main(seed):
    deck, seats, name = Deck(seed), {"me": Seat(), "bank": Seat()}, input("Name? ")
    while True:
        bet = int(input(f"{name}, you have ${seats['me'].chips}. Your bet: "))
        deck.shuffle()
        for seat in seats.values():
            seat.cards = []
        for seat in [*seats.values()] * 2:
            seat.cards.append(deck.draw())
        me, bank = (Hand(seat.cards) for seat in seats.values())
        while not is_bust(me) and input("More? (y/n) ") == "y":
            seats["me"].cards.append(deck.draw())
            me = Hand(seats["me"].cards)
        if not is_bust(me):
            dealer_turn(deck, bank)
        seats["me"].chips = settle(seats["me"].chips, bet, outcome(me, bank))
"""


def test_the_bankroll_is_a_variable_whatever_is_printed_beside_it():
    panel = play(program=main_of(IN_OBJECTS), deck="10 10 8 9")
    send(panel, "Zoe 7")
    press(panel, "10 n")
    assert bankroll(panel) == ('seats["me"].chips', "Bankroll $90")


def test_the_bankroll_is_0_when_everything_is_lost():
    panel = play(program=main_of(RIGHT), deck="10 10 8 9")
    press(panel, "100 n")
    assert (bankroll(panel), notes(panel).strip()) == (("purse", "Bankroll $0"), "")


def test_a_program_with_its_own_kind_of_card_is_shown_as_dealt():
    panel = play(program=main_of(PROGRAMS["14_cards_as_numbers"]), deck="10 K 8 9")
    press(panel, "10")
    assert seats(panel) == {
        "Dealer": ["King of clubs", "face-down card"],
        "You": ["10 of clubs", "8 of clubs"],
    }
    assert "as they were dealt" in table(panel).text


@pytest.mark.parametrize(
    ("old", "new", "remark"),
    [
        (
            "purse += one_hand",
            "one_hand",
            "so purse should go from 100 to 110. But its value is 100.",
        ),
        (
            "        stake = ask",
            "        purse = 100\n        stake = ask",
            "But its value is 100.",
        ),
        ("You win.", "Better luck next time.", "your program prints the words for when you lose"),
    ],
)
def test_a_win_that_is_not_paid_or_not_told_is_flagged(old, new, remark):
    panel = play(program=main_of(RIGHT.replace(old, new)), deck="10 10 10 9")
    press(panel, "10 n")
    assert remark in notes(panel)


@pytest.mark.parametrize("name", ["00_right", "14_cards_as_numbers"])
def test_nothing_in_the_panel_depends_on_the_hidden_card(name):
    text = PROGRAMS[name].replace(
        "    my_turn(deck, mine)\n", "    score(house)\n    my_turn(deck, mine)\n"
    )
    seen = set()
    for hidden in ("4", "A", "Q"):
        panel = play(program=main_of(text), deck=f"2 9 3 {hidden} 2 10 10")
        press(panel, "10")
        without_the_seed = re.sub(r"seed=\d+", "", chart(panel))
        seen.add((str(panel.children[0].children[0].shown), without_the_seed, notes(panel)))
    assert len(seen) == 1
    press(panel, "n")
    assert "?" not in chart(panel)


def test_replay_after_a_fix_drops_the_spare_answers():
    asks_twice = '        if input() != "y":\n            input("Sure? ")\n'
    names = cell(RIGHT.replace('        if input() != "y":\n', asks_twice), __name__="game")
    panel = play(9, program=names["main"])
    press(panel, "10 n")
    send(panel, "n")
    exec(re.search(r"def my_turn.*?\n\n\n", RIGHT, re.S)[0], names)
    buttons(panel)["Replay"].click()
    assert "Error" not in notes(panel)
    press(panel, "10")
    assert not panel.hit_button.disabled


def test_a_crash_just_after_the_bet_is_told_and_deal_stays_enabled():
    panel = play(9, program=main_of(dict(examples("hard_games.txt"))["typo"]))
    press(panel, "10")
    assert "dek.shuffle()" in notes(panel)
    assert not panel.deal_button.disabled


def test_a_classic_program_that_names_manny_has_its_table():
    panel = play(9, program=main_of(RIGHT.replace("Let's play", "Manny, Moe and Jack play")))
    press(panel, "10")
    assert len(seats(panel)["mine"]) == 2


def test_controls_that_the_program_never_needs_are_left_out():
    panel = play(9, program=main_of(RIGHT))
    assert "t21-absent" in panel.answer_button.get_state()["_dom_classes"]
    assert "t21-absent" not in panel.hit_button.get_state()["_dom_classes"]


MESSY = """import logging, os, pathlib, sys
import helper
logging.getLogger("game").addHandler(logging.StreamHandler(sys.stdout))
helper.games += 1
pathlib.Path("saves").mkdir(exist_ok=True)
with open("saves/log.txt", "a") as file:
    file.write("a game")
os.rename("bank.txt", "old.txt")
saved = open("old.txt").read(), open("saves/log.txt").read()
print(os.path.exists("bank.txt"), *saved, helper.games)
os.chdir(os.path.dirname(os.getcwd()))
"""


def test_trials_and_replays_leave_no_trace(tmp_path, monkeypatch):
    files = {"game.py": MESSY + RIGHT, "helper.py": "games = 0", "bank.txt": "55"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    panel = play(9, program="game.py")
    press(panel, "10 n 10")
    assert log(panel).startswith("False 55 a game 1\n")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
    assert (os.getcwd(), logging.getLogger("game").handlers) == (str(tmp_path), [])
