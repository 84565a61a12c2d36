"""Accuracy and reconstruction error against k, side by side."""

from collections.abc import Sequence

import streamlit as st

from engine.digits.paper.choose_k import Baselines, Recommendation, Spread, Trial
from engine.messages import message
from pages.parts.language import say, translate
from pages.parts.ui import charts

_UNLISTED = {"hoverinfo": "skip", "showlegend": False}


def show(
    ranks: Sequence[int],
    trials: Sequence[Trial],
    baselines: Baselines | None,
    advice: Recommendation | None,
) -> None:
    accuracy: list[charts.Trace] = []
    error: list[charts.Trace] = []
    svd = baselines.svd if baselines else []
    for name, colour, series in (
        ("NMF", charts.BLUE, trials),
        (say("SVD basis"), charts.ORANGE, svd),
    ):
        accuracy += _curve(name, colour, {trial.k: trial.accuracy for trial in series})
        error += _curve(name, colour, {trial.k: trial.error for trial in series})
    if baselines:
        accuracy.append(
            _level(
                say("Nearest neighbour"), charts.GREEN, "dash", baselines.nearest_neighbour, ranks
            )
        )
        accuracy.append(
            _level(say("Nearest mean"), charts.PURPLE, "dot", baselines.nearest_mean, ranks)
        )
    if advice:
        ring = {"symbol": "circle-open", "size": 18, "color": charts.RED, "line": {"width": 3}}
        at = {"x": [advice.chosen.k], "y": [advice.chosen.accuracy.mean]}
        accuracy.append({"type": "scatter", "mode": "markers", "marker": ring, **at, **_UNLISTED})
    panels = ((message("Validation accuracy"), accuracy), (message("Reconstruction error"), error))
    for column, (title, traces) in zip(st.columns([5, 3]), panels, strict=True):
        with column:
            charts.show(
                traces,
                f"{title} against k" if advice else f"{title} after {len(trials)}",
                340,
                hovermode="x unified",
                xaxis=charts.axis(say("Basis images, k"), range=[0, ranks[-1] + 1]),
                yaxis=charts.axis(translate(title), tickformat=".1~%", hoverformat=".2%"),
            )


def _curve(name: str, colour: str, by_rank: dict[int, Spread]) -> list[charts.Trace]:
    ranks, spreads = list(by_rank), list(by_rank.values())
    band = {
        "x": ranks + ranks[::-1],
        "y": [s.values.min() for s in spreads] + [s.values.max() for s in spreads[::-1]],
        "mode": "none",
        "fill": "toself",
        "fillcolor": charts.faded(colour, 0.18),
    }
    line = {
        "x": ranks,
        "y": [s.mean for s in spreads],
        "mode": "lines+markers",
        "line": {"color": colour},
    }
    shared = {"type": "scatter", "name": name, "legendgroup": name}
    return [{**shared, **band, **_UNLISTED}, {**shared, **line}]


def _level(name: str, colour: str, dash: str, spread: Spread, ranks: Sequence[int]) -> charts.Trace:
    return {
        "type": "scatter",
        "name": name,
        "mode": "lines",
        "x": ranks,
        "y": [spread.mean] * len(ranks),
        "line": {"color": colour, "dash": dash},
    }
