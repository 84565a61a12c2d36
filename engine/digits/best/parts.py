"""NMF of the features: each digit becomes a non-negative mix of learned parts."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.data.digit_sets.bitmaps import Bitmaps
from engine.digits.best.features import features
from engine.digits.best.settings import SETTINGS
from engine.kernels.threads import blocks, parallel_map, serial_blas
from engine.messages import message
from engine.nmf import factorize
from engine.nnls.coordinate import coordinate_descent
from engine.progress import Progress, silent

_BLOCK = 512


@dataclass(frozen=True, eq=False)
class Parts:
    basis: Floats  # W: a row a feature, a column a part
    gram: Floats  # WᵀW
    axes: Floats  # R of W = QR, so that ‖Rh − Rg‖ = ‖Wh − Wg‖

    @classmethod
    def of(cls, basis: Floats) -> "Parts":
        with serial_blas():
            return cls(basis, basis.T @ basis, np.asarray(np.linalg.qr(basis, mode="r")))

    def describe(self, bitmaps: Bitmaps, progress: Progress = silent) -> Floats:
        """A row a digit: Rh, where h ≥ 0 makes Wh closest to its features.

        Distances between rows are those between the NMF's reconstructions, at a third of the cost.
        """
        points = np.empty((len(bitmaps), len(self.gram)), np.float32)

        def fill(block: slice) -> None:
            cross = self.basis.T @ features(bitmaps.take(block)).T
            mixes = coordinate_descent(self.gram, cross, np.zeros_like(cross), SETTINGS.sweeps)
            points[block] = mixes.T @ self.axes.T

        parallel_map(
            fill, blocks(len(bitmaps), _BLOCK), progress, message("Describing digits by parts")
        )
        return points


def learn_parts(bitmaps: Bitmaps, seed: int, progress: Progress) -> Parts:
    """Factorise the features of `bitmaps` by HALS, from the random start of `seed`."""
    columns = np.vstack(parallel_map(features, map(bitmaps.take, blocks(len(bitmaps), _BLOCK)))).T
    k, iterations = min(SETTINGS.parts, len(bitmaps)), SETTINGS.iterations
    found = factorize(columns, k, "hals", seed, max_iterations=iterations, progress=progress)
    return Parts.of(found.W)
