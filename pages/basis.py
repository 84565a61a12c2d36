"""Basis images and the confusion matrix for a chosen k."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from pages.parts.basis import (
    against_pca,
    build,
    classify,
    downloads,
    experiment,
    overview,
    settings,
    shared,
    summary,
)
from pages.parts.inputs import picture_source
from pages.parts.language import say
from pages.parts.ui import address, controls
from pages.parts.ui.heading import Heading

TABS = {
    "basis-and-confusion": overview.show,
    "build-a-digit": build.show,
    "nmf-beside-pca": against_pca.show,
    "shared-parts": shared.show,
    "classify": classify.show,
    "download": downloads.show,
}

st.html(Path(settings.__file__).with_name("basis.css"))
heading = Heading(say("Basis images"))
chosen = experiment.choose(picture_source.choose())
heading.source(chosen.source.title)
around = shared if address.get(settings.TAB) == "shared-parts" else summary
around.method(heading, chosen)

# The open tab comes first, so that it can show the basis forming.
figures = st.container()
labels = {
    **settings.TAB.options,
    "build-a-digit": say("Build a {thing}", thing=chosen.source.thing),
}
tab, panel = controls.tabs(replace(settings.TAB, options=labels))
with panel:
    TABS[tab](chosen)
with figures:
    around.figures(chosen)
if around is summary:
    summary.footnote(chosen)
