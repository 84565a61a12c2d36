"""Training the classifier: one non-negative factorisation for each class."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bytes, Floats, Ints
from engine.checks import one_of, valid_seed, whole_number
from engine.data.digit_sets.sources import Split
from engine.digits.normalise import valid_normalisation
from engine.digits.paper.data import Data, LabelledSet, labelled_set, load_pixels
from engine.digits.paper.subspaces import Subspaces, as_ink
from engine.digits.sampling import balanced_sample
from engine.kernels.threads import parallel_map
from engine.messages import message
from engine.nmf import METHODS, Factorization, factorize
from engine.progress import Progress, silent, stage

# Called, perhaps from a worker thread, with the classes × k × pixels bases as they stand. It is
# always one array, which goes on changing; a class that has not begun is zero.
Preview = Callable[[Floats], None]

PAPER_K = 10
PAPER_TRAIN_SIZE = 1000
PAPER_TEST_SIZE = 200
PAPER_ACCURACY = 0.93
MAX_ANLS_K = 20  # exact steps cost k³ a picture; past this, HALS is three times as fast
# Accuracy settles long before the error does, so the classifier stops sooner than `factorize`.
_TOLERANCE = 0.025
_MAX_ITERATIONS = 100
_WHOLE_SET_MEGABYTES = 100
_K_LIMIT = ", at most the pixels in a picture and the examples of the largest class"


@dataclass(frozen=True)
class Recipe:
    """All that decides a trained model. An unknown option raises `InputError` at once.

    Attributes
    ----------
    dataset
        A key of `DATASETS`, or pictures from `own_pictures`.
    k
        Basis images a class, from 1 to the pixels in a picture. By default it is 10, or the
        training pictures of the largest class if those are fewer.
    train_size
        How many pictures to train on, the same number of each class; None for all. It is checked
        against the data when that is loaded.
    seed
        From 0 to 2³² − 1. It draws the samples and the solver's start.
    method
        A key of `engine.nmf.METHODS`. None is ANLS up to `MAX_ANLS_K`, and HALS above it.
    normalisation
        "moments" or "stretch"; see `normalise`.
    """

    dataset: Data
    k: int = None  # type: ignore[assignment]  # a number once the data has been seen
    train_size: int | None = None
    seed: int = 0
    method: str | None = None
    normalisation: str = "moments"

    def __post_init__(self) -> None:
        if self.k is None:
            object.__setattr__(self, "k", min(PAPER_K, self.data.most_k))
        whole_number(self.k, "k", 1, self.data.most_k, _K_LIMIT)
        valid_seed(self.seed)
        if self.method is not None:
            one_of(self.method, "The method", METHODS)
        valid_normalisation(self.normalisation)

    @property
    def data(self) -> LabelledSet:
        return labelled_set(self.dataset)

    def solver(self, k: int | None = None) -> str:
        """Return the key of the method that runs at `k`, by default the recipe's own k."""
        return self.method or ("anls" if (k or self.k) <= MAX_ANLS_K else "hals")

    def load(self, split: Split, progress: Progress = silent) -> tuple[Bytes, Ints]:
        """Return a whole split of the recipe's data, as `load_pixels` does."""
        return load_pixels(self.dataset, split, self.normalisation, progress, self.seed)

    @property
    def megabytes(self) -> int:
        """The working memory of `train_paper` or `train_pca`, or 0 where it is small."""
        return 0 if self.train_size else _WHOLE_SET_MEGABYTES


@dataclass(frozen=True, eq=False)
class PaperModel(Subspaces):
    """Basis images peak at 1 and come heaviest first; class i's pictures ≈ `bases[i].T @ H[i]`.

    A class with fewer than k pictures has those as its basis, and zeros for the rest.
    """

    H: list[Floats]

    @property
    def examples(self) -> int:
        return sum(weights.shape[1] for weights in self.H)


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
    An array for each class, with one picture a row.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or cannot give a sample of that size.
    """
    pixels, labels = recipe.load("train", progress)
    chosen = balanced_sample(labels, recipe.train_size, recipe.seed, "The training size")
    return [pixels[chosen[labels[chosen] == label]] for label in range(len(recipe.data.classes))]


def train_paper(
    recipe: Recipe, progress: Progress = silent, preview: Preview | None = None
) -> PaperModel:
    """Train the classifier: Aᵢ ≈ WᵢHᵢ with Wᵢ, Hᵢ ≥ 0, for the pictures Aᵢ of each class.

    Parameters
    ----------
    recipe
        The data and the settings.
    progress
        Called with the share done and a few words. Raising from it stops the work.
    preview
        Called with the bases after every iteration; see `Preview`.

    Returns
    -------
    The classes × k × pixels bases, each class's H, and the relative error over all of them.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or cannot give a sample of that size, or k is more
        than the examples of every class.
    """
    by_class = training_pixels(recipe, stage(progress, 0, 0.1))
    return factorize_classes(
        by_class, recipe.k, recipe.solver(), recipe.seed, stage(progress, 0.1, 1), preview=preview
    )


def factorize_classes(
    by_class: list[Bytes],
    k: int,
    method: str,
    seed: int,
    progress: Progress = silent,
    tolerance: float = _TOLERANCE,
    preview: Preview | None = None,
) -> PaperModel:
    """Train the classifier on given pictures.

    Parameters
    ----------
    by_class
        An array of training pixels for each class, with one picture a row.
    k
        Basis images a class: at most the pixels in a picture, and the examples of the largest.
    method
        A key of `engine.nmf.METHODS`.
    seed
        Draws the solver's start.
    progress
        Called with the share done and a few words. Raising from it stops the work.
    tolerance
        That of `factorize`.
    preview
        Called with the bases after every iteration; see `Preview`.

    Returns
    -------
    As `train_paper`.

    Raises
    ------
    InputError
        If the method is unknown, or k or the seed is out of range.
    """
    classes, width = len(by_class), by_class[0].shape[1]
    whole_number(k, "k", 1, min(width, max(map(len, by_class))), _K_LIMIT)
    forming = np.zeros((classes, k, width), np.float32)
    energies: dict[int, float] = {}

    def factorize_class(label: int) -> Factorization:
        def show(iteration: int, W: Floats, error: float) -> None:
            progress(len(energies) / classes, message("Factorising the pictures"))
            if preview:
                forming[label, : W.shape[1]] = W.T
                preview(forming)

        ink = as_ink(by_class[label])
        is_exact = len(ink) <= k  # then A = AI, which a solver would only creep towards
        fit = factorize(
            ink.T,
            min(k, len(ink)),
            method,
            seed,
            start=(ink.T, np.eye(len(ink))) if is_exact else "random",
            tolerance=tolerance,
            max_iterations=0 if is_exact else _MAX_ITERATIONS,
            on_iterate=show,
        )
        energies[label] = float(np.vecdot(ink, ink).sum())
        return fit

    fits = parallel_map(factorize_class, range(classes))
    missed = sum(fit.error**2 * energies[label] for label, fit in enumerate(fits))
    error = float(np.sqrt(missed / (sum(energies.values()) or 1)))
    bases, H = zip(*(_in_standard_form(fit, k) for fit in fits), strict=True)
    return PaperModel(np.array(bases), np.zeros((classes, width), np.float32), error, list(H))


def _in_standard_form(fit: Factorization, k: int) -> tuple[Floats, Floats]:
    peaks = np.maximum(fit.W.max(axis=0), np.finfo(np.float32).tiny)
    order = np.argsort(-fit.W.sum(axis=0) * fit.H.sum(axis=1))
    rest = (0, k - len(order)), (0, 0)
    return np.pad((fit.W / peaks).T[order], rest), np.pad((fit.H * peaks[:, None])[order], rest)
