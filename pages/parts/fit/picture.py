"""The data with its fit: a curve for one feature, a surface for two, else predicted by actual."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import streamlit as st

from engine import InputError
from engine.arrays import Floats
from engine.data.observations import Input
from engine.regression import CurveFit, Inference, LogLine, grid, log_line, prediction_surface
from pages.parts.fit import editor, exclusion, points
from pages.parts.fit.model import Study
from pages.parts.fit.points import Drawn, curve, dots
from pages.parts.language import say
from pages.parts.runtime import jobs
from pages.parts.ui import charts
from pages.parts.ui.charts import BLUE, GREEN, GREY, ORANGE, PURPLE, Trace
from pages.parts.ui.text import chart_label

HEIGHT = 400
_CONTAINER = "fit-curve"
_MARGIN = {"l": 64, "r": 8, "t": 44, "b": 52}  # to find its own, Plotly would draw twice
_HEADROOM = 0.16  # of the data's height: a wild polynomial must not flatten the points
_CURVE_STEPS = 1000  # for a narrow peak, or many cycles
_DATE_TICKS = 5
_LOG: dict[str, Any] = {"type": "log", "minorloglabels": "complete"}
_BAND_COLOURS = {"prediction": charts.faded(GREY, 0.16), "confidence": charts.faded(ORANGE, 0.3)}

Marked = tuple[Floats, float]


def show(study: Study, marked: Marked | None = None) -> None:
    """`marked` is a row of X and its prediction, to point out where there is a curve."""
    rows = points.drawn(study)
    if rows.kept.X.shape[1] == 1:
        _show_curve(study, rows, marked)
    elif rows.kept.X.shape[1] == 2:
        _show_surface(study, rows)
    else:
        _show_predicted_by_actual(study, rows)
    points.say_if_sampled(study, rows)


def shortcut(study: Study) -> LogLine | InputError | None:
    """The straight line through log y if it is asked for, or why there is none."""
    return jobs.compute(_shortcut, study) if study.view.log_line else None


def _shortcut(study: Study) -> LogLine | InputError:
    assert isinstance(study.fit, CurveFit)
    try:
        return log_line(study.fit, study.data.X, study.data.y)
    except InputError as error:
        return error.with_traceback(None)  # or the cache would keep its frames


def _show_curve(study: Study, rows: Drawn, marked: Marked | None) -> None:
    kept, gone, view = rows.kept, rows.excluded, study.view
    x, y = kept.X[:, 0], kept.y
    typed_x, typed_y = (marked[0].ravel(), np.array([marked[1]])) if marked else (x[:0], y[:0])
    across = np.concatenate([x, gone.X[:, 0], typed_x])
    heights = np.concatenate([y, gone.y, kept.fitted, typed_y])
    is_editable = study.chosen.by_hand and study.is_plain
    if is_editable:
        ranges = editor.frame(x, y, view.log_x, view.log_y)
    else:
        ranges = grid(across, 2, log=view.log_x), grid(heights, 2, _HEADROOM, view.log_y)
    if isinstance(study.fit, CurveFit):  # beyond its data it may have a pole, or no value
        along = grid(np.append(x, typed_x), _CURVE_STEPS, 0, view.log_x)
    else:
        along = grid(np.append(ranges[0], typed_x), margin=0, log=view.log_x)
    traces = [*_bands(study, along, ranges[1][0])]
    traces += points.traces(rows, (x, y), (gone.X[:, 0], gone.y), _bars(study, "y"))
    if (recipe := study.chosen.recipe) and study.is_plain:
        truth = curve(
            along, recipe.truth(along[:, None]), say("Truth"), GREEN, dash="dash", width=2
        )
        traces.append(truth | {"legendrank": 3})
    traces.append(curve(along, study.fit.predict(along), say("Fit")) | {"legendrank": 2})
    if isinstance(line := shortcut(study), LogLine):
        traces.append(
            curve(along, line.predict(along), say("Line through log y"), PURPLE, dash="dot")
        )
    if marked:
        star = {"color": charts.RED, "size": 15, "symbol": "diamond"}
        traces.append(dots(typed_x, typed_y, say("Typed")) | {"marker": star})
    xaxis = _axis(study.data.names[0], view.log_x, ranges[0]) | _dates(study.data.inputs[0], x)
    with st.container(key=_CONTAINER):
        yaxis = _axis(study.data.target, view.log_y, ranges[1])
        charts.show(traces, "curve-chart", HEIGHT, xaxis=xaxis, yaxis=yaxis, margin=_MARGIN)
    if is_editable:
        editor.attach(_CONTAINER, x, y)
    exclusion.attach(_CONTAINER, study.chosen)
    _say_if_hidden(study, x, y)


def _bands(study: Study, along: Floats, bottom: float) -> Iterator[Trace]:
    if not (study.view.bands and isinstance(tests := study.tests(), Inference)):
        return
    bands = tests.bands(along)
    labels = {
        "confidence": say("{level}% confidence band", level=study.view.level),
        "prediction": say("{level}% prediction band", level=study.view.level),
    }
    for name in study.view.bands:
        lower, upper = bands.confidence_edges if name == "confidence" else bands.prediction_edges
        edges = np.append(upper, lower[::-1])
        if study.view.log_y:
            edges = edges.clip(bottom)
        band = curve(np.append(along, along[::-1]), edges, labels[name], width=0)
        yield band | {"fill": "toself", "fillcolor": _BAND_COLOURS[name], "hoverinfo": "skip"}


def _bars(study: Study, axis: str) -> str:
    """Weights have no size in the target's units."""
    return "" if study.data.sigma_is_weights else axis


def _axis(name: str, log: bool, ends: Floats) -> dict[str, Any]:
    kind = _LOG | {"range": np.log10(ends).tolist()} if log else {"range": ends.tolist()}
    return charts.axis(chart_label(name), automargin=False, **kind)


def _dates(feature: Input, x: Floats) -> dict[str, Any]:
    if not feature.is_date:
        return {}
    ticks = grid(x, _DATE_TICKS, 0)
    ticks = ticks.round() if np.ptp(ticks) >= _DATE_TICKS - 1 else ticks
    return {"tickvals": ticks.tolist(), "ticktext": [feature.shown(tick) for tick in ticks]}


def _say_if_hidden(study: Study, x: Floats, y: Floats) -> None:
    if hidden := np.count_nonzero((x <= 0) & study.view.log_x | (y <= 0) & study.view.log_y):
        st.caption(
            say(
                "A log axis cannot show {hidden:,} of these points, which are at or below zero. "
                "They are fitted all the same.",
                hidden=hidden,
            )
        )


def _show_surface(study: Study, rows: Drawn) -> None:
    kept, gone = rows.kept, rows.excluded
    fitted = prediction_surface(study.fit, kept.X)
    surface = {
        "type": "surface",
        "name": say("Fit"),
        "x": fitted.first,
        "y": fitted.second,
        "z": fitted.heights.tolist(),
        "colorscale": [[0, ORANGE], [1, ORANGE]],
        "showscale": False,
        "opacity": 0.6,
    }
    traces = [surface]
    for name, X, y, marker in (
        (say("Data"), kept.X, kept.y, {"color": BLUE, "size": 2.5}),
        (say("Excluded"), gone.X, gone.y, {"color": GREY, "size": 3, "symbol": "x"}),
    ):
        if len(y):
            traces.append(
                dots(X[:, 0], X[:, 1], name) | {"type": "scatter3d", "z": y, "marker": marker}
            )
    titles = map(chart_label, [*study.data.names, study.data.target])
    scene: dict[str, Any] = {
        f"{a}axis": {"title": {"text": t}} for a, t in zip("xyz", titles, strict=True)
    }
    if study.model.degree > 1:  # its corners may lie far beyond the data
        scene["zaxis"]["range"] = grid(np.append(kept.y, kept.fitted), 2).tolist()
    scene |= {"aspectmode": "cube", "dragmode": "turntable"}
    scene["camera"] = {"eye": {"x": 1.1, "y": -1.6, "z": 0.5}, "center": {"z": -0.15}}
    margin = dict.fromkeys("lrtb", 0)
    # `uirevision` keeps the visitor's turn of the view when the data changes.
    charts.show(traces, "surface", HEIGHT, scene=scene, margin=margin, uirevision="kept")


def _show_predicted_by_actual(study: Study, rows: Drawn) -> None:
    kept, gone, log = rows.kept, rows.excluded, study.view.log_y
    ends, target = grid(kept.y, 2, log=log), chart_label(study.data.target)
    traces = points.traces(rows, (kept.y, kept.fitted), (gone.y, gone.fitted), _bars(study, "x"))
    kind = _LOG if log else {}
    with st.container(key=_CONTAINER):
        charts.show(
            [*traces, curve(ends, ends, say("A perfect prediction"))],
            "predicted",
            HEIGHT,
            xaxis=charts.axis(say("Actual {target}", target=target), **kind),
            yaxis=charts.axis(say("Predicted {target}", target=target), **kind),
        )
    exclusion.attach(_CONTAINER, study.chosen)
    _say_if_hidden(study, np.ones(len(kept.y)), np.minimum(kept.y, kept.fitted))
