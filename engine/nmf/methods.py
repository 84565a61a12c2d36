"""The update rules. Each lowers ½xᵀGx − cᵀx over x ≥ 0 for every column, and serves both factors.

For H, G = WᵀW and c = WᵀA; for W the problem is transposed. No rule changes its arguments.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.arrays import Floats
from engine.messages import message
from engine.nnls.coordinate import coordinate_descent
from engine.nnls.gram import solve_gram

Update = Callable[[Floats, Floats, Floats, int], Floats]

_MAX_SWEEPS = 20
_MU_RELEASE = 1e-4
_PG_STEPS = 10
_PG_SUFFICIENT_DECREASE = 0.01
_PG_BACKTRACK = 0.25


@dataclass(frozen=True)
class Method:
    """An NMF solver. Adding one to `METHODS` makes it a `method` of `factorize`.

    Attributes
    ----------
    label, title : str
        Its abbreviation and its name in words, for menus and charts.
    update : callable
        `update(gram, cross, x, depth)` returns the next value of one factor, as a new
        non-negative array of x's shape and dtype. For H, `gram` is WᵀW (k × k), `cross` is WᵀA
        (k × n), `x` is H and `depth` is m, the length of the sums behind `cross` (for sparse A,
        the length that would cost as much). For W, the problem is transposed.
    extrapolates : bool
        Whether `factorize` extrapolates its steps by default.
    descends : bool, default True
        Whether an update never raises the error. If not, `factorize` returns the best iterate.
    """

    label: str
    title: str
    update: Update
    extrapolates: bool  # by default
    descends: bool = True


def _exact(gram: Floats, cross: Floats, x: Floats, depth: int, *, pivoting: bool) -> Floats:
    """Kim and Park (2008, 2011): solve the half-step exactly."""
    return solve_gram(gram, cross, x, block_pivoting=pivoting)


def _hals(gram: Floats, cross: Floats, x: Floats, depth: int) -> Floats:
    """Gillis and Glineur (2012): repeat the cheap sweep while the costly products are at hand."""
    sweeps_per_product = depth / len(gram)
    return coordinate_descent(gram, cross, x, min(1 + int(sweeps_per_product**0.5), _MAX_SWEEPS))


def _multiplicative(gram: Floats, cross: Floats, x: Floats, depth: int) -> Floats:
    """Lee and Seung (2001). No product moves a zero, so zeros that should grow are nudged first."""
    limits = np.finfo(x.dtype)
    typical = (cross.max(axis=1) / np.maximum(gram.diagonal(), limits.tiny))[:, None]
    fitted = gram @ x
    stuck = (x == 0) & (cross > fitted)
    if stuck.any():
        x = np.where(stuck, _MU_RELEASE * typical, x)
        fitted = gram @ x
    x = x * cross / np.maximum(fitted, limits.tiny)
    x *= x > limits.eps * typical  # or they would decay into slow subnormal numbers
    return x


def _projected_gradient(gram: Floats, cross: Floats, x: Floats, depth: int) -> Floats:
    """Lin (2007): gradient steps cut off at zero, their length found by Armijo's rule."""
    safe_rate = 1 / max(float(np.linalg.norm(gram, np.inf)), float(np.finfo(x.dtype).tiny))
    rate = safe_rate
    gradient = gram @ x - cross
    for _ in range(_PG_STEPS):
        rate /= _PG_BACKTRACK
        while True:
            moved = np.maximum(x - rate * gradient, 0)
            step = moved - x
            curvature = gram @ step
            slope = (1 - _PG_SUFFICIENT_DECREASE) * np.vdot(gradient, step)
            if rate <= safe_rate or slope + np.vdot(step, curvature) / 2 < 0:
                break
            rate *= _PG_BACKTRACK
        x = moved
        gradient += curvature
    return x


def _clipped_least_squares(gram: Floats, cross: Floats, x: Floats, depth: int) -> Floats:
    """Berry et al. (2007): solve without the constraint, then set negative entries to zero."""
    norms = np.sqrt(gram.diagonal())
    # Clipping can shrink a component without end. It counts as dead before its partner overflows.
    alive = norms > np.finfo(x.dtype).eps ** 0.5 * norms.max()
    scale = np.divide(1, norms, out=np.zeros_like(norms), where=alive)
    both = scale * scale[:, None]
    inverse = np.linalg.pinv(gram * both, hermitian=True, rtol=np.finfo(x.dtype).eps ** 0.5)
    return np.asarray((inverse * both) @ cross).clip(0)


METHODS = {
    "anls": Method(
        "ANLS", message("alternating NNLS by active set"), partial(_exact, pivoting=False), True
    ),
    "bpp": Method(
        "BPP", message("alternating NNLS by block pivoting"), partial(_exact, pivoting=True), True
    ),
    "hals": Method("HALS", message("accelerated hierarchical ALS"), _hals, True),
    "mu": Method("MU", message("multiplicative updates"), _multiplicative, True),
    "pg": Method("PG", message("projected gradient"), _projected_gradient, True),
    "als": Method(
        "ALS",
        message("least squares, clipped at zero"),
        _clipped_least_squares,
        False,
        descends=False,
    ),
}
