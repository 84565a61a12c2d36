"""The settings of the Why screen."""

from engine.messages import message
from pages.parts.inputs import regression_data
from pages.parts.ui.settings import Choice, Number

FARTHEST = 100.0  # in heights of the frame

TAB = Choice(
    "idea",
    message("Tab"),
    "squares",
    "",
    {"squares": message("Squares"), "projection": message("The right angle")},
)
DATA = Choice(
    "use",
    message("Use"),
    "few-points",
    message("A few points show the squares best. You can also use any data that Fit can."),
    {"few-points": message("A few points"), "fit-data": message("Fit's data")},
)
# The heights of the line's two handles, as shares of the frame, so that they suit any data.
LEFT = Number("left", "Left handle", 0.62, "", -FARTHEST, FARTHEST)
RIGHT = Number("right", "Right handle", 0.5, "", -FARTHEST, FARTHEST)
X = (-1.0, 0.0, 2.0)
TARGETS = tuple(
    Number(
        f"y{n}",
        message("{height}, at {place}", height=f"y{sub}", place=f"x = {x:g}"),
        y,
        message("The point's height."),
        -3.0,
        3.0,
        0.1,
        "%.1f",
    )
    for n, sub, x, y in zip((1, 2, 3), "₁₂₃", X, (0.0, 2.5, 1.5), strict=True)
)
ALL = (TAB, DATA, *regression_data.SETTINGS, LEFT, RIGHT, *TARGETS)
