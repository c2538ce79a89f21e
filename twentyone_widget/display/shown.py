"""A result that appears as soon as it is made."""

import sys
from html import escape
from itertools import groupby
from textwrap import dedent
from typing import Any, Self

from twentyone_widget.display.assets import asset
from twentyone_widget.display.feedback import Feedback


class Shown:
    """Appears as soon as it is made, so that a second `check` in a cell cannot hide the first."""

    _shown_in_cell: int | None = None

    def feedback(self) -> Feedback:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.feedback().as_text()

    def show(self) -> Self:
        self._ipython_display_()
        return self

    def _ipython_display_(self) -> None:
        ipython: Any = sys.modules.get("IPython")
        shell = ipython and ipython.get_ipython()
        if shell and self._shown_in_cell != shell.execution_count:
            self._shown_in_cell = shell.execution_count
            shell.display_pub.publish(self._repr_mimebundle_())

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _repr_html_(self) -> str:
        return self.feedback().as_html()


def box(tone: str, title: str, body: str) -> str:
    """HTML in a frame. It still reads well where an untrusted notebook drops the style."""
    style = asset("display/feedback.css")
    return (
        f'<style>{style}</style><div class="t21-box t21-{tone}"><b>{escape(title)}</b>{body}</div>'
    )


def paragraphs(text: str) -> str:
    """Plain text as HTML: a paragraph for each line, and indented lines as code."""
    pieces = []
    for is_code, lines in groupby(text.splitlines(), lambda line: line.startswith("    ")):
        if is_code:
            code = dedent("\n".join(lines))
            pieces.append(f"<pre>{escape(code)}</pre>")
        else:
            # JupyterLab typesets what lies between two dollar signs in one run of text.
            words = (escape(line).replace("$", "<span>$</span>") for line in lines)
            pieces += [f"<p>{line}</p>" for line in words]
    return "".join(pieces)
