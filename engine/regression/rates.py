"""What the data's curvature says about learning rates."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.checks import whole_number
from engine.errors import InputError
from engine.regression.landscape import Landscape
from engine.regression.updates import METHODS

MAX_BATCH = 1_000_000
# On a round bowl the best rate would arrive in one step, and show nothing of how descent works.
_MOST_GAP_CLOSED = 0.2
_ADAM_STRIDE = 0.1  # of the distance to go
_DECAY_TIME = 3.0  # the error along the flattest direction falls as step to the minus this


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


def learning_rates(
    landscape: Landscape, X: Floats, method: str = "batch", batch_size: int | None = None
) -> Rates:
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}; choose from {', '.join(METHODS)}.")
    rule, steepest = METHODS[method], landscape.steepest
    rows = rule.rows_a_step or len(X)
    if method == "minibatch" and batch_size is not None:
        whole_number(batch_size, "The batch size", 1, MAX_BATCH)
        rows = batch_size
    if rule.stability is None:
        # Adam's rate is a distance: here, a share of Newton's step along the steepest direction.
        distance = float(abs(landscape.pull).max()) / steepest
        return Rates(_ADAM_STRIDE * (distance or 1.0), None, len(X), np.inf)
    gentle = _MOST_GAP_CLOSED / landscape.flattest
    if rows >= len(X):
        return Rates(min(1 / steepest, gentle), rule.stability / steepest, len(X), np.inf)

    # A single row z has the curvature 2‖z‖², far more than the average over all rows.
    parts = landscape.exact.solution.design.row_blocks(len(X))
    single = np.concatenate([2 * (landscape.columns(X[p]) ** 2).sum(axis=1) for p in parts])
    typical = float(single @ (single / single.sum()))
    shared = steepest * (1 - 1 / rows)
    default = min(1 / (shared + float(single.max()) / rows), gentle)
    limit = rule.stability / (shared + typical / rows)
    return Rates(default, limit, rows, _DECAY_TIME / (default * landscape.flattest))
