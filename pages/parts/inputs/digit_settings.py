"""The settings that the NMF screens share, or link to one another with."""

from engine.checks import MAX_SEED
from engine.digits.datasets import DATASETS
from engine.digits.normalise import NORMALISATIONS
from engine.digits.paper import MAX_ANLS_K, PAPER_K, PAPER_TRAIN_SIZE
from engine.messages import joined, message
from engine.nmf import METHODS
from pages.parts.ui.settings import Choice, Number, Steps

SOLVER_LABELS = {name: method.label for name, method in METHODS.items()}
SOLVER_NAMES = joined(
    (joined((method.label, method.title), ": ") for method in METHODS.values()), message("; ")
)

# The default differs from machine to machine, so it is no option and a link always names its set.
DATASET = Choice(
    "data",
    message("Digits"),
    "",
    message(
        "Hoda (Persian) and MNIST (Western) are real handwriting. Generated digits are drawn "
        "by a built-in model of pen strokes and need no download."
    ),
    {name: dataset.title for name, dataset in DATASETS.items()},
)
SOURCE = Choice(
    "pictures",
    message("Pictures"),
    "digits",
    message("Your own are a ZIP with one folder of pictures for each class."),
    {"digits": message("Digits"), "own": message("Your own")},
)
K = Number(
    "k",
    message("Basis images, k"),
    PAPER_K,
    message("The pictures of each class are rebuilt from k images."),
    1,
    60,
)
SAMPLE = Choice(
    "sample",
    message("Sample"),
    "paper",
    message(
        "Small trains on 1,000 digits and tests on 200. Whole uses every digit of the set. "
        "Custom sets the training size, and tests on every test digit."
    ),
    {"paper": message("Small"), "whole": message("Whole"), "custom": message("Custom")},
)
TRAIN_SIZE: Steps[int | None] = Steps(
    "train",
    message("Training digits"),
    PAPER_TRAIN_SIZE,
    message("A tenth comes from each digit."),
    [PAPER_TRAIN_SIZE, 2000, 5000, 10_000, None],
    none="all",
    none_label=message("All"),
)
SOLVER = Choice(
    "solver",
    message("Solver"),
    "auto",
    message(
        "Auto is Kim and Park's ANLS up to k = {k}, and faster HALS above. {names}",
        k=MAX_ANLS_K,
        names=SOLVER_NAMES,
    ),
    {"auto": message("Auto"), **SOLVER_LABELS},
)
NORMALISATION = Choice(
    "norm",
    message("Normalisation"),
    "moments",
    message(
        "How handwriting becomes 16 × 16 pixels. Moments centres, scales and de-slants it; "
        "Stretch fits its bounding box to the square."
    ),
    NORMALISATIONS,
)
SEED = Number(
    "draw",
    message("Seed"),
    0,
    message("Draws the pictures to train and test on, and the solver's start."),
    0,
    MAX_SEED,
)
DIGIT = Choice(
    "digit", message("Digit"), "3", message("Whose pictures to use."), {d: d for d in "0123456789"}
)
