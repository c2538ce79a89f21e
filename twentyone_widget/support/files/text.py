"""From bytes to text, in the three encodings that people's programs save."""

from contextlib import suppress
from importlib.util import decode_source
from math import inf

from charset_normalizer import from_bytes

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class NotText(ValueError):
    """The error for bytes that are not text in any of the encodings."""

    problem = "is not text in UTF-8, UTF-16 or Windows-1252. Save it again as UTF-8"

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} {self.problem}.")


def decode_text(content: bytes, name: str) -> str:
    """Return the text, with every line ending as `\\n`. `name` names the file in an error."""
    text = content.decode(encoding_of(content, name))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode_python_source(content: bytes, name: str) -> str:
    """Return the text as Python reads it, which honours a line such as `# coding: cp1251`.

    A file that Python would refuse, such as one from PowerShell, is read as any other text is.
    """
    with suppress(SyntaxError, LookupError, UnicodeError):
        return decode_source(content)
    return decode_text(content, name)


def encoding_of(content: bytes, name: str) -> str:
    """Return the encoding in which to read these bytes, or raise NotText."""
    # The library would also judge how much a sample looks like prose, which misreads code and
    # short files. With a sample of one byte, it takes the first encoding in which all is valid.
    match = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=inf,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise NotText(name)
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding  # "sig" drops a BOM
