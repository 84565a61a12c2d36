"""One matrix to factorise, and what the loop needs to know about a pair of factors.

Both factors are held with one component a row (Wᵀ and H), so that one code serves either.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats
from engine.kernels.matmul import multiply, pack
from engine.kernels.threads import blocks
from engine.nnls.coordinate import coordinate_descent

# The error found from small products is uncertain by this many roundings of ‖A‖².
_ROUNDINGS = 8
# It is trusted while it is this many times its own uncertainty.
_TRUST = 1000
_BLOCK_ENTRIES = 1 << 18
_REVIVAL_CANDIDATES = 32


@dataclass(frozen=True)
class HalfStep:
    """The least squares problem for one factor while the other is `fixed`."""

    fixed: Floats
    gram: Floats
    cross: Floats

    def stationarity(self, x: Floats) -> float:
        """The squared length of one coordinate sweep from x, in A's units; zero at the minimum."""
        step = coordinate_descent(self.gram, self.cross, x, 1) - x
        return float(np.einsum("ij,ij->i", step, step) @ self.gram.diagonal())


class Subproblem:
    """The data as one factor sees it: data ≈ fixedᵀ x."""

    def __init__(self, data: Floats) -> None:
        self.data = data
        self.panels = pack(data)

    def half_step(self, fixed: Floats) -> HalfStep:
        """The problem for x in Gram form, with the other factor at `fixed`."""
        return HalfStep(fixed, fixed @ fixed.T, multiply(fixed, self.panels, self.data.shape[1]))

    def prepare(
        self, fixed: Floats, x: Floats, rng: np.random.Generator
    ) -> tuple[HalfStep, Floats]:
        """The problem for x, with no dead component, and the x to start from."""
        step = self.half_step(fixed)
        if not step.gram.diagonal().all():
            fixed, x = self._revive(fixed, x, step.gram.diagonal() == 0, rng)
            step = self.half_step(fixed)
        return step, x

    def _revive(
        self, fixed: Floats, x: Floats, dead: Bools, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Point dead components at what is worst explained, with weight zero: WH is unchanged."""
        count, n = int(dead.sum()), x.shape[1]
        columns = rng.choice(n, min(n, count + _REVIVAL_CANDIDATES), replace=False)
        missing = np.maximum(self.data[:, columns].T - x[:, columns].T @ fixed, 0)
        worst = missing[np.argsort(-np.linalg.norm(missing, axis=1))[:count]]
        blank = ~worst.any(axis=1)
        worst[blank] = rng.random(worst[blank].shape)
        fixed, x = fixed.copy(), x.copy()
        fixed[dead] = worst / worst.max(axis=1, keepdims=True) * (fixed.max() or 1)
        x[dead] = 0
        return fixed, x


class Problem:
    """A, packed for both half-steps. `noise` is the rounding error of a squared error."""

    def __init__(self, data: Floats) -> None:
        self.data = data
        self.for_h, self.for_w = Subproblem(data), Subproblem(data.T)
        flat = self.for_h.panels.reshape(-1, self.for_h.panels[0].size)
        self.squared_norm = float(np.vecdot(flat, flat).sum(dtype=np.float64))
        self.eps = float(np.finfo(data.dtype).eps)
        self.noise = _ROUNDINGS * self.eps * self.squared_norm

    def squared_error(self, step: HalfStep, w: Floats) -> float:
        """‖A − WH‖², from the products that the update of W has already made."""
        terms = (2 * step.cross - step.gram @ w).astype(np.float64)
        error = self.squared_norm - float(np.vdot(terms, w))
        return error if error > _TRUST * self.noise else self.exact_squared_error(w, step.fixed)

    def exact_squared_error(self, w: Floats, h: Floats) -> float:
        """‖A − WH‖² from the residual itself, a block of columns at a time."""
        m, n = self.data.shape
        total = 0.0
        for block in blocks(n, max(_BLOCK_ENTRIES // m, 16)):
            residual = w.T @ h[:, block] - self.data[:, block]
            total += float(np.vecdot(residual, residual).sum(dtype=np.float64))
        return total
