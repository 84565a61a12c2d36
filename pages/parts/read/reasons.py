"""Why: the view of the model that answered, and then the other's as a second opinion."""

import streamlit as st

from engine.arrays import Floats, Ints
from engine.digits.datasets import GLYPHS
from engine.digits.reading import Explanation, Opinion, Symbol
from engine.digits.strokes import Script
from engine.digits.symbols.labels import MINUS, NAMES
from pages.parts.ui import pictures, tex
from pages.parts.ui.heading import Heading

_RANKED = 3
_SHORT_NAMES = ("−", "point", "speck", "other", "cut")


def score_formula(heading: Heading, symbol: Symbol | None, why: Explanation | None) -> None:
    label, count, value = "c", "n", ""
    if symbol and why:
        label = rf"\text{{{NAMES[symbol.value].removeprefix('a ')}}}"
        count, value = tex.count(why.anchors), f" = {symbol.scores[symbol.value]:z.2f}"
    heading.method(
        rf"\text{{score}}({label}) = \textstyle\sum_{{i=1}}^{{{count}}} "
        rf"a_i\, e^{{-\|z - z_i\|^2}}{value}",
        "*z* holds a symbol's NMF parts, size and place, and *zᵢ* a learned example's. "
        "Least squares chose the weights *aᵢ* so that the right label scores 1 and the others 0.",
    )


def residual_formula(heading: Heading, opinion: Opinion) -> None:
    digit = opinion.ranking[0]
    heading.method(
        rf"\varepsilon_{digit} = \min_y \|W_{digit}\, y - d\|^2 = {opinion.residuals[digit]:.1f}",
        "*d* is the picture's 256 pixels, *W* one digit's NMF basis and *y* its weights. "
        "The digit with the least residual *ε* is the answer.",
    )


def scores(symbol: Symbol, why: Explanation, script: Script, is_second: bool) -> None:
    ranking, neighbours = st.columns([2, 3])
    with ranking:
        st.caption(
            "**Second opinion:** the best model's scores" if is_second else "**The highest scores**"
        )
        _bars(symbol.ranking, symbol.scores, _names(script))
    with neighbours:
        st.caption("**The learned examples most like it**")
        pictures.show(
            pictures.sheet([why.neighbours]),
            "The learned examples most like this symbol",
            48,
            columns=[(*GLYPHS[script], *_SHORT_NAMES)[label] for label in why.neighbour_labels],
        )


def residuals(opinion: Opinion, script: Script, is_second: bool) -> None:
    names, least = _names(script), opinion.ranking[0]
    st.caption(
        f"**Second opinion: {names[least]}.** A simpler model rebuilds the picture "
        "from each digit's NMF basis, and picks the least residual."
        if is_second
        else "**Each digit's NMF basis tries to rebuild it.** The least residual wins."
    )
    pictures.show(
        pictures.sheet([opinion.reconstructions, opinion.differences]),
        "The picture rebuilt by each digit's basis, and what each leaves over",
        110,
        rows=["rebuilt", "residual"],
        columns=[
            f"{names[digit]}\n{residual:.1f}{' ✓' * int(digit == least)}"
            for digit, residual in enumerate(opinion.residuals)
        ],
    )


def _names(script: Script) -> list[str]:
    digits = (g if g == str(d) else f"{g} ({d})" for d, g in enumerate(GLYPHS[script]))
    return [*digits, *NAMES[MINUS:]]


def _bars(order: Ints, values: Floats, names: list[str]) -> None:
    rows = "".join(
        f'<span>{names[label]}</span><div><i style="width:{min(max(values[label], 0), 1):.0%}"></i>'
        f"</div><span>{values[label]:z.2f}</span>"
        for label in order[:_RANKED]
    )
    st.html(f'<div class="ranking">{rows}</div>')
