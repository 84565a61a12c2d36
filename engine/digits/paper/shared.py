"""One basis for all classes together. Its images must serve them all, so they become parts."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.digits.paper.baselines import spectra
from engine.digits.paper.subspaces import Subspaces, as_ink
from engine.digits.paper.training import PaperModel, Recipe, factorize_classes, training_pixels
from engine.progress import Progress, silent

# Parts go on separating long after the error has settled, so this runs longer than the classifier.
_TOLERANCE = 0.003
_MOST_PICTURES = 10_000
_INKED = 0.2  # of an image's peak


@dataclass(frozen=True)
class SharedParts:
    """The same `examples` by NMF and by PCA, each as a model of one class.

    `picture_coverage` is the `coverage` of the pictures themselves.
    """

    nmf: PaperModel
    pca: Subspaces
    examples: int
    picture_coverage: float


def coverage(images: Floats) -> float:
    """Return the mean share of an image's pixels that are over a fifth of its peak, in size."""
    sizes = np.abs(images)
    return float(np.mean(sizes > _INKED * sizes.max(axis=-1, keepdims=True)))


def shared_parts(recipe: Recipe, k: int | None = None, progress: Progress = silent) -> SharedParts:
    """Factorise the training pictures of all classes as one matrix, by NMF and by PCA.

    Parameters
    ----------
    recipe
        The data, the seed and the solver. Past 10,000 pictures, every so many of them are used.
    k
        The images in the basis, by default the recipe's k. One class need not allow as many.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Both models; `nmf.bases[0]` and `pca.bases[0]` are k × pixels.

    Raises
    ------
    InputError
        If the data set is absent, or k is more than the pictures or their pixels.
    """
    pixels = np.concatenate(training_pixels(recipe, progress))
    pixels = pixels[:: -(-len(pixels) // _MOST_PICTURES)]
    k = recipe.k if k is None else k
    nmf = factorize_classes([pixels], k, recipe.solver(k), recipe.seed, progress, _TOLERANCE)
    pca = spectra([pixels], k, centred=True).leading(k)
    return SharedParts(nmf, pca, len(pixels), coverage(as_ink(pixels)))
