"""The games as ipywidgets panels."""
