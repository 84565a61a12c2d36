"""How much the score of a small test depends on the draw."""

from typing import Any

import streamlit as st

from engine.digits.experiment import small_test_accuracy
from engine.digits.normalise import NORMALISATIONS
from engine.digits.own_pictures import KINDS
from engine.digits.paper import PAPER_ACCURACY, PAPER_TRAIN_SIZE, Recipe
from pages.parts.inputs import picture_source
from pages.parts.inputs.picture_source import Source
from pages.parts.language import say, translate
from pages.parts.runtime import jobs
from pages.parts.ui import charts
from pages.parts.ui.heading import Heading


def show(source: Source, train_size: int | None, heading: Heading) -> None:
    traces = []
    figures = st.columns(3)
    ways = NORMALISATIONS if source.is_handwriting else {"moments": KINDS["photographs"]}
    for (name, label), colour, column in zip(ways.items(), charts.PALETTE, figures, strict=False):
        recipe = Recipe(source.data, train_size=train_size, normalisation=name)
        with column:
            drawn = jobs.compute(small_test_accuracy, recipe, megabytes=recipe.megabytes)
        column.metric(
            say("{way}: 95% of draws", way=label),
            say("{low:.1%} to {high:.1%}", low=drawn.low, high=drawn.high),
            delta_description=say("{accuracy:.1%} on the whole test set", accuracy=drawn.whole),
        )
        bars = {"x": drawn.scores, "y": drawn.shares, "width": 0.9 / max(drawn.size, 50)}
        traces.append(
            {
                "type": "bar",
                "name": translate(label),
                "marker": {"color": charts.faded(colour, 0.7)},
                **bars,
            }
        )
    heading.method(
        rf"a = \frac{{r}}{{n}}, \quad n = {drawn.size}",
        say(
            "A test draws *n* {thing}s, of which a classifier by non-negative matrix "
            "factorisation (NMF) gets *r* right, for an accuracy *a*. The model stays the "
            "same; only the draw changes.",
            thing=source.thing,
        ),
    )
    is_reported = (source.data, train_size) == ("hoda", PAPER_TRAIN_SIZE)
    charts.show(
        traces,
        "accuracy-over-draws",
        340,
        barmode="overlay",
        **_reported_mark() if is_reported else {},
        xaxis=charts.axis(
            say("Accuracy on {size} test {thing}s", size=drawn.size, thing=source.thing),
            tickformat=".1~%",
            maxallowed=1.012,
        ),
        yaxis=charts.axis(say("Share of draws"), tickformat=".0%"),
    )
    if train_size:
        words = say(
            "Each colour is one model (k = {k}, on {trained:,} training {thing}s), scored on "
            "many draws of {size}. The spread is the luck of the draw.",
            k=recipe.k,
            trained=train_size,
            thing=source.thing,
            size=drawn.size,
        )
    else:
        words = say(
            "Each colour is one model (k = {k}, on all training {thing}s), scored on many "
            "draws of {size}. The spread is the luck of the draw.",
            k=recipe.k,
            thing=source.thing,
            size=drawn.size,
        )
    st.caption(f"{words} {translate(picture_source.REPORTED)}" if is_reported else words)


def _reported_mark() -> dict[str, Any]:
    line = {"type": "line", "x0": PAPER_ACCURACY, "x1": PAPER_ACCURACY, "y0": 0, "y1": 1}
    words = {
        "text": say("a study's {share:.0%}", share=PAPER_ACCURACY),
        "showarrow": False,
        "yanchor": "bottom",
    }
    return {
        "shapes": [line | {"yref": "paper", "line": {"color": charts.RED, "dash": "dash"}}],
        "annotations": [words | {"x": PAPER_ACCURACY, "y": 1, "yref": "paper"}],
    }
