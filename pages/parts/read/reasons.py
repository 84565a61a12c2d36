"""Why: each digit's reconstruction, the runners-up and the nearest training examples."""

import streamlit as st

from engine.arrays import Floats, Ints
from engine.digits.datasets import Dataset
from engine.digits.reading import Digit, Explanation, Reading
from pages.parts.inputs import digit_source
from pages.parts.read.settings import EXPLAINED
from pages.parts.ui import controls, pictures
from pages.parts.ui.settings import Choice
from pages.parts.ui.store import Store

_RANKED = 3


def choose_digit(reading: Reading, dataset: Dataset, store: Store) -> Digit:
    """The first doubtful one, or else the first, until another is picked."""
    digits = reading.digits
    if len(digits) == 1:
        return digits[0]
    # Options are told apart by their labels, and a number may repeat a digit.
    options = {str(i): dataset.glyphs[digit.value] + "\u200b" * i for i, digit in enumerate(digits)}
    first = next((str(place) for place, digit in enumerate(digits) if digit.doubt), "0")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Explain", width="content")
        choice = Choice(EXPLAINED.key, EXPLAINED.label, first, "", options)
        return digits[int(controls.segments(choice, store, label_visibility="collapsed"))]


def show(digit: Digit, why: Explanation, dataset: Dataset, model: str) -> None:
    names = digit_source.labels(dataset)
    st.caption(
        "**Each digit's NMF parts try to rebuild it.** The paper's model picks the least residual."
    )
    least = why.ranking[0]
    pictures.show(
        pictures.sheet([why.reconstructions, why.differences]),
        "The picture rebuilt by each digit's basis, and what each leaves over",
        120,
        rows=["rebuilt", "residual"],
        columns=[
            f"{name}\n{residual:.1f}{' ✓' * int(each == least)}"
            for each, (name, residual) in enumerate(zip(names, why.residuals, strict=True))
        ],
    )
    ranking, neighbours = st.columns([2, 3])
    with ranking:
        if model == "paper":
            _bars("residual", why.ranking, why.residuals, why.residuals.max(), names)
        else:
            _bars("score", digit.ranking, digit.scores, max(digit.scores.max(), 1), names)
    with neighbours:
        st.caption("**Nearest training examples**")
        pictures.show(
            pictures.sheet([why.neighbours]),
            "The training digits most like this one",
            52,
            columns=[dataset.glyphs[label] for label in why.neighbour_labels],
        )


def _bars(measure: str, order: Ints, values: Floats, full: float, names: list[str]) -> None:
    st.caption(f"**Winner and runners-up**, by {measure}")
    rows = "".join(
        f'<span>{names[digit]}</span><div><i style="width:{max(values[digit] / full, 0):.0%}"></i>'
        f"</div><span>{values[digit]:z.2f}</span>"
        for digit in order[:_RANKED]
    )
    st.html(f'<div class="ranking">{rows}</div>')
