"""The settings of the Why screen."""

from pages.parts.inputs import regression_data
from pages.parts.ui.settings import Choice, Number

FARTHEST = 100.0  # in heights of the frame

TAB = Choice("idea", "Tab", "squares", "", {"squares": "Squares", "projection": "The right angle"})
DATA = Choice(
    "use",
    "Use",
    "few-points",
    "A few points show the squares best. You can also use any data that Fit can.",
    {"few-points": "A few points", "fit-data": "Fit's data"},
)
# The heights of the line's two handles, as shares of the frame, so that they suit any data.
LEFT = Number("left", "Left handle", 0.62, "", -FARTHEST, FARTHEST)
RIGHT = Number("right", "Right handle", 0.5, "", -FARTHEST, FARTHEST)
X = (-1.0, 0.0, 2.0)
TARGETS = tuple(
    Number(f"y{n}", f"y{sub}, at x = {x:g}", y, "The point's height.", -3.0, 3.0, 0.1, "%.1f")
    for n, sub, x, y in zip((1, 2, 3), "₁₂₃", X, (0.0, 2.5, 1.5), strict=True)
)
ALL = (TAB, DATA, *regression_data.SETTINGS, LEFT, RIGHT, *TARGETS)
