"""The sheet, the factors and the matrix as files. Each is made only when it is asked for."""

import streamlit as st

from engine.data.export import csv_bytes, npz_bytes
from engine.digits.evaluation import Evaluation
from engine.digits.paper import PaperModel
from pages.parts.basis import sheet
from pages.parts.basis.experiment import Experiment
from pages.parts.ui import pictures


def show(model: PaperModel, result: Evaluation, chosen: Experiment) -> None:
    def factors() -> bytes:
        bases = {f"W{digit}": basis.T for digit, basis in enumerate(model.bases)}
        return npz_bytes(bases | {f"H{digit}": weights for digit, weights in enumerate(model.H)})

    def matrix() -> bytes:
        answers = {f"read as {digit}": column for digit, column in enumerate(result.confusion.T)}
        return csv_bytes({"true digit": list(range(10)), **answers})

    files = (
        (
            "Basis sheet",
            "basis.png",
            lambda: pictures.png(sheet.canvas(model), zoom=6),
            "All the basis images as one picture.",
        ),
        (
            "Factors",
            "factors.npz",
            factors,
            "For `numpy.load`: W0 to W9 (256 × k) and H0 to H9 (k × examples).",
        ),
        ("Confusion matrix", "confusion.csv", matrix, "Counts, with one true digit a row."),
    )
    for column, (label, name, make, about) in zip(st.columns(3), files, strict=True):
        column.download_button(
            label,
            make,
            f"{chosen.dataset.name}-k{chosen.recipe.k}-{name}",
            on_click="ignore",
            icon=":material/download:",
            width="stretch",
        )
        column.caption(about)
    if not chosen.dataset.generated:
        st.caption(f"These derive from {chosen.dataset.title}. Licence: {chosen.dataset.licence}.")
