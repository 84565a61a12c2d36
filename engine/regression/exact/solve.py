"""The normal equation, by the fastest route that keeps its digits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.checks import real_number, whole_number
from engine.errors import InputError
from engine.progress import Progress, silent, stage
from engine.regression.checks import as_flag, as_problem, column_labels, out_of_range
from engine.regression.exact.compensated import Pair
from engine.regression.exact.cross_products import CrossProducts, KnownRows
from engine.regression.exact.dependence import rank_revealing_qr, rounding_noise
from engine.regression.exact.design import Design
from engine.regression.exact.factorisation import Dependence, by_cholesky
from engine.regression.exact.refinement import refine
from engine.regression.exact.result import (
    Fit,
    Solution,
    route_and_reason,
    term_names,
    wide_route_and_reason,
)
from engine.regression.exact.ridge import Regularised, regularise, with_penalty
from engine.regression.exact.wide import WideRows, by_rows, is_wide, ridge_by_qr
from engine.regression.weighting import Weighting

MAX_DEGREE = 20
MAX_TERMS = 4000
MAX_WORK = 1e12  # rows × terms²

_UNREFINED_CONDITION = 100.0  # squared in XᵀX, it costs up to 4 of a double's 16 digits
_FEW_CELLS = 20_000  # refinement costs next to nothing
# Below this size it is also worth the digits of an intercept that is a small difference.
_MANY_CELLS = 1_000_000
_CANCELLATION = 100.0
_EXPONENT_RANGE = 1000  # of two; a double's ends at about 1023

Degree = int | Sequence[int]


@dataclass(frozen=True)
class _Solved:
    answer: Regularised
    squares: float
    inverse: Floats
    dependence: Dependence | Callable[[], Dependence]
    route: str
    reason: str


def normal_equation(
    X: ArrayLike,
    y: ArrayLike,
    intercept: bool = True,
    degree: Degree = 1,
    ridge: float = 0.0,
    names: Sequence[str] | None = None,
    progress: Progress = silent,
    weights: ArrayLike | None = None,
) -> Fit:
    """Minimise Σ weight · (intercept + terms · coefficients − y)² + ridge · ‖coefficients‖².

    The terms are the powers of each feature, without products between features. Where many
    coefficients fit equally well, those of minimum norm are returned. The solver is Cholesky or
    QR, as the condition number allows, with iterative refinement in extra precision.

    Parameters
    ----------
    X
        Shape (rows, features), or (rows,) for one feature. It is neither changed nor kept.
    y
        The target, shape (rows,) or (rows, 1).
    intercept
        Whether to fit a constant term. It is never penalised.
    degree
        The highest power, from 1 to `MAX_DEGREE`: one for all features, or one for each.
    ridge
        The penalty on the coefficients in the data's own units; 0 for none.
    names
        A name for each feature, used in `terms`. `predict` matches a data frame's columns to the
        column names of X or, if X has none, to these.
    progress
        Called with the share done; raising from it stops the work.
    weights
        One for each row, such as 1 / σ². A row of weight zero does not count. The fit keeps them.

    Returns
    -------
    The coefficients, with the rank, the dependent terms and the route taken.

    Raises
    ------
    InputError
        If a value is missing, masked, infinite or not a real number, the shapes disagree, an option
        is invalid, or the model is past the limits of size or range.
    """
    labels = column_labels(X)
    X, y = as_problem(X, y)
    intercept = as_flag(intercept, "The intercept option")
    degrees = _checked_degrees(degree, *X.shape)
    ridge = real_number(ridge, "The ridge penalty", 0, 1e100)
    names = _checked_names(names, X.shape[1])
    weighting = None if weights is None else Weighting.from_weights(weights, len(y))
    model = X, y, labels or names, intercept, degrees
    known: KnownRows
    if is_wide(len(y), degrees):
        known = WideRows.of(*model, weighting)
    else:
        known = CrossProducts.of(*model, stage(progress, 0, 0.3), weighting)
    design = known.design
    exponents = np.log2(design.scale)
    if abs(degrees * exponents[:-1] - exponents[-1]).max() > _EXPONENT_RANGE:
        raise out_of_range()
    lengths = np.sqrt(np.where(known.squares > 0, known.squares, 1.0))
    # The design's weights have a mean of 1, so the penalty is scaled with them.
    penalty = ridge * weighting.sigma * weighting.sigma if weighting else ridge
    solved = _solve(known, X, y, penalty, lengths, progress)
    parameters, squares = solved.answer.parameters, solved.squares
    if not np.isfinite(parameters).all():
        raise out_of_range()

    total = float(known.squares[-1] - design.intercept * known.moments[0] ** 2 / len(y))
    unit = float(design.scale[-1])
    return Fit(
        intercept=float(parameters[0]) if design.intercept else 0.0,
        coefficients=parameters[int(design.intercept) :],
        terms=term_names(design, names),
        route=solved.route,
        reason=solved.reason,
        rows=len(y),
        ridge=ridge,
        mean_squared_error=squares / len(y) * unit * unit,
        r_squared=max(1 - squares / total, 0.0) if total > 0 else None,
        solution=Solution(
            design,
            solved.answer.weights,
            lengths,
            solved.inverse,
            squares,
            total,
            solved.dependence,
        ),
        products=known,
    )


def _solve(
    known: KnownRows, X: Floats, y: Floats, ridge: float, lengths: Floats, progress: Progress
) -> _Solved:
    design, factors = known.design, None
    noise = rounding_noise(design, lengths[:-1], X)
    if isinstance(known, WideRows) and (found := by_rows(known, ridge, noise)):
        words = wide_route_and_reason(design, len(y), ridge)
        no_inverse, later = np.empty((design.size, 0)), partial(known.dependence, noise)
        return _Solved(_as_found(design, found[0]), found[1], no_inverse, later, *words)
    if isinstance(known, CrossProducts) and len(y) >= design.size:
        factors = by_cholesky(known.gram, lengths, noise)
    refined = by_qr = factors is None
    if factors is None:
        factors = rank_revealing_qr(design, X, y, lengths[:-1], noise, stage(progress, 0.3, 0.7))

    if isinstance(known, WideRows) and ridge:
        start, squares = ridge_by_qr(factors, design, ridge)
        answer = _as_found(design, start)
    else:
        penalty, solved = with_penalty(factors, design, ridge)
        start = solved.inverse @ solved.explained
        weights: Pair = start, np.zeros_like(start)
        squares = float(known.squares[-1] - solved.explained @ solved.explained)
        if refined := by_qr or _worth_refining(design, len(y), solved.condition, start):
            last = stage(progress, 0.7, 1)
            weights, squares = refine(design, X, y, solved, penalty, lengths, last)
        squares = max(squares - float(np.sum((penalty @ weights[0]) ** 2)), 0.0)
        pending = 0 if len(penalty) else ridge
        answer = regularise(weights, solved, design, pending, noise, lengths[-1])
        squares += answer.added_squares
    words = route_and_reason(design, len(y), factors, by_qr, refined, ridge, answer.is_minimum_norm)
    return _Solved(answer, squares, factors.inverse, factors.dependence, *words)


def _as_found(design: Design, weights: Floats) -> Regularised:
    pair = weights, np.zeros_like(weights)
    return Regularised(pair, design.parameters(pair))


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
            "The model has {terms:,} terms, and the limit for {rows:,} rows is {limit:,}; "
            "use fewer features or a lower degree.",
            terms=terms,
            rows=rows,
            limit=limit,
        )
    return degrees


def _checked_names(names: Sequence[str] | None, features: int) -> tuple[str, ...] | None:
    if names is None:
        return None
    listed = (names,) if isinstance(names, str) else tuple(names)
    if len(listed) != features:
        raise InputError(f"There are {len(listed)} names for {features} features; give one each.")
    return listed
