"""A line to drag, with its residuals as squares and its place on the loss surface."""

from pathlib import Path

import streamlit as st

from engine.data.observations import RegressionData
from engine.regression.geometry import Lines, all_lines
from pages.parts.inputs import by_hand, regression_data
from pages.parts.language import say, say_plural
from pages.parts.runtime import jobs
from pages.parts.ui import address, component, controls, display, tex
from pages.parts.ui.heading import Heading
from pages.parts.why import settings

_HEIGHT = 400


def show(heading: Heading) -> None:
    with st.sidebar:
        use = controls.segments(settings.DATA, width="stretch")
    if use == "few-points":
        data = by_hand.choose()
        heading.source(say_plural("{count} point", "{count} points", len(data.y)))
    else:
        chosen = regression_data.choose()
        data = chosen.data
        heading.source(chosen.source)
    lines = jobs.compute(_lines, data)
    heights = [address.get(settings.LEFT), address.get(settings.RIGHT)]
    intercept, slope = lines.theta(heights)
    heading.method(
        rf"S(\theta) = \textstyle\sum_{{i=1}}^{{{tex.count(len(data.y))}}} "
        rf"(y_i - \theta_0 - \theta_1 x_i)^2 = {tex.number(lines.total(heights))}",
        say(
            "Your line has the intercept θ₀ = {intercept:.4g} and the slope θ₁ = {slope:.4g}. "
            "A point's residual is its height above the line, and the loss S adds up their "
            "squares.",
            intercept=intercept,
            slope=slope,
        ),
    )
    arrays = {
        name: getattr(lines, name).tolist()
        for name in ("x", "y", "frame", "handles", "best", "root", "to_floor", "contour")
    }
    drawn = {"heights": heights, "least": lines.least, "names": [data.names[0], data.target]}
    sizes = {"height": display.picture_height(_HEIGHT)}
    component.show(Path(__file__), "squares", arrays | drawn | sizes, _take_line)
    if len(lines.y) < len(data.y):
        st.caption(
            say(
                "The total counts all {rows:,} rows; {drawn} of them are drawn.",
                rows=len(data.y),
                drawn=len(lines.y),
            )
        )
    if len(data.names) > 1:
        st.caption(say("A line has one feature, so this uses only the first."))


def _lines(data: RegressionData) -> Lines:
    return all_lines(data.X[:, 0], data.y)


def _take_line(heights: list[float]) -> None:
    for setting, height in zip((settings.LEFT, settings.RIGHT), heights, strict=True):
        address.current().set(setting, float(height))
