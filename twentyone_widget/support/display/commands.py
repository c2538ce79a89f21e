"""Commands that we print for someone to paste into a terminal."""

import re
import shlex


def quoted_for_a_shell(word: str) -> str:
    """Quote a file's name or an address, in a way that also works in cmd.exe where possible.

    cmd.exe knows only double quotes. A Unix shell still acts on a few characters inside those,
    so a word that has one gets single quotes.
    """
    if shlex.quote(word) == word or re.search(r'[$`"!]|\\(\\|$)', word):
        return shlex.quote(word)
    return f'"{word}"'
