"""Three points' targets as one vector, and the fit as its shadow on the plane of X's columns."""

from typing import Any

import numpy as np
import streamlit as st

from engine.arrays import Floats
from engine.regression.geometry import Projection, project
from pages.parts.language import say, say_plural
from pages.parts.ui import charts, controls, display, tex
from pages.parts.ui.charts import BLUE, GREEN, GREY, ORANGE, RED, Trace
from pages.parts.ui.heading import Heading
from pages.parts.why import settings

_HEIGHT = 420
_AXIS_LENGTH = 2.2
_REACH = 6.6  # holds every y that the sliders allow
_ORIGIN = np.zeros(3)


def show(heading: Heading) -> None:
    with st.sidebar:
        found = project(settings.X, [controls.slider(target) for target in settings.TARGETS])
        _show_points(found)
    heading.source(say_plural("{count} point", "{count} points", len(found.y)))
    heading.method(
        rf"X^\top (y - X\theta) = 0 \quad\Rightarrow\quad \theta = {_row(found.theta)}",
        say(
            "y lists the three heights. X has a column of ones and a column of x, and θ holds the "
            "intercept and the slope. Every line's predictions Xθ lie in one plane."
        ),
    )
    left, right = st.columns([5, 4], gap="medium")
    with left:
        _show_space(found)
    with right:
        _show_derivations(found)


def _show_points(found: Projection) -> None:
    x = found.X[:, 1]
    gaps = (
        [[at, at, None] for at in x],
        [[*ends, None] for ends in zip(found.y, found.fitted, strict=True)],
    )
    across, up = ([value for part in parts for value in part] for parts in gaps)
    traces: list[Trace] = [
        {"x": across, "y": up, "mode": "lines", "line": {"color": RED, "width": 3}},
        {"x": x, "y": found.fitted, "mode": "lines", "line": {"color": ORANGE, "width": 3}},
        {"x": x, "y": found.y, "mode": "markers", "marker": {"color": BLUE, "size": 10}},
    ]
    with display.current().place_of(settings.TARGETS[1].key):
        charts.show(
            [trace | {"type": "scatter", "hoverinfo": "skip"} for trace in traces],
            "three-points",
            170,
            enlarge=False,
            showlegend=False,
            xaxis=charts.axis("x", dtick=1),
            yaxis=charts.axis("y", range=[-3.4, 3.4]),
            margin={"l": 8, "r": 8, "t": 4, "b": 8},
            paper_bgcolor="rgba(0,0,0,0)",
            plot_bgcolor="rgba(0,0,0,0)",
        )


def _show_space(found: Projection) -> None:
    def level(points: Floats) -> Floats:
        return points @ found.rotation

    plane = _in_space(level(found.plane), type="mesh3d", color=GREY, opacity=0.25)
    traces = [plane | {"i": [0, 0], "j": [1, 2], "k": [2, 3]}]
    for number, tip in enumerate(level(_AXIS_LENGTH * np.eye(3)), 1):
        traces += _vector(tip, say("point {number}", number=number), GREY, width=2)
    traces += [
        *_vector(level(found.X[:, 0]), say("ones"), GREEN, "bottom center"),
        *_vector(level(found.X[:, 1]), "x", GREEN),
        *_vector(level(found.y), "y", BLUE),
        *_vector(level(found.fitted), "Xθ", ORANGE, "middle right"),
        _path(level(np.array([found.fitted, found.y])), RED, 7),
        _path(level(found.right_angle), RED, 4),
    ]
    # Equal units and no perspective, or the right angle would not look like one.
    scene: dict[str, Any] = {
        f"{axis}axis": {"visible": False, "range": [middle - _REACH, middle + _REACH]}
        for axis, middle in zip("xyz", (1.2, 0.6, 0.3), strict=True)
    }
    camera = {"eye": {"x": -0.25, "y": -1.6, "z": 0.6}, "projection": {"type": "orthographic"}}
    scene |= {"aspectratio": dict.fromkeys("xyz", 5.6), "dragmode": "turntable", "camera": camera}
    margin = dict.fromkeys("lrtb", 0)
    charts.show(
        traces,
        "projection",
        _HEIGHT,
        scene=scene,
        margin=margin,
        showlegend=False,
        uirevision=1,
        meta=say("y and its projection onto the plane of X"),
    )


def _show_derivations(found: Projection) -> None:
    st.markdown(
        say(
            "**By geometry.** The point of the plane nearest to y lies straight below it. So the "
            ":red[residual] is at a right angle to both columns:"
        )
    )
    st.latex(rf"X^\top(y - X\theta) = {_matrix(found.X.T)} {_matrix(found.residual[:, None])} = 0")
    st.markdown(say("**By calculus.** At the bottom of the loss, its gradient is zero:"))
    st.latex(r"\nabla \lVert y - X\theta \rVert^2 = -2X^\top(y - X\theta) = 0")
    st.markdown(say("Both give the **normal equation**, XᵀXθ = Xᵀy. Normal means perpendicular."))
    theta, moments = (_matrix(vector[:, None]) for vector in (found.theta, found.moments))
    st.latex(rf"{_matrix(found.gram)} {theta} = {moments}")


def _in_space(points: Floats, **style: Any) -> Trace:
    return dict(zip("xyz", points.T.tolist(), strict=True)) | {"hoverinfo": "skip", **style}


def _path(points: Floats, colour: str, width: int) -> Trace:
    return _in_space(points, type="scatter3d", mode="lines", line={"color": colour, "width": width})


def _vector(
    tip: Floats, name: str, colour: str, side: str = "top center", width: int = 7
) -> list[Trace]:
    font = {"color": colour, "size": round((11 + width) * display.text_scale())}
    label = {"text": [name], "textfont": font, "textposition": side}
    marker = {"color": colour, "size": width - 1}
    return [
        _path(np.array([_ORIGIN, tip]), colour, width),
        _in_space(tip[None], type="scatter3d", mode="markers+text", marker=marker, **label),
    ]


def _row(values: Floats) -> str:
    return f"({', '.join(tex.number(round(value, 9), 3) for value in values)})"


def _matrix(values: Floats) -> str:
    rows = (" & ".join(tex.number(round(value, 9), 3) for value in row) for row in values)
    return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
