"""Preferring small coefficients, in the data's own units: ridge, and its limit the minimum norm.

For powers of a feature far from zero, such as a year, doubles lose either the fit or the size of
the coefficients, whichever basis is used. But by now the rows are one small triangle, so decimal
arithmetic is affordable. Its answers are weights and θ, or None if they would take too long.
"""

from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.errors import InputError
from engine.regression.exact.compensated import EPSILON, Pair
from engine.regression.exact.dependence import ROUNDINGS, find_dependence, minimum_norm
from engine.regression.exact.design import Design, as_objects
from engine.regression.exact.factorisation import Dependence, Factors, stacked

_MAX_WORK = 150**3  # in decimal arithmetic: parameters × unknowns²
_BASE_DIGITS = 80
_DIGITS_TO_SPARE = 4  # that undoing the shift of the powers may cancel in doubles
_SAFE_SIZE = 1e100
_FAINT_PENALTY = 1e5  # the condition number from which rounding competes with the penalty
# Large weights put rounding error in the fitted values. Either of these is tolerated:
_ERROR_SHARE = 1e-6  # this share of the target's spread,
_ERROR_GROWTH = 1e4  # or this many times the error that there was before


@dataclass(frozen=True)
class Regularised:
    weights: Pair
    parameters: Floats
    is_minimum_norm: bool = True
    added_squares: float = 0.0


def with_penalty(factors: Factors, design: Design, ridge: float) -> tuple[Floats, Factors]:
    """Ridge is least squares with extra rows whose targets are zero: those, and the new factors.

    There are no such rows without a penalty, nor where doubles cannot carry it; see `regularise`.
    """
    unchanged = np.zeros((0, design.size)), factors
    if not ridge or _digits_cancelled(design) > _DIGITS_TO_SPARE:
        return unchanged
    with np.errstate(all="ignore"):
        coefficients = design.in_own_units(np.eye(design.size))[int(design.intercept) :]
        rows = np.sqrt(ridge) * coefficients / design.scale[-1]
    sizes = abs(rows).max(axis=1)
    if not (sizes.max() < _SAFE_SIZE and sizes.min() > 1 / _SAFE_SIZE):
        return unchanged
    both = stacked(factors.triangle, np.pad(rows, ((0, 0), (0, 1))))
    # A penalty that is lost in rounding leaves dependent columns dependent.
    noise = ROUNDINGS * EPSILON * np.linalg.norm(both[:, :-1], axis=0)
    penalised = Factors.of(both, find_dependence(both, noise, design.intercept))
    if penalised.condition > _FAINT_PENALTY and _is_linear(factors.dependence, design):
        # The residual times rounding moves the answer along dependent columns. Of all answers with
        # its fitted values, ridge's has the minimum norm, so taking that undoes the move.
        penalised = replace(penalised, dependence=factors.dependence)
    return rows, penalised


def regularise(
    weights: Pair, factors: Factors, design: Design, ridge: float, noise: Floats, spread: float
) -> Regularised:
    """Apply a `ridge` that `factors` do not hold yet, or else take the minimum-norm answer."""
    if ridge:
        answer = _decimal_ridge(factors, design, weights, ridge)
    elif not len(factors.dependence.redundant):
        return Regularised(weights, design.parameters(weights))
    elif _is_linear(factors.dependence, design):
        moved = minimum_norm(weights[0], factors.dependence, design)
        answer = moved, design.parameters((moved, np.where(moved == weights[0], weights[1], 0.0)))
    else:
        answer = _decimal_minimum_norm(factors.dependence, design, weights)

    tolerated = max(_ERROR_SHARE * spread, _ERROR_GROWTH * float(noise @ abs(weights[0])))
    if answer is not None and noise @ abs(answer[0]) <= tolerated:
        change = factors.triangle[:, :-1] @ (answer[0] - weights[0])
        added = float(change @ change) if ridge else 0.0
        return Regularised((answer[0], np.zeros(design.size)), answer[1], added_squares=added)
    if ridge:
        raise InputError(
            "Ridge cannot be solved accurately on terms of such different sizes; "
            "lower the degree, or centre and scale the features."
        )
    is_penalised = bool(weights[0][factors.dependence.redundant].any())
    return Regularised(weights, design.parameters(weights), is_minimum_norm=is_penalised)


def _is_linear(dependence: Dependence, design: Design) -> bool:
    """Whether there is a dependence, and all of it among features that have no higher powers."""
    used = dependence.kept[dependence.combinations.any(axis=1)]
    terms = np.append(used, dependence.redundant) - design.intercept
    features = design.present.nonzero()[1][terms[terms >= 0]]
    return bool(len(dependence.redundant) and (design.degrees[features] == 1).all())


def _digits_cancelled(design: Design) -> float:
    """By undoing the shift of the powers."""
    offsets = abs(design.shift / design.scale)[:-1]
    return float((design.degrees * np.log10(1 + offsets) * (design.degrees > 1)).max())


def _decimal_ridge(
    factors: Factors, design: Design, unpenalised: Pair, ridge: float
) -> Pair | None:
    if design.size**3 > _MAX_WORK:
        return None
    dependence = factors.dependence
    with localcontext(prec=_digits(design) + int(abs(np.log10(ridge)))):
        data = as_objects(factors.triangle[:, :-1], Decimal)
        combinations = as_objects(dependence.combinations, Decimal)
        data[:, dependence.redundant] = data[:, dependence.kept] @ combinations
        penalty = _coefficients(design, as_objects(np.eye(design.size), Decimal))
        gram = data.T @ data
        moments = gram @ as_objects(np.array(unpenalised), Decimal).sum(axis=0)
        return _answer(design, _solve(gram + Decimal(float(ridge)) * penalty.T @ penalty, moments))


def _decimal_minimum_norm(dependence: Dependence, design: Design, basic: Pair) -> Pair | None:
    """Move the weights `basic` only in directions that leave the fitted values as they are."""
    count = len(dependence.redundant)
    if design.size * count**2 > _MAX_WORK:
        return None
    directions = np.zeros((design.size, count))
    directions[dependence.kept] = -dependence.combinations
    directions[dependence.redundant] = np.eye(count)
    with localcontext(prec=_digits(design)):
        free, weights = as_objects(directions, Decimal), as_objects(np.array(basic), Decimal).sum(0)
        own = _coefficients(design, np.column_stack([free, weights]))
        products = own[:, :-1].T @ own
        return _answer(design, weights - free @ _solve(products[:, :-1], products[:, -1]))


def _digits(design: Design) -> int:
    units = abs(design.degrees * np.log10(design.scale[:-1])).max()
    return int(_BASE_DIGITS + 4 * (_digits_cancelled(design) + units))


def _coefficients(design: Design, weights: NDArray[Any]) -> NDArray[Any]:
    """In the features' own units and the target's working unit."""
    unit: Any = Decimal(design.scale[-1])
    scaled: NDArray[Any] = design.in_own_units(weights)[int(design.intercept) :] / unit
    return scaled


def _solve(matrix: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
    """Gauss–Jordan elimination. The matrix is positive definite, so it needs no pivoting."""
    system = np.column_stack([matrix, values])
    for row in range(len(system)):
        pivot = system[row, row:] / system[row, row]
        system[:, row:] -= np.outer(system[:, row], pivot)
        system[row, row:] = pivot
    return system[:, -1]


def _answer(design: Design, weights: NDArray[Any]) -> Pair:
    theta = design.in_own_units(weights[:, None])[:, 0]
    theta[0] += Decimal(design.shift[-1])
    return weights.astype(np.float64), theta.astype(np.float64)
