"""Train either model on one data set and test it on that or any other."""

from pathlib import Path

from engine.checks import one_of
from engine.digits.best import load_best, train_best
from engine.digits.datasets import load_split, require_dataset, sample_test_digits
from engine.digits.evaluation import AccuracyDistribution, Evaluation
from engine.digits.paper import PAPER_TEST_SIZE, PAPER_TRAIN_SIZE, Recipe, draw_test, train_paper
from engine.digits.sampling import balanced_sample
from engine.progress import Progress, silent, stage

MODELS = {"paper": "Paper", "best": "Best"}


def evaluate(
    recipe: Recipe,
    model: str = "paper",
    test_size: int | None = None,
    test_on: str | Path | None = None,
    non_negative: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    """Train a classifier and test it.

    Parameters
    ----------
    recipe
        What to train. The best model takes only its data set, training size and seed.
    model
        "paper" or "best".
    test_size
        How many digits to test on, the same number of each; None for all.
    test_on
        A data set's name, for its test split, or the path of a .cdb file, for all of it. By default
        the recipe's own data set.
    non_negative
        Whether the paper's model holds its weights to y ≥ 0.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Its answers, with their accuracy, interval and confusion matrix.

    Raises
    ------
    InputError
        If the model is unknown, a data set or file is absent, a size cannot be drawn, or k is more
        than the examples of a digit.
    """
    one_of(model, "The model", MODELS)
    dataset = require_dataset(recipe.dataset)
    # The test digits come first, so that a bad size or file is refused before any training.
    loading, training = stage(progress, 0, 0.05), stage(progress, 0.05, 0.95)
    if model == "paper":
        held_out = draw_test(recipe, test_size, test_on, loading)
        return held_out.evaluate(train_paper(recipe, training), non_negative)
    positions, test = sample_test_digits(test_on or dataset.name, test_size, recipe.seed, loading)
    if recipe.train_size is None and recipe.seed == 0:
        best = load_best(dataset.name, training)
    else:
        train = load_split(dataset.name, "train", training)
        sample = balanced_sample(train.labels, recipe.train_size, recipe.seed, "The training size")
        best = train_best(train.take(sample), dataset.script, recipe.seed, training)
    return Evaluation(positions, test.labels, best.predict(test.bitmaps))


def small_test_accuracy(
    dataset: str, normalisation: str, progress: Progress = silent
) -> AccuracyDistribution:
    """Find how much the paper's experiment depends on the draw of its 200 test digits.

    Parameters
    ----------
    dataset
        A key of `DATASETS`.
    normalisation
        "moments" or "stretch"; see `normalise`.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The distribution of one model's accuracy over many such draws.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or the normalisation is unknown.
    """
    recipe = Recipe(dataset, train_size=PAPER_TRAIN_SIZE, normalisation=normalisation)
    return evaluate(recipe, progress=progress).subsample_accuracy(PAPER_TEST_SIZE)
