"""The normal equation, by the fastest route that keeps its digits."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.checks import whole_number
from engine.errors import InputError
from engine.progress import Progress, silent, stage
from engine.regression import triangles
from engine.regression.checks import as_problem, out_of_range, require_between, require_finite
from engine.regression.compensated import Pair
from engine.regression.dependence import find_dependence, rounding_noise
from engine.regression.design import Design
from engine.regression.explanation import dependent_terms, route_and_reason, term_names
from engine.regression.factors import Factors, by_cholesky
from engine.regression.fit import Fit, Solution
from engine.regression.refinement import refine
from engine.regression.shrinking import shrink, with_penalty

MAX_DEGREE = 20
MAX_TERMS = 4000
MAX_WORK = 1e12  # rows × terms²

_UNREFINED_CONDITION = 100.0  # squared in XᵀX, it costs up to 4 of a double's 16 digits
_FEW_CELLS = 20_000  # refinement costs next to nothing
# Below this size it is also worth the digits of an intercept that is a small difference.
_MANY_CELLS = 1_000_000
_CANCELLATION = 100.0
_SAFE_SQUARES = 1e200
_EXPONENT_RANGE = 1000  # of two; a double's ends at about 1023

Degree = int | Sequence[int]


def normal_equation(
    X: ArrayLike,
    y: ArrayLike,
    intercept: bool = True,
    degree: Degree = 1,
    ridge: float = 0.0,
    names: Sequence[str] | None = None,
    progress: Progress = silent,
) -> Fit:
    """Minimise ‖intercept + terms · coefficients − y‖² + ridge · ‖coefficients‖².

    X is rows by features. The terms are each feature's powers up to `degree`, which may also be
    given feature by feature. Where many coefficients fit equally well, the shortest are returned.
    """
    X, y = as_problem(X, y)
    degrees = _checked_degrees(degree, *X.shape)
    require_between(ridge, "The ridge penalty", 0, 1e100)
    design, gram = _surveyed_gram(X, y, bool(intercept), degrees, stage(progress, 0, 0.3))
    terms = term_names(design, names)
    lengths = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1.0))
    noise = rounding_noise(design, lengths[:-1], X)

    factors = by_cholesky(gram, lengths, noise) if len(y) >= design.size else None
    by_qr = factors is None
    if factors is None:
        triangle = triangles.by_qr(design, X, y, stage(progress, 0.3, 0.7))
        factors = Factors.of(triangle, find_dependence(triangle, noise, design.intercept))
    penalty, solved = with_penalty(factors, design, ridge)
    start = solved.inverse @ solved.explained
    weights: Pair = start, np.zeros_like(start)
    squares = float(gram[-1, -1] - solved.explained @ solved.explained)
    refined = by_qr or _worth_refining(design, len(y), solved.condition, start)
    if refined:
        weights, squares = refine(design, X, y, solved, penalty, lengths, stage(progress, 0.7, 1))
    squares = max(squares - float(np.sum((penalty @ weights[0]) ** 2)), 0.0)

    shrunk = shrink(weights, solved, design, 0 if len(penalty) else ridge, noise, lengths[-1])
    parameters, squares = shrunk.parameters, squares + shrunk.added_squares
    if not np.isfinite(parameters).all():
        raise out_of_range()

    total = float(gram[-1, -1] - design.intercept * gram[0, -1] ** 2 / len(y))
    route, reason = route_and_reason(
        design, len(y), factors, by_qr, refined, ridge, shrunk.is_shortest
    )
    unit = float(design.scale[-1])
    return Fit(
        intercept=float(parameters[0]) if design.intercept else 0.0,
        coefficients=parameters[int(design.intercept) :],
        terms=terms,
        rank=len(factors.dependence.kept),
        dependent=dependent_terms(factors.dependence, terms, design.intercept),
        route=route,
        reason=reason,
        rows=len(y),
        ridge=float(ridge),
        mean_squared_error=squares / len(y) * unit * unit,
        r_squared=max(1 - squares / total, 0.0) if total > 0 else None,
        solution=Solution(design, shrunk.weights, lengths, factors.inverse, total),
    )


def _surveyed_gram(
    X: Floats, y: Floats, intercept: bool, degrees: Ints, progress: Progress
) -> tuple[Design, Floats]:
    """A design and its Gram matrix. NaN and infinity show there, which spares a pass to check."""
    with np.errstate(all="ignore"):
        design = Design.suited_to(X, y, intercept, degrees)
    gram = design.gram(X, y, progress)
    sizes = np.append(gram.diagonal(), design.scale)
    if not (sizes.min() > 1 / _SAFE_SQUARES and sizes.max() < _SAFE_SQUARES):
        require_finite(X, "X")
        require_finite(y, "y")
        surveyed, design = design, design.rescaled(X, y)
        if (design.scale != surveyed.scale).any():
            gram = design.gram(X, y, progress)
    exponents = np.log2(design.scale)
    if abs(degrees * exponents[:-1] - exponents[-1]).max() > _EXPONENT_RANGE:
        raise out_of_range()
    return design, gram


def _worth_refining(design: Design, rows: int, condition: float, weights: Floats) -> bool:
    cells = rows * design.size
    if cells <= _FEW_CELLS or not design.is_linear or condition > _UNREFINED_CONDITION:
        return True
    intercept = design.in_own_units(weights[:, None])[0, 0] + design.shift[-1]
    return cells <= _MANY_CELLS and bool(abs(intercept) * _CANCELLATION < abs(design.shift[-1]))


def _checked_degrees(degree: Degree, rows: int, features: int) -> Ints:
    if np.shape(degree) not in ((), (features,)):
        raise InputError(f"Give one degree, or one for each of the {features} features.")
    for each in set(np.ravel(degree).tolist()):
        whole_number(each, "The degree", 1, MAX_DEGREE)
    degrees = np.full(features, degree, dtype=np.int64)
    terms = int(degrees.sum())
    if terms > (limit := min(MAX_TERMS, int((MAX_WORK / rows) ** 0.5))):
        raise InputError(
            f"The model has {terms:,} terms, and the limit for {rows:,} rows is {limit:,}; "
            "use fewer features or a lower degree."
        )
    return degrees
