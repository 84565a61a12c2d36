"""The settings of the Fit screen."""

from engine.regression import MAX_DEGREE, Recipe
from pages.parts.inputs import random_data, regression_data
from pages.parts.ui.settings import Choice, Number, Steps, Switch

_POWERS = "The highest power of each feature."
_LARGEST = 1e300

TAB = Choice(
    "tab",
    "Tab",
    "fit",
    "",
    {
        "fit": "Fit",
        "statistics": "Statistics",
        "residuals": "Residuals",
        "overfitting": "Overfitting",
        "working": "Working",
        "predict": "Predict",
        "data": "Data",
    },
)
MODEL = Choice(
    "model",
    "Model",
    "linear",
    "Ridge shrinks the coefficients. Locally weighted fits a line near each x.",
    {
        "linear": "Linear",
        "polynomial": "Polynomial",
        "ridge": "Ridge",
        "locally-weighted": "Locally weighted",
    },
)
DEGREE = Number("degree", "Degree", 3, _POWERS, 1, MAX_DEGREE)
RIDGE_DEGREE = Number("ridge_degree", "Degree", 1, _POWERS, 1, MAX_DEGREE)
PENALTY = Steps(
    "penalty",
    "Penalty",
    10.0,
    "Added to the squared error: this times the sum of squared coefficients.",
    [float(f"1e{power}") for power in range(-6, 7)],
)
BANDWIDTH = Steps(
    "bandwidth",
    "Bandwidth",
    0.3,
    "How far the weights reach, in standard deviations of each feature.",
    [0.02, 0.03, 0.05, 0.07, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 2.0, 5.0],
)
INTERCEPT = Switch(
    "fit_intercept", "Fit an intercept", True, "Off forces the fit through the origin."
)
BANDS = Switch(
    "bands", "Draw bands", True, "Where the true curve, and a new point, are likely to lie."
)
LEVEL = Steps(
    "level", "Confidence", 95, "For all intervals and bands, in percent.", [80, 90, 95, 99]
)


def typed_value(name: str) -> Number[float]:
    """The value of the feature `name` to predict at. Predict gives it the data's own default."""
    return Number(f"at_{name}", name, _LARGEST, "", -_LARGEST, _LARGEST, 1.0, "%.12g")


# An upload's features keep their typed values with the file, and not in the address.
_BUILT_IN_FEATURES = [
    name
    for features in (1, random_data.FEATURES.high)
    for name in Recipe(features=features, duplicate=True).names
]
ALL = (
    *regression_data.SETTINGS,
    *(MODEL, DEGREE, RIDGE_DEGREE, PENALTY, BANDWIDTH, INTERCEPT, BANDS, LEVEL, TAB),
    *map(typed_value, _BUILT_IN_FEATURES),
)
