"""What the data's curvature says about learning rates."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import one_of, whole_number
from engine.regression.descent.landscape import Landscape
from engine.regression.descent.updates import METHODS

MIN_RATE, MAX_RATE = 1e-300, 1e12
MAX_BATCH = 1_000_000
# With equal curvatures the best rate would arrive in one step, and show nothing of descent.
_MOST_GAP_CLOSED = 0.2
_ADAM_STEP = 0.1  # of the distance to go
_DECAY_TIME = 3.0  # the error along the flattest direction falls as step to the minus this
_ROUND_RATES = (1, 1.5, 2, 3, 5, 7)  # in each decade
_DECADES = 4
_NEAR_THE_LIMIT = (0.9, 0.98, 1.02, 1.1)


@dataclass(frozen=True)
class Rates:
    """`default` converges. Above `limit` descent diverges: surely, or on sampled rows in time.

    On sampled rows a constant rate never settles, so the default halves by step `halving_step`
    and goes on falling as 1 / step.
    """

    default: float
    limit: float | None
    rows_a_step: int
    halving_step: float

    def ladder(self) -> list[float]:
        """Rates worth trying, ascending, to three digits, and all of them ones that descent takes.

        They are round numbers over four decades up to ten times the limit, and a few on either
        side of the limit. Where there is no limit, ten times the default stands for it.
        """
        top = 10 * (self.limit or 10 * self.default)
        powers = range(math.floor(math.log10(top)) - _DECADES, math.ceil(math.log10(top)))
        rates = [digits * 10.0**power for power in powers for digits in _ROUND_RATES]
        rates = [rate for rate in rates if top / 10**_DECADES <= rate <= top]
        rates += [share * self.limit for share in _NEAR_THE_LIMIT if self.limit]
        rounded = {float(f"{rate:.3g}") for rate in rates}
        return sorted(rate for rate in rounded if MIN_RATE <= rate <= MAX_RATE)


def learning_rates(
    landscape: Landscape, X: ArrayLike, method: str = "batch", batch_size: int | None = None
) -> Rates:
    """Find a rate at which descent converges, and the rate above which it diverges.

    Parameters
    ----------
    landscape
        From `loss_landscape`.
    X
        The features that it was made from, shape (rows, features).
    method
        A key of `METHODS`.
    batch_size
        The rows in a step of "minibatch", 32 by default. Other methods fix their own.

    Returns
    -------
    The default rate and its decay, the limit, and the rows that one step uses.

    Raises
    ------
    InputError
        If X is not the landscape's, or the method or batch size is invalid.
    """
    check_method(method, batch_size)
    return rates_for(landscape, landscape.exact.products.own_features(X), method, batch_size)


def check_method(method: str, batch_size: int | None) -> None:
    one_of(method, "The method", METHODS)
    if batch_size is not None:
        whole_number(batch_size, "The batch size", 1, MAX_BATCH)


def rates_for(landscape: Landscape, X: Floats, method: str, batch_size: int | None) -> Rates:
    """`learning_rates`, for arguments that are already checked."""
    kind, curvature = METHODS[method], landscape.max_curvature
    rows = kind.rows_a_step or len(X)
    if method == "minibatch" and batch_size is not None:
        rows = batch_size
    if kind.stability is None:
        # Adam's rate is a distance: here, a share of Newton's step along the steepest direction.
        distance = float(abs(landscape.linear_term).max()) / curvature
        return Rates(_ADAM_STEP * (distance or 1.0), None, len(X), np.inf)
    ceiling = _MOST_GAP_CLOSED / landscape.min_curvature
    if rows >= len(X):
        return Rates(min(1 / curvature, ceiling), kind.stability / curvature, len(X), np.inf)

    # A single row z has the curvature 2‖z‖², far more than the average over all rows.
    parts = landscape.exact.solution.design.row_blocks(len(X))
    single = np.concatenate([2 * (landscape.columns(X[p]) ** 2).sum(axis=1) for p in parts])
    typical = float(single @ (single / single.sum()))
    shared = curvature * (1 - 1 / rows)
    default = min(1 / (shared + float(single.max()) / rows), ceiling)
    limit = kind.stability / (shared + typical / rows)
    return Rates(default, limit, rows, _DECAY_TIME / (default * landscape.min_curvature))
