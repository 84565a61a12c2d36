"""Whether the model suits the data: its residuals, and its error on rows that it has not seen."""

from dataclasses import replace

import numpy as np
import streamlit as st

from engine import InputError
from engine.arrays import Floats
from engine.data.observations import RegressionData
from engine.progress import Progress
from engine.regression import (
    ErrorCurves,
    LocalFit,
    Model,
    degrees_to_try,
    error_by_bandwidth,
    error_by_degree,
    grid,
    qq_points,
    residuals,
    weights_of,
)
from pages.parts.fit import exclusion, picture, points
from pages.parts.fit.model import Study
from pages.parts.fit.picture import HEIGHT
from pages.parts.fit.points import Sample, curve, dots
from pages.parts.fit.settings import BANDWIDTH
from pages.parts.language import say
from pages.parts.runtime import jobs
from pages.parts.ui import charts, text

BANDWIDTHS = list(reversed(BANDWIDTH.values))  # toward the more flexible, as degrees run


def show_residuals(study: Study) -> None:
    rows = points.drawn(study)
    kept, gone = ((each.fitted, _misses(study, each)) for each in (rows.kept, rows.excluded))
    left, right = st.columns(2, gap="medium")
    with left:
        zero = curve(grid(rows.kept.fitted, 2), [0, 0], say("No miss"), width=2)
        with st.container(key="fit-residuals"):
            charts.show(
                [*points.traces(rows, kept, gone), zero],
                "residuals",
                HEIGHT - 40,
                xaxis=charts.axis(
                    say("Fitted {target}", target=text.chart_label(study.data.target))
                ),
                yaxis=charts.axis(say("Residual / σ") if study.is_weighted else say("Residual")),
                showlegend=False,
            )
        exclusion.attach("fit-residuals", study.chosen)
        advice = say("An even cloud is good. A bend asks for a curve; a funnel means uneven noise.")
        if rows.is_influential.any():
            advice += " " + say("Influential rows are ringed.")
        st.caption(advice)
        points.say_if_sampled(study, rows)
    with right:
        normal, actual = jobs.compute(_quantiles, study, kept[1])
        ends = grid(normal, 2)
        charts.show(
            [dots(normal, actual), curve(ends, ends, say("Normal"), width=2)],
            "qq",
            HEIGHT - 40,
            xaxis=charts.axis(say("Normal quantile")),
            yaxis=charts.axis(say("Standardised residual")),
            showlegend=False,
        )
        st.caption(
            say("The Q-Q plot: normal errors lie on the line, and outliers leave it at the ends.")
        )


def _misses(study: Study, rows: Sample) -> Floats:
    return (
        rows.residuals / rows.sigma
        if study.is_weighted and rows.sigma is not None
        else rows.residuals
    )


def _quantiles(study: Study, drawn: Floats, progress: Progress) -> tuple[Floats, Floats]:
    if isinstance(study.fit, LocalFit):  # each row would cost a fit of its own
        return qq_points(drawn)
    values = residuals(study.fit, study.data.X, study.data.y, progress=progress).values
    return qq_points(values if study.data.sigma is None else values / study.data.sigma)


def show_overfitting(study: Study) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        picture.show(replace(study, view=replace(study.view, bands=())))
    with right:
        if study.model.curve:
            st.info(
                say(
                    "A curve has a fixed number of parameters, so there is no flexibility to vary. "
                    "Choose a polynomial to compare its degrees on rows that are held out."
                )
            )
            return
        try:
            _show_errors(study.data, study.model)
        except InputError as error:
            text.problem(error)


def _show_errors(data: RegressionData, model: Model) -> None:
    settings: list[float]
    if model.bandwidth:
        chosen, settings = model.bandwidth, BANDWIDTHS
        errors = jobs.compute(_by_bandwidth, data)
        across = charts.axis(say("Bandwidth (narrower is more flexible)"), type="category")
    else:
        degrees = jobs.compute(degrees_to_try, data, model.degree)
        errors = jobs.compute(_by_degree, data, degrees, model.intercept, model.ridge)
        chosen, settings = model.degree, list(range(1, len(degrees) + 1))
        across = charts.axis(say("Degree"), type="category")
    labels = [f"{setting:g}" for setting in settings]
    both = {"mode": "lines+markers"}
    # Wild fits reach 1e20 and exact ones 1e-30, which would flatten the dip that matters.
    dip = errors.held_out[errors.best]
    shown = np.clip([errors.training.min(), errors.held_out.max()], dip / 30, dip * 1000) * [
        0.8,
        1.25,
    ]
    span = np.log10(shown).tolist() if dip > 0 else None
    now = curve([f"{chosen:g}"] * 2, shown, say("Now"), charts.GREY, width=2, dash="dot")
    charts.show(
        [
            curve(labels, errors.training, say("Training"), charts.BLUE) | both,
            curve(labels, errors.held_out, say("Held out"), charts.RED) | both,
            *[now] * (chosen in settings),
        ],
        "errors",
        HEIGHT - 40,
        xaxis=across,
        yaxis=charts.axis(say("Mean squared error"), type="log", range=span),
    )
    best = labels[errors.best]
    sentences = [
        say("**Bandwidth {best} predicts unseen rows best.**", best=best)
        if model.bandwidth
        else say("**Degree {best} predicts unseen rows best.**", best=best),
        say(
            "A more flexible model always gains on the rows it was fitted to, so each fifth of "
            "{rows:,} sampled rows is held out in turn.",
            rows=errors.rows_used,
        )
        if errors.rows_used < len(data.y)
        else say(
            "A more flexible model always gains on the rows it was fitted to, so each fifth is "
            "held out in turn."
        ),
    ]
    if chosen not in settings:
        sentences.append(
            say("Past degree {last}, the rest are too few to decide the terms.", last=labels[-1])
        )
    st.caption(" ".join(sentences))


def _by_bandwidth(data: RegressionData, progress: Progress) -> ErrorCurves:
    return error_by_bandwidth(data.X, data.y, BANDWIDTHS, progress)


def _by_degree(
    data: RegressionData,
    degrees: list[list[int]],
    intercept: bool,
    ridge: float,
    progress: Progress,
) -> ErrorCurves:
    weights = weights_of(data.sigma)
    return error_by_degree(data.X, data.y, degrees, intercept, ridge, progress, weights)
