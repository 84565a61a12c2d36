"""The sheet, the factors and the matrix as files. Each is made only when it is asked for."""

import math

import streamlit as st

from engine.data.export import csv_bytes, npz_bytes
from engine.digits.datasets import DATASETS
from pages.parts.basis import sheet
from pages.parts.basis.experiment import Experiment
from pages.parts.language import say
from pages.parts.ui import pictures

_MOST_ZOOM = 6
_SHEET_PIXELS = 3e7


def show(chosen: Experiment) -> None:
    source, model, result = chosen.source, chosen.model(), chosen.answers()
    classes = chosen.recipe.data.classes

    def picture() -> bytes:
        canvas = sheet.canvas(model.bases, chosen.shape)
        zoom = min(max(int(math.sqrt(_SHEET_PIXELS / canvas.size)), 1), _MOST_ZOOM)
        return pictures.png(canvas, zoom)

    def factors() -> bytes:
        bases = {f"W{label}": basis.T for label, basis in enumerate(model.bases)}
        return npz_bytes(bases | {f"H{label}": weights for label, weights in enumerate(model.H)})

    def matrix() -> bytes:
        answers = {
            f"read as {c}": column for c, column in zip(classes, result.confusion.T, strict=True)
        }
        truths = list(classes if source.own else range(len(classes)))
        return csv_bytes({f"true {source.group}": truths, **answers})

    last, pixels = len(classes) - 1, math.prod(chosen.shape)
    files = (
        (
            say("Basis sheet"),
            "basis.png",
            picture,
            say("All the basis images as one picture."),
        ),
        (
            say("Factors"),
            "factors.npz",
            factors,
            say(
                "For `numpy.load`: W0 to W{last} ({pixels} × k) and H0 to H{last} (k × examples), "
                "in the order of the confusion matrix.",
                last=last,
                pixels=pixels,
            ),
        ),
        (
            say("Confusion matrix"),
            "confusion.csv",
            matrix,
            say("Counts, with one true {group} a row.", group=source.group),
        ),
    )
    for column, (label, name, make, about) in zip(st.columns(3), files, strict=True):
        column.download_button(
            label,
            make,
            f"{'pictures' if source.own else source.data}-k{chosen.recipe.k}-{name}",
            on_click="ignore",
            icon=":material/download:",
            width="stretch",
        )
        column.caption(about)
    if isinstance(source.data, str) and not (dataset := DATASETS[source.data]).generated:
        st.caption(
            say(
                "These derive from {title}. Licence: {licence}.",
                title=dataset.title,
                licence=dataset.licence,
            )
        )
