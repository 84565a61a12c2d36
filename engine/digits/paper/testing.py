"""Testing a model of one basis a class on pictures that it has not seen."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.arrays import Bytes, Ints
from engine.checks import whole_number
from engine.digits.datasets import sample_test_digits
from engine.digits.evaluation import Evaluation
from engine.digits.normalise import normalise
from engine.digits.paper.subspaces import Subspaces
from engine.digits.paper.training import Recipe
from engine.digits.sampling import balanced_sample
from engine.errors import InputError
from engine.progress import Progress, silent


@dataclass(frozen=True)
class HeldOut:
    """n pictures to test on: their `positions` in their split, rows of `pixels`, and `labels`."""

    positions: Ints
    pixels: Bytes
    labels: Ints

    def evaluate(self, model: Subspaces, non_negative: bool = False) -> Evaluation:
        """Return the answers of `model` beside the labels. `non_negative` holds weights to ≥ 0."""
        answers = model.predict(self.pixels, non_negative)
        return Evaluation(self.positions, self.labels, answers, len(model.bases))


def draw_test(
    recipe: Recipe,
    test_size: int | None = None,
    test_on: str | Path | None = None,
    progress: Progress = silent,
) -> HeldOut:
    """Draw test pictures, normalised as a recipe's training pictures are.

    Parameters
    ----------
    recipe
        Gives the data set, the seed and the normalisation.
    test_size
        How many pictures to test on, the same number of each class; None for all.
    test_on
        A data set's name, for its test split, or the path of a .cdb file, for all of it. By default
        the recipe's own data set, which is the only choice for the user's own pictures.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The pictures, ready for any model of that recipe.

    Raises
    ------
    InputError
        If the source cannot be read, or cannot give a sample of that size.
    """
    if not test_on:
        pixels, labels = recipe.load("test", progress)
        positions = balanced_sample(labels, test_size, recipe.seed, "The test size")
        return HeldOut(positions, pixels[positions], labels[positions])
    if not isinstance(recipe.dataset, str):
        raise InputError("Your own pictures are tested on a held-out share; name no other set.")
    positions, digits = sample_test_digits(test_on, test_size, recipe.seed, progress)
    return HeldOut(positions, normalise(digits.bitmaps, recipe.normalisation), digits.labels)


def evaluate_subspaces(
    model: Subspaces,
    recipe: Recipe,
    test_size: int | None = None,
    non_negative: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    """Test a trained model on the test split of its recipe's data set.

    Parameters
    ----------
    model
        From `train_paper` or `train_pca`.
    recipe
        The one that `model` was trained by.
    test_size
        How many pictures to test on, the same number of each class; None for all.
    non_negative
        Whether weights are held to y ≥ 0. By default they are free.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Its answers, with their accuracy, interval and confusion matrix.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or cannot give a sample of that size.
    """
    return draw_test(recipe, test_size, progress=progress).evaluate(model, non_negative)


def example_pixels(recipe: Recipe, label: int, number: int, progress: Progress = silent) -> Bytes:
    """Pick one test picture of a class.

    Parameters
    ----------
    recipe
        Gives the data set and the normalisation.
    label
        A class, counted from 0.
    number
        Which of that class's test pictures, counted from 1.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Its row of bytes.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or there is no such example.
    """
    pixels, labels = recipe.load("test", progress)
    positions = np.flatnonzero(labels == recipe.data.valid_class(label))
    row: Bytes = pixels[positions[whole_number(number, "The example", 1, len(positions)) - 1]]
    return row
