"""Basis images and the confusion matrix for a chosen k."""

from pathlib import Path

import streamlit as st

from engine.digits.best import TRAINING_MEGABYTES
from engine.digits.experiment import evaluate
from engine.digits.paper import PAPER_ACCURACY, evaluate_subspaces, train_paper
from pages.parts.basis import (
    against_pca,
    build,
    confusion,
    downloads,
    experiment,
    inspection,
    settings,
    sheet,
)
from pages.parts.inputs import digit_source
from pages.parts.runtime import jobs
from pages.parts.ui import address, controls
from pages.parts.ui.heading import Heading

address.bind(settings.ALL)
st.html(Path(settings.__file__).with_name("basis.css"))
heading = Heading("Basis images")
st.caption(
    "Each digit gets k non-negative parts. A new picture goes to the digit whose parts rebuild it "
    "with the least squared error. Change k, then click a cell to see the digits in it."
)
chosen = experiment.choose(digit_source.choose())
recipe, dataset = chosen.recipe, chosen.dataset

model = jobs.compute(train_paper, recipe, megabytes=recipe.megabytes)
result = jobs.compute(evaluate_subspaces, model, recipe, chosen.test_size, chosen.non_negative)
shown = result
if chosen.model == "best":
    best = chosen.best_recipe, "best", chosen.test_size
    shown = jobs.compute(evaluate, *best, megabytes=TRAINING_MEGABYTES)
heading.source(f"{dataset.title} digits")

low, high = shown.interval
places = 1 if len(shown.truth) < 1000 else 2
figures = st.columns(3)
figures[0].metric(
    f"Accuracy on {dataset.title} digits",
    f"{shown.accuracy:.{places}%}",
    delta_description=f"95% interval {low:.{places}%} to {high:.{places}%}",
)
figures[1].metric(
    "Misread",
    f"{shown.misread:,} of {len(shown.truth):,}",
    delta_description=f"the paper reports {PAPER_ACCURACY:.0%} right"
    if chosen.is_the_papers_experiment
    else f"test digits, by the {chosen.model} model",
)
figures[2].metric(
    "Reconstruction error",
    f"{model.error:.1%}",
    delta_description=f"‖A − WH‖ / ‖A‖ on {model.examples:,} digits",
)

tab, panel = controls.tabs(settings.TAB)
with panel:
    if tab == "build-a-digit":
        build.show(model, chosen)
    elif tab == "nmf-beside-pca":
        against_pca.show(model, result, chosen)
    elif tab == "download":
        downloads.show(model, shown, chosen)
    else:
        left, right = st.columns([3, 2] if recipe.k > 50 else 2, gap="medium")
        with right:
            cell = confusion.show(shown, dataset)
        with left, st.container(key=confusion.BESIDE):
            if cell:
                inspection.show(cell, shown, model, chosen)
            else:
                sheet.show(model, dataset, "NMF basis images")
