"""The settings of random regression data. Each key is a field of the engine's `Recipe`."""

from typing import Any

import streamlit as st

from engine.checks import MAX_SEED
from engine.messages import message
from engine.regression import Recipe
from pages.parts.inputs.excluded_rows import EXCLUDED
from pages.parts.language import say
from pages.parts.ui import address, controls
from pages.parts.ui.settings import Number, Setting, Steps, Switch

_USUAL = Recipe()
_TENTHS: dict[str, Any] = {"step": 0.1, "format": "%.1f"}
_SIZES = [3, 5, 8, 10, 12, 15, *(m * 10**e for e in range(1, 6) for m in (2, 5, 10)), 30]

ROWS = Steps("rows", message("Rows"), _USUAL.rows, message("How many points."), sorted(_SIZES))
NOISE = Number(
    "noise",
    message("Noise"),
    _USUAL.noise,
    message("The standard deviation about the truth."),
    0.0,
    5.0,
    **_TENTHS,
)
SLOPE = Number(
    "slope",
    message("True slope"),
    _USUAL.slope,
    message("That of the first feature."),
    -5.0,
    5.0,
    **_TENTHS,
)
INTERCEPT = Number(
    "intercept",
    message("True intercept"),
    _USUAL.intercept,
    message("The truth at x = 0."),
    -10.0,
    10.0,
    **_TENTHS,
)
SEED = Number(
    "seed",
    message("Seed"),
    _USUAL.seed,
    message("One seed always gives the same data."),
    0,
    MAX_SEED,
)
CURVE = Number(
    "curve",
    message("Curve"),
    _USUAL.curve,
    message("Adds this much of x² to the truth."),
    -3.0,
    3.0,
    **_TENTHS,
)
OUTLIERS = Number(
    "outliers",
    message("Outliers"),
    _USUAL.outliers,
    message("The share thrown far up."),
    0.0,
    0.3,
    format="percent",
)
FEATURES = Number(
    "features", message("Features"), _USUAL.features, message("How many x columns."), 1, 12
)
CORRELATION = Number(
    "correlation",
    message("Correlation"),
    _USUAL.correlation,
    message("Between any two features."),
    0.0,
    0.99,
)
CENTRE = Number(
    "centre",
    message("Centre of x"),
    _USUAL.centre,
    message("The features' mean."),
    -1e9,
    1e9,
    1.0,
    "%g",
)
SPREAD = Number(
    "spread",
    message("Spread of x"),
    _USUAL.spread,
    message("Their standard deviation."),
    1e-6,
    1e6,
    format="%g",
)
DUPLICATE = Switch(
    "duplicate",
    message("Duplicate a column"),
    _USUAL.duplicate,
    message("A copy of x makes XᵀX singular."),
)
SETTINGS: tuple[Setting[Any], ...] = (
    *(ROWS, NOISE, SLOPE, INTERCEPT, SEED, CURVE, OUTLIERS),
    *(FEATURES, CORRELATION, CENTRE, SPREAD, DUPLICATE),
)


def choose() -> Recipe:
    with st.sidebar:
        about = say("Draw other random points from the same truth.")
        if st.button(say("New data"), icon=":material/casino:", help=about, width="stretch"):
            address.current().remember(EXCLUDED, "")
            address.put(SEED, (address.get(SEED) + 1) % (MAX_SEED + 1))
        controls.steps(ROWS)
        for setting in NOISE, SLOPE, INTERCEPT:
            controls.slider(setting)
        with st.expander(say("Seed, features, outliers")):
            controls.number(SEED)
            controls.slider(CURVE)
            controls.slider(OUTLIERS)
            controls.slider(FEATURES)
            controls.slider(CORRELATION)
            controls.number(CENTRE)
            controls.number(SPREAD)
            controls.switch(DUPLICATE)
    return Recipe(**{setting.key: address.get(setting) for setting in SETTINGS})
