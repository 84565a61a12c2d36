"""Choosing k on validation pictures: a part of the training set that the model did not see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bytes, Floats
from engine.checks import whole_number
from engine.digits.normalise import valid_normalisation
from engine.digits.paper import baselines
from engine.digits.paper.data import Data, labelled_set, load_pixels
from engine.digits.paper.testing import HeldOut
from engine.digits.paper.training import factorize_classes
from engine.digits.sampling import hold_out, size_per_class
from engine.errors import InputError
from engine.messages import message
from engine.progress import Progress, silent, stage

RANKS = (1, 2, 3, 5, 7, 10, 13, 16, 20, 25, 30, 40, 50, 60)
MOST_HELD_BACK = 200  # of each class, for validation
METHOD = "hals"
_FEW = 10
_MAX_SEEDS = 1000
_WHOLE_SET_MEGABYTES = 150


@dataclass(frozen=True)
class Study:
    """The data for choosing k. An unknown option raises `InputError` at once.

    Attributes
    ----------
    dataset
        A key of `DATASETS`, or pictures from `own_pictures`.
    train_size
        How many pictures to train on, the same number of each class; None for all but those held
        back for validation, which are a fifth of each class and at most `MOST_HELD_BACK`.
    normalisation
        "moments" or "stretch"; see `normalise`.
    seeds
        How many runs, at least 2. Each draws its own training and validation pictures.
    """

    dataset: Data
    train_size: int | None
    normalisation: str = "moments"
    seeds: int = 5

    def __post_init__(self) -> None:
        labelled_set(self.dataset)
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
    """The singular vectors at each k of the `plan`, and the accuracy of two rules with no k."""

    svd: list[Trial]
    nearest_mean: Spread
    nearest_neighbour: Spread


@dataclass(frozen=True)
class Recommendation:
    """`chosen` has the smallest k whose mean accuracy reaches `threshold`; `best` the highest."""

    chosen: Trial
    best: Trial
    threshold: float


@dataclass(frozen=True)
class Plan:
    """The values of k that are worth trying, and the pictures that each seed validates on."""

    ranks: tuple[int, ...]
    validation_size: int


def plan(study: Study, progress: Progress = silent) -> Plan:
    """Choose the values of k for a study: `RANKS` as far as its classes allow, or all if few.

    Raises `InputError` if the data set is absent, or cannot give the samples.
    """
    by_class, held_out = next(_splits(study, progress))
    most = min(by_class[0].shape[1], max(map(len, by_class)))
    ranks = range(1, most + 1) if most <= _FEW else (k for k in RANKS if k <= most)
    return Plan(tuple(ranks), len(held_out.labels))


def try_rank(study: Study, k: int, progress: Progress = silent) -> Trial:
    """Train and validate the classifier at one k, once for each seed.

    Parameters
    ----------
    study
        The data set, the training size and the number of seeds.
    k
        Basis images a class: at most the pixels in a picture, and the examples of the largest.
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
    for seed, (by_class, held_out) in enumerate(_splits(study, progress)):
        share = stage(progress, seed / study.seeds, (seed + 1) / study.seeds)
        model = factorize_classes(by_class, k, METHOD, seed, share)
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
    by_rank: dict[int, list[tuple[float, float]]] = {k: [] for k in plan(study).ranks}
    nearest = []
    for seed, (by_class, held_out) in enumerate(_splits(study, progress)):
        spectra = baselines.spectra(by_class, max(by_rank), centred=False)
        for k, scores in by_rank.items():
            progress(seed / study.seeds, message("Measuring the baselines"))
            model = spectra.leading(k)
            scores.append((held_out.evaluate(model).accuracy, model.error))
        rules = baselines.nearest_mean, baselines.nearest_neighbour
        nearest.append(
            [np.mean(rule(by_class, held_out.pixels) == held_out.labels) for rule in rules]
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
    """For each seed: the training pixels of each class, then the validation pictures."""
    pixels, labels = load_pixels(study.dataset, "train", study.normalisation, progress)
    for seed in range(study.seeds):
        groups, held = hold_out(labels, seed, MOST_HELD_BACK)
        validation, each = np.concatenate(held), None
        if not len(validation):
            raise InputError("Choosing k needs a class of three pictures or more; add some.")
        if study.train_size is not None:
            each = size_per_class(study.train_size, list(map(len, groups)), "The training size")
        yield (
            [pixels[group[:each]] for group in groups],
            HeldOut(validation, pixels[validation], labels[validation]),
        )
