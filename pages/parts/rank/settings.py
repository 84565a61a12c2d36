"""The settings of the screen for choosing k."""

from pages.parts.inputs.digit_settings import DATASET, NORMALISATION, SOURCE, TRAIN_SIZE
from pages.parts.ui.settings import Choice, Number

TAB = Choice(
    "study",
    "Tab",
    "accuracy-against-k",
    "",
    {
        "accuracy-against-k": "Accuracy against k",
        "how-far-a-small-test-swings": "How far a small test swings",
    },
)
SEEDS = Number("seeds", "Seeds", 5, "Each draws its own pictures and start.", 3, 10)
ALL = (SOURCE, DATASET, TRAIN_SIZE, NORMALISATION, SEEDS, TAB)
