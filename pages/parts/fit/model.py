"""The sidebar's choice of model, and its fit to the chosen data."""

from dataclasses import dataclass

import streamlit as st

from engine.data.observations import RegressionData
from engine.progress import Progress
from engine.regression import (
    Fit,
    Inference,
    LocalFit,
    Unavailable,
    fit_megabytes,
    infer,
    local_fit,
    normal_equation,
)
from pages.parts.fit import settings
from pages.parts.inputs.regression_data import Chosen
from pages.parts.runtime import jobs
from pages.parts.ui import controls


@dataclass(frozen=True)
class Model:
    """Locally weighted if it has a bandwidth."""

    degree: int = 1
    ridge: float = 0.0
    intercept: bool = True
    bandwidth: float | None = None


@dataclass(frozen=True)
class Study:
    """All that the tabs draw from."""

    chosen: Chosen
    model: Model
    fit: Fit | LocalFit
    level: int  # of intervals, in percent
    bands: bool

    @property
    def data(self) -> RegressionData:
        return self.chosen.data

    @property
    def digest(self) -> str:
        return f"{self.data.digest} {self.model}"

    def tests(self) -> Inference | Unavailable:
        return jobs.compute(_infer, self, self.level)


def fit(chosen: Chosen) -> Study:
    with st.sidebar:
        kind = controls.menu(settings.MODEL)
        degree, ridge, bandwidth = 1, 0.0, None
        if kind == "polynomial":
            degree = controls.slider(settings.DEGREE)
        elif kind == "ridge":
            ridge = controls.steps(settings.PENALTY)
            degree = controls.slider(settings.RIDGE_DEGREE)
        elif kind == "locally-weighted":
            bandwidth = controls.steps(settings.BANDWIDTH)
        with st.expander("Intercept and intervals"):
            intercept = controls.switch(settings.INTERCEPT, disabled=bandwidth is not None)
            bands = controls.switch(settings.BANDS)
            level = controls.steps(settings.LEVEL)
    model = Model(degree, ridge, intercept, bandwidth)
    megabytes = fit_megabytes(len(chosen.data.y), len(chosen.data.names), degree)
    fitted = jobs.compute(_solve, chosen.data, model, megabytes=megabytes)
    return Study(chosen, model, fitted, level, bands)


def _solve(data: RegressionData, model: Model, progress: Progress) -> Fit | LocalFit:
    if model.bandwidth:
        return local_fit(data.X, data.y, model.bandwidth, progress)
    degrees = data.degrees(model.degree)
    return normal_equation(
        data.X, data.y, model.intercept, degrees, model.ridge, data.names, progress
    )


def _infer(study: Study, level: int, progress: Progress) -> Inference | Unavailable:
    return infer(study.fit, study.data.X, study.data.y, level / 100, progress)
