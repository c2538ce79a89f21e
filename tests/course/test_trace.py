from tests.students import last_function
from twentyone_widget import answers, supplied, trace
from twentyone_widget.cards import Deck, Hand


def test_arguments_are_shown_as_they_were_at_the_call():
    lines = repr(trace(supplied.dealer_turn, Deck.stacked("5"), Hand("K 4"))).splitlines()
    assert lines[0] == 'dealer_turn(deck=the deck, hand=Hand("K 4")) → None'
    assert [line for line in lines if line.startswith("  dealer_should_hit")] == [
        '  dealer_should_hit(hand=Hand("K 4")) → True',
        '  dealer_should_hit(hand=Hand("K 4 5")) → False',
    ]


def test_the_tree_folds_and_keeps_text_as_text():
    code = "def inner(x): return x\ndef outer(x): return [inner(x) for _ in 'a']"
    html = trace(last_function(code), "<i>")._repr_html_()
    assert html.count("<details") == 1
    assert "<i>" not in html


def test_a_call_that_fails_is_marked():
    text = repr(trace(last_function("def inner(): 1 / 0\ndef outer(): inner()")))
    assert text.startswith("outer() → did not finish\n  inner() → did not finish\n")
    assert "ZeroDivisionError" in text


def test_it_takes_keywords_and_shows_each_calls_own_variables():
    function = last_function("def f(n):\n    twice = 2 * n\n    return twice + 1")
    assert repr(trace(function, n=3)) == "f(n=3) → 7  [its own variables: twice = 6]"


def test_an_endless_loop_gives_a_tree_of_bounded_size():
    text = repr(trace(last_function("def tick(): pass\ndef spin():\n    while True: tick()")))
    assert text.count("tick() → None") == 499
    assert "ran for too long" in text


def test_it_takes_its_answers_from_answers_and_never_waits():
    with answers("n", "left over"):
        assert repr(trace(supplied.wants_card)).startswith("wants_card() → False")
        assert input() == "left over"
    assert "with answers(" in repr(trace(supplied.wants_card))
