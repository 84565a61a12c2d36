"""The decision rule: one basis a class, and the smallest least squares residual wins."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Bytes, Floats, Ints
from engine.checks import finite_range, real_array, whole_number
from engine.digest import digest
from engine.errors import InputError
from engine.kernels.threads import blocks, parallel_map, serial_blas
from engine.nnls import nnls

_BLOCK = 2500
# Below this share of a basis's strongest direction, a direction is float32 rounding.
_RANK_TOLERANCE = 1e-5
_EMPTY_PIXEL = 0.01


def as_ink(pixels: Bytes) -> Floats:
    """Return `pixels` of 0 to 255 as float32 from 0 to 1, in the same shape."""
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
    """`bases` is classes × k × pixels. Only PCA has `centres` other than zero."""

    bases: Floats
    centres: Floats
    error: float  # ‖A − WH‖ / ‖A‖ over all the training pictures

    @cached_property
    def digest(self) -> str:
        return digest(self.bases, self.centres)

    @property
    def sparsity(self) -> float:
        """The share of basis pixels under a hundredth of their image's peak."""
        sizes = np.abs(self.bases[self.bases.any(axis=2)])  # a small class has images of zeros
        return float(np.mean(sizes <= _EMPTY_PIXEL * sizes.max(axis=1, keepdims=True)))

    def residuals(self, pixels: Bytes, non_negative: bool = False) -> Floats:
        """Compute min ‖Wy − d‖² for each picture d, scaled to 0 to 1, and each class's basis W.

        Parameters
        ----------
        pixels
            One picture a row, from 0 to 255, normalised as the training pictures were.
        non_negative
            Whether weights are held to y ≥ 0. By default they are free.

        Returns
        -------
        n × classes sums of squares.

        Raises
        ------
        InputError
            If `pixels` has another shape or is not finite.
        """
        pixels = self._checked(pixels, dimensions=2)
        with serial_blas():
            spans = [] if non_negative else [_orthonormal(basis) for basis in self.bases]

        def measure(block: slice) -> Floats:
            ink = as_ink(pixels[block])
            lengths = np.vecdot(ink, ink)
            columns = []
            for label, (basis, centre) in enumerate(zip(self.bases, self.centres, strict=True)):
                rest = ink - centre if centre.any() else ink
                if non_negative:
                    fitted = nnls(basis.T, rest.T).T.astype(np.float32) @ basis
                else:
                    fitted = rest @ spans[label]
                # At the minimum the fit and its residual are at right angles.
                whole = lengths if rest is ink else np.vecdot(rest, rest)
                columns.append(whole - np.vecdot(fitted, fitted))
            return np.column_stack(columns).clip(0)

        return np.concatenate(parallel_map(measure, blocks(len(pixels), _BLOCK)))

    def predict(self, pixels: Bytes, non_negative: bool = False) -> Ints:
        """Give each picture the class whose basis leaves the least residual.

        Parameters
        ----------
        pixels
            One picture a row, from 0 to 255, normalised as the training pictures were.
        non_negative
            Whether weights are held to y ≥ 0. By default they are free.

        Returns
        -------
        n classes, counted from 0.

        Raises
        ------
        InputError
            If `pixels` has another shape or is not finite.
        """
        return np.asarray(self.residuals(pixels, non_negative).argmin(axis=1))

    def closest_rival(self, pixels: Bytes, label: int, non_negative: bool = False) -> int:
        """Find the runner-up to a class.

        Parameters
        ----------
        pixels
            One picture, as a row of values from 0 to 255.
        label
            A class, counted from 0.
        non_negative
            Whether weights are held to y ≥ 0. By default they are free.

        Returns
        -------
        The class other than `label` whose basis leaves the least residual.

        Raises
        ------
        InputError
            If `pixels` has another shape or is not finite, or there is no such class.
        """
        ranking = np.argsort(self.residuals(pixels[None], non_negative)[0])
        return int(ranking[ranking != self._valid(label)][0])

    def reconstruct(self, pixels: Bytes, label: int, non_negative: bool = False) -> Reconstruction:
        """Fit one picture with one class's basis, by least squares.

        Parameters
        ----------
        pixels
            One picture, as a row of values from 0 to 255.
        label
            A class, counted from 0.
        non_negative
            Whether weights are held to y ≥ 0. By default they are free.

        Returns
        -------
        The k weights, the k weighted images, the fitted picture and the residual.

        Raises
        ------
        InputError
            If `pixels` has another shape or is not finite, or there is no such class.
        """
        pixels, label = self._checked(pixels, dimensions=1), self._valid(label)
        basis, centre = self.bases[label].astype(np.float64), self.centres[label]
        rest = as_ink(pixels) - centre
        if non_negative:
            weights = nnls(basis.T, rest)
        else:
            weights = np.linalg.lstsq(basis.T, rest, rcond=_RANK_TOLERANCE)[0]
        parts = weights[:, None] * basis
        fitted = parts.sum(axis=0)
        return Reconstruction(weights, parts, centre + fitted, float(np.sum((rest - fitted) ** 2)))

    def build_up(self, pixels: Bytes, label: int) -> list[Reconstruction]:
        """Assemble a picture's non-negative fit by one class's basis, a part at a time.

        Parameters
        ----------
        pixels
            One picture, as a row of values from 0 to 255.
        label
            A class, counted from 0.

        Returns
        -------
        The fit after each part with a weight above zero, the heaviest first; at least one.

        Raises
        ------
        InputError
            If `pixels` has another shape or is not finite, or there is no such class.
        """
        whole = self.reconstruct(pixels, label, non_negative=True)
        order = np.argsort(-whole.parts.sum(axis=1))[: max(np.count_nonzero(whole.weights), 1)]
        weights, parts, ink = whole.weights[order], whole.parts[order], as_ink(pixels)
        return [
            Reconstruction(
                weights[:count], parts[:count], so_far, float(np.sum((ink - so_far) ** 2))
            )
            for count, so_far in enumerate(parts.cumsum(axis=0), start=1)
        ]

    def _valid(self, label: int) -> int:
        return whole_number(label, "The class", 0, len(self.bases) - 1)

    def _checked(self, pixels: Bytes, dimensions: int) -> Bytes:
        if not (type(pixels) is np.ndarray and pixels.dtype == np.uint8):
            finite_range(real_array(pixels, "pixels"), "pixels")
        pixels, width = np.asarray(pixels), self.bases.shape[2]
        if pixels.ndim != dimensions or pixels.shape[-1] != width:
            wanted = "one row" if dimensions == 1 else "rows"
            raise InputError(f"pixels has shape {pixels.shape}; give {wanted} of {width} pixels.")
        return pixels


def _orthonormal(basis: Floats) -> Floats:
    """Columns that span the rows of `basis`, even where those depend on each other."""
    rows = basis.astype(np.float64)
    eigenvalues, eigenvectors = np.linalg.eigh(rows @ rows.T)
    nonzero = eigenvalues > _RANK_TOLERANCE**2 * eigenvalues[-1]
    return np.asarray(
        rows.T @ (eigenvectors[:, nonzero] / np.sqrt(eigenvalues[nonzero])), np.float32
    )
