"""Testing a model of one basis a digit on digits that it has not seen."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.arrays import Bytes, Ints
from engine.checks import whole_number
from engine.digits.datasets import DATASETS, sample_test_digits
from engine.digits.evaluation import Evaluation
from engine.digits.normalise import normalise
from engine.digits.paper.subspaces import Subspaces
from engine.digits.paper.training import Recipe, load_pixels
from engine.digits.sampling import valid_digit
from engine.progress import Progress, silent


@dataclass(frozen=True)
class HeldOut:
    """n digits to test on: their `positions` in their split, n × 256 `pixels`, and `labels`."""

    positions: Ints
    pixels: Bytes
    labels: Ints

    def evaluate(self, model: Subspaces, non_negative: bool = False) -> Evaluation:
        """Return the answers of `model` beside the labels. `non_negative` holds weights to ≥ 0."""
        return Evaluation(self.positions, self.labels, model.predict(self.pixels, non_negative))


def draw_test(
    recipe: Recipe,
    test_size: int | None = None,
    test_on: str | Path | None = None,
    progress: Progress = silent,
) -> HeldOut:
    """Draw test digits, normalised as a recipe's training digits are.

    Parameters
    ----------
    recipe
        Gives the data set, the seed and the normalisation.
    test_size
        How many digits to test on, the same number of each; None for all.
    test_on
        A data set's name, for its test split, or the path of a .cdb file, for all of it. By default
        the recipe's own data set.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The digits, ready for any model of that recipe.

    Raises
    ------
    InputError
        If the source cannot be read, or cannot give a sample of that size.
    """
    source = test_on or recipe.dataset
    positions, digits = sample_test_digits(source, test_size, recipe.seed, progress)
    if test_size is None and source in DATASETS:  # a whole split is worth caching
        pixels, _ = load_pixels(str(source), "test", recipe.normalisation, progress)
    else:
        pixels = normalise(digits.bitmaps, recipe.normalisation)
    return HeldOut(positions, pixels, digits.labels)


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
        How many digits to test on, the same number of each; None for all.
    non_negative
        Whether weights are held to y ≥ 0. The paper leaves them free.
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


def example_pixels(recipe: Recipe, digit: int, number: int, progress: Progress = silent) -> Bytes:
    """Pick one test picture of a digit.

    Parameters
    ----------
    recipe
        Gives the data set and the normalisation.
    digit
        From 0 to 9.
    number
        Which of that digit's test pictures, counted from 1.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Its 256 bytes.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or there is no such example.
    """
    pixels, labels = load_pixels(recipe.dataset, "test", recipe.normalisation, progress)
    positions = np.flatnonzero(labels == valid_digit(digit))
    row: Bytes = pixels[positions[whole_number(number, "The example", 1, len(positions)) - 1]]
    return row
