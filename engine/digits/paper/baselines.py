"""What NMF is measured against: PCA, SVD bases, the nearest mean and the nearest neighbour."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bytes, Floats, Ints
from engine.digits.paper.subspaces import Subspaces, as_ink
from engine.digits.paper.training import Recipe, training_pixels
from engine.kernels.threads import blocks, parallel_map
from engine.progress import Progress, silent

_BLOCK = 200
_ROUNDING = 1e-12  # of the energy; a direction with less is not in the data


@dataclass(frozen=True)
class Spectra:
    """Each class's leading directions, strongest first.

    `missed[c, k]` is the energy of class c that its first k directions leave, out of `total`.
    """

    directions: Floats
    missed: Floats
    centres: Floats
    total: float

    def leading(self, k: int) -> Subspaces:
        """Return the model whose bases are each class's `k` strongest directions."""
        error = np.sqrt(max(self.missed[:, k].sum(), 0) / (self.total or 1))
        return Subspaces(self.directions[:, :k], self.centres, float(error))


def spectra(by_class: list[Bytes], k: int, centred: bool) -> Spectra:
    """Decompose each class's pictures into orthogonal directions.

    Parameters
    ----------
    by_class
        An array of training pixels for each class, with one picture a row.
    k
        The most directions that will be asked for.
    centred
        True for PCA. False gives the singular vectors, which like NMF have no mean image.

    Returns
    -------
    k directions for each class. Those that its pictures do not span are zero.
    """

    def decompose(pixels: Bytes) -> tuple[Floats, Floats, Floats, float]:
        ink = as_ink(pixels).astype(np.float64)
        centre = ink.mean(axis=0) * centred
        rest = ink - centre
        if len(rest) < rest.shape[1]:
            _, lengths, rows = np.linalg.svd(rest, full_matrices=False)
            energies = lengths**2
        else:
            energies, columns = np.linalg.eigh(rest.T @ rest)
            energies, rows = energies[::-1], columns.T[::-1]
        total = float(np.vdot(ink, ink))
        rows = rows[energies > _ROUNDING * total][:k]
        # A direction's sign is arbitrary; this one is the same on every machine.
        rows *= np.where(rows.sum(axis=1, keepdims=True) < 0, -1, 1)
        missed = np.pad(energies[::-1].cumsum()[::-1], (0, k))[: k + 1]
        return np.pad(rows, ((0, k - len(rows)), (0, 0))), missed, centre, total

    directions, missed, centres, totals = zip(*parallel_map(decompose, by_class), strict=True)
    return Spectra(
        np.array(directions, np.float32),
        np.array(missed),
        np.array(centres, np.float32),
        sum(totals),
    )


def train_pca(recipe: Recipe, progress: Progress = silent) -> Subspaces:
    """Train the classifier's decision rule on principal components in place of NMF.

    Parameters
    ----------
    recipe
        The data and k. Its method is unused.
    progress
        Called with the share done and a few words. Raising from it stops the work.

    Returns
    -------
    Each class's mean picture and k leading directions.

    Raises
    ------
    InputError
        If the data set is unknown or absent, or cannot give a sample of that size.
    """
    return spectra(training_pixels(recipe, progress), recipe.k, centred=True).leading(recipe.k)


def nearest_mean(by_class: list[Bytes], pixels: Bytes) -> Ints:
    """Return, for each row of `pixels`, the class whose mean in `by_class` is closest."""
    return _nearest(np.array([as_ink(group).mean(axis=0) for group in by_class]), pixels)


def nearest_neighbour(by_class: list[Bytes], pixels: Bytes) -> Ints:
    """Return, for each row of `pixels`, the class of the closest picture in `by_class`."""
    labels = np.repeat(np.arange(len(by_class)), [len(group) for group in by_class])
    return labels[_nearest(as_ink(np.concatenate(by_class)), pixels)]


def _nearest(candidates: Floats, pixels: Bytes) -> Ints:
    half_lengths = np.vecdot(candidates, candidates) / 2

    def search(block: slice) -> Ints:
        similarity = as_ink(pixels[block]) @ candidates.T
        similarity -= half_lengths
        return np.asarray(similarity.argmax(axis=1))

    return np.concatenate(parallel_map(search, blocks(len(pixels), _BLOCK)))
