"""Each sample's mix of the parts, and the samples grouped by their largest part."""

import html

import streamlit as st

from engine.nmf.analysis.study import Study
from pages.parts.factor import style
from pages.parts.language import say, translate
from pages.parts.ui import charts, pictures, text

_MOST_BARS = 300
_MOST_LABELS = 45
_MOST_MEMBERS = 40
_PICTURES_EACH = 14
_PICTURE_GROUPS = 30


def show(study: Study) -> None:
    _mixes(study)
    if study.matrix.picture:
        _picture_groups(study)
    _groups(study)


def _mixes(study: Study) -> None:
    parts = study.parts
    step = -(-len(study.matrix.columns) // _MOST_BARS)
    order = parts.by_group[::step]
    mixes, places = parts.mixes[:, order], list(range(len(order)))
    names = [text.chart_label(study.matrix.columns[sample]) for sample in order]
    traces: list[charts.Trace]
    if parts.k <= len(style.COLOURS):
        hover = {"customdata": names, "hovertemplate": "%{customdata}: %{y:.0%}"}
        traces = [
            {"type": "bar", "x": places, "y": mix, "name": style.name(part), **hover}
            | {"marker": {"color": style.colour(part), "line": {"width": 0}}}
            for part, mix in enumerate(mixes)
        ]
        yaxis = charts.axis(say("Share of the sample"), tickformat=".0%", range=[0, 1])
    else:  # too many parts to tell apart by colour
        scale = [[0, charts.faded(charts.BLUE, 0.04)], [1, charts.BLUE]]
        key = {"title": {"text": say("Share")}, "tickformat": ".0%", "thickness": 12}
        traces = [
            {"type": "heatmap", "z": mixes, "y0": 1, "colorscale": scale, "colorbar": key}
            | {"text": [names] * parts.k, "hovertemplate": "%{text}: %{z:.0%}<extra></extra>"}
        ]
        yaxis = charts.axis(say("Part"), autorange="reversed", showgrid=False)
    ticks = {"tickvals": places, "ticktext": names, "tickfont": {"size": 10}, "tickangle": -60}
    title = (
        say("Samples, grouped by their largest part")
        if step == 1
        else say("One sample in {step}, grouped by their largest part", step=step)
    )
    charts.show(
        traces,
        "Mixes",
        style.HEIGHT - 70 * (len(order) > _MOST_LABELS),
        barmode="stack",
        bargap=0.08 if len(order) < 100 else 0,
        legend=style.KEY,
        xaxis=charts.axis(
            title,
            **(ticks if len(order) <= _MOST_LABELS else {"showticklabels": False}),
        ),
        yaxis=yaxis,
    )


def _picture_groups(study: Study) -> None:
    order, groups = study.parts.by_group, study.parts.groups
    members = {part: order[groups[order] == part] for part in range(study.parts.k)}
    shown = [part for part, samples in members.items() if len(samples)][:_PICTURE_GROUPS]
    if shown:
        rows = [study.matrix.tiles(members[part][:_PICTURES_EACH]) for part in shown]
        canvas = pictures.sheet(rows, shape=study.matrix.picture)
        labels = [style.name(part) for part in shown]
        pictures.show(canvas, say("The purest pictures of each group"), 60 * len(rows), rows=labels)


def _groups(study: Study) -> None:
    cards = []
    for part, members in enumerate(study.members()):
        shown = (html.escape(translate(name)) for name in members[:_MOST_MEMBERS])
        names = say(", ").join(f"<bdi>{name}</bdi>" for name in shown)
        if (rest := len(members) - _MOST_MEMBERS) > 0:
            names = say("{names} and {rest:,} more", names=names, rest=rest)
        title = say("Part {number} is largest in {count:,}", number=part + 1, count=len(members))
        cards.append(
            f'<section style="--tone:{style.colour(part)}"><b>{title}</b><p>{names}</p></section>'
        )
    st.html(f'<div class="factor-cards">{"".join(cards)}</div>')
