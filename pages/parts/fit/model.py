"""The sidebar's choice of model, and its fit to the chosen data."""

from dataclasses import dataclass, replace
from itertools import combinations

import streamlit as st

from engine.data.observations import RegressionData
from engine.progress import Progress
from engine.regression import (
    AnyFit,
    Inference,
    Model,
    Terms,
    Unavailable,
    excluding,
    fit_megabytes,
    loggable,
)
from pages.parts.fit import editor, exclusion, settings
from pages.parts.inputs.regression_data import Chosen
from pages.parts.language import say
from pages.parts.runtime import jobs
from pages.parts.ui import controls

_MOST_INTERACTING = 40  # features, whose pairs fill the menu


@dataclass(frozen=True)
class View:
    """How the fit is drawn."""

    level: int  # of intervals, in percent
    bands: tuple[str, ...]
    log_x: bool
    log_y: bool
    log_line: bool


@dataclass(frozen=True)
class Study:
    """All that the tabs draw from."""

    chosen: Chosen
    terms: Terms
    whole: RegressionData  # in those terms, with the excluded rows still in it
    data: RegressionData  # as fitted
    model: Model
    fit: AnyFit
    view: View

    @property
    def digest(self) -> str:
        return f"{self.data.digest} {self.model}"

    @property
    def is_plain(self) -> bool:
        """Whether the columns that are fitted are those that were given."""
        return self.terms == Terms()

    @property
    def is_weighted(self) -> bool:
        return self.data.sigma is not None and not self.model.bandwidth

    def tests(self) -> Inference | Unavailable:
        return jobs.compute(_infer, self, self.view.level)


def fit(chosen: Chosen) -> Study:
    if chosen.by_hand:
        editor.offer_undo()
    with st.sidebar:
        model = _choose_model()
        log_line = model.has_log_line and controls.switch(settings.LOG_LINE)
        if chosen.data.sigma is not None and not (model.bandwidth or chosen.data.sigma_is_weights):
            model = replace(model, rescale=controls.switch(settings.RESCALE))
        with st.expander(say("Logs and interactions")):
            terms = _choose_terms(chosen)
        with st.expander(say("Intercept, intervals, axes")):
            has_none = bool(model.bandwidth or model.curve)
            model = replace(model, intercept=controls.switch(settings.INTERCEPT, disabled=has_none))
            view = _choose_view(log_line)
    whole = data = chosen.data
    if terms != Terms():
        whole = data = jobs.compute(Terms.apply, terms, data)
    if excluded := exclusion.rows(chosen):
        exclusion.offer_return(chosen)  # here, since too few rows may be left to draw anything
        data = jobs.compute(excluding, whole, excluded)
    megabytes = fit_megabytes(len(data.y), len(data.names), model.degree, bool(model.curve))
    fitted = jobs.compute(Model.fit, model, data, megabytes=megabytes)
    return Study(chosen, terms, whole, data, model, fitted, view)


def _choose_model() -> Model:
    kind = controls.menu(settings.MODEL)
    if kind == "polynomial":
        return Model(controls.slider(settings.DEGREE))
    if kind == "ridge":
        ridge = controls.steps(settings.PENALTY)
        return Model(controls.slider(settings.RIDGE_DEGREE), ridge)
    if kind == "locally-weighted":
        return Model(bandwidth=controls.steps(settings.BANDWIDTH))
    if kind == "curve":
        return Model(curve=controls.menu(settings.SHAPE), offset=controls.switch(settings.OFFSET))
    return Model()


def _choose_terms(chosen: Chosen) -> Terms:
    data, store = chosen.data, chosen.store
    log_target = controls.switch(settings.LOG_TARGET, store)
    logged, products = [], []
    if numeric := {name: name for name in loggable(data)}:
        logged = controls.multiselect(replace(settings.LOGGED, options=numeric), store)
    names = [each.name for each in data.inputs[:_MOST_INTERACTING]]
    if pairs := {" × ".join(pair): pair for pair in combinations(names, 2)}:
        setting = replace(settings.INTERACTIONS, options={name: name for name in pairs})
        products = controls.multiselect(setting, store)
    return Terms(log_target, tuple(logged), tuple(pairs[name] for name in products))


def _choose_view(log_line: bool) -> View:
    is_drawn = controls.switch(settings.BANDS)
    band = controls.menu(settings.BAND, disabled=not is_drawn)
    bands = ("prediction", "confidence") if band == "both" else (band,)
    level = controls.steps(settings.LEVEL)
    log_x, log_y = controls.switch(settings.LOG_X), controls.switch(settings.LOG_Y)
    return View(level, bands * is_drawn, log_x, log_y, log_line)


def _infer(study: Study, level: int, progress: Progress) -> Inference | Unavailable:
    return study.model.infer(study.fit, study.data, level / 100, progress)
