"""The settings of the Fit screen."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.regression import CURVES, MAX_DEGREE, Recipe
from pages.parts.inputs import random_data, regression_data
from pages.parts.inputs.excluded_rows import EXCLUDED
from pages.parts.ui.settings import Choice, Choices, Number, Steps, Switch

_POWERS = "The highest power of each feature."
_LARGEST = 1e300


@dataclass(frozen=True, eq=False)
class Names(Choices):
    """Names from the data, which supplies the options. One that is gone leaves the others be."""

    def parse(self, texts: Sequence[str]) -> list[str]:
        return [text for text in dict.fromkeys(texts) if text in (self.options or texts) and text]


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
    "A curve is an exponential, a peak or the like. Ridge shrinks the coefficients. "
    "Locally weighted fits a line near each x.",
    {
        "linear": "Linear",
        "polynomial": "Polynomial",
        "curve": "Curve",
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
SHAPE = Choice(
    "shape",
    "Shape",
    "exponential",
    "None of them needs starting values.",
    {name: shape.title for name, shape in CURVES.items()},
)
OFFSET = Switch("offset", "Add a constant", False, "For a background or a baseline.")
LOG_LINE = Switch(
    "log_line",
    "Compare a line through log y",
    False,
    "That is how a spreadsheet's trend line is fitted, and it is another answer.",
)
RESCALE = Switch(
    "rescale",
    "Rescale the errors",
    False,
    "Off takes each σ as given. On trusts only their ratios, and lets the scatter set their size.",
)
LOG_TARGET = Switch("log_target", "Log of the target", False, "Fit ln y in place of y.")
LOGGED = Names("log", "Log of features", [], "Each is replaced by its natural logarithm.", {})
INTERACTIONS = Names(
    "interaction",
    "Interactions",
    [],
    "The product of two features lets the effect of one depend on the other.",
    {},
)
LOG_X = Switch("log_x", "Logarithmic x axis", False, "This changes the picture and not the fit.")
LOG_Y = Switch("log_y", "Logarithmic y axis", False, LOG_X.help)
INTERCEPT = Switch(
    "fit_intercept", "Fit an intercept", True, "Off forces the fit through the origin."
)
BANDS = Switch("bands", "Draw bands", True, "Shade an interval about the fit.")
BAND = Choice(
    "band",
    "Band",
    "confidence",
    "Confidence is for the true curve, and prediction for one new point.",
    {"confidence": "Confidence", "prediction": "Prediction", "both": "Both"},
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
    *(SHAPE, OFFSET, LOG_LINE, RESCALE, BAND, LOG_X, LOG_Y),
    *(LOG_TARGET, LOGGED, INTERACTIONS, EXCLUDED),
    *map(typed_value, _BUILT_IN_FEATURES),
)
