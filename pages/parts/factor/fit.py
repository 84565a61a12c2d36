"""The fit beside the data."""

import numpy as np
import streamlit as st

from engine.arrays import Floats
from engine.nmf.analysis.study import Study
from pages.parts.factor import settings, style
from pages.parts.factor.source import Chosen
from pages.parts.language import say, translate
from pages.parts.ui import charts, controls, pictures, text

_PICTURES = 8
_NAMES = 25
_HEIGHT = style.HEIGHT - 60


def show(chosen: Chosen, study: Study) -> None:
    matrix, count = study.matrix, len(study.matrix.columns)
    sample = controls.slider(settings.SAMPLE, most=count) - 1
    if matrix.picture:
        shown = (sample + np.arange(min(_PICTURES, count))) % count
        canvas = pictures.sheet(study.beside_fit(shown), shape=matrix.picture)
        rows = say("Picture"), say("Fit"), say("Difference")
        names = [matrix.columns[place].rpartition("/")[2] for place in shown]
        pictures.show(canvas, say("Pictures above their fits"), _HEIGHT - 30, rows, names)
        st.caption(
            say("The difference is orange where the fit is too high, and blue where too low.")
        )
        return
    data, terms = matrix.samples([sample])[:, 0], study.parts.terms(sample)
    fitted = study.parts.fitted([sample])[:, 0]
    label = text.chart_label(matrix.columns[sample])
    if chosen.look == "curves":
        _curves(chosen, label, data, fitted, terms)
    else:
        _bars(chosen, label, data, fitted, terms)
    if np.isnan(data).any():
        st.caption(say("Where this sample is blank, the fit is the value that is filled in."))


def _curves(chosen: Chosen, label: str, data: Floats, fitted: Floats, terms: Floats) -> None:
    dots = {"color": charts.GREY, "size": 5}
    traces = [style.curve(chosen, data, name=label, mode="markers", marker=dots)]
    for part, term in enumerate(terms[: len(style.COLOURS)]):
        colour = style.colour(part)
        area = {"fill": "tozeroy", "fillcolor": charts.faded(colour, 0.2)}
        line = {"color": colour, "width": 1}
        traces.append(style.curve(chosen, term, name=style.name(part), line=line, **area))
    line = {"color": charts.GREY, "width": 2}
    traces.insert(1, style.curve(chosen, fitted, name=say("Fit"), line=line))
    axes = {"xaxis": charts.axis(translate(chosen.axis_title)), "yaxis": charts.axis(say("Value"))}
    charts.show(traces, "Fit", _HEIGHT, True, **axes)


def _bars(chosen: Chosen, label: str, data: Floats, fitted: Floats, terms: Floats) -> None:
    rows = np.argsort(-np.fmax(data, fitted), kind="stable")[:_NAMES]
    places = list(range(len(rows)))
    bars = {style.name(part): term for part, term in enumerate(terms)}
    bars = bars if len(bars) <= len(style.COLOURS) else {say("Fit"): fitted}
    traces: list[charts.Trace] = [
        {"type": "bar", "x": places, "y": term[rows], "name": name}
        | {"marker": {"color": style.colour(part)}}
        for part, (name, term) in enumerate(bars.items())
    ]
    dots = {"color": "white", "size": 9, "line": {"color": "#222", "width": 2}}
    at = {"x": places, "y": data[rows]}
    traces.append({"type": "scatter", "mode": "markers", "name": label, "marker": dots, **at})
    names = [text.chart_label(chosen.matrix.rows[row][:24]) for row in rows]
    title = say("The largest values of this sample as dots, and their fit as bars")
    charts.show(
        traces,
        "Fit",
        _HEIGHT,
        barmode="stack",
        legend=style.KEY,
        xaxis=charts.axis(title, tickvals=places, ticktext=names, tickfont={"size": 11}),
        yaxis=charts.axis(say("Value")),
    )
