"""Reading the package's style sheets, scripts and templates, and filling the templates."""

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
    """Return the text of a file in this package."""
    return (PACKAGE / name).read_text("utf-8")


def render(template: str, **values: object) -> str:
    """Fill one of this package's Jinja templates. Text is escaped, except in Markdown and TOML."""
    return _templates().get_template(template).render(values)


def image(svg: str, description: str) -> Markup:
    """Return an SVG as an `<img>`, the only form that an untrusted notebook shows in JupyterLab."""
    data = b64encode(svg.encode()).decode()
    return Markup('<img alt="{}" src="data:image/svg+xml;base64,{}">').format(description, data)


def with_code(text: str) -> Markup:
    """Return text as HTML, with each `name` in backticks set as code.

    A line with an odd number of backticks keeps them all, since we cannot tell which are pairs.
    """
    lines = []
    for line in str(escape(text)).split("\n"):
        if line.count("`") % 2 == 0:
            line = re.sub(r"`([^`]*)`", r"<code>\1</code>", line)
        # JupyterLab typesets what lies between two dollar signs in one run of text as mathematics.
        lines.append(line.replace("$", "<span>$</span>"))
    return Markup("\n".join(lines))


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
