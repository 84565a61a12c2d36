"""Training the paper's classifier: one non-negative factorisation for each digit."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bytes, Floats, Ints
from engine.checks import one_of, valid_seed, whole_number
from engine.data.cache import ArrayCache
from engine.data.digit_sets.sources import Split
from engine.digest import digest
from engine.digits.datasets import load_split, require_dataset, valid_dataset
from engine.digits.normalise import SETTINGS, SIDE, normalise, valid_normalisation
from engine.digits.paper.subspaces import Subspaces, as_ink
from engine.digits.sampling import DIGITS, balanced_sample
from engine.kernels.threads import parallel_map
from engine.nmf import METHODS, Factorization, factorize
from engine.progress import Progress, silent, stage

PAPER_K = 10
PAPER_TRAIN_SIZE = 1000
PAPER_TEST_SIZE = 200
PAPER_ACCURACY = 0.93
MAX_ANLS_K = 20  # exact steps cost k³ a picture; past this, HALS is three times as fast
# Accuracy settles long before the error does, so the classifier stops sooner than `factorize`.
_TOLERANCE = 0.025
_MAX_ITERATIONS = 100
_WHOLE_SET_MEGABYTES = 100

_pixels: ArrayCache[Bytes] = ArrayCache(lambda arrays: arrays["pixels"])


@dataclass(frozen=True)
class Recipe:
    """All that decides a trained model. An unknown option raises `InputError` at once.

    Attributes
    ----------
    dataset
        A key of `DATASETS`.
    k
        Basis images a digit, from 1 to 256.
    train_size
        How many digits to train on, the same number of each; None for all. It is checked against
        the data when that is loaded.
    seed
        From 0 to 2³² − 1. It draws the samples and the solver's start.
    method
        A key of `engine.nmf.METHODS`. None is the paper's ANLS up to `MAX_ANLS_K`, and HALS above
        it.
    normalisation
        "moments" or "stretch"; see `normalise`.
    """

    dataset: str
    k: int = PAPER_K
    train_size: int | None = None
    seed: int = 0
    method: str | None = None
    normalisation: str = "moments"

    def __post_init__(self) -> None:
        valid_dataset(self.dataset)
        whole_number(self.k, "k", 1, SIDE * SIDE, ", at most the pixels in a digit")
        valid_seed(self.seed)
        if self.method is not None:
            one_of(self.method, "The method", METHODS)
        valid_normalisation(self.normalisation)

    @property
    def megabytes(self) -> int:
        """The working memory of `train_paper` or `train_pca`, or 0 where it is small."""
        return 0 if self.train_size else _WHOLE_SET_MEGABYTES


@dataclass(frozen=True, eq=False)
class PaperModel(Subspaces):
    """Basis images peak at 1 and come heaviest first; digit i's pictures ≈ `bases[i].T @ H[i]`."""

    H: list[Floats]

    @property
    def examples(self) -> int:
        return sum(weights.shape[1] for weights in self.H)


def load_pixels(
    dataset: str, split: Split, normalisation: str, progress: Progress = silent
) -> tuple[Bytes, Ints]:
    """Load a whole split at 16 × 16, through the cache.

    Parameters
    ----------
    dataset
        A key of `DATASETS`.
    split
        "train" or "test".
    normalisation
        "moments" or "stretch"; see `normalise`.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    n × 256 bytes and n labels. Every caller gets the same arrays, so leave them unchanged.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or the split or the normalisation is unknown.
    """
    valid_normalisation(normalisation)
    digits = load_split(dataset, split, progress)
    pixels = _pixels.get(
        f"{dataset}-{split}-{normalisation}",
        digest(require_dataset(dataset).fingerprint(split), SETTINGS),
        lambda _: {"pixels": normalise(digits.bitmaps, normalisation)},
        progress,
    )
    return pixels, digits.labels


def training_pixels(recipe: Recipe, progress: Progress = silent) -> list[Bytes]:
    """Draw a recipe's training sample.

    Parameters
    ----------
    recipe
        Gives the data set, the size, the seed and the normalisation.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Ten arrays, one a digit, each of examples × 256 bytes.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or cannot give a sample of that size.
    """
    pixels, labels = load_pixels(recipe.dataset, "train", recipe.normalisation, progress)
    chosen = balanced_sample(labels, recipe.train_size, recipe.seed, "The training size")
    return [pixels[chosen[labels[chosen] == digit]] for digit in DIGITS]


def train_paper(recipe: Recipe, progress: Progress = silent) -> PaperModel:
    """Train the paper's classifier: Aᵢ ≈ WᵢHᵢ with Wᵢ, Hᵢ ≥ 0, for the pictures Aᵢ of each digit.

    Parameters
    ----------
    recipe
        The data and the settings.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    The 10 × k × 256 bases, each digit's H, and the relative error over all ten.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or cannot give a sample of that size, or k is more
        than the examples of a digit.
    """
    by_digit = training_pixels(recipe, stage(progress, 0, 0.1))
    method = recipe.method or ("anls" if recipe.k <= MAX_ANLS_K else "hals")
    return factorize_digits(by_digit, recipe.k, method, recipe.seed, stage(progress, 0.1, 1))


def factorize_digits(
    by_digit: list[Bytes], k: int, method: str, seed: int, progress: Progress = silent
) -> PaperModel:
    """Train the paper's classifier on given pictures.

    Parameters
    ----------
    by_digit
        Ten arrays of training pixels, each with one picture a row.
    k
        Basis images a digit: at most 256, and at most the examples of each.
    method
        A key of `engine.nmf.METHODS`.
    seed
        Draws the solver's start.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    As `train_paper`.

    Raises
    ------
    InputError
        If the method is unknown, or k or the seed is out of range.
    """
    most = min(SIDE * SIDE, *map(len, by_digit))
    whole_number(k, "k", 1, most, ", at most the pixels in a digit and the examples of each")
    energies: dict[int, float] = {}

    def factorize_digit(digit: int) -> Factorization:
        ink = as_ink(by_digit[digit])
        fit = factorize(
            ink.T,
            k,
            method,
            seed,
            tolerance=_TOLERANCE,
            max_iterations=_MAX_ITERATIONS,
            progress=lambda *_: progress(len(energies) / len(DIGITS), "Factorising the ten digits"),
        )
        energies[digit] = float(np.vecdot(ink, ink).sum())
        return fit

    fits = parallel_map(factorize_digit, DIGITS)
    error = np.sqrt(
        np.average([fit.error**2 for fit in fits], weights=[energies[d] for d in DIGITS])
    )
    bases, H = zip(*map(_in_standard_form, fits), strict=True)
    return PaperModel(
        np.array(bases), np.zeros((len(DIGITS), SIDE * SIDE), np.float32), float(error), list(H)
    )


def _in_standard_form(fit: Factorization) -> tuple[Floats, Floats]:
    peaks = np.maximum(fit.W.max(axis=0), np.finfo(np.float32).tiny)
    order = np.argsort(-fit.W.sum(axis=0) * fit.H.sum(axis=1))
    return (fit.W / peaks).T[order], (fit.H * peaks[:, None])[order]
