"""What NMF is measured against: PCA, SVD bases, the nearest mean and the nearest neighbour."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bytes, Floats, Ints
from engine.digits.paper.subspaces import Subspaces, as_ink
from engine.digits.paper.training import Recipe, training_pixels
from engine.kernels.threads import blocks, parallel_map
from engine.progress import Progress, silent

_BLOCK = 200


@dataclass(frozen=True)
class Spectra:
    """Each digit's principal directions, strongest first, and the energy that each holds."""

    directions: Floats
    energies: Floats
    centres: Floats
    total: float

    def leading(self, k: int) -> Subspaces:
        """Return the model whose bases are each digit's `k` strongest directions."""
        error = np.sqrt(max(self.energies[:, k:].sum(), 0) / self.total)
        return Subspaces(self.directions[:, :k], self.centres, float(error))


def spectra(by_digit: list[Bytes], centred: bool) -> Spectra:
    """Decompose each digit's pictures into orthogonal directions.

    Parameters
    ----------
    by_digit
        Ten arrays of training pixels, each with one picture a row.
    centred
        True for PCA. False gives the singular vectors, which like NMF have no mean image.

    Returns
    -------
    All 256 directions of each digit, with their energies.
    """

    def decompose(pixels: Bytes) -> tuple[Floats, Floats, Floats, float]:
        ink = as_ink(pixels).astype(np.float64)
        centre = ink.mean(axis=0) * centred
        rest = ink - centre
        energies, vectors = np.linalg.eigh(rest.T @ rest)
        # A direction's sign is arbitrary; this one is the same on every machine.
        vectors *= np.where(vectors.sum(axis=0) < 0, -1, 1)
        return vectors.T[::-1], energies[::-1], centre, float(np.vdot(ink, ink))

    directions, energies, centres, totals = zip(*parallel_map(decompose, by_digit), strict=True)
    return Spectra(
        np.array(directions, np.float32),
        np.array(energies),
        np.array(centres, np.float32),
        sum(totals),
    )


def train_pca(recipe: Recipe, progress: Progress = silent) -> Subspaces:
    """Train the paper's decision rule on principal components in place of NMF.

    Parameters
    ----------
    recipe
        The data and k. Its method is unused.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Each digit's mean picture and k leading directions.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or cannot give a sample of that size.
    """
    return spectra(training_pixels(recipe, progress), centred=True).leading(recipe.k)


def nearest_mean(by_digit: list[Bytes], pixels: Bytes) -> Ints:
    """Return, for each row of `pixels`, the digit whose mean in `by_digit` is closest."""
    return _nearest(np.array([as_ink(group).mean(axis=0) for group in by_digit]), pixels)


def nearest_neighbour(by_digit: list[Bytes], pixels: Bytes) -> Ints:
    """Return, for each row of `pixels`, the digit of the closest picture in `by_digit`."""
    labels = np.repeat(np.arange(len(by_digit)), [len(group) for group in by_digit])
    return labels[_nearest(as_ink(np.concatenate(by_digit)), pixels)]


def _nearest(candidates: Floats, pixels: Bytes) -> Ints:
    half_lengths = np.vecdot(candidates, candidates) / 2

    def search(block: slice) -> Ints:
        similarity = as_ink(pixels[block]) @ candidates.T
        similarity -= half_lengths
        return np.asarray(similarity.argmax(axis=1))

    return np.concatenate(parallel_map(search, blocks(len(pixels), _BLOCK)))
