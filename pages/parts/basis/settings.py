"""The settings of the Basis screen."""

from itertools import product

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
    "Tab",
    "basis-and-confusion",
    "",
    {
        "basis-and-confusion": "Basis and confusion",
        "build-a-digit": "Build a digit",
        "nmf-beside-pca": "NMF beside PCA",
        "shared-parts": "Shared parts",
        "classify": "Classify",
        "download": "Download",
    },
)
SHARED_K = Number(
    "shared", "Shared basis images", 32, "The more there are, the smaller the parts.", 1, 100
)
CLASSIFIER = Choice(
    "classifier",
    "Classifier",
    "paper",
    "Whose answers fill the confusion matrix. Residual picks the class whose basis leaves the "
    "least. Best is the model of the Read screen; "
    "it has parts of its own, and ignores k and the three settings below.",
    {"paper": "Residual", "best": "Best"},
)
NON_NEGATIVE = Switch(
    "weights",
    "Non-negative weights",
    False,
    "When classifying, parts are only added. Otherwise they may also be subtracted.",
)
FIGURES = Choice(
    "cells",
    "Show",
    "counts",
    "Rates are percentages of each true class. Recall is the share of a class that was found; "
    "precision is the share of an answer that was right.",
    {"counts": "Counts", "rates": "Rates"},
)
CELL = Choice("cell", "Open cell", "none", "", dict.fromkeys(["none", *_DIGIT_CELLS], ""))
OWN_CELL = Text(CELL.key, CELL.label, CELL.default, "", longest=20)  # held with the upload
PICKED = Number("pick", "Test picture", 0, "", 0, 10**6)
EXAMPLE = Number("example", "Example", 1, "Which test picture.", 1, 100)
PARTS = Number(
    "parts",
    "Parts added",
    2,
    "The heaviest come first. Parts with a weight of zero are not counted.",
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
