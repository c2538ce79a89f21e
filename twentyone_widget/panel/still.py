"""A widget that leaves a still picture of itself for when its kernel is gone."""

from typing import Any

import ipywidgets as widgets
from IPython.display import display

from twentyone_widget.panel.base import WIDGET_VIEW
from twentyone_widget.support.display import Feedback
from twentyone_widget.support.display.assets import render


class WidgetWithStill(widgets.VBox):  # type: ignore[misc]
    def _still(self) -> Feedback:
        raise NotImplementedError

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The widget, and the picture for wherever widgets are not shown."""
        return {
            WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": self.model_id},
            "text/html": self._still().as_html(),
            "text/plain": repr(self),
        }

    def _ipython_display_(self, **_: Any) -> None:
        """The widget, and then its stand-in. See stand_in.css."""
        display(self._repr_mimebundle_(), raw=True)
        display({"text/html": render("panel/still.html", feedback=self._still())}, raw=True)
