"""The settings of the screen for choosing k."""

from engine.messages import message
from pages.parts.inputs.digit_settings import DATASET, NORMALISATION, SOURCE, TRAIN_SIZE
from pages.parts.ui.settings import Choice, Number

TAB = Choice(
    "study",
    message("Tab"),
    "accuracy-against-k",
    "",
    {
        "accuracy-against-k": message("Accuracy against k"),
        "how-far-a-small-test-swings": message("How far a small test swings"),
    },
)
SEEDS = Number(
    "seeds", message("Seeds"), 5, message("Each draws its own pictures and start."), 3, 10
)
ALL = (SOURCE, DATASET, TRAIN_SIZE, NORMALISATION, SEEDS, TAB)
