"""Basis images and the confusion matrix for a chosen k."""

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

address.bind(settings.ALL)
st.html(Path(settings.__file__).with_name("basis.css"))
heading = Heading("Basis images")
chosen = experiment.choose(picture_source.choose())
heading.source(chosen.source.title)
summary.method(heading, chosen)

# The open tab comes first, so that it can show the basis forming.
figures = st.container()
tab, panel = controls.tabs(settings.TAB)
with panel:
    TABS[tab](chosen)
with figures:
    summary.figures(chosen)
summary.luck(chosen)
