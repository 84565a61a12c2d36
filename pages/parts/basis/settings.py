"""The settings of the Basis screen."""

import re
from collections.abc import Sequence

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
from pages.parts.ui.settings import Choice, Number, Setting, Switch

Cell = tuple[int, int]  # the true class, and the answer


class _OpenCell(Setting[Cell | None]):
    def parse(self, texts: Sequence[str]) -> Cell:
        if not (
            found := re.fullmatch(r"(\d{1,3})[ _-]?read[ _-]?as[ _-]?(\d{1,3})", texts[-1].lower())
        ):
            raise ValueError(texts)
        return int(found[1]), int(found[2])

    def spell(self, value: Cell | None) -> list[str]:
        return ["{}-read-as-{}".format(*value) if value else "none"]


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
CELL = _OpenCell("cell", "Open cell", None, "")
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
    *(TAB, FIGURES, CELL, PICKED, DIGIT, EXAMPLE, PARTS),
)
