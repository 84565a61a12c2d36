"""Why a digit was read as it was."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bytes, Floats, Ints
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.digits.best import load_best, model_inputs
from engine.digits.datasets import load_split
from engine.digits.normalise import normalise
from engine.digits.paper import Subspaces, as_ink
from engine.digits.sampling import DIGITS
from engine.progress import Progress, silent

NEIGHBOURS = 8


@dataclass(frozen=True)
class Explanation:
    """Pictures run from 0 to 1, and differences from -1 to 1."""

    best_input: Floats
    paper_input: Floats
    reconstructions: Floats  # of `paper_input`, by each digit's NMF basis
    differences: Floats
    residuals: Floats  # the sums of their squares
    neighbours: Floats  # the nearest training digits, the nearest first
    neighbour_labels: Ints

    @property
    def ranking(self) -> Ints:
        """The ten digits by residual, the least first: the paper's answer, then its runners-up."""
        return np.argsort(self.residuals, kind="stable")


def explain(
    glyph: Bytes, dataset: str, paper: Subspaces, progress: Progress = silent
) -> Explanation:
    """Show how both models see one digit.

    Parameters
    ----------
    glyph
        A `Digit.glyph`: two-dimensional bytes, 0 for paper and 255 for ink.
    dataset
        A key of `DATASETS`.
    paper
        A model trained on `paper_recipe(dataset)`.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The models' inputs, each basis's reconstruction and residual, and the nearest training digits.

    Raises
    ------
    InputError
        If the data set is unknown or absent.
    """
    bitmaps = Bitmaps.of([glyph])
    pixels = normalise(bitmaps)[0]
    fits = [paper.reconstruct(pixels, digit) for digit in DIGITS]
    rebuilt = np.array([fit.picture for fit in fits])
    nearest = load_best(dataset, progress).nearest(bitmaps, NEIGHBOURS)[0][0]
    neighbours = load_split(dataset, "train", progress).take(nearest)
    return Explanation(
        as_ink(model_inputs(bitmaps)[0]),
        as_ink(pixels),
        rebuilt,
        as_ink(pixels) - rebuilt,
        np.array([fit.residual for fit in fits]),
        as_ink(model_inputs(neighbours.bitmaps)),
        neighbours.labels,
    )
