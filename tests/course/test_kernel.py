"""What a beginner sees in a real kernel."""

import nbformat
from nbclient import NotebookClient

IMPORTS = "from twentyone_widget import *\nfrom twentyone_widget.cards import *"


def outputs(*cells):
    notebook = nbformat.v4.new_notebook(
        cells=list(map(nbformat.v4.new_code_cell, [IMPORTS, *cells]))
    )
    # Without a time limit, a loop that we fail to stop would hang the test.
    client = NotebookClient(notebook, allow_errors=True, timeout=60)
    return [cell.outputs for cell in client.execute().cells[1:]]


def test_our_errors_show_a_sentence_and_the_students_own_keep_their_traceback():
    ours, students, stop = outputs(
        "def mine(total, soft, upcard): return total < limit\nexpected_value(mine)",
        "int('x')",
        "def f():\n    return Card('Z')\nf()",
    )
    assert len("\n".join(ours[0].traceback).splitlines()) <= 4
    assert "limit" in ours[0].traceback[0]
    assert "Traceback" in str(students[0].traceback)
    assert stop[0].traceback == [
        "ValueError: 'Z' is not a card. The ranks are A, 2 to 10, J, Q and K.",
        "Look at line 2, in `f`:\n    return Card('Z')",
    ]


def test_errors_are_as_short_where_a_handler_was_set_first_as_on_colab():
    colab = """def on_colab(shell, kind, error, traceback, tb_offset=None):
    print("Colab saw it")
    shell.showtraceback((kind, error, traceback))
get_ipython().set_custom_exc((ImportError,), on_colab)"""
    cells = [colab, IMPORTS, "Card('Z')", "import nothing"]
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    *_, ours, colabs = NotebookClient(book, allow_errors=True).execute().cells
    assert len(ours.outputs[0].traceback) == 2
    assert colabs.outputs[0].text == "Colab saw it\n"


def test_a_hint_works_above_its_exercise():
    ((hint,),) = outputs("hint(hand_value)")
    assert hint.data["text/plain"].startswith("Hint 1 of 3 for hand_value")


def test_a_live_game_cannot_flood_the_notebook_but_other_cells_print_freely():
    _, game, other = outputs(
        "def main(seed):\n    while True: print('x' * 50)\ncheck(main)",
        "main(2024)",
        "for _ in range(3000): print('x' * 99)",
    )
    assert "printed far too much" in game[-1].evalue
    assert sum(len(output.get("text", "")) for output in game) <= 100_000
    assert sum(len(output.text) for output in other) == 300_000


def test_the_kernels_own_input_and_streams_under_other_names_do_not_wait():
    _, (result,) = outputs(
        "from sys import stdout\nask = input",
        "def wants_card():\n    stdout.write('More?')\n    display(1)\n    return ask() == 'y'\n"
        "check(wants_card)",
    )
    assert result.data["text/plain"].startswith("`wants_card` is right")


def test_an_exercise_that_was_never_checked_is_stopped_too_even_past_a_bare_except():
    flood = (
        "def ask_bet(bankroll):\n    while True:\n        try: print('Bet?')\n        except: pass"
    )
    _, stopped, after = outputs(flood, "ask_bet(100)", "print(sum(n for n in range(4)))")
    assert "printed far too much" in stopped[-1].traceback[0]
    assert sum(len(output.get("text", "")) for output in stopped) <= 100_000
    assert after[0].text == "6\n"


def test_an_interrupt_is_a_sentence_and_the_line():
    ((stop,),) = outputs(
        "import signal\ndef wait():\n    signal.raise_signal(signal.SIGINT)\nwait()"
    )
    assert len("\n".join(stop.traceback).splitlines()) == 3
    assert "line 3, in `wait`" in stop.traceback[1]
