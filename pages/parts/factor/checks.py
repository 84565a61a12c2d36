"""Whether to believe the parts: the held-out error against k, and their stability across starts."""

import streamlit as st

from engine.nmf.analysis import Parts, RankChoice, Stability
from pages.parts.factor import style
from pages.parts.language import say
from pages.parts.ui import charts

_HEIGHT = style.HEIGHT - 50


def show_rank(choice: RankChoice) -> None:
    ranks = list(range(1, len(choice.held_out) + 1))
    lines = (
        (say("Hidden cells"), choice.held_out, charts.BLUE),
        (say("Fitted cells"), choice.fitted, charts.ORANGE),
    )
    traces: list[charts.Trace] = [
        {"type": "scatter", "mode": "lines+markers", "x": ranks, "y": errors, "name": name}
        | {"line": {"color": colour}}
        for name, errors, colour in lines
    ]
    ring = {"symbol": "circle-open", "size": 18, "color": charts.RED, "line": {"width": 3}}
    at = {
        "x": [choice.k],
        "y": [choice.held_out[choice.k - 1]],
        "name": say("Chosen: k = {k}", k=choice.k),
    }
    traces.append({"type": "scatter", "mode": "markers", "marker": ring, "hoverinfo": "skip", **at})
    charts.show(
        traces,
        "Held-out error",
        _HEIGHT,
        hovermode="x unified",
        xaxis=charts.axis(say("Number of parts, k"), dtick=1 + len(ranks) // 16),
        yaxis=charts.axis(say("Relative error"), tickformat=".1~%", hoverformat=".2%"),
    )
    words = say(
        "More parts always fit better, but only real ones predict cells that were hidden from the "
        "fit. The smallest k within one standard error of the best is chosen."
    )
    if choice.at_limit:
        words += " " + say(
            "The search stops at k = {k}, where the error was still falling.", k=choice.k
        )
    st.caption(words)


def show_stability(result: Stability, parts: Parts) -> None:
    numbers = list(range(1, parts.k + 1))
    starts = len(result.errors)
    each = {
        "x": numbers * starts,
        "y": result.similarity.ravel(),
        "name": say("One other start"),
        "marker": {"color": charts.faded(charts.BLUE, 0.45), "size": 9},
    }
    mean = {
        "x": numbers,
        "y": result.similarity.mean(axis=0),
        "name": say("Their mean"),
        "marker": {"symbol": "line-ew", "size": 22, "line": {"color": charts.ORANGE, "width": 3}},
    }
    lowest = min(float(result.similarity.min()) - 0.03, 0.8)
    charts.show(
        [{"type": "scatter", "mode": "markers", **trace} for trace in (each, mean)],
        "Stability",
        _HEIGHT,
        xaxis=charts.axis(
            say("Part"), tick0=1, dtick=1 + parts.k // 21, range=[0.5, parts.k + 0.5]
        ),
        yaxis=charts.axis(
            say("Cosine to the matching part"), range=[lowest, 1 + (1 - lowest) / 20]
        ),
    )
    st.caption(
        say(
            "The matrix was factorised from {starts} other random starts. A cosine of 1 means "
            "that the same part was found. On average {share:.0%} of the samples kept their "
            "group, and the errors ran from {least:.2%} to {most:.2%}.",
            starts=starts,
            share=result.same_group.mean(),
            least=result.errors.min(),
            most=result.errors.max(),
        )
    )
