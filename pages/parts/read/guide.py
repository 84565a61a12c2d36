"""How each digit is written."""

from functools import cache
from urllib.parse import quote

import streamlit as st

from engine.arrays import Floats
from engine.digits.datasets import GLYPHS
from engine.digits.strokes import Script, writing_guide
from pages.parts.language import current, say, translate
from pages.parts.read import labels
from pages.parts.ui.charts import BLUE, ORANGE


def show(script: Script) -> None:
    st.subheader(
        say("How {script} digits are written", script=labels.SCRIPTS[script]), anchor=False
    )
    st.caption(say("The common handwritten forms. Each stroke starts at an orange dot."))
    st.html(_cards(script, current().code))


@cache
def _cards(script: Script, language: str) -> str:
    """`language` keeps one visitor's cards from those who read another."""
    cards = []
    for digit, forms in enumerate(writing_guide(script)):
        glyph = GLYPHS[script][digit]
        title = glyph if glyph == str(digit) else f"{glyph} <small>= {digit}</small>"
        drawings = ""
        for form, paths in forms.items():
            name, source = translate(labels.FORMS.get(form, form)), _drawing(paths, form == "dot")
            drawings += f'<img alt="{digit}, {name}" title="{name}" src="{source}">'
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
