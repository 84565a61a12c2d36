"""The paper's classifier: factorise each digit's pictures, and classify by those bases."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bytes, Floats, Ints
from engine.checks import whole_number
from engine.data.sources import Split
from engine.digest import digest
from engine.digits.datasets import load_split, require_dataset
from engine.digits.evaluation import Evaluation
from engine.digits.kept import Kept
from engine.digits.normalise import SETTINGS, SIDE, normalise
from engine.digits.sampling import DIGITS, balanced_sample
from engine.digits.subspaces import Subspaces, as_ink
from engine.kernels.threads import parallel_map
from engine.nmf import Factorization, factorize
from engine.progress import Progress, silent, stage

PAPER_K = 10
PAPER_TRAIN_SIZE = 1000
PAPER_TEST_SIZE = 200
PAPER_ACCURACY = 0.93
MAX_ANLS_K = 20  # exact steps cost k³ a picture; past this, HALS is three times as fast
# Accuracy settles long before the error does, so the classifier stops sooner than `factorize`.
_TOLERANCE = 0.025
_MAX_ITERATIONS = 100

_pixels: Kept[Bytes] = Kept(lambda arrays: arrays["pixels"])


@dataclass(frozen=True)
class Recipe:
    """All that decides a trained model. A `train_size` of None is the whole training set.

    A `method` of None is the paper's ANLS up to `MAX_ANLS_K`, and HALS above it.
    """

    dataset: str
    k: int = PAPER_K
    train_size: int | None = None
    seed: int = 0
    method: str | None = None
    normalisation: str = "moments"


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
    """A whole split at 16 × 16, one digit a row, and its labels."""
    digits = load_split(dataset, split, progress)
    pixels = _pixels.get(
        f"{dataset}-{split}-{normalisation}",
        digest(require_dataset(dataset).fingerprint(split), SETTINGS),
        lambda _: {"pixels": normalise(digits.bitmaps, normalisation)},
        progress,
    )
    return pixels, digits.labels


def training_pixels(recipe: Recipe, progress: Progress = silent) -> list[Bytes]:
    """The recipe's sample, one array a digit."""
    pixels, labels = load_pixels(recipe.dataset, "train", recipe.normalisation, progress)
    chosen = balanced_sample(labels, recipe.train_size, recipe.seed, "The training size")
    return [pixels[chosen[labels[chosen] == digit]] for digit in DIGITS]


def train_paper(recipe: Recipe, progress: Progress = silent) -> PaperModel:
    by_digit = training_pixels(recipe, stage(progress, 0, 0.1))
    method = recipe.method or ("anls" if recipe.k <= MAX_ANLS_K else "hals")
    return factorize_digits(by_digit, recipe.k, method, recipe.seed, stage(progress, 0.1, 1))


def factorize_digits(
    by_digit: list[Bytes], k: int, method: str, seed: int, progress: Progress = silent
) -> PaperModel:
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


def evaluate_subspaces(
    model: Subspaces,
    recipe: Recipe,
    test_size: int | None = None,
    non_negative: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    """Test on the recipe's own data set."""
    pixels, labels = load_pixels(recipe.dataset, "test", recipe.normalisation, progress)
    chosen = balanced_sample(labels, test_size, recipe.seed, "The test size")
    return Evaluation(chosen, labels[chosen], model.predict(pixels[chosen], non_negative))
