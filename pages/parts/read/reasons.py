"""Why: the view of the model that answered, and then the other's as a second opinion."""

import streamlit as st

from engine.arrays import Floats, Ints
from engine.digits.datasets import GLYPHS
from engine.digits.reading import Explanation, Opinion, Symbol
from engine.digits.strokes import Script
from engine.digits.symbols.labels import MINUS, NAMES
from engine.messages import message
from pages.parts.language import say, translate
from pages.parts.ui import pictures, tex
from pages.parts.ui.heading import Heading

_RANKED = 3
_SHORT_NAMES = ("−", message("point"), message("speck"), message("other"), message("cut"))


def score_formula(heading: Heading, symbol: Symbol | None, why: Explanation | None) -> None:
    label, count, value = "c", "n", ""
    if symbol and why:
        label = f"{{{symbol.text}}}" if symbol.text else label
        count, value = tex.count(why.anchors), f" = {symbol.scores[symbol.value]:z.2f}"
    heading.method(
        rf"s({label}) = \textstyle\sum_{{i=1}}^{{{count}}} "
        rf"a_i\, e^{{-\|z - z_i\|^2}}{value}",
        say(
            "*z* holds a symbol's NMF parts, size and place, and *zᵢ* a learned example's. "
            "Least squares chose the weights *aᵢ* so that the right label's score *s* is 1 "
            "and the others' 0."
        ),
    )


def residual_formula(heading: Heading, opinion: Opinion) -> None:
    digit = opinion.ranking[0]
    heading.method(
        rf"\varepsilon_{digit} = \min_y \|W_{digit}\, y - d\|^2 = {opinion.residuals[digit]:.1f}",
        say(
            "*d* is the picture's 256 pixels, *W* one digit's NMF basis and *y* its weights. "
            "The digit with the least residual *ε* is the answer."
        ),
    )


def scores(symbol: Symbol, why: Explanation, script: Script, is_second: bool) -> None:
    ranking, neighbours = st.columns([2, 3])
    with ranking:
        st.caption(
            say("**Second opinion:** the best model's scores")
            if is_second
            else say("**The highest scores**")
        )
        _bars(symbol.ranking, symbol.scores, _names(script))
    with neighbours:
        st.caption(say("**The learned examples most like it**"))
        pictures.show(
            pictures.sheet([why.neighbours]),
            say("The learned examples most like this symbol"),
            48,
            columns=[
                translate((*GLYPHS[script], *_SHORT_NAMES)[label]) for label in why.neighbour_labels
            ],
        )


def residuals(opinion: Opinion, script: Script, is_second: bool) -> None:
    names, least = _names(script), opinion.ranking[0]
    st.caption(
        say(
            "**Second opinion: {digit}.** A simpler model rebuilds the picture "
            "from each digit's NMF basis, and picks the least residual.",
            digit=names[least],
        )
        if is_second
        else say("**Each digit's NMF basis tries to rebuild it.** The least residual wins.")
    )
    pictures.show(
        pictures.sheet([opinion.reconstructions, opinion.differences]),
        say("The picture rebuilt by each digit's basis, and what each leaves over"),
        110,
        rows=[say("rebuilt"), say("residual")],
        columns=[
            f"{names[digit]}\n{residual:.1f}{' ✓' * int(digit == least)}"
            for digit, residual in enumerate(opinion.residuals)
        ],
    )


def _names(script: Script) -> list[str]:
    digits = (g if g == str(d) else f"{g} ({d})" for d, g in enumerate(GLYPHS[script]))
    return [*digits, *map(translate, NAMES[MINUS:])]


def _bars(order: Ints, values: Floats, names: list[str]) -> None:
    rows = "".join(
        f"<span><bdi>{names[label]}</bdi></span>"
        f'<div><i style="width:{min(max(values[label], 0), 1):.0%}"></i></div>'
        f"<span><bdi>{values[label]:z.2f}</bdi></span>"
        for label in order[:_RANKED]
    )
    st.html(f'<div class="ranking">{rows}</div>')
