"""The style sheets, scripts and templates that are kept beside the code."""

import re
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

if TYPE_CHECKING:
    from jinja2 import Environment

PACKAGE = Path(__file__).parents[2]


@cache
def asset(name: str) -> str:
    """The text of a file in this package."""
    return (PACKAGE / name).read_text("utf-8")


def render(template: str, **values: object) -> str:
    """A Jinja template of this package, filled. Text is escaped, except in Markdown and TOML."""
    return _templates().get_template(template).render(values)


def image(picture: str, description: str) -> Markup:
    """An SVG as an HTML image: the one form that JupyterLab shows in an untrusted notebook."""
    data = b64encode(picture.encode()).decode()
    return Markup('<img alt="{}" src="data:image/svg+xml;base64,{}">').format(description, data)


def with_code(text: str) -> Markup:
    """Return text as HTML, with each `name` in backticks set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _templates() -> "Environment":
    # The console and the workers draw no page, and start sooner without this library.
    from jinja2 import Environment, FunctionLoader, StrictUndefined, select_autoescape

    templates = Environment(
        loader=FunctionLoader(asset),
        autoescape=select_autoescape(disabled_extensions=["md", "toml"], default=True),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["image"] = image
    templates.filters["with_code"] = with_code
    return templates
