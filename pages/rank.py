"""Choosing k."""

import streamlit as st

from engine.digits.paper.choose_k import Study
from pages.parts.inputs import digit_settings, digit_source
from pages.parts.rank import recommendation, settings, spread
from pages.parts.ui import address, controls
from pages.parts.ui.heading import Heading

address.bind(settings.ALL)
heading = Heading("Which k?")
st.caption(
    "More parts always rebuild the training digits better, but accuracy levels off or falls. "
    "The smallest k within one standard error of the best is enough."
)
dataset = digit_source.choose()
heading.source(f"{dataset.title} digits")
unused = address.get(settings.TAB) != "accuracy-against-k"
with st.sidebar:
    train_size = controls.steps(digit_settings.TRAIN_SIZE, disabled=unused)
    with st.expander("More settings"):
        normalisation = controls.segments(digit_settings.NORMALISATION, disabled=unused)
        seeds = controls.slider(settings.SEEDS, disabled=unused)

tab, panel = controls.tabs(settings.TAB)
with panel:
    if tab == "accuracy-against-k":
        recommendation.show(Study(dataset.name, train_size, normalisation, seeds))
    else:
        spread.show(dataset)
