"""The settings of the Fit screen."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.messages import message
from engine.regression import CURVES, MAX_DEGREE, Recipe
from pages.parts.inputs import random_data, regression_data
from pages.parts.inputs.excluded_rows import EXCLUDED
from pages.parts.ui.settings import Choice, Choices, Number, Steps, Switch

_POWERS = message("The highest power of each feature.")
_LARGEST = 1e300


@dataclass(frozen=True, eq=False)
class Names(Choices):
    """Names from the data, which supplies the options. One that is gone leaves the others be."""

    def parse(self, texts: Sequence[str]) -> list[str]:
        return [text for text in dict.fromkeys(texts) if text in (self.options or texts) and text]


TAB = Choice(
    "tab",
    message("Tab"),
    "fit",
    "",
    {
        "fit": message("Fit"),
        "statistics": message("Statistics"),
        "residuals": message("Residuals"),
        "overfitting": message("Overfitting"),
        "working": message("Working"),
        "predict": message("Predict"),
        "data": message("Data"),
    },
)
MODEL = Choice(
    "model",
    message("Model"),
    "linear",
    message(
        "A curve is an exponential, a peak or the like. Ridge shrinks the coefficients. "
        "Locally weighted fits a line near each x."
    ),
    {
        "linear": message("Linear"),
        "polynomial": message("Polynomial"),
        "curve": message("Curve"),
        "ridge": message("Ridge"),
        "locally-weighted": message("Locally weighted"),
    },
)
DEGREE = Number("degree", message("Degree"), 3, _POWERS, 1, MAX_DEGREE)
RIDGE_DEGREE = Number("ridge_degree", message("Degree"), 1, _POWERS, 1, MAX_DEGREE)
PENALTY = Steps(
    "penalty",
    message("Penalty"),
    10.0,
    message("Added to the squared error: this times the sum of squared coefficients."),
    [float(f"1e{power}") for power in range(-6, 7)],
)
BANDWIDTH = Steps(
    "bandwidth",
    message("Bandwidth"),
    0.3,
    message("How far the weights reach, in standard deviations of each feature."),
    [0.02, 0.03, 0.05, 0.07, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 2.0, 5.0],
)
SHAPE = Choice(
    "shape",
    message("Shape"),
    "exponential",
    message("None of them needs starting values."),
    {name: shape.title for name, shape in CURVES.items()},
)
OFFSET = Switch(
    "offset", message("Add a constant"), False, message("For a background or a baseline.")
)
LOG_LINE = Switch(
    "log_line",
    message("Compare a line through log y"),
    False,
    message("That is how a spreadsheet's trend line is fitted, and it is another answer."),
)
RESCALE = Switch(
    "rescale",
    message("Rescale the errors"),
    False,
    message(
        "Off takes each σ as given. On trusts only their ratios, and lets the scatter set their "
        "size."
    ),
)
LOG_TARGET = Switch(
    "log_target", message("Log of the target"), False, message("Fit ln y in place of y.")
)
LOGGED = Names(
    "log", message("Log of features"), [], message("Each is replaced by its natural logarithm."), {}
)
INTERACTIONS = Names(
    "interaction",
    message("Interactions"),
    [],
    message("The product of two features lets the effect of one depend on the other."),
    {},
)
LOG_X = Switch(
    "log_x",
    message("Logarithmic x axis"),
    False,
    message("This changes the picture and not the fit."),
)
LOG_Y = Switch("log_y", message("Logarithmic y axis"), False, LOG_X.help)
INTERCEPT = Switch(
    "fit_intercept",
    message("Fit an intercept"),
    True,
    message("Off forces the fit through the origin."),
)
BANDS = Switch("bands", message("Draw bands"), True, message("Shade an interval about the fit."))
BAND = Choice(
    "band",
    message("Band"),
    "confidence",
    message("Confidence is for the true curve, and prediction for one new point."),
    {
        "confidence": message("Confidence"),
        "prediction": message("Prediction"),
        "both": message("Both"),
    },
)
LEVEL = Steps(
    "level",
    message("Confidence"),
    95,
    message("For all intervals and bands, in percent."),
    [80, 90, 95, 99],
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
