"""The base class of a result that shows itself, as text or in a notebook."""

import sys
from typing import Any, Self

from twentyone_widget.support.display.feedback import Feedback


class Shown:
    """A result that can show itself. A subclass provides `feedback`.

    A notebook shows only a cell's last value. So a tool calls `show` on its result, and then a
    second `check` in a cell cannot hide the first.
    """

    _shown_in_cell: int | None = None  # so that a cell's last value is not shown twice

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
