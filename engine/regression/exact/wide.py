"""Many more features than rows: work with the rows' products XXᵀ, and never form XᵀX.

The coefficients of least norm, and those of ridge, are a combination Xᵀα of the rows, where
(XXᵀ + ridge · I) α = y.
"""

from contextlib import suppress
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
_QR_CONDITION = 1e9  # of X
_CLEAR = 1000.0  # times the columns' rounding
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


def by_rows(known: WideRows, ridge: float, noise: Floats) -> tuple[Floats, float] | None:
    """The weights and their residual squares, or None if the rows are nearly dependent."""
    design, first = known.design, int(known.design.intercept)
    if (design.scale[:-1] != 1).any():
        return None
    terms, target = known.block[:, first:-1], known.block[:, -1]
    constant = known.block[:, :first] / np.sqrt(known.squares[:first])

    def centred(values: Floats) -> Floats:
        return values - constant @ (constant.T @ values)

    inverse = _by_cholesky(centred(centred(terms @ terms.T).T), constant, ridge, noise[first:])
    if inverse is None:
        inverse = _by_singular_values(centred(terms), constant, ridge, noise[first:])
    if inverse is None:
        return None
    shares, slopes, missed = np.zeros(len(target)), np.zeros(terms.shape[1]), target
    for _ in range(_PASSES):
        step = centred(inverse @ (centred(missed - ridge * shares) @ inverse))
        shares, slopes = shares + step, slopes + step @ terms
        missed = target - terms @ slopes
    level = missed @ constant / np.sqrt(known.squares[:first])
    return np.append(level, slopes), float(np.sum(centred(missed) ** 2))


def _by_cholesky(products: Floats, constant: Floats, ridge: float, noise: Floats) -> Floats | None:
    """F with FFᵀ = (XXᵀ + ridge · I)⁻¹, or None where squaring the rows loses too much."""
    # Centring leaves the constant's direction empty. Filling it changes no answer.
    products += products.trace() / len(products) * (constant @ constant.T)
    products[np.diag_indices_from(products)] += ridge
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        inverse = triangular_inverse(np.linalg.cholesky(products).T)
        floor = max(np.linalg.norm(products) / _CONDITION, noise @ noise * _CLEAR**2)
        if np.vdot(inverse, inverse) * floor < 1:
            return inverse
    return None


def _by_singular_values(
    terms: Floats, constant: Floats, ridge: float, noise: Floats
) -> Floats | None:
    """The same without squaring, leaving out the combinations of rows that are only rounding."""
    filling = np.linalg.norm(terms) / np.sqrt(len(terms)) * constant.T
    _, values, directions = np.linalg.svd(stacked(terms.T, filling))
    clear = values > max(values[0] / _QR_CONDITION, _CLEAR * np.linalg.norm(noise))
    # Column by column, or one in tiny units would pass for the others' rounding.
    if (abs(directions[~clear] @ terms) > noise).any():
        return None
    return np.asarray(directions[clear].T / np.sqrt(values[clear] ** 2 + ridge))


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
