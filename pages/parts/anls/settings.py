"""The settings of the ANLS screen."""

from engine.digits.anls_steps import COLUMNS, HALF_STEPS, MAX_K
from engine.digits.paper import PAPER_K
from pages.parts.inputs.digit_settings import DATASET, DIGIT
from pages.parts.ui.settings import Choice, Number, Steps

TAB = Choice(
    "stage",
    "Tab",
    "matrix",
    "",
    {
        "matrix": "Matrix",
        "half-steps": "Half-steps",
        "active-set": "Active set",
        "groups": "Groups",
    },
)
# Not the other screens' k: every basis image is drawn here, so there can be fewer.
K = Number("k", "Basis images, k", PAPER_K, "Each picture is rebuilt from k images.", 2, MAX_K)
HALF = Number("half", "Half-step", 0, "", 0, HALF_STEPS)
COLUMN: Steps[int | None] = Steps(
    "column",
    "Column",
    None,
    "The picture to solve for. Auto picks one where a weight leaves and another enters.",
    [None, *range(1, COLUMNS + 1)],
)
MOVE = Number("move", "Move", 0, "", 0, 999)  # any move past the last shows the last
BEGIN = Choice(
    "begin",
    "Start from",
    "guess",
    "The guess is the answer for the picture before this one. Any start ends on the same weights.",
    {"guess": "A guess", "zero": "Zero"},
)
ENTER = Choice(
    "enter",
    "Weights that enter at once",
    "one",
    "Lawson and Hanson admit only the weight with the steepest slope. When it factorises, the lab "
    "admits every weight whose slope is negative, which usually takes fewer moves.",
    {"one": "One", "all": "All"},
)
GROUPED = Steps(
    "columns",
    "Columns to solve",
    1000,
    "More pictures of the digit, all rebuilt from the same basis images.",
    [COLUMNS, 300, 1000, 1500],
)
ALL = (DATASET, DIGIT, K, TAB, HALF, COLUMN, MOVE, BEGIN, ENTER, GROUPED)
