"""Choosing k on validation digits: a part of the training set that the model did not see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bytes, Floats
from engine.checks import whole_number
from engine.digits.datasets import valid_dataset
from engine.digits.normalise import valid_normalisation
from engine.digits.paper import baselines
from engine.digits.paper.testing import HeldOut
from engine.digits.paper.training import factorize_digits, load_pixels
from engine.digits.sampling import DIGITS, shuffled_by_digit, size_per_digit
from engine.progress import Progress, silent, stage

RANKS = (1, 2, 3, 5, 7, 10, 13, 16, 20, 25, 30, 40, 50, 60)
VALIDATION_SIZE = 2000
METHOD = "hals"
_MAX_SEEDS = 1000
_WHOLE_SET_MEGABYTES = 150


@dataclass(frozen=True)
class Study:
    """The data for choosing k. An unknown option raises `InputError` at once.

    Attributes
    ----------
    dataset
        A key of `DATASETS`.
    train_size
        How many digits to train on, the same number of each; None for all but the `VALIDATION_SIZE`
        held back.
    normalisation
        "moments" or "stretch"; see `normalise`.
    seeds
        How many runs, at least 2. Each draws its own training and validation digits.
    """

    dataset: str
    train_size: int | None
    normalisation: str = "moments"
    seeds: int = 5

    def __post_init__(self) -> None:
        valid_dataset(self.dataset)
        valid_normalisation(self.normalisation)
        whole_number(self.seeds, "The number of seeds", 2, _MAX_SEEDS)

    @property
    def megabytes(self) -> int:
        """The working memory of `try_rank` or `try_baselines`, or 0 where it is small."""
        return 0 if self.train_size else _WHOLE_SET_MEGABYTES


@dataclass(frozen=True)
class Spread:
    """One figure, measured once a seed."""

    values: Floats

    @property
    def mean(self) -> float:
        return float(self.values.mean())

    @property
    def standard_error(self) -> float:
        return float(self.values.std(ddof=1) / np.sqrt(len(self.values)))


@dataclass(frozen=True)
class Trial:
    """The validation accuracy and the relative reconstruction error at one k."""

    k: int
    accuracy: Spread
    error: Spread


@dataclass(frozen=True)
class Baselines:
    """The singular vectors at each of `RANKS`, and the accuracy of two rules that have no k."""

    svd: list[Trial]
    nearest_mean: Spread
    nearest_neighbour: Spread


@dataclass(frozen=True)
class Recommendation:
    """`chosen` has the smallest k whose mean accuracy reaches `threshold`; `best` the highest."""

    chosen: Trial
    best: Trial
    threshold: float


def try_rank(study: Study, k: int, progress: Progress = silent) -> Trial:
    """Train and validate the paper's classifier at one k, once for each seed.

    Parameters
    ----------
    study
        The data set, the training size and the number of seeds.
    k
        Basis images a digit: at most 256, and at most the examples of each.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Each seed's accuracy and reconstruction error.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or cannot give a sample of that size, or k is out of
        range.
    """
    scores = []
    for seed, (by_digit, held_out) in enumerate(_splits(study, progress)):
        share = stage(progress, seed / study.seeds, (seed + 1) / study.seeds)
        model = factorize_digits(by_digit, k, METHOD, seed, share)
        scores.append((held_out.evaluate(model).accuracy, model.error))
    return Trial(k, *map(Spread, np.transpose(scores)))


def try_baselines(study: Study, progress: Progress = silent) -> Baselines:
    """Validate simpler classifiers on the same splits as `try_rank`.

    Parameters
    ----------
    study
        The data set, the training size and the number of seeds.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The scores of SVD bases, the nearest mean and the nearest neighbour.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or cannot give a sample of that size.
    """
    by_rank: dict[int, list[tuple[float, float]]] = {k: [] for k in RANKS}
    nearest = []
    for seed, (by_digit, held_out) in enumerate(_splits(study, progress)):
        spectra = baselines.spectra(by_digit, centred=False)
        for k, scores in by_rank.items():
            progress(seed / study.seeds, "Measuring the baselines")
            model = spectra.leading(k)
            scores.append((held_out.evaluate(model).accuracy, model.error))
        rules = baselines.nearest_mean, baselines.nearest_neighbour
        nearest.append(
            [np.mean(rule(by_digit, held_out.pixels) == held_out.labels) for rule in rules]
        )
    svd = [Trial(k, *map(Spread, np.transpose(scores))) for k, scores in by_rank.items()]
    return Baselines(svd, *map(Spread, np.transpose(nearest)))


def recommend(trials: Sequence[Trial]) -> Recommendation:
    """Choose the smallest k whose accuracy is within one standard error of the best.

    Parameters
    ----------
    trials
        At least one, from `try_rank` on one study.

    Returns
    -------
    That trial, the most accurate one, and the accuracy that had to be reached.
    """
    best = max(trials, key=lambda trial: trial.accuracy.mean)
    threshold = best.accuracy.mean - best.accuracy.standard_error
    good = (trial for trial in trials if trial.accuracy.mean >= threshold)
    return Recommendation(min(good, key=lambda trial: trial.k), best, threshold)


def _splits(study: Study, progress: Progress) -> Iterator[tuple[list[Bytes], HeldOut]]:
    """For each seed: the training pixels a digit, then the validation digits."""
    pixels, labels = load_pixels(study.dataset, "train", study.normalisation, progress)
    held = VALIDATION_SIZE // len(DIGITS)
    each = None
    if study.train_size is not None:
        spare = np.bincount(labels, minlength=len(DIGITS)) - held
        each = size_per_digit(study.train_size, spare.clip(0).tolist(), "The training size")
    for seed in range(study.seeds):
        groups = shuffled_by_digit(labels, seed)
        validation = np.concatenate([group[-held:] for group in groups])
        yield (
            [pixels[group[:-held][:each]] for group in groups],
            HeldOut(validation, pixels[validation], labels[validation]),
        )
