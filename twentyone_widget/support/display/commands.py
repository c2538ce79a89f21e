"""Commands that we print for someone to paste into a terminal."""

import re
import shlex


def shell_quote(word: str) -> str:
    """Quote a file's name or an address, in a way that also works in cmd.exe where possible.

    cmd.exe knows only double quotes. A Unix shell still acts on a few characters inside those,
    so a word that has one gets single quotes.
    """
    needs_no_quotes = shlex.quote(word) == word
    needs_single_quotes = re.search(r'[$`"!]|\\(\\|$)', word)
    if needs_no_quotes or needs_single_quotes:
        return shlex.quote(word)
    return f'"{word}"'
