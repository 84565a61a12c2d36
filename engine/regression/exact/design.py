"""The design matrix, in units that suit arithmetic, and the way back to the data's own.

A feature x becomes u = (x − shift) / scale, and its powers u, u², ... The target is treated alike
and rides along as the last column. Without an intercept a shift would change the model, so the
powers are v, vu, vu², ... with v = x / scale. The matrix is only ever built a block at a time.
In a weighted fit, each row is multiplied by the root of its weight.
"""

import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Bools, Floats, Ints
from engine.kernels.threads import CORES, blocks, parallel_map
from engine.messages import message
from engine.progress import Progress, silent
from engine.regression.exact.compensated import EPSILON, Pair, multiply, power_of_two, two_sum
from engine.regression.weighting import Weighting

Result = TypeVar("Result")
Part = tuple[Floats, Floats, Floats | None]  # rows of X, of y, and of the weights' roots

_SAMPLED_ROWS = 512
_SAFE_SIZE = 1e40  # from its inverse up to this, squares and their sums are far from overflow
_BLOCK_CELLS = 2**16  # stays in the processor's cache
_THREADED_CELLS = 4_000_000
_SHARES = 16  # fixed, so that sums do not depend on the number of cores
_BLAS_THREADED_COLUMNS = 400  # from here on BLAS shares one block among the cores well enough
_NARROW_COLUMNS = 24


@dataclass(frozen=True)
class Design:
    """`shift` and `scale` have one entry a feature and then the target's."""

    intercept: bool
    degrees: Ints
    shift: Floats
    scale: Floats
    weighting: Weighting | None = None

    @classmethod
    def suited_to(
        cls, X: Floats, y: Floats, intercept: bool, degrees: Ints, weighting: Weighting | None
    ) -> "Design":
        """Judged from a sample of rows; `rescaled` mends the scales if that misleads."""
        rows = slice(None, None, max(1, len(y) // max(_SAMPLED_ROWS, X.shape[1])))
        if weighting:  # a sample could miss the few rows that count
            rows = slice(None)
        X, y = X[rows], y[rows]
        shares = (weighting.roots**2 if weighting else np.ones(len(y))) / len(y)
        low, high = _extremes(X, y)
        # Clipped, the mean of a constant column is exactly that constant.
        mean = np.clip(np.append(np.einsum("i,ij->j", shares, X), shares @ y), low, high)
        shift = np.where(intercept | (np.append(degrees, 1) > 1), mean, 0.0)
        return cls(intercept, degrees, shift, np.ones_like(shift), weighting)._spanning(low, high)

    def rescaled(self, X: Floats, y: Floats) -> "Design":
        return self._spanning(*_extremes(X, y))

    def _spanning(self, low: Floats, high: Floats) -> "Design":
        extent = np.maximum(high - self.shift, self.shift - low)
        extent = np.where(extent > 0, extent, abs(self.shift))
        needed = (
            (np.append(self.degrees, 1) > 1) | (extent > _SAFE_SIZE) | (extent < 1 / _SAFE_SIZE)
        )
        return replace(self, scale=np.where(needed, power_of_two(extent), 1.0))

    @cached_property
    def present(self) -> Bools:
        """Powers by features: the terms of the model, which come in this array's order."""
        return np.arange(self.degrees.max(initial=1))[:, None] < self.degrees

    @cached_property
    def size(self) -> int:
        """The number of parameters."""
        return self.intercept + int(self.degrees.sum())

    @property
    def is_linear(self) -> bool:
        return len(self.present) == 1

    def roots(self, rows: slice) -> Floats | None:
        return self.weighting.roots[rows, None] if self.weighting else None

    def block(self, X: Floats, y: Floats, roots: Floats | None = None) -> Floats:
        """Rows of [1, terms, target]."""
        block = self._empty(X)
        first, end = int(self.intercept), self.intercept + X.shape[1]
        shift = self.shift * self.intercept
        np.subtract(X, shift[:-1], out=block[:, first:end])
        np.subtract(y, shift[-1], out=block[:, -1])
        if (self.scale != 1).any():
            block[:, first:end] /= self.scale[:-1]
            block[:, -1] /= self.scale[-1]
        if not self.is_linear:
            u = np.subtract(X, self.shift[:-1], order="F") / self.scale[:-1]
            for lower, features, columns in self._higher_powers():
                np.multiply(block[:, lower], u[:, features], out=block[:, columns])
        if roots is not None:
            block *= roots
        return block

    def exact_block(self, X: Floats, y: Floats, roots: Floats | None = None) -> Pair:
        """`block`, together with what rounding took from it."""
        if roots is not None:
            return multiply(self.exact_block(X, y), (roots, np.zeros_like(roots)))
        plain = replace(self, shift=np.zeros_like(self.shift), degrees=np.ones_like(self.degrees))
        values, offset = plain.block(X, y), self.shift / self.scale
        u = two_sum(values, -np.append(np.zeros(int(self.intercept)), offset))
        if self.is_linear:
            return u
        pair = self._empty(X), self._empty(X)
        for part, lead in zip(pair, u if self.intercept else (values, 0 * values), strict=True):
            part[:, : plain.size], part[:, -1] = lead[:, :-1], lead[:, -1]
        for lower, features, columns in self._higher_powers():
            factor = features + self.intercept
            pair[0][:, columns], pair[1][:, columns] = multiply(
                (pair[0][:, lower], pair[1][:, lower]), (u[0][:, factor], u[1][:, factor])
            )
        return pair

    def row_blocks(self, rows: int) -> list[slice]:
        return blocks(rows, _block_rows(self.size))

    def summation_error(self, rows: int) -> float:
        """A bound on the relative rounding of a sum over all rows, within blocks and across them.

        Errors on random values mostly cancel. On repeated values, such as 0 and 1, they add up.
        """
        length = _block_rows(self.size)
        return EPSILON * (min(rows, length) + rows / length)

    def reduce_blocks(
        self,
        X: Floats,
        y: Floats,
        reduce: Callable[[Iterator[Part]], Result],
        progress: Progress = silent,
    ) -> list[Result]:
        """Share out the blocks of rows, on threads if many, and `reduce` each share."""
        every = self.row_blocks(len(y))

        def reduce_share(share: slice) -> Result:
            return reduce((X[rows], y[rows], self.roots(rows)) for rows in every[share])

        def reporting() -> Iterator[Part]:
            for rows in every:
                progress(rows.start / len(y), message("Fitting"))
                yield X[rows], y[rows], self.roots(rows)

        if not _is_threaded(len(y), self.size):
            return [reduce(reporting())]
        shares = blocks(len(every), -(-len(every) // _SHARES))
        return parallel_map(reduce_share, shares, progress, message("Fitting"))

    def gram(self, X: Floats, y: Floats, progress: Progress = silent) -> Floats:
        """BᵀB for B = [1, terms, target]. Overflow and NaN are left for the caller to find."""

        def add_up(parts: Iterator[Part]) -> Floats:
            total = np.zeros((self.size + 1, self.size + 1))
            with np.errstate(all="ignore"):
                for part in parts:
                    block = self.block(*part)
                    total += block.T @ block
            return total

        total, *others = self.reduce_blocks(X, y, add_up, progress)
        with np.errstate(all="ignore"):
            return sum(others, total)

    def in_own_units(self, weights: NDArray[Any]) -> NDArray[Any]:
        """The linear map from weights on these columns to coefficients on 1, x, x², ...

        It acts on each column of `weights`, which may hold floats, Fractions or Decimals. The
        target's shift is not added.
        """
        shift, scale = self.shift[:-1, None], self.scale[:, None]
        if weights.dtype == object:
            shift, scale = (as_objects(each, type(weights.flat[0])) for each in (shift, scale))
        offset, degree = shift / scale[:-1], len(self.present)
        table = np.zeros((degree + 1, len(shift), weights.shape[1]), weights.dtype)
        table[1:][self.present] = weights[int(self.intercept) :]
        for lowest in range(not self.intercept, degree):  # Horner's scheme shifts a polynomial
            for power in range(degree - 1, lowest - 1, -1):
                table[power] -= offset * table[power + 1]
        table *= scale[-1]
        for power in range(1, degree + 1):
            table[power:] /= scale[:-1]
        slopes = table[1:][self.present]
        if not self.intercept:
            return slopes
        return np.vstack([weights[0] * scale[-1] + table[0].sum(axis=0), slopes])

    def parameters(self, weights: Pair) -> Floats:
        """θ for these weights. Undoing the shifts cancels many digits, so nothing rounds in it."""
        if not self.is_linear:
            precise = as_objects(np.array(weights), Fraction).sum(axis=0)
            exact = self.in_own_units(precise[:, None])[:, 0]
            exact[0] += Fraction(self.shift[-1])
            return np.where(abs(exact) < sys.float_info.max, exact, np.inf).astype(np.float64)
        with np.errstate(over="ignore", invalid="ignore"):
            theta = self.in_own_units(weights[0][:, None])[:, 0]
        if self.intercept:  # only this one cancels, and fractions are slow with many features
            offsets = self.shift / self.scale
            factors = np.append(1, -offsets[:-1])
            parts = np.append(multiply(weights, (factors, 0 * factors)), offsets[-1])
            theta[0] = math.fsum(parts.tolist()) * float(self.scale[-1])
        return theta

    def _empty(self, X: Floats) -> Floats:
        # NumPy's inner loops should run along the longer stretch of memory.
        by_column = X.shape[1] < _NARROW_COLUMNS or X.strides[0] < X.strides[1]
        order: Literal["F", "C"] = "F" if by_column else "C"
        block = np.empty((len(X), self.size + 1), order=order)
        block[:, 0] = 1
        return block

    def _higher_powers(self) -> Iterator[tuple[Ints, Ints, slice]]:
        """For each power above 1: the columns one power lower, their features, its own columns."""
        column = self.present.cumsum().reshape(self.present.shape) - 1 + self.intercept
        for power in range(1, len(self.present)):
            features = np.flatnonzero(self.present[power])
            own = column[power, features]
            yield column[power - 1, features], features, slice(own[0], own[-1] + 1)


def cells_in_use(rows: int, size: int) -> int:
    """The most cells of a design with `size` parameters that are built at one time."""
    threads = min(CORES, _SHARES) if _is_threaded(rows, size) else 1
    return min(rows, threads * _block_rows(size)) * (size + 1)


def _extremes(X: Floats, y: Floats) -> Pair:
    return np.append(X.min(0), y.min()), np.append(X.max(0), y.max())


def _block_rows(size: int) -> int:
    return max(_BLOCK_CELLS // (size + 1), min(8 * size, 4096))


def _is_threaded(rows: int, size: int) -> bool:
    return rows * (size + 1) >= _THREADED_CELLS and size <= _BLAS_THREADED_COLUMNS


def as_objects(values: Floats, kind: Callable[[float], object]) -> NDArray[Any]:
    """The same numbers, exactly, as Fractions or Decimals."""
    return np.array([*map(kind, values.ravel().tolist())], object).reshape(values.shape)
