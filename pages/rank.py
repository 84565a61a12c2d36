"""Choosing k."""

import streamlit as st

from engine.digits.paper.choose_k import Study
from pages.parts.inputs import digit_settings, picture_source
from pages.parts.language import say
from pages.parts.rank import recommendation, settings, spread
from pages.parts.ui import address, controls
from pages.parts.ui.heading import Heading

heading = Heading(say("Which k?"))
source = picture_source.choose()
heading.source(source.title)
unused = address.get(settings.TAB) != "accuracy-against-k"
with st.sidebar:
    train_size = None if source.own else controls.steps(digit_settings.TRAIN_SIZE)
    with st.expander(say("More settings")):
        normalisation = picture_source.choose_normalisation(source, disabled=unused)
        seeds = controls.slider(settings.SEEDS, disabled=unused)

tab, panel = controls.tabs(settings.TAB)
with panel:
    if tab == "accuracy-against-k":
        recommendation.show(Study(source.data, train_size, normalisation, seeds), source, heading)
    else:
        spread.show(source, train_size, heading)
