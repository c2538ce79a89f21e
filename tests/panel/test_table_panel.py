import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.students import cell
from tests.support import SAMPLE_CARDS, SAMPLE_ROUND, buttons, enabled, log, shown
from twentyone_widget import play_table


def test_a_watcher_steps_and_then_finishes():
    panel = play_table(name=None, cards=SAMPLE_CARDS)
    panel.deal_button.click()
    assert enabled(panel) == {"Step", "Finish round", "New game"}
    for _ in range(3):
        buttons(panel)["Step"].click()
    assert log(panel).endswith("Jack passes.\n")
    assert "19, passed" in shown(panel)
    assert "11, to play" in shown(panel)
    buttons(panel)["Finish round"].click()
    assert log(panel) == SAMPLE_ROUND
    assert "20, winner" in shown(panel)
    assert "Wins after 1 round: Manny 0, Moe 1, Jack 0, no one 0." in shown(panel)


def test_a_name_stays_text():
    panel = play_table(1, name="<b>$x$</b>")
    panel.deal_button.click()
    panel.pass_button.click()
    assert "<b>$x$</b> passes." in log(panel)
    assert "&lt;b&gt;$x$&lt;/b&gt;" in shown(panel)
    assert "<b>$x$" not in shown(panel) + str(panel._repr_mimebundle_())


CARD = st.integers(1, 10)


@given(st.lists(CARD, min_size=6, max_size=6), st.lists(CARD, min_size=60, max_size=60))
def test_tables_that_differ_only_in_hidden_cards_look_the_same(hidden, rest):
    def one_card_each():
        asked = []
        return lambda total, showing: asked.append(total) or len(asked) == 1

    def view(secrets):
        strategies = {name: one_card_each() for name in ("Manny", "Moe", "Jack")}
        panel = play_table(cards=" ".join(map(str, secrets + rest)), strategies=strategies)
        views = []
        for button in (panel.deal_button, panel.take_button):
            button.click()
            if panel.game.can_take:
                views.append((shown(panel), log(panel), panel._repr_mimebundle_()["text/html"]))
        return views

    assume(hidden[:3] != hidden[3:])
    assert view(hidden[:3]) == view(hidden[3:]) != []


def looks_up(total, showing):
    return {}[total]


def loops(total, showing):
    while True:
        pass


def forgets(total, showing):
    print(total)


@pytest.mark.parametrize(
    ("strategy", "said"), [(looks_up, "KeyError"), (loops, "too long"), (forgets, "None")]
)
def test_a_failing_strategy_is_reported_without_giving_its_total_away(strategy, said, capsys):
    panel = play_table(cards="10 6 10 5 9 7 9 5", strategies={"Moe": strategy})
    panel.deal_button.click()
    before = panel.game.transcript
    assert before.endswith("Manny passes.\n")
    buttons(panel)["Try again"].click()
    assert panel.game.transcript == before
    error = shown(panel).split("t21-error")[1]
    assert "Moe&#39;s strategy" in error
    assert said in error
    assert "13" not in error + capsys.readouterr().out


def test_a_watcher_is_told_what_the_strategy_was_given():
    panel = play_table(name=None, cards="6 10 10 7 9 8", strategies={"Manny": looks_up})
    panel.deal_button.click()
    buttons(panel)["Step"].click()
    assert "given 13 and (9, 8), stopped with the error KeyError" in shown(panel)
    assert "return {}[total]" in shown(panel)


def test_a_strategy_for_no_seat_is_refused():
    with pytest.raises(ValueError, match="'Curly' is not a computer player"):
        play_table(strategies={"Curly": loops})


def test_a_corrected_strategy_takes_over():
    names = cell("def mine(total, showing): return 1 / 0")
    panel = play_table(1, strategies={"Moe": names["mine"]})
    panel.deal_button.click()
    exec("def mine(total, showing): return False", names)
    buttons(panel)["Try again"].click()
    assert "Moe passes." in log(panel)


def test_the_panel_follows_moves_made_on_its_game():
    panel = play_table(name=None, cards=SAMPLE_CARDS)
    panel.game.deal()
    while panel.game.can_step:
        panel.game.step()
    assert log(panel) == SAMPLE_ROUND
