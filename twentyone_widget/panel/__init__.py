"""The notebook's widgets: the panels of the games, `extract` and `step_through`.

Start with `base.py`, which every widget builds on, and then `game_panel.py`. There are three game
panels: `classic.py`, `table.py` and `program.py`. Each has a `*_scene.py` that works out what the
player may see, and `card_table.py` draws that scene.
"""
