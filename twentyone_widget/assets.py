"""The style sheets, scripts and templates that are kept beside the code."""

from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path


@cache
def asset(name: str) -> str:
    """The text of a file in this package."""
    return (Path(__file__).parent / name).read_text("utf-8")


def fill(template: str, **parts: object) -> str:
    """An HTML template with its `{gaps}` filled. The caller escapes any text."""
    return asset(template).format(**parts)


def image(picture: str, description: str) -> str:
    """An SVG as an HTML image: the one form that JupyterLab shows in an untrusted notebook."""
    data = b64encode(picture.encode()).decode()
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">'
