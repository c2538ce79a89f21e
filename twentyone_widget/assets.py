"""The style sheets, scripts and templates that are kept beside the code."""

from functools import cache
from pathlib import Path


@cache
def asset(name: str) -> str:
    """The text of a file in this package."""
    return (Path(__file__).parent / name).read_text("utf-8")


def fill(template: str, **parts: object) -> str:
    """An HTML template with its `{gaps}` filled. The caller escapes any text."""
    return asset(template).format(**parts)
