"""The solvers' error curves."""

import streamlit as st

from engine.digits.paper.solver_race import Race
from engine.nmf import METHODS
from pages.parts.language import say
from pages.parts.ui import charts

_COLOURS = dict(zip(METHODS, charts.PALETTE, strict=False))
# The two exact solvers take the same steps, so one line would hide the other.
_DASHES = {"bpp": "dash"}


def show(race: Race) -> None:
    finish = {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": race.finish,
        "y1": race.finish,
    }
    steps = {name: race.errors(name) for name in race.runs}
    top = max(1.3 * race.finish, 1.08 * max(run.error for run in race.runs.values()))
    units = {"seconds": say("Seconds"), "iterations": say("Iterations")}
    for column, unit in zip(st.columns(2), units, strict=True):
        traces = [
            {
                "type": "scatter",
                "mode": "lines",
                "name": METHODS[name].label,
                "x": race.runs[name].seconds[1 : len(errors)]
                if unit == "seconds"
                else list(range(1, len(errors))),
                "y": errors[1:],
                "line": {"color": _COLOURS[name], "dash": _DASHES.get(name, "solid"), "width": 2.5},
            }
            for name, errors in steps.items()
        ]
        with column:
            charts.show(
                traces,
                f"error-by-{unit}",
                360,
                shapes=[finish | {"line": {"color": charts.GREY, "dash": "dot", "width": 1.5}}],
                xaxis=charts.axis(units[unit], type="log", dtick=1),
                yaxis=charts.axis(
                    say("Error ‖A − WH‖ / ‖A‖"),
                    tickformat=".1~%",
                    hoverformat=".2%",
                    range=[0.98 * race.finish, top],
                ),
            )
