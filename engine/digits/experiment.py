"""Train either model on one data set and test it on that or any other."""

from pathlib import Path

from engine.checks import one_of
from engine.digits.best import load_best, train_best
from engine.digits.datasets import load_split, require_dataset, sample_test_digits
from engine.digits.evaluation import AccuracyDistribution, Evaluation
from engine.digits.paper import PAPER_TEST_SIZE, Recipe, draw_test, train_paper
from engine.digits.sampling import DIGITS, balanced_sample
from engine.errors import InputError
from engine.messages import message
from engine.progress import Progress, silent, stage

MODELS: dict[str, str] = {"paper": message("Residual"), "best": message("Best")}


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
        "paper", the subspace classifier, or "best", which is for the built-in digits only.
    test_size
        How many pictures to test on, the same number of each class; None for all.
    test_on
        A data set's name, for its test split, or the path of a .cdb file, for all of it. By default
        the recipe's own data set.
    non_negative
        Whether the subspace classifier holds its weights to y ≥ 0.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Its answers, with their accuracy, interval and confusion matrix.

    Raises
    ------
    InputError
        If the model is unknown, a data set or file is absent, a size cannot be drawn, or k is more
        than the examples of every class.
    """
    one_of(model, "The model", MODELS)
    # The test pictures come first, so that a bad size or file is refused before any training.
    loading, training = stage(progress, 0, 0.05), stage(progress, 0.05, 0.95)
    if model == "paper":
        held_out = draw_test(recipe, test_size, test_on, loading)
        return held_out.evaluate(train_paper(recipe, training), non_negative)
    if not isinstance(recipe.dataset, str):
        raise InputError("The best model knows only digits; leave it out for your own pictures.")
    dataset = require_dataset(recipe.dataset)
    positions, test = sample_test_digits(test_on or dataset.name, test_size, recipe.seed, loading)
    if recipe.train_size is None and recipe.seed == 0:
        best = load_best(dataset.name, training)
    else:
        train = load_split(dataset.name, "train", training)
        sample = balanced_sample(train.labels, recipe.train_size, recipe.seed, "The training size")
        best = train_best(train.take(sample), dataset.script, recipe.seed, training)
    return Evaluation(positions, test.labels, best.predict(test.bitmaps), len(DIGITS))


def small_test_accuracy(
    recipe: Recipe, non_negative: bool = False, progress: Progress = silent
) -> AccuracyDistribution:
    """Find how much the score of a small test depends on which pictures are drawn for it.

    A small test has 20 pictures of each class, which makes 200 digits. Where the classes are too
    small for that, it has half the test pictures of the smallest, and at least one.

    Parameters
    ----------
    recipe
        The one model to train.
    non_negative
        Whether it holds its weights to y ≥ 0.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The distribution of that model's accuracy over many such draws.

    Raises
    ------
    InputError
        If the data set is absent, or cannot give the recipe's sample.
    """
    result = evaluate(recipe, non_negative=non_negative, progress=progress)
    tested = [count for count in result.confusion.sum(axis=1).tolist() if count]
    each = min(max(min(tested) // 2, 1), PAPER_TEST_SIZE // len(DIGITS))
    return result.subsample_accuracy(each * len(tested))
