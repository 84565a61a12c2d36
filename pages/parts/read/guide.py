"""How each digit is written."""

from functools import cache
from urllib.parse import quote

import streamlit as st

from engine.arrays import Floats
from engine.digits.datasets import GLYPHS
from engine.digits.strokes import Script, writing_guide
from pages.parts.ui.charts import BLUE, ORANGE


def show(script: Script) -> None:
    st.subheader(f"How {script.title()} digits are written", anchor=False)
    st.caption("The common handwritten forms. Each stroke starts at an orange dot.")
    st.html(_cards(script))


@cache
def _cards(script: Script) -> str:
    cards = []
    for digit, forms in enumerate(writing_guide(script)):
        glyph = GLYPHS[script][digit]
        title = glyph if glyph == str(digit) else f"{glyph} <small>= {digit}</small>"
        drawings = "".join(
            f'<img alt="{digit}, {name}" title="{name}" src="{_drawing(paths, name == "dot")}">'
            for name, paths in forms.items()
        )
        cards.append(f"<div><b>{title}</b>{drawings}</div>")
    return f'<div class="guide">{"".join(cards)}</div>'


def _drawing(paths: list[Floats], is_dot: bool) -> str:
    shapes = f'<circle cx=".5" cy=".5" r=".13" fill="{BLUE}"/>' if is_dot else ""
    for path in [] if is_dot else paths:
        points = " ".join(f"{x:.2f},{y:.2f}" for x, y in path)
        shapes += f'<polyline points="{points}" stroke="{BLUE}" stroke-width=".08"/>'
        shapes += f'<circle cx="{path[0, 0]:.2f}" cy="{path[0, 1]:.2f}" r=".08" fill="{ORANGE}"/>'
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-.15 -.15 1.3 1.3" fill="none" '
        f'stroke-linecap="round" stroke-linejoin="round">{shapes}</svg>'
    )
    return "data:image/svg+xml," + quote(svg)
