"""One matrix to factorise, and what the loop needs to know about a pair of factors.

Both factors are held with one component a row (Wᵀ and H), so that one code serves either.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.arrays import Bools, Floats
from engine.kernels.jit import vector_kernel
from engine.nmf import penalty
from engine.nmf.data import Data, Sparse, Values, dense
from engine.nmf.products import Cells, products, sum_of_squares
from engine.nnls.coordinate import coordinate_descent

Penalty = Callable[[Floats, Floats], Floats]

# The error found from small products is uncertain by this many roundings of ‖A‖².
_ROUNDINGS = 8
# It is trusted while it is this many times its own uncertainty.
_TRUST = 1000
_REVIVAL_CANDIDATES = 32


@dataclass(frozen=True)
class HalfStep:
    """The least squares problem for one factor while the other is `fixed`."""

    fixed: Floats
    gram: Floats
    cross: Floats
    data_gram: Floats  # without the penalty
    data_cross: Floats  # with blank cells as zeros

    def stationarity(self, x: Floats) -> float:
        """The squared length of one coordinate sweep from x, in A's units; zero at the minimum."""
        step = coordinate_descent(self.gram, self.cross, x, 1) - x
        return float(np.einsum("ij,ij->i", step, step) @ self.gram.diagonal())


class Subproblem:
    """The data as one factor sees it: data ≈ fixedᵀ x.

    `penalty(gram, x)`, if there is one, is added to the Gram matrix.
    """

    def __init__(self, values: Values, blanks: Sparse | None, penalty: Penalty | None) -> None:
        self.products = products(values)
        self.blanks = None if blanks is None else Cells(blanks)
        self.penalty = penalty

    def half_step(self, fixed: Floats, x: Floats) -> HalfStep:
        """The problem for x in Gram form, with the other factor at `fixed`.

        Blank cells are filled with the present fit. That error is never below the true one and
        equals it at x, so whatever lowers it lowers the true one.
        """
        gram, cross = fixed @ fixed.T, self.products.cross(fixed)
        penalised = gram + self.penalty(gram, x) if self.penalty else gram
        filled = cross + self.blanks.fitted_cross(fixed, x) if self.blanks else cross
        return HalfStep(fixed, penalised, filled, gram, cross)

    def prepare(
        self, fixed: Floats, x: Floats, rng: np.random.Generator
    ) -> tuple[HalfStep, Floats]:
        """The problem for x, with no dead component, and the x to start from."""
        step = self.half_step(fixed, x)
        if not step.gram.diagonal().all():
            fixed, x = self._revive(fixed, x, step.gram.diagonal() == 0, rng)
            step = self.half_step(fixed, x)
        return step, x

    def _revive(
        self, fixed: Floats, x: Floats, dead: Bools, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Point dead components at what is worst explained, with weight zero: WH is unchanged."""
        count, n = int(dead.sum()), x.shape[1]
        columns = rng.choice(n, min(n, count + _REVIVAL_CANDIDATES), replace=False)
        samples = dense(self.products.values[:, columns])
        missing = np.maximum(samples.T - x[:, columns].T @ fixed, 0)
        worst = missing[np.argsort(-np.linalg.norm(missing, axis=1))[:count]]
        blank = ~worst.any(axis=1)
        worst[blank] = rng.random(worst[blank].shape)
        fixed, x = fixed.copy(), x.copy()
        fixed[dead] = worst / worst.max(axis=1, keepdims=True) * (fixed.max() or 1)
        x[dead] = 0
        return fixed, x


class Problem:
    """A, packed for both half-steps. `noise` is the rounding error of a squared error."""

    def __init__(self, data: Data, sparsity: float = 0.0) -> None:
        self.data, self.sparsity = data, sparsity
        values, blanks = data.values, data.blanks
        on_h, on_w = (
            partial(rule, sparsity) if sparsity else None for rule in (penalty.on_h, penalty.on_w)
        )
        self.for_h = Subproblem(values, blanks, on_h)
        self.for_w = Subproblem(values.T, None if blanks is None else blanks.T, on_w)
        self.squared_norm = self.for_h.products.squared_norm()
        self.eps = float(np.finfo(values.dtype).eps)
        self.known_share = data.known / math.prod(data.shape)
        self.noise = _ROUNDINGS * self.eps * self.squared_norm / self.known_share
        self.least_trusted = _TRUST * self.noise

    def objective(self, step: HalfStep, w: Floats, squared_error: float) -> float:
        """What the loop lowers: the squared error, and the penalty if there is one."""
        if not self.sparsity:
            return squared_error
        return squared_error + penalty.value(self.sparsity, step.data_gram, w)

    def squared_error(self, step: HalfStep, w: Floats) -> float:
        """‖A − WH‖² over the known cells, from the products that the update of W has made."""
        error = self.squared_norm - _explained(step.data_cross, step.data_gram @ w, w)
        if self.for_w.blanks:
            error -= sum_of_squares(self.for_w.blanks.fitted(step.fixed, w))
        return error if error > self.least_trusted else self.exact_squared_error(w, step.fixed)

    def exact_squared_error(self, w: Floats, h: Floats) -> float:
        """The same without the loss of digits where the fit is close, and more slowly."""
        return self.for_h.products.squared_residual(w, h, self.for_h.blanks)


@vector_kernel
def _explained(cross: Floats, fitted: Floats, w: Floats) -> float:
    """2⟨A, WH⟩ − ‖WH‖², summed in double precision."""
    total = 0.0
    for i in range(w.shape[0]):
        for j in range(w.shape[1]):
            total += (2.0 * cross[i, j] - fitted[i, j]) * w[i, j]
    return total
