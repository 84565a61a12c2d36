"""The settings of the Basis screen."""

from itertools import product

from engine.digits.experiment import MODELS
from pages.parts.inputs.digit_settings import (
    DATASET,
    DIGIT,
    NORMALISATION,
    SAMPLE,
    SEED,
    SOLVER,
    TRAIN_SIZE,
    K,
)
from pages.parts.ui.settings import Choice, Number, Switch

CELLS = {f"{t}-read-as-{a}": (t, a) for t, a in product(range(10), repeat=2)}

TAB = Choice(
    "view",
    "Tab",
    "basis-and-confusion",
    "",
    {
        "basis-and-confusion": "Basis and confusion",
        "build-a-digit": "Build a digit",
        "nmf-beside-pca": "NMF beside PCA",
        "download": "Download",
    },
)
CLASSIFIER = Choice(
    "classifier",
    "Classifier",
    "paper",
    "Whose answers fill the confusion matrix. Best is the model of the Read screen; "
    "it has parts of its own, and ignores k and the three settings below.",
    MODELS,
)
NON_NEGATIVE = Switch(
    "weights",
    "Non-negative weights",
    False,
    "When classifying, parts are only added. The paper also subtracts them.",
)
FIGURES = Choice(
    "cells",
    "Show",
    "counts",
    "Rates are percentages of each true digit. Recall is the share of a digit that was found; "
    "precision is the share of an answer that was right.",
    {"counts": "Counts", "rates": "Rates"},
)
CELL = Choice("cell", "Open cell", "none", "", dict.fromkeys(["none", *CELLS], ""))
PICKED = Number("pick", "Test digit", 0, "", 0, 10**6)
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
    *(DATASET, K, SAMPLE, TRAIN_SIZE, CLASSIFIER, SOLVER, NORMALISATION, NON_NEGATIVE, SEED),
    *(TAB, FIGURES, CELL, PICKED, DIGIT, EXAMPLE, PARTS),
)
