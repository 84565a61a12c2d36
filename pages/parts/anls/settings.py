"""The settings of the ANLS screen."""

from engine.digits.anls_steps import COLUMNS, HALF_STEPS, MAX_K
from engine.digits.paper import PAPER_K
from engine.messages import message
from pages.parts.inputs.digit_settings import DATASET, DIGIT
from pages.parts.ui.settings import Choice, Number, Steps

TAB = Choice(
    "stage",
    message("Tab"),
    "matrix",
    "",
    {
        "matrix": message("Matrix"),
        "half-steps": message("Half-steps"),
        "active-set": message("Active set"),
        "groups": message("Groups"),
    },
)
# Not the other screens' k: every basis image is drawn here, so there can be fewer.
K = Number(
    "k",
    message("Basis images, k"),
    PAPER_K,
    message("Each picture is rebuilt from k images."),
    2,
    MAX_K,
)
HALF = Number("half", message("Half-step"), 0, "", 0, HALF_STEPS)
COLUMN: Steps[int | None] = Steps(
    "column",
    message("Column"),
    None,
    message("The picture to solve for. Auto picks one where a weight leaves and another enters."),
    [None, *range(1, COLUMNS + 1)],
)
MOVE = Number("move", message("Move"), 0, "", 0, 999)  # any move past the last shows the last
BEGIN = Choice(
    "begin",
    message("Start from"),
    "guess",
    message(
        "The guess is the answer for the picture before this one. Any start ends on the "
        "same weights."
    ),
    {"guess": message("A guess"), "zero": message("Zero")},
)
ENTER = Choice(
    "enter",
    message("Weights that enter at once"),
    "one",
    message(
        "Lawson and Hanson admit only the weight with the steepest slope. When it "
        "factorises, the lab admits every weight whose slope is negative, which usually "
        "takes fewer moves."
    ),
    {"one": message("One"), "all": message("All")},
)
GROUPED = Steps(
    "columns",
    message("Columns to solve"),
    1000,
    message("More pictures of the digit, all rebuilt from the same basis images."),
    [COLUMNS, 300, 1000, 1500],
)
ALL = (DATASET, DIGIT, K, TAB, HALF, COLUMN, MOVE, BEGIN, ENTER, GROUPED)
