"""The data with its fit: a curve for one feature, a surface for two, else predicted by actual."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from engine.arrays import Floats
from engine.regression import Inference, grid, plot_sample, prediction_surface
from pages.parts.fit import editor
from pages.parts.fit.model import Study
from pages.parts.runtime import jobs
from pages.parts.ui import charts
from pages.parts.ui.charts import BLUE, GREEN, GREY, ORANGE, Trace
from pages.parts.ui.text import chart_label

HEIGHT = 400
_MARGIN = {"l": 64, "r": 8, "t": 44, "b": 52}  # to find its own, Plotly would draw twice
_MOST_DRAWN = 2000
_SAMPLED = 1000  # shows the shape as well, in half the time
_HEADROOM = 0.25  # of the data's height: a wild polynomial must not flatten the points


@dataclass(frozen=True)
class Sample:
    """The rows that are drawn."""

    X: Floats
    y: Floats
    fitted: Floats


def sample(study: Study) -> Sample:
    return jobs.compute(_sample, study)


def rows_to_draw(study: Study) -> int:
    return _MOST_DRAWN if len(study.data.y) <= _MOST_DRAWN else _SAMPLED


def _sample(study: Study) -> Sample:
    rows = plot_sample(study.data.X, study.data.y, rows_to_draw(study))
    X = study.data.X[rows]
    return Sample(X, study.data.y[rows], study.fit.predict(X))


def dots(x: Floats, y: Floats, name: str = "Data") -> Trace:
    size, opacity = (10, 0.9) if len(x) <= 60 else (6, 0.55) if len(x) <= 600 else (5, 0.5)
    marker = {"color": charts.faded(BLUE, opacity), "size": size}  # `opacity` is slower to paint
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker}


def curve(x: Any, y: Any, name: str, colour: str = ORANGE, **line: Any) -> Trace:
    line = {"color": colour, "width": 3} | line
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": line}


def say_if_sampled(study: Study, drawn: int) -> None:
    if drawn < len(study.data.y):
        used = getattr(study.fit, "rows_used", study.fit.rows)
        fitted = f"All {used:,}" if used == study.fit.rows else f"{used:,} of {study.fit.rows:,}"
        st.caption(f"{fitted} rows are fitted; a sample of {drawn:,} is drawn.")


def show(study: Study, marked: tuple[Floats, float] | None = None) -> None:
    """`marked` is a row of X and its prediction, to point out where there is a curve."""
    drawn = sample(study)
    if drawn.X.shape[1] == 1:
        _show_curve(study, drawn, marked)
    elif drawn.X.shape[1] == 2:
        _show_surface(study, drawn)
    else:
        _show_predicted_by_actual(study, drawn)
    say_if_sampled(study, len(drawn.y))


def _show_curve(study: Study, drawn: Sample, marked: tuple[Floats, float] | None) -> None:
    x, y = drawn.X[:, 0], drawn.y
    frame = editor.frame(x, y) if study.chosen.by_hand else None
    along = grid(np.append(x if frame is None else frame[0], marked[0] if marked else []))
    fitted = study.fit.predict(along)
    heights = np.concatenate([y, drawn.fitted, [marked[1]] if marked else []])
    traces = []
    if study.bands and isinstance(tests := study.tests(), Inference):
        bands = tests.bands(along)
        outline = np.append(along, along[::-1])
        for (lower, upper), name, colour in (
            (bands.prediction_edges, "prediction", charts.faded(GREY, 0.16)),
            (bands.confidence_edges, "confidence", charts.faded(ORANGE, 0.3)),
        ):
            edges = np.append(upper, lower[::-1])
            band = curve(outline, edges, f"{study.level}% {name} band", width=0)
            traces.append(band | {"fill": "toself", "fillcolor": colour, "hoverinfo": "skip"})
    traces.append(dots(x, y) | {"legendrank": 1})
    if recipe := study.chosen.recipe:
        truth = curve(along, recipe.truth(along[:, None]), "Truth", GREEN, dash="dash", width=2)
        traces.append(truth | {"legendrank": 3})
    traces.append(curve(along, fitted, "Fit") | {"legendrank": 2})
    if marked:
        star = {"color": charts.RED, "size": 15, "symbol": "diamond"}
        traces.append(dots(marked[0].ravel(), np.array([marked[1]]), "Typed") | {"marker": star})
    low, high = grid(heights, 2).tolist()
    spare = _HEADROOM * (high - low) / 2
    ranges = frame or ([along[0], along[-1]], [low - spare, high + spare])
    with st.container(key="fit-curve"):
        charts.show(
            traces,
            "curve-chart",
            HEIGHT,
            xaxis=charts.axis(chart_label(study.data.names[0]), range=ranges[0], automargin=False),
            yaxis=charts.axis(chart_label(study.data.target), range=ranges[1], automargin=False),
            margin=_MARGIN,
        )
    if frame:
        editor.attach("fit-curve", x, y)


def _show_surface(study: Study, drawn: Sample) -> None:
    fitted = prediction_surface(study.fit, drawn.X)
    surface = {
        "type": "surface",
        "name": "Fit",
        "x": fitted.first,
        "y": fitted.second,
        "z": fitted.heights.tolist(),
        "colorscale": [[0, ORANGE], [1, ORANGE]],
        "showscale": False,
        "opacity": 0.6,
    }
    points = dots(drawn.X[:, 0], drawn.X[:, 1])
    points |= {"type": "scatter3d", "z": drawn.y, "marker": {"color": BLUE, "size": 2.5}}
    titles = map(chart_label, [*study.data.names, study.data.target])
    scene: dict[str, Any] = {
        f"{a}axis": {"title": {"text": t}} for a, t in zip("xyz", titles, strict=True)
    }
    if study.model.degree > 1:  # its corners may lie far beyond the data
        scene["zaxis"]["range"] = grid(np.append(drawn.y, drawn.fitted), 2).tolist()
    scene |= {"aspectmode": "cube", "dragmode": "turntable"}
    scene["camera"] = {"eye": {"x": 1.1, "y": -1.6, "z": 0.5}, "center": {"z": -0.15}}
    margin = dict.fromkeys("lrtb", 0)
    # `uirevision` keeps the visitor's turn of the view when the data changes.
    charts.show([surface, points], "surface", HEIGHT, scene=scene, margin=margin, uirevision="kept")


def _show_predicted_by_actual(study: Study, drawn: Sample) -> None:
    ends = grid(drawn.y, 2)
    target = chart_label(study.data.target)
    charts.show(
        [dots(drawn.y, drawn.fitted), curve(ends, ends, "A perfect prediction")],
        "predicted",
        HEIGHT,
        xaxis=charts.axis(f"Actual {target}"),
        yaxis=charts.axis(f"Predicted {target}"),
    )
