"""The parts themselves: pictures, curves over an axis, or the names with the most weight."""

import html

import streamlit as st

from engine.nmf.analysis import Parts, match
from pages.parts.factor import style
from pages.parts.factor.source import Chosen
from pages.parts.language import say, translate
from pages.parts.ui import charts, pictures

_MOST_CURVES = 30
_NAMES_EACH = 10
_SHEET_PROPORTIONS = 2.8


def show(chosen: Chosen, parts: Parts) -> None:
    {"pictures": _pictures, "curves": _curves, "names": _names}[chosen.look](chosen, parts)


def _pictures(chosen: Chosen, parts: Parts) -> None:
    tall, wide = shape = chosen.matrix.picture or (1, 1)
    lines = max(round((parts.k * wide / tall / _SHEET_PROPORTIONS) ** 0.5), 1)
    canvas = pictures.sheet([parts.W.T], own_peaks=True, lines=lines, shape=shape)
    labels = [label.replace(" · ", "\n") for label in style.labels(parts)] if lines == 1 else ()
    pictures.show(
        canvas,
        say("The {count} parts as pictures", count=parts.k),
        style.HEIGHT - 40,
        columns=labels,
    )
    st.caption(say("The heaviest part comes first. Each is scaled to its own brightest pixel."))


def _curves(chosen: Chosen, parts: Parts) -> None:
    """One above another, on one scale."""
    count, pitch = min(parts.k, _MOST_CURVES), 1.08 * float(parts.W.max()) or 1.0
    floors = [-part * pitch for part in range(count)]
    traces: list[charts.Trace] = []
    for part, floor in enumerate(floors):
        colour, values = style.colour(part), parts.W[:, part]
        line = style.curve(chosen, values + floor, name=style.name(part), showlegend=False)
        ends = {"x": line["x"][[0, -1]], "y": [floor, floor]}
        traces.append(line | ends | {"line": {"width": 0}, "hoverinfo": "skip"})
        look = {"line": {"color": colour}, "fill": "tonexty", "hoverinfo": "x+name"}
        traces.append(line | look | {"fillcolor": charts.faded(colour, 0.25)})
    if chosen.truth is not None:
        dotted = {"color": charts.GREY, "dash": "dot", "width": 2.5}
        for place, (part, true, _) in enumerate(zip(*match(parts.W, chosen.truth), strict=True)):
            if part < count:
                key = {
                    "name": say("The true spectrum"),
                    "legendgroup": "true",
                    "showlegend": not place,
                }
                values = chosen.truth[:, true] + floors[part]
                traces.append(style.curve(chosen, values, line=dotted, hoverinfo="skip", **key))
    ticks = {"tickvals": [floor + pitch / 3 for floor in floors], "ticktext": style.labels(parts)}
    charts.show(
        traces,
        "Parts",
        max(style.HEIGHT, 45 * count),
        showlegend=chosen.truth is not None,
        xaxis=charts.axis(translate(chosen.axis_title)),
        yaxis=charts.axis(say("Part, and its share of the weight"), showgrid=False, **ticks),
    )
    if count < parts.k:
        st.caption(
            say("These are the {count} heaviest parts. The Download tab has them all.", count=count)
        )


def _names(chosen: Chosen, parts: Parts) -> None:
    cards = []
    for part, (label, rows) in enumerate(
        zip(style.labels(parts), parts.top(_NAMES_EACH), strict=True)
    ):
        weights = parts.W[rows, part]
        items = "".join(
            f'<li style="--share:{weight / weights[0]:.0%}">'
            f"<bdi>{html.escape(translate(chosen.matrix.rows[row]))}</bdi><span>{weight:.2f}</span></li>"
            for row, weight in zip(rows, weights, strict=True)
            if weight
        )
        cards.append(
            f'<section style="--tone:{style.colour(part)}"><b>{label}</b><ol>{items}</ol></section>'
        )
    st.html(f'<div class="factor-cards">{"".join(cards)}</div>')
    st.caption(say("Each part lists the names in which it is highest. Every part has length 1."))
