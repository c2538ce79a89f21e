import signal
import subprocess
import sys

import pytest

from tests.support import COMMAND, SAMPLE_IN, SAMPLE_OUT, twentyone

SPELLINGS = {
    "as given": SAMPLE_IN,
    "words": SAMPLE_IN.replace("y", "Yes").replace("n", "No").replace("10", "$10"),
    "spaces and blanks": SAMPLE_IN.replace("\n", " \t\n\n  "),
    "CRLF": SAMPLE_IN.replace("\n", "\r\n"),
    "no last newline": SAMPLE_IN.strip(),
    "no last answer": SAMPLE_IN.removesuffix("0\n"),
    "UTF-8 BOM": SAMPLE_IN.encode("utf-8-sig"),
    "UTF-16 LE": ("\ufeff" + SAMPLE_IN.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16 BE": ("\ufeff" + SAMPLE_IN).encode("utf-16-be"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_sample_run_however_it_is_saved(spelling):
    done = twentyone("play", 9, typed=SPELLINGS[spelling])
    assert (done.stdout, done.stderr, done.returncode) == (SAMPLE_OUT, "", 0)


@pytest.mark.parametrize("answer", [b"ten", b"-5", b"2.5", b"101", b"9" * 10_000, b"\x80\xff"])
@pytest.mark.parametrize(("place", "question"), [(0, 1), (1, 4)])
def test_a_bad_answer_gets_a_reason_and_the_question_again(answer, place, question):
    answers = SAMPLE_IN.encode().split()
    answers.insert(place, answer)
    lines = twentyone("play", 9, typed=b"\n".join(answers)).stdout.splitlines()
    reason, again = lines.pop(question + 1), lines.pop(question + 1)
    assert lines == SAMPLE_OUT.splitlines()
    assert again == lines[question]
    assert 10 < len(reason) < 80


def test_input_that_ends_in_mid_hand_is_an_error():
    done = twentyone("play", 9, typed="10\n")
    assert done.returncode == 1
    assert "middle of a hand" in done.stderr


def test_going_broke_asks_nothing_more():
    done = twentyone("play", 9, typed="100\nn\n10\n")
    assert done.stdout.endswith("Better luck next time.\nYou are out of money.\n")
    assert done.returncode == 0


@pytest.mark.parametrize("seed", ["nine", "2.5", 2**63])
def test_a_bad_seed_gets_a_message(seed):
    done = twentyone("play", seed)
    assert done.returncode != 0
    assert "seed" in done.stderr.lower()


def waiting_game():
    pipe = subprocess.PIPE
    game = subprocess.Popen([*COMMAND, "play", "-1"], stdin=pipe, stdout=pipe, stderr=pipe)
    game.stdout.readline()
    assert b"bet?" in game.stdout.readline()
    return game


def test_ctrl_c_is_quiet():
    with waiting_game() as game:
        game.send_signal(signal.SIGINT)
        assert (game.wait(), game.stderr.read().strip()) == (130, b"")


def test_a_closed_pipe_is_quiet():
    with waiting_game() as game:
        game.stdout.close()
        game.stdin.write(b"10\n")
        game.stdin.flush()
        assert (game.wait(), game.stderr.read()) == (141, b"")


def test_the_console_loads_neither_widgets_nor_numpy():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "play", "9"]
    imports = subprocess.run(command, input="0", capture_output=True, text=True).stderr
    assert "twentyone_widget.console" in imports
    assert "ipywidgets" not in imports
    assert "numpy" not in imports
