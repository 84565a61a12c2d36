"""The settings that the NMF screens share, or link to one another with."""

from engine.checks import MAX_SEED
from engine.digits.datasets import DATASETS
from engine.digits.normalise import NORMALISATIONS
from engine.digits.paper import MAX_ANLS_K, PAPER_K, PAPER_TRAIN_SIZE
from engine.nmf import METHODS
from pages.parts.ui.settings import Choice, Number, Steps

SOLVER_LABELS = {name: method.label for name, method in METHODS.items()}
SOLVER_NAMES = "; ".join(f"{method.label}: {method.title}" for method in METHODS.values())

# The default differs from machine to machine, so it is no option and a link always names its set.
DATASET = Choice(
    "data",
    "Digits",
    "",
    "Hoda (Persian) and MNIST (Western) are real handwriting. "
    "Generated digits are drawn by a built-in model of pen strokes and need no download.",
    {name: dataset.title for name, dataset in DATASETS.items()},
)
SOURCE = Choice(
    "pictures",
    "Pictures",
    "digits",
    "Your own are a ZIP with one folder of pictures for each class.",
    {"digits": "Digits", "own": "Your own"},
)
K = Number(
    "k",
    "Basis images, k",
    PAPER_K,
    "The pictures of each class are rebuilt from k images.",
    1,
    60,
)
SAMPLE = Choice(
    "sample",
    "Sample",
    "paper",
    "Small trains on 1,000 digits and tests on 200. Whole uses every digit of the set. "
    "Custom sets the training size, and tests on every test digit.",
    {"paper": "Small", "whole": "Whole", "custom": "Custom"},
)
TRAIN_SIZE: Steps[int | None] = Steps(
    "train",
    "Training digits",
    PAPER_TRAIN_SIZE,
    "A tenth comes from each digit.",
    [PAPER_TRAIN_SIZE, 2000, 5000, 10_000, None],
    none="all",
    none_label="All",
)
SOLVER = Choice(
    "solver",
    "Solver",
    "auto",
    f"Auto is Kim and Park's ANLS up to k = {MAX_ANLS_K}, and faster HALS above. {SOLVER_NAMES}",
    {"auto": "Auto", **SOLVER_LABELS},
)
NORMALISATION = Choice(
    "norm",
    "Normalisation",
    "moments",
    "How handwriting becomes 16 × 16 pixels. Moments centres, scales and de-slants it; "
    "Stretch fits its bounding box to the square.",
    NORMALISATIONS,
)
SEED = Number(
    "draw",
    "Seed",
    0,
    "Draws the pictures to train and test on, and the solver's start.",
    0,
    MAX_SEED,
)
DIGIT = Choice("digit", "Digit", "3", "Whose pictures to use.", {d: d for d in "0123456789"})
