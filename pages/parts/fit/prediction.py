"""A prediction for typed values."""

from dataclasses import replace

import streamlit as st

from engine.data.observations import Input, RegressionData, Span
from engine.regression import Inference
from pages.parts.fit import picture, settings
from pages.parts.fit.model import Study
from pages.parts.runtime import jobs
from pages.parts.ui import controls, listing, text
from pages.parts.ui.listing import figure
from pages.parts.ui.settings import Choice
from pages.parts.ui.store import Store

_MOST_FIELDS = 60
_FIELD_WIDTH = 170


def show(study: Study) -> None:
    data = study.data
    spans = jobs.compute(RegressionData.spans, data)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        answer = st.container()
        typed = _ask(data, spans, study.chosen.store)
    row = data.encode(typed)
    predicted = float(study.fit.predict(row)[0])
    with answer:
        st.metric(f"Predicted {text.literal(data.target)}", figure(predicted))
        if isinstance(tests := study.tests(), Inference):
            bands = tests.bands(row)
            lower, upper = zip(bands.confidence_edges, bands.prediction_edges, strict=True)
            ends = {"from": [figure(e[0]) for e in lower], "to": [figure(e[0]) for e in upper]}
            listing.table(["The mean there", "One new row"], ends, f"{study.level}% interval")
        listing.remarks(
            f"The data's '{name}' runs from {low:g} to {high:g}, so this is an extrapolation."
            for name, (low, _, high) in spans.items()
            if not low <= float(typed[name]) <= high
        )
    with right:
        picture.show(study, (row, predicted))


def _ask(data: RegressionData, spans: dict[str, Span], store: Store) -> dict[str, float | str]:
    with st.container(horizontal=True):
        typed = {each.name: _field(each, spans, store) for each in data.inputs[:_MOST_FIELDS]}
    for each in data.inputs[_MOST_FIELDS:]:
        typed[each.name] = each.levels[0] if each.levels else spans[each.name].middle
    if len(data.inputs) > _MOST_FIELDS:
        st.caption(f"Features past the first {_MOST_FIELDS} are held at their median or baseline.")
    return typed


def _field(feature: Input, spans: dict[str, Span], store: Store) -> float | str:
    label = text.literal(feature.name)
    if feature.levels:
        levels = {level: level for level in feature.levels}
        about = "The first is the baseline."
        choice = Choice(f"level_{feature.name}", label, feature.levels[0], about, levels)
        return controls.menu(choice, store, width=_FIELD_WIDTH)
    low, middle, high = spans[feature.name]
    about = f"The data runs from {low:g} to {high:g}."
    number = replace(settings.typed_value(feature.name), label=label, default=middle, help=about)
    return controls.number(number, store, width=_FIELD_WIDTH)
