"""Three charts of one descent, and the player that moves them together in the browser."""

from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from engine.arrays import Floats
from engine.data.observations import RegressionData
from engine.regression import (
    Contours,
    Descent,
    MovingLine,
    grid,
    loss_contours,
    moving_line,
)
from pages.parts.inputs.regression_data import Chosen
from pages.parts.language import say
from pages.parts.race import settings
from pages.parts.race.descent import Race, dragged_start
from pages.parts.race.scoreboard import DESCENT_COLOUR, EXACT_COLOUR
from pages.parts.runtime import jobs
from pages.parts.ui import charts, component, text

_HEIGHT = 300
_MARGIN = {"l": 62, "r": 8, "t": 30, "b": 48}  # to find its own, Plotly would draw twice
_GHOSTS = 40  # the first steps leave their lines behind
_LINEAR_STEPS = 150  # a longer run gets a logarithmic axis, or its start would be a sliver
_LINEAR_DECADES = 2
_EXACT_LINE = {"color": EXACT_COLOUR, "width": 2, "dash": "dash"}


def show(race: Race, chosen: Chosen) -> None:
    run, data, dragged = race.run, chosen.data, dragged_start(chosen)
    contours = loss_contours(run, (min(dragged), max(dragged)) if dragged else None)
    feature = next(index for index in contours.pair if index) - 1
    line = jobs.compute(_moving_line, race, data, feature)
    path = run.path[:, list(contours.pair)].T
    colour = charts.RED if run.stop_reason == "diverged" else DESCENT_COLOUR
    logarithmic = run.steps > _LINEAR_STEPS
    losses = run.history[run.path_steps]
    curve = np.array([np.maximum(run.path_steps, 0.5 * logarithmic), losses])

    # In each chart the player moves the two traces before the last; here they show the final step.
    # The last is the exact solution, on top by order: Plotly drops `zorder` traces on animating.
    frames = {
        "steps": run.path_steps.tolist(),
        "losses": losses.tolist(),
        "ends": line.ends.tolist(),
        "lines": line.path.tolist(),
        "worked": _worked(run, list(contours.pair)),
        "ghosts": _GHOSTS,
        "trails": {"race-contours": path.tolist(), "race-loss": curve.tolist()},
    }
    component.show(Path(__file__).with_name("player"), "race-player", frames)

    def take_start(point: list[float]) -> None:
        entries = (f"{i}:{value:.4g}" for i, value in zip(contours.pair, point, strict=True))
        chosen.store.set(settings.DRAGGED, ",".join(entries))

    left, middle, right = st.columns(3)
    with left:
        _line_chart(line, colour, data, feature)
    with middle:
        _contour_chart(contours, _trail(path, colour), data)
    with right:
        _loss_chart(run, losses, _trail(curve, colour, dotted=_GHOSTS), logarithmic)
    start = {"chart": "race-contours", "point": path[:, 0].tolist()}
    component.show(
        Path(__file__).with_name("start"), "race-start", start, take_start, isolated=False
    )
    if (drawn := len(line.y)) < len(data.y):
        st.caption(
            say(
                "Both methods fit all {rows:,} rows; a sample of {drawn:,} is drawn.",
                rows=len(data.y),
                drawn=drawn,
            )
        )
    if len(data.names) > 1:
        st.caption(
            say(
                "With several features, the line is that of one, with the others' effects taken "
                "out of the points. The contours are over two slopes, with the rest of θ held "
                "exact."
            )
        )


def _worked(run: Descent, pair: list[int]) -> dict[str, Any]:
    """Each step's arithmetic, for the two entries that the contours show."""
    steps = run.worked
    parts = {"before": steps.before, "directions": steps.directions, "after": steps.after}
    numbers = {name: np.nan_to_num(part[:, pair]).tolist() for name, part in parts.items()}
    symbol = "w" if run.landscape.scaled else "θ"
    return numbers | {"rates": steps.rates.tolist(), "symbol": symbol}


def _moving_line(race: Race, data: RegressionData, feature: int) -> MovingLine:
    return moving_line(race.run, data.X, data.y, feature)


def _scatter(name: str, x: Any, y: Any, mode: str, **style: Any) -> charts.Trace:
    return {"type": "scatter", "name": name, "x": x, "y": y, "mode": mode, **style}


def _trail(points: Floats, colour: str, dotted: float = np.inf) -> list[charts.Trace]:
    x, y = points.tolist()
    line, head = {"color": colour, "width": 1.2}, {"color": colour, "size": 11}
    return [
        _scatter(
            say("Descent"),
            x,
            y,
            "lines+markers" if len(x) < dotted else "lines",  # dots are slow to draw
            line=line,
            marker={"size": 5 if len(x) < _LINEAR_STEPS else 3},
        ),
        _scatter(say("Now"), x[-1:], y[-1:], "markers", marker=head),
    ]


def _draw(key: str, title: str, traces: list[charts.Trace], **axes: Any) -> None:
    heading = {"text": title, "font": {"size": 14}, "x": 0, "xref": "paper", "y": 0.97}
    axes = {name: axis | {"automargin": False} for name, axis in axes.items()}
    charts.show(traces, key, _HEIGHT, title=heading, showlegend=False, margin=_MARGIN, **axes)


def _line_chart(line: MovingLine, colour: str, data: RegressionData, feature: int) -> None:
    dots = {"color": charts.faded(charts.BLUE, 0.45), "size": 9 if len(line.x) < 60 else 5}
    earlier = line.path[:-1][:_GHOSTS].tolist()
    gapped_x = [*line.ends.tolist(), None] * len(earlier)
    gapped_y = [height for heights in earlier for height in (*heights, None)]
    faint = {"color": charts.faded(colour, 0.4), "width": 1}
    traces = [
        _scatter(say("Data"), line.x, line.y, "markers", marker=dots),
        _scatter(say("Earlier"), gapped_x, gapped_y, "lines", line=faint, hoverinfo="skip"),
        _scatter(
            say("Descent"),
            line.ends.tolist(),
            line.path[-1].tolist(),
            "lines",
            line={"color": colour, "width": 4},
        ),
        _scatter(say("Exact"), line.ends, line.exact, "lines", line=_EXACT_LINE),
    ]
    # Some margin for the first lines, but never so much that the data is squashed.
    margin = np.ptp(line.y) / 2 or np.inf
    first_lines = np.clip(line.path[:2], line.y.min() - margin, line.y.max() + margin)
    heights = grid(np.concatenate([line.y, line.exact, *first_lines]), 2)
    target = say("{target}, adjusted", target=data.target) if len(data.names) > 1 else data.target
    _draw(
        "race-line",
        say("The line"),
        traces,
        xaxis=charts.axis(text.chart_label(data.names[feature]), range=line.ends.tolist()),
        yaxis=charts.axis(text.chart_label(target), range=heights.tolist()),
    )


def _contour_chart(contours: Contours, trail: list[charts.Trace], data: RegressionData) -> None:
    shading = {
        "fill": "toself",
        "fillcolor": charts.faded(charts.BLUE, 0.05),
        "line": {"color": charts.faded(charts.BLUE, 0.45), "width": 1},
        "hoveron": "points",
        "hoverinfo": "name",
        "hoverlabel": {"namelength": -1},
    }
    traces = [
        _scatter(say("Loss {loss:.4g}", loss=loss), x, y, "lines", **shading)
        for loss, (x, y) in zip(contours.losses, contours.ellipses, strict=True)
    ]
    star = {"color": EXACT_COLOUR, "symbol": "star", "size": 11}
    x, y = contours.exact[:, None].tolist()
    ring = {"color": DESCENT_COLOUR, "symbol": "circle-open", "size": 20, "line": {"width": 3}}
    traces.append(
        _scatter(
            say("Starting point"), trail[0]["x"][:1], trail[0]["y"][:1], "markers", marker=ring
        )
    )
    traces += [*trail, _scatter(say("Exact"), x, y, "markers", marker=star)]
    titles = [say("intercept"), *(say("slope of {name}", name=name) for name in data.names)]
    across, up = (
        charts.axis(text.chart_label(titles[index]), range=span.tolist(), showgrid=False)
        for index, span in zip(contours.pair, contours.window, strict=True)
    )
    _draw("race-contours", say("Drag the start ○; ★ is exact"), traces, xaxis=across, yaxis=up)


def _loss_chart(run: Descent, losses: Floats, trail: list[charts.Trace], logarithmic: bool) -> None:
    least = run.landscape.exact.mean_squared_error
    steps = np.array(trail[0]["x"], dtype=float)
    # A loss of zero has no place on a logarithmic axis.
    floor = max(least, float(losses.min()) / 10, float(losses.max()) * 1e-30) or 1.0
    decades = np.log10(np.maximum([floor, losses.max()], floor))
    up = {"range": grid(np.append(losses, least), 2).tolist(), "type": "linear"}
    if (count := int(np.ptp(decades))) >= _LINEAR_DECADES:
        up = {"range": grid(decades, 2).tolist(), "type": "log", "dtick": 1 + count // 7}
    span = grid(np.log10(steps) if logarithmic else steps, 2)
    exact = _scatter(say("Exact"), steps[[0, -1]], [least, least], "lines", line=_EXACT_LINE)
    _draw(
        "race-loss",
        say("The loss"),
        [*trail, exact],
        xaxis=charts.axis(
            say("step"),
            type="log" if logarithmic else "linear",
            range=span.tolist(),
            dtick=1 if logarithmic else None,
        ),
        yaxis=charts.axis(say("mean squared error"), exponentformat="power", **up),
    )
