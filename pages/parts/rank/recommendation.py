"""Trying each k in turn, and the one to use."""

from typing import Any

import streamlit as st

from engine.digits.paper.choose_k import (
    Recommendation,
    Study,
    Trial,
    plan,
    recommend,
    try_baselines,
    try_rank,
)
from pages.parts.inputs import digit_settings
from pages.parts.inputs.picture_source import Source
from pages.parts.language import say
from pages.parts.rank import curves
from pages.parts.runtime import jobs
from pages.parts.ui import address
from pages.parts.ui.heading import Heading
from pages.parts.ui.settings import Setting


def show(study: Study, source: Source, heading: Heading) -> None:
    headline, picture = st.empty(), st.empty()
    planned = jobs.compute(plan, study)
    ranks = planned.ranks
    st.caption(
        say(
            "Each of {seeds} seeds holds back {size:,} training {thing}s for validation, so "
            "the test set plays no part in the choice. Bands span the seeds. The SVD basis is "
            "each class's leading singular vectors; the nearest mean and the nearest "
            "neighbour have no k.",
            seeds=study.seeds,
            size=planned.validation_size,
            thing=source.thing,
        )
    )
    trials: list[Trial] = []
    for k in ranks:
        if trials and not jobs.is_ready(try_rank, study, k):
            done = say("{done} of {total} done", done=len(trials), total=len(ranks))
            headline.metric(say("Trying"), f"k = {k}", delta_description=done)
            with picture.container():
                curves.show(ranks, trials, None, None)
        trials.append(jobs.compute(try_rank, study, k, megabytes=study.megabytes))
    baselines = jobs.compute(try_baselines, study, megabytes=study.megabytes)
    advice = recommend(trials)
    with picture.container():
        curves.show(ranks, trials, baselines, advice)
    with headline.container():
        _show_advice(advice, study, source)
    best = advice.best.accuracy
    heading.method(
        rf"k^* = \min \{{k : a_k \ge \underset{{a_{{\max}}}}{{{100 * best.mean:.2f}\%}} - "
        rf"\underset{{s}}{{{100 * best.standard_error:.2f}\%}}\}} = {advice.chosen.k}",
        say(
            "**Non-negative matrix factorisation (NMF)**, *A* ≈ *WH*, gives each class k "
            "basis images. More fit better, but the validation accuracy *a* levels off. The "
            "smallest k within one standard error *s* of the best is enough."
        ),
    )


def _show_advice(advice: Recommendation, study: Study, source: Source) -> None:
    chosen, best = advice.chosen, advice.best
    columns = st.columns(3, vertical_alignment="center")
    columns[0].metric(
        say("Recommended"),
        f"k = {chosen.k}",
        delta_description=say("{accuracy:.2%} on validation", accuracy=chosen.accuracy.mean),
    )
    columns[1].metric(
        say("Most accurate"),
        f"k = {best.k}",
        delta_description=say(
            "{mean:.2%} ± {error:.2%}", mean=best.accuracy.mean, error=best.accuracy.standard_error
        ),
    )
    pictures: dict[Setting[Any], Any] = {digit_settings.SOURCE: "own"}
    if not source.own:
        pictures = {
            digit_settings.DATASET: study.dataset,
            digit_settings.SAMPLE: "custom",
            digit_settings.TRAIN_SIZE: study.train_size,
        }
    columns[2].page_link(
        "basis.py",
        label=say("See the basis images for k = {k}", k=chosen.k),
        icon=":material/grid_view:",
        query_params=address.query_for(
            {
                **pictures,
                digit_settings.K: chosen.k,
                digit_settings.SOLVER: "hals",
                digit_settings.NORMALISATION: study.normalisation,
            }
        ),
    )
