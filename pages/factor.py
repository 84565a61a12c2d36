"""NMF of the visitor's own matrix or pictures."""

from pathlib import Path

import streamlit as st

from engine.nmf.analysis.study import Study
from pages.parts.factor import (
    basis,
    checks,
    downloads,
    fit,
    model,
    samples,
    settings,
    source,
    summary,
)
from pages.parts.language import say
from pages.parts.ui import controls, listing
from pages.parts.ui.heading import Heading

st.html(Path(settings.__file__).with_name("factor.css"))
heading = Heading(say("Factor a matrix"))
chosen, place = source.choose()
matrix = chosen.matrix
with place:
    model.draw_controls(matrix)

parts = model.parts(matrix)
study = Study(matrix, parts, chosen.flipped)
summary.show(heading, chosen, parts, model.rank(matrix) if model.is_automatic() else None)

tab, panel = controls.tabs(settings.TAB)
with panel:
    if tab == "samples":
        samples.show(study)
    elif tab == "fit":
        fit.show(chosen, study)
    elif tab == "choosing-k":
        checks.show_rank(model.rank(matrix))
    elif tab == "stability":
        checks.show_stability(model.other_starts(matrix, parts), parts)
    elif tab == "download":
        downloads.show(study)
    else:
        basis.show(chosen, parts)
listing.remarks(matrix.notes)
