"""Finding columns that repeat others, and choosing the minimum-norm answer among the many."""

from functools import partial

import numpy as np

from engine.arrays import Floats, Ints
from engine.progress import Progress, stage
from engine.regression.exact.compensated import EPSILON
from engine.regression.exact.design import Design
from engine.regression.exact.factorisation import (
    Dependence,
    Factors,
    by_qr,
    stacked,
    triangular_inverse,
)

# Covers the rounding within one triangle, and numbers that a spreadsheet saved to 15 digits.
ROUNDINGS = 32
_PREFERENCE = 100.0  # how strongly pivoting prefers the first column to the last


def rounding_noise(design: Design, lengths: Floats, X: Floats) -> Floats:
    """How much of each column may be nothing but rounding.

    Values were rounded before they were shifted, so degrees Celsius and Kelvin differ by the
    rounding of 273. That cannot make one feature's own powers look dependent.
    """
    powers, features = np.nonzero(design.present)
    precision = max(float(np.finfo(X.dtype).eps), EPSILON) if X.dtype.kind == "f" else EPSILON
    terms = lengths[int(design.intercept) :]
    offset = abs(design.shift / design.scale)[features] * np.sqrt(len(X)) * design.intercept
    stored = precision / 2 * (1 + offset / terms[features]) * (powers + 1)
    relative = ROUNDINGS * EPSILON + stored * ((powers == 0) | (X.shape[1] > 1))
    return np.append(lengths[: int(design.intercept)] * EPSILON, terms * relative)


def rank_revealing_qr(
    design: Design, X: Floats, y: Floats, lengths: Floats, noise: Floats, progress: Progress
) -> Factors:
    """Factorise the design, and find the columns that are dependent to within `noise`.

    QR's own rounding grows with the rows and can exceed `noise` many times over, so a column that
    is dependent to within that rounding is only a candidate. Where this leaves doubt, the
    candidates' combinations are subtracted row by row, which sums nothing over the rows, and the
    small remainders are factorised. Their rounding is small in proportion, however many rows.
    """
    triangle = by_qr(design, X, y, stage(progress, 0, 0.6))
    bound = noise + design.summation_error(len(y)) * lengths
    dependence = find_dependence(triangle, bound, design.intercept)
    if not _holds(dependence, triangle, noise):
        subtract = partial(_add_combinations, dependence, -1)
        remainders = by_qr(design, X, y, stage(progress, 0.6, 1), subtract)
        triangle = stacked(_add_combinations(dependence, 1, remainders))
        dependence = find_dependence(triangle, noise, design.intercept)
    return Factors.of(triangle, dependence)


def find_dependence(triangle: Floats, noise: Floats, intercept: bool) -> Dependence:
    """Columns are dependent if some combination of them is no larger than its own noise."""
    size, first = len(noise), int(intercept)
    if _leading_rank(triangle[:size, :size] / noise) == size:
        return Dependence.none(size)
    from scipy.linalg import qr

    # Past the intercept's row and column lies the triangle of the centred terms.
    centred = triangle[first:, first:size] / noise[first:]
    order: Ints = np.arange(size - first)
    rank, combinations = 0, np.zeros((0, size - first))
    if len(centred):
        preference = _PREFERENCE ** -np.linspace(0, 1, size - first)
        pivoted, order = qr(centred * preference, mode="r", pivoting=True)
        pivoted /= preference[order]
        rank = _leading_rank(pivoted)
        inverse = triangular_inverse(pivoted[:rank, :rank])
        combinations = inverse @ pivoted[:rank, rank:]
        _drop_noise(combinations, pivoted[:rank, :rank], inverse)
    kept, redundant = order[:rank] + first, order[rank:] + first
    combinations *= noise[redundant] / noise[kept, None]
    if intercept:
        constant = (triangle[0, redundant] - triangle[0, kept] @ combinations) / triangle[0, 0]
        kept, combinations = np.append(0, kept), np.vstack([constant, combinations])
    return Dependence(kept, redundant, combinations)


def minimum_norm(weights: Floats, dependence: Dependence, design: Design) -> Floats:
    """Weights with the same fit and the least slopes, for a dependence that involves no powers."""
    first = int(design.intercept)
    kept, redundant, combinations = dependence.kept, dependence.redundant, dependence.combinations
    result = np.zeros_like(weights)
    result[kept] = weights[kept] + combinations @ weights[redundant]
    # With far more features than rows the free directions are many, and the constraints few.
    involved = first + np.flatnonzero(combinations[first:].any(axis=1))
    if len(involved):
        columns = np.append(kept[involved], redundant)
        units = design.scale[columns - first]
        units = units / units.max()
        constraints = np.hstack([np.eye(len(involved)), combinations[involved]]) * units
        result[columns] = least_norm(constraints, result[kept[involved]]) * units
        result[:first] -= combinations[:first] @ result[redundant]
    return result


def _holds(dependence: Dependence, triangle: Floats, noise: Floats) -> bool:
    """Whether each redundant column differs from its combination by no more than their noise."""
    kept, redundant, combinations = dependence.kept, dependence.redundant, dependence.combinations
    remainders = triangle[:, redundant] - triangle[:, kept] @ combinations
    allowed = np.hypot(noise[redundant], np.linalg.norm(noise[kept, None] * combinations, axis=0))
    return bool((np.linalg.norm(remainders, axis=0) <= allowed).all())


def _add_combinations(dependence: Dependence, sign: int, matrix: Floats) -> Floats:
    """Add its combination to each redundant column of `matrix`, or subtract it, in place."""
    matrix[:, dependence.redundant] += matrix[:, dependence.kept] @ (sign * dependence.combinations)
    return matrix


def _drop_noise(combinations: Floats, triangle: Floats, inverse: Floats) -> None:
    """Clear the shares that noise explains; in a column of tiny units they would seem large."""
    noise = np.hypot.reduce(combinations, axis=0, initial=1)
    doubtful = combinations * (abs(combinations) < np.outer(np.linalg.norm(inverse, axis=1), noise))
    combinations -= doubtful * (np.linalg.norm(triangle @ doubtful, axis=0) <= noise)


def least_norm(constraints: Floats, values: Floats) -> Floats:
    from scipy.linalg import qr, solve_triangular

    # Sorted and pivoted, Householder QR stays accurate for unknowns of very different sizes.
    by_size = np.argsort(-abs(constraints).max(axis=0), kind="stable")
    basis, triangle, order = qr(constraints.T[by_size], mode="economic", pivoting=True)
    solution = np.empty(len(by_size))
    solution[by_size] = basis @ solve_triangular(triangle, values[order], trans="T")
    return solution


def _leading_rank(triangle: Floats) -> int:
    """How many leading columns stand clear of a noise of 1 in each."""
    count = int(np.logical_and.accumulate(abs(triangle.diagonal()) > 1).sum())
    with np.errstate(all="ignore"):
        clear = np.linalg.norm(triangular_inverse(triangle[:count, :count]), axis=0) < 1
    return int(np.logical_and.accumulate(clear).sum())
