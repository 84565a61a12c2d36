"""How much each row counts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Bools, Floats
from engine.checks import finite_range, real_array
from engine.errors import InputError
from engine.messages import message

_WIDEST_RATIO = 1e100  # of two σ; the square of its inverse is still a number


@dataclass(frozen=True)
class Weighting:
    """Row i has the weight (roots[i] / sigma)². The squares of `roots` have a mean of 1.

    So `sigma` is the standard deviation of a row of average weight, if weights are 1 / σ².
    """

    roots: Floats
    sigma: float

    @classmethod
    def from_weights(cls, weights: ArrayLike, rows: int) -> Self:
        values = _one_a_row(weights, rows, "The weight")
        _refuse(values < 0, message("The weight is negative"))
        if not values.any():
            raise InputError("Every weight is zero; give some rows a positive one.")
        return cls._scaled(np.sqrt(values / values.max()), float(values.max() ** -0.5))

    @classmethod
    def from_sigma(cls, sigma: ArrayLike, rows: int) -> Self:
        values = _one_a_row(sigma, rows, "σ")
        _refuse(values <= 0, message("σ is zero or negative"))
        _refuse(values / _WIDEST_RATIO > values.min(), message("σ is vast beside the smallest"))
        return cls._scaled(values.min() / values, float(values.min()))

    @classmethod
    def _scaled(cls, roots: Floats, sigma: float) -> Self:
        size = float(np.sqrt(roots @ roots / len(roots)))
        return cls(roots / size, sigma / size)

    @property
    def counted(self) -> int:
        """The rows that have any weight."""
        return int(np.count_nonzero(self.roots))

    @property
    def typical_root(self) -> float:
        """That of the median row."""
        return float(np.median(self.roots[self.roots > 0]))


def _one_a_row(given: ArrayLike, rows: int, name: str) -> Floats:
    values = real_array(given, name).astype(np.float64, copy=False)
    if values.shape not in ((), (rows,), (rows, 1)):
        raise InputError(f"{name} has shape {values.shape}; give one for each of {rows:,} rows.")
    finite_range(values, name)
    return np.broadcast_to(values.ravel(), rows)


def _refuse(is_bad: Bools, problem: str) -> None:
    if is_bad.any():
        raise InputError(
            "{problem} in row {row:,}; mend or drop that row.",
            problem=problem,
            row=int(is_bad.argmax()) + 1,
        )
