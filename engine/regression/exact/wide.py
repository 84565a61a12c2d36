"""Many more features than rows: work with the rows' products XXᵀ, and never form XᵀX.

The coefficients of least norm, and those of ridge, are a combination Xᵀα of the rows, where
(XXᵀ + ridge · I) α = y.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints
from engine.progress import Progress
from engine.regression.checks import Labels, require_in_range
from engine.regression.exact.cross_products import SAFE_SQUARES, KnownRows
from engine.regression.exact.dependence import find_dependence, least_norm
from engine.regression.exact.design import Design
from engine.regression.exact.factorisation import Dependence, Factors, stacked, triangular_inverse
from engine.regression.weighting import Weighting

_FEW_FEATURES = 64  # XᵀX costs next to nothing, and its route refines in extra precision
_CONDITION = 1e11  # of XXᵀ: each pass of refinement then gains five digits or more
_PASSES = 3


def is_wide(rows: int, degrees: Ints) -> bool:
    return len(degrees) > max(rows, _FEW_FEATURES) and degrees.max() == 1


@dataclass(frozen=True)
class WideRows(KnownRows):
    """`block` is the design's B = [1, terms, target], which is smaller than BᵀB."""

    block: Floats

    @classmethod
    def of(
        cls,
        X: Floats,
        y: Floats,
        labels: Labels | None,
        intercept: bool,
        degrees: Ints,
        weighting: Weighting | None,
    ) -> Self:
        with np.errstate(all="ignore"):
            design = Design.suited_to(X, y, intercept, degrees, weighting)
            block = design.block(X, y, design.roots(slice(None)))
            squares = np.einsum("ij,ij->j", block, block)
        if not np.append(squares, design.scale).max() < SAFE_SQUARES:
            require_in_range(X, "X")
            require_in_range(y, "y")
        return cls(design, len(y), labels, squares, block[:, -1] @ block, block)

    def dependence(self, noise: Floats) -> Dependence:
        return find_dependence(stacked(self.block), noise, self.design.intercept)

    def _are_same(self, X: Floats, y: Floats, columns: slice, progress: Progress) -> bool:
        with np.errstate(all="ignore"):
            given = self.design.block(X, y, self.design.roots(slice(None)))
        # Adding zero makes −0 and 0 the same bytes.
        ours, theirs = (sorted(map(bytes, each[:, columns] + 0.0)) for each in (self.block, given))
        return ours == theirs


def by_row_cholesky(known: WideRows, ridge: float, noise: Floats) -> tuple[Floats, float] | None:
    """The weights and their residual squares, or None where squaring the rows loses too much."""
    design, first = known.design, int(known.design.intercept)
    if (design.scale[:-1] != 1).any():
        return None
    terms, target = known.block[:, first:-1], known.block[:, -1]
    constant = known.block[:, :first] / np.sqrt(known.squares[:first])

    def centred(values: Floats) -> Floats:
        return values - constant @ (constant.T @ values)

    products = centred(centred(terms @ terms.T).T)
    # Centring leaves the constant's direction empty. Filling it changes no answer.
    products += products.trace() / len(target) * (constant @ constant.T)
    products[np.diag_indices_from(products)] += ridge
    try:
        with np.errstate(all="ignore"):
            inverse = triangular_inverse(np.linalg.cholesky(products).T)
            floor = max(np.linalg.norm(products) / _CONDITION, noise @ noise * _CONDITION**0.5)
            if not np.vdot(inverse, inverse) * floor < 1:
                return None
    except np.linalg.LinAlgError:
        return None
    shares, slopes, missed = np.zeros(len(target)), np.zeros(terms.shape[1]), target
    for _ in range(_PASSES):
        step = centred(inverse @ (centred(missed - ridge * shares) @ inverse))
        shares, slopes = shares + step, slopes + step @ terms
        missed = target - terms @ slopes
    level = missed @ constant / np.sqrt(known.squares[:first])
    return np.append(level, slopes), float(np.sum((ridge * shares) ** 2))


def ridge_by_qr(factors: Factors, design: Design, ridge: float) -> tuple[Floats, float]:
    """Ridge is the answer of least norm once each row has a feature of its own, of size √ridge.

    Returns the weights and their residual squares.
    """
    first, triangle = int(design.intercept), factors.triangle
    # The independent combinations of the rows, with the constant's first.
    rows = (triangle[:, :-1] @ factors.inverse).T @ triangle
    units = design.scale[:-1]
    weights = np.zeros(design.size)
    if len(rows) > first:
        own = np.sqrt(ridge) * np.eye(len(rows) - first)
        constraints = np.hstack([rows[first:, first:-1] * units, own])
        weights[first:] = least_norm(constraints, rows[first:, -1])[: len(units)] * units
    if first:
        weights[0] = (rows[0, -1] - rows[0, :-1] @ weights) / rows[0, 0]
    return weights, float(np.sum((triangle[:, -1] - triangle[:, :-1] @ weights) ** 2))
