"""Choosing rows and positions where all of them would be too many."""

import sys

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.checks import finite_range, real_array, whole_number
from engine.regression.checks import as_problem

_MARGIN = 0.03
_MAX_GRID = 1_000_000
_EXTREME_FEATURES = 2


def random_rows(count: int, limit: int) -> Ints:
    """At most `limit` of `count` rows, in order, and always the same ones."""
    if count <= limit:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, limit, replace=False))


def plot_sample(X: ArrayLike, y: ArrayLike, limit: int = 2000) -> Ints:
    """Choose rows to draw: a fixed sample, with the extremes of the target and two features.

    Parameters
    ----------
    X
        Shape (rows, features).
    y
        The target, shape (rows,).
    limit
        The most rows to choose.

    Returns
    -------
    Their indices, ascending.

    Raises
    ------
    InputError
        If the shapes disagree, or the limit is not a positive whole number.
    """
    X, y = as_problem(X, y)
    whole_number(limit, "The number of rows to draw", 1, sys.maxsize)
    if len(y) <= limit:
        return np.arange(len(y))
    columns = [y, *X.T[:_EXTREME_FEATURES]]
    extremes = np.unique([(column.argmin(), column.argmax()) for column in columns])[:limit]
    others = np.setdiff1d(random_rows(len(y), limit), extremes)
    return np.union1d(extremes, others[random_rows(len(others), limit - len(extremes))])


def grid(values: ArrayLike, count: int = 200, margin: float = _MARGIN, log: bool = False) -> Floats:
    """Space positions evenly over the range of some values and a little beyond.

    Parameters
    ----------
    values
        Of any shape. If all are equal, the grid still has some width.
    count
        The number of positions, at least 2.
    margin
        How far beyond to go at each end, as a share of the range.
    log
        Whether to space them evenly on a logarithmic axis, over the values that are positive.

    Returns
    -------
    The positions, ascending, shape (count,).

    Raises
    ------
    InputError
        If a value is not a finite number, or the count is out of range.
    """
    whole_number(count, "The number of positions", 2, _MAX_GRID)
    values = real_array(values, "A value")
    low, high = finite_range(values, "A value")
    if log:
        return np.exp(grid(np.log(values[values > 0]), count, margin))
    spare = margin * (high - low) if high > low else max(margin * abs(low), 1.0)
    return np.linspace(low - spare, high + spare, count)
