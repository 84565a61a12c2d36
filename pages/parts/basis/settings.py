"""The settings of the Basis screen."""

from itertools import product

from engine.digits.experiment import MODELS
from engine.messages import message
from pages.parts.inputs.digit_settings import (
    DATASET,
    DIGIT,
    NORMALISATION,
    SAMPLE,
    SEED,
    SOLVER,
    SOURCE,
    TRAIN_SIZE,
    K,
)
from pages.parts.ui.settings import Choice, Number, Switch, Text

BETWEEN = "-read-as-"  # a cell's true class and its answer
_DIGIT_CELLS = map(BETWEEN.join, product(DIGIT.options, repeat=2))

TAB = Choice(
    "view",
    message("Tab"),
    "basis-and-confusion",
    "",
    {
        "basis-and-confusion": message("Basis and confusion"),
        "build-a-digit": message("Build a digit"),
        "nmf-beside-pca": message("NMF beside PCA"),
        "shared-parts": message("Shared parts"),
        "classify": message("Classify"),
        "download": message("Download"),
    },
)
SHARED_K = Number(
    "shared",
    message("Shared basis images"),
    32,
    message("The more there are, the smaller the parts."),
    1,
    100,
)
CLASSIFIER = Choice(
    "classifier",
    message("Classifier"),
    "paper",
    message(
        "Whose answers fill the confusion matrix. Residual picks the class whose basis "
        "leaves the least. Best is the model of the Read screen; it has parts of its own, "
        "and ignores k and the three settings below."
    ),
    MODELS,
)
NON_NEGATIVE = Switch(
    "weights",
    message("Non-negative weights"),
    False,
    message("When classifying, parts are only added. Otherwise they may also be subtracted."),
)
FIGURES = Choice(
    "cells",
    message("Show"),
    "counts",
    message(
        "Rates are percentages of each true class. Recall is the share of a class that "
        "was found; precision is the share of an answer that was right."
    ),
    {"counts": message("Counts"), "rates": message("Rates")},
)
CELL = Choice("cell", message("Open cell"), "none", "", dict.fromkeys(["none", *_DIGIT_CELLS], ""))
OWN_CELL = Text(CELL.key, CELL.label, CELL.default, "", longest=20)  # held with the upload
PICKED = Number("pick", message("Test picture"), 0, "", 0, 10**6)
EXAMPLE = Number("example", message("Example"), 1, message("Which test picture."), 1, 100)
PARTS = Number(
    "parts",
    message("Parts added"),
    2,
    message("The heaviest come first. Parts with a weight of zero are not counted."),
    1,
    K.high,
)
ALL = (
    *(
        SOURCE,
        DATASET,
        K,
        SAMPLE,
        TRAIN_SIZE,
        CLASSIFIER,
        SOLVER,
        NORMALISATION,
        NON_NEGATIVE,
        SEED,
    ),
    *(TAB, SHARED_K, FIGURES, CELL, PICKED, DIGIT, EXAMPLE, PARTS),
)
