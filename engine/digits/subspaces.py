"""The paper's decision rule: one basis a digit, and the smallest least squares residual wins."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Bytes, Floats, Ints
from engine.digest import digest
from engine.digits.sampling import DIGITS
from engine.kernels.threads import blocks, parallel_map, serial_blas
from engine.nnls import nnls

_BLOCK = 2500
# Below this share of a basis's strongest direction, a direction is float32 rounding.
_RANK_TOLERANCE = 1e-5
_EMPTY_PIXEL = 0.01


def as_ink(pixels: Bytes) -> Floats:
    """Pixels from 0 to 1."""
    return np.divide(pixels, 255, dtype=np.float32)


@dataclass(frozen=True)
class Reconstruction:
    """A picture as one basis sees it: the sum of `parts`, the weighted basis images."""

    weights: Floats
    parts: Floats
    picture: Floats
    residual: float


@dataclass(frozen=True, eq=False)
class Subspaces:
    """`bases` is digit × k × pixels. Only PCA has `centres` other than zero."""

    bases: Floats
    centres: Floats
    error: float  # ‖A − WH‖ / ‖A‖ over all the training digits

    @cached_property
    def digest(self) -> str:
        return digest(self.bases, self.centres)

    @property
    def sparsity(self) -> float:
        """The share of basis pixels under a hundredth of their image's peak."""
        sizes = np.abs(self.bases)
        return float(np.mean(sizes <= _EMPTY_PIXEL * sizes.max(axis=2, keepdims=True)))

    def residuals(self, pixels: Bytes, non_negative: bool = False) -> Floats:
        """min ‖Wy − d‖² for each row d and each digit's W, with y free or y ≥ 0."""
        with serial_blas():
            spans = [] if non_negative else [_orthonormal(basis) for basis in self.bases]

        def measure(block: slice) -> Floats:
            ink = as_ink(pixels[block])
            lengths = np.vecdot(ink, ink)
            columns = []
            for digit in DIGITS:
                basis, centre = self.bases[digit], self.centres[digit]
                rest = ink - centre if centre.any() else ink
                if non_negative:
                    fitted = nnls(basis.T, rest.T).T.astype(np.float32) @ basis
                else:
                    fitted = rest @ spans[digit]
                # At the minimum the fit and its residual are at right angles.
                whole = lengths if rest is ink else np.vecdot(rest, rest)
                columns.append(whole - np.vecdot(fitted, fitted))
            return np.column_stack(columns).clip(0)

        return np.concatenate(parallel_map(measure, blocks(len(pixels), _BLOCK)))

    def predict(self, pixels: Bytes, non_negative: bool = False) -> Ints:
        return np.asarray(self.residuals(pixels, non_negative).argmin(axis=1))

    def closest_rival(self, pixels: Bytes, digit: int, non_negative: bool = False) -> int:
        ranking = np.argsort(self.residuals(pixels[None], non_negative)[0])
        return int(ranking[ranking != digit][0])

    def reconstruct(self, pixels: Bytes, digit: int, non_negative: bool = False) -> Reconstruction:
        """One row of pixels, fitted by one digit's basis."""
        basis, centre = self.bases[digit].astype(np.float64), self.centres[digit]
        rest = as_ink(pixels) - centre
        if non_negative:
            weights = nnls(basis.T, rest)
        else:
            weights = np.linalg.lstsq(basis.T, rest, rcond=_RANK_TOLERANCE)[0]
        parts = weights[:, None] * basis
        fitted = parts.sum(axis=0)
        return Reconstruction(weights, parts, centre + fitted, float(np.sum((rest - fitted) ** 2)))

    def build_up(self, pixels: Bytes, digit: int) -> list[Reconstruction]:
        """The non-negative fit after each part that it uses, the heaviest first."""
        whole = self.reconstruct(pixels, digit, non_negative=True)
        order = np.argsort(-whole.parts.sum(axis=1))[: max(np.count_nonzero(whole.weights), 1)]
        weights, parts, ink = whole.weights[order], whole.parts[order], as_ink(pixels)
        return [
            Reconstruction(
                weights[:count], parts[:count], so_far, float(np.sum((ink - so_far) ** 2))
            )
            for count, so_far in enumerate(parts.cumsum(axis=0), start=1)
        ]


def _orthonormal(basis: Floats) -> Floats:
    """Columns that span the rows of `basis`, even where those depend on each other."""
    rows = basis.astype(np.float64)
    strengths, mixtures = np.linalg.eigh(rows @ rows.T)
    real = strengths > _RANK_TOLERANCE**2 * strengths[-1]
    return np.asarray(rows.T @ (mixtures[:, real] / np.sqrt(strengths[real])), np.float32)
