"""The data as it was fitted, and everything there is to take away."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from engine.data.export import csv_bytes
from engine.data.observations import RegressionData, distinct
from engine.regression import (
    MAX_LOCAL_RESIDUALS,
    CurveFit,
    Fit,
    Inference,
    Unavailable,
    numpy_script,
    residuals,
    weights_of,
)
from pages.parts.fit.model import Study
from pages.parts.inputs.table_upload import show_preview
from pages.parts.language import say
from pages.parts.ui import listing

_ROWS_SHOWN = 200
_COLUMNS_SHOWN = 100
_DATA_FILE = "data.csv"


def show(study: Study) -> None:
    data, tests = study.data, study.tests()
    script = numpy_script(study.fit, data.target, _DATA_FILE)
    with st.container(horizontal=True):
        about = say("The rows as fitted: features (0/1 for a category), target and any weights.")
        _offer(say("Data"), _DATA_FILE, lambda: _csv(_columns(study, slice(None))), about)
        if isinstance(fit := study.fit, Fit | CurveFit):
            about = say("θ to full precision, with its statistics where they apply.")
            _offer(
                say("Coefficients"), "coefficients.csv", lambda: _coefficients(fit, tests), about
            )
        about = say(
            "Each row with its prediction and residual. A locally weighted fit of several "
            "features gives up to {most:,} rows.",
            most=MAX_LOCAL_RESIDUALS,
        )
        _offer(say("Predictions"), "predictions.csv", lambda: _predictions(study), about)
        about = say("Reproduces this fit from {file} with NumPy alone.", file=_DATA_FILE)
        _offer(say("NumPy script"), "fit.py", script.encode, about)
        if data.dropped:
            about = say("The number of each row that was left out, with the reason.")
            _offer(say("Rows left out"), "left-out.csv", lambda: _left_out(data), about)
    listing.remarks(data.account())
    left, right = st.columns(2, gap="medium")
    with left:
        if study.chosen.preview:
            show_preview(study.chosen.preview)
        st.caption(say("The first rows, as they were fitted."))
        first = _columns(study, slice(_ROWS_SHOWN), say("weight"))
        st.dataframe(_named(first[-_COLUMNS_SHOWN:]), height=300, hide_index=True)
    with right:
        st.caption(say("The script."))
        st.code(script, height=300)


def _offer(label: str, name: str, make: Callable[[], bytes], about: str) -> None:
    """The file is made only when it is asked for."""
    st.download_button(label, make, name, help=about, icon=":material/download:", on_click="ignore")


def _columns(study: Study, rows: Any, weight: str = "weight") -> list[tuple[str, Any]]:
    data = study.data
    columns: list[tuple[str, Any]] = [
        *zip(data.names, data.X[rows].T, strict=True),
        (data.target, data.y[rows]),
    ]
    if study.is_weighted and data.sigma is not None:
        columns.append((weight, weights_of(data.sigma[rows])))
    return columns


def _left_out(data: RegressionData) -> bytes:
    rows = [row for each in data.dropped for row in each.rows.tolist()]
    reasons = [each.reason for each in data.dropped for _ in range(each.count)]
    return csv_bytes({"row": rows, "reason": reasons})


def _named(columns: list[tuple[str, Any]]) -> dict[str, Any]:
    names, values = zip(*columns, strict=True)
    return dict(zip(distinct(names), values, strict=True))


def _csv(columns: list[tuple[str, Any]]) -> bytes:
    return csv_bytes(_named(columns))


def _coefficients(fit: Fit | CurveFit, tests: Inference | Unavailable) -> bytes:
    columns: dict[str, Any] = {"term": fit.parameter_names, "estimate": fit.estimates}
    if isinstance(tests, Inference):
        columns |= {
            "standard error": tests.standard_errors,
            f"{tests.level:.0%} from": tests.lower,
            f"{tests.level:.0%} to": tests.upper,
            "t": tests.t_values,
            "p-value": tests.p_values,
        }
    return csv_bytes(columns)


def _predictions(study: Study) -> bytes:
    found = residuals(study.fit, study.data.X, study.data.y)
    added = [("predicted", found.fitted), ("residual", found.values)]
    return _csv(_columns(study, found.rows) + added)
