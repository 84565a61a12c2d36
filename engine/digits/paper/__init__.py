"""The subspace classifier: factorise each class's pictures, and classify by those bases.

The studies of it are modules of their own: `baselines`, `choose_k`, `shared` and `solver_race`.
"""

from engine.digits.paper.data import Data, LabelledSet, load_pixels
from engine.digits.paper.subspaces import Reconstruction, Subspaces, as_ink
from engine.digits.paper.testing import HeldOut, draw_test, evaluate_subspaces, example_pixels
from engine.digits.paper.training import (
    MAX_ANLS_K,
    PAPER_ACCURACY,
    PAPER_K,
    PAPER_TEST_SIZE,
    PAPER_TRAIN_SIZE,
    PaperModel,
    Recipe,
    train_paper,
    training_pixels,
)

__all__ = [
    "MAX_ANLS_K",
    "PAPER_ACCURACY",
    "PAPER_K",
    "PAPER_TEST_SIZE",
    "PAPER_TRAIN_SIZE",
    "Data",
    "HeldOut",
    "LabelledSet",
    "PaperModel",
    "Recipe",
    "Reconstruction",
    "Subspaces",
    "as_ink",
    "draw_test",
    "evaluate_subspaces",
    "example_pixels",
    "load_pixels",
    "train_paper",
    "training_pixels",
]
