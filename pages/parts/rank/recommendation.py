"""Trying each k in turn, and the one to use."""

import streamlit as st

from engine.digits.paper.choose_k import (
    RANKS,
    VALIDATION_SIZE,
    Recommendation,
    Study,
    Trial,
    recommend,
    try_baselines,
    try_rank,
)
from pages.parts.inputs import digit_settings
from pages.parts.rank import curves
from pages.parts.runtime import jobs
from pages.parts.ui import address


def show(study: Study) -> None:
    headline, picture = st.empty(), st.empty()
    st.caption(
        f"Each of {study.seeds} seeds holds back {VALIDATION_SIZE:,} training digits for "
        "validation, so the test set plays no part in the choice. Bands span the seeds."
    )
    trials: list[Trial] = []
    for k in RANKS:
        if trials and not jobs.is_ready(try_rank, study, k):
            done = f"{len(trials)} of {len(RANKS)} done"
            headline.metric("Trying", f"k = {k}", delta_description=done)
            with picture.container():
                curves.show(trials, None, None)
        trials.append(jobs.compute(try_rank, study, k, megabytes=study.megabytes))
    baselines = jobs.compute(try_baselines, study, megabytes=study.megabytes)
    advice = recommend(trials)
    with picture.container():
        curves.show(trials, baselines, advice)
    with headline.container():
        _show_advice(advice, study)


def _show_advice(advice: Recommendation, study: Study) -> None:
    chosen, best = advice.chosen, advice.best
    columns = st.columns(3, vertical_alignment="center")
    columns[0].metric(
        "Recommended",
        f"k = {chosen.k}",
        delta_description=f"{chosen.accuracy.mean:.2%} on validation",
    )
    columns[1].metric(
        "Most accurate",
        f"k = {best.k}",
        delta_description=f"{best.accuracy.mean:.2%} ± {best.accuracy.standard_error:.2%}",
    )
    columns[2].page_link(
        "basis.py",
        label=f"See the basis images for k = {chosen.k}",
        icon=":material/grid_view:",
        query_params=address.query_for(
            {
                digit_settings.DATASET: study.dataset,
                digit_settings.K: chosen.k,
                digit_settings.SAMPLE: "custom",
                digit_settings.TRAIN_SIZE: study.train_size,
                digit_settings.SOLVER: "hals",
                digit_settings.NORMALISATION: study.normalisation,
            }
        ),
    )
