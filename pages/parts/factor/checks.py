"""Whether to believe the parts: the held-out error against k, and their stability across starts."""

import streamlit as st

from engine.nmf.analysis import Parts, RankChoice, Stability
from pages.parts.factor import style
from pages.parts.ui import charts

_HEIGHT = style.HEIGHT - 50


def show_rank(choice: RankChoice) -> None:
    ranks = list(range(1, len(choice.held_out) + 1))
    lines = (
        ("Hidden cells", choice.held_out, charts.BLUE),
        ("Fitted cells", choice.fitted, charts.ORANGE),
    )
    traces: list[charts.Trace] = [
        {"type": "scatter", "mode": "lines+markers", "x": ranks, "y": errors, "name": name}
        | {"line": {"color": colour}}
        for name, errors, colour in lines
    ]
    ring = {"symbol": "circle-open", "size": 18, "color": charts.RED, "line": {"width": 3}}
    at = {"x": [choice.k], "y": [choice.held_out[choice.k - 1]], "name": f"Chosen: k = {choice.k}"}
    traces.append({"type": "scatter", "mode": "markers", "marker": ring, "hoverinfo": "skip", **at})
    charts.show(
        traces,
        "Held-out error",
        _HEIGHT,
        hovermode="x unified",
        xaxis=charts.axis("Number of parts, k", dtick=1 + len(ranks) // 16),
        yaxis=charts.axis("Relative error", tickformat=".1~%", hoverformat=".2%"),
    )
    words = (
        "More parts always fit better, but only real ones predict cells that were hidden from the "
        "fit. The smallest k within one standard error of the best is chosen."
    )
    if choice.at_limit:
        words += f" The search stops at k = {choice.k}, where the error was still falling."
    st.caption(words)


def show_stability(result: Stability, parts: Parts) -> None:
    numbers = list(range(1, parts.k + 1))
    starts = len(result.errors)
    each = {
        "x": numbers * starts,
        "y": result.similarity.ravel(),
        "name": "One other start",
        "marker": {"color": charts.faded(charts.BLUE, 0.45), "size": 9},
    }
    mean = {
        "x": numbers,
        "y": result.similarity.mean(axis=0),
        "name": "Their mean",
        "marker": {"symbol": "line-ew", "size": 22, "line": {"color": charts.ORANGE, "width": 3}},
    }
    lowest = min(float(result.similarity.min()) - 0.03, 0.8)
    charts.show(
        [{"type": "scatter", "mode": "markers", **trace} for trace in (each, mean)],
        "Stability",
        _HEIGHT,
        xaxis=charts.axis("Part", tick0=1, dtick=1 + parts.k // 21, range=[0.5, parts.k + 0.5]),
        yaxis=charts.axis("Cosine to the matching part", range=[lowest, 1 + (1 - lowest) / 20]),
    )
    st.caption(
        f"The matrix was factorised from {starts} other random starts. A cosine of 1 means that "
        f"the same part was found. On average {result.same_group.mean():.0%} of the samples kept "
        f"their group, and the errors ran from {result.errors.min():.2%} to "
        f"{result.errors.max():.2%}."
    )
