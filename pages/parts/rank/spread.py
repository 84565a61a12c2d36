"""How much the score of a small test depends on the draw."""

from typing import Any

import streamlit as st

from engine.digits.experiment import small_test_accuracy
from engine.digits.normalise import NORMALISATIONS
from engine.digits.paper import PAPER_ACCURACY, PAPER_TRAIN_SIZE, Recipe
from pages.parts.inputs import picture_source
from pages.parts.inputs.picture_source import Source
from pages.parts.runtime import jobs
from pages.parts.ui import charts
from pages.parts.ui.heading import Heading


def show(source: Source, train_size: int | None, heading: Heading) -> None:
    traces = []
    figures = st.columns(3)
    ways = NORMALISATIONS if source.is_handwriting else {"moments": "Photographs"}
    for (name, label), colour, column in zip(ways.items(), charts.PALETTE, figures, strict=False):
        recipe = Recipe(source.data, train_size=train_size, normalisation=name)
        with column:
            drawn = jobs.compute(small_test_accuracy, recipe, megabytes=recipe.megabytes)
        column.metric(
            f"{label}: 95% of draws",
            f"{drawn.low:.1%} to {drawn.high:.1%}",
            delta_description=f"{drawn.whole:.1%} on the whole test set",
        )
        bars = {"x": drawn.scores, "y": drawn.shares, "width": 0.9 / max(drawn.size, 50)}
        traces.append(
            {"type": "bar", "name": label, "marker": {"color": charts.faded(colour, 0.7)}, **bars}
        )
    heading.method(
        rf"\text{{accuracy}} = \frac{{r}}{{n}}, \quad n = {drawn.size}",
        f"A test draws *n* {source.thing}s, of which a classifier by non-negative matrix "
        "factorisation (NMF) gets *r* right. The model stays the same; only the draw changes.",
    )
    is_reported = (source.data, train_size) == ("hoda", PAPER_TRAIN_SIZE)
    charts.show(
        traces,
        "accuracy-over-draws",
        340,
        barmode="overlay",
        **_reported_mark() if is_reported else {},
        xaxis=charts.axis(
            f"Accuracy on {drawn.size} test {source.thing}s", tickformat=".1~%", maxallowed=1.012
        ),
        yaxis=charts.axis("Share of draws", tickformat=".0%"),
    )
    trained = f"{train_size:,}" if train_size else "all"
    st.caption(
        f"Each colour is one model (k = {recipe.k}, on {trained} training {source.thing}s), scored "
        f"on many draws of {drawn.size}. The spread is the luck of the draw. "
        + picture_source.REPORTED
        * is_reported
    )


def _reported_mark() -> dict[str, Any]:
    line = {"type": "line", "x0": PAPER_ACCURACY, "x1": PAPER_ACCURACY, "y0": 0, "y1": 1}
    words = {"text": f"a study's {PAPER_ACCURACY:.0%}", "showarrow": False, "yanchor": "bottom"}
    return {
        "shapes": [line | {"yref": "paper", "line": {"color": charts.RED, "dash": "dash"}}],
        "annotations": [words | {"x": PAPER_ACCURACY, "y": 1, "yref": "paper"}],
    }
