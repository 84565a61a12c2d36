"""Training error against held-out error, by five-fold cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.checks import whole_number
from engine.data.observations import RegressionData
from engine.errors import InputError
from engine.messages import message
from engine.progress import Progress, silent
from engine.regression.checks import as_problem, require_in_range
from engine.regression.exact.result import Fit
from engine.regression.exact.solve import MAX_DEGREE, Degree, normal_equation
from engine.regression.local import LocalFit, unscored_local_fit
from engine.regression.sampling import random_rows
from engine.regression.weighting import Weighting

Setting = TypeVar("Setting")

FOLDS = 5
_FEWEST_ROWS = 3
_POLYNOMIAL_ROWS = 5000
_LOCAL_ROWS = 1500
_USUAL_DEGREES = 12
_USUAL_TERMS = 100  # past this, trying degrees that were not asked for takes too long
_TIE = 1e-12  # errors closer than this share of the target's variance differ only by rounding


@dataclass(frozen=True)
class ErrorCurves:
    """Mean squared errors, one a setting. `best` indexes the first with the least held out."""

    training: Floats
    held_out: Floats
    best: int
    rows_used: int


def degrees_to_try(data: RegressionData, degree: int = 1) -> list[list[int]]:
    """Choose the polynomials that `error_by_degree` should compare.

    They go up to degree 12, as far as that keeps to 100 terms and to two terms for three rows.

    Parameters
    ----------
    data
        The rows to be fitted. Its 0/1 columns stay at degree 1.
    degree
        One to go on to, as far as the rows of a fold can determine its terms. A model of up to
        20 terms is always reached.

    Returns
    -------
    For degree 1, 2 and so on, the degree of each feature.

    Raises
    ------
    InputError
        If the degree is out of range.
    """
    whole_number(degree, "The degree", 1, MAX_DEGREE)
    terms = min(_USUAL_TERMS, 2 * len(data.y) // 3)
    top = max(degree, min(_USUAL_DEGREES, terms // data.X.shape[1]), 2)
    highest = data.degrees(top)
    models = [[min(each, tried) for each in highest] for tried in range(1, top + 1)]
    supported = max(min(len(data.y), _POLYNOMIAL_ROWS) * (FOLDS - 1) // FOLDS - 1, MAX_DEGREE)
    return models[:1] + [model for model in models[1:] if sum(model) <= supported]


def error_by_degree(
    X: ArrayLike,
    y: ArrayLike,
    degrees: Sequence[Degree],
    intercept: bool = True,
    ridge: float = 0.0,
    progress: Progress = silent,
    weights: ArrayLike | None = None,
) -> ErrorCurves:
    """Cross-validate polynomial fits in five folds, on up to 5,000 rows.

    Parameters
    ----------
    X
        Shape (rows, features), or (rows,) for one feature.
    y
        The target, shape (rows,).
    degrees
        The models to compare, each a `degree` of `normal_equation`.
    intercept
        Whether each has a constant term.
    ridge
        The penalty of each.
    progress
        Called with the share done; raising from it stops the work.
    weights
        One for each row. They weight both the fits and their errors.

    Returns
    -------
    The training and held-out errors of each model, and the index of the best.

    Raises
    ------
    InputError
        For what `normal_equation` refuses, fewer than three rows, or no degrees.
    """

    X, y = as_problem(X, y)
    weighting = None if weights is None else Weighting.from_weights(weights, len(y))
    given = None if weights is None else np.broadcast_to(np.ravel(weights), len(y))

    def fit(rows: Ints, degree: Degree) -> Fit:
        own = None if given is None else given[rows]
        return normal_equation(X[rows], y[rows], intercept, degree, ridge, weights=own)

    return _cross_validate(fit, X, y, degrees, _POLYNOMIAL_ROWS, progress, weighting)


def error_by_bandwidth(
    X: ArrayLike, y: ArrayLike, bandwidths: Sequence[float], progress: Progress = silent
) -> ErrorCurves:
    """Cross-validate locally weighted fits in five folds, on up to 1,500 rows.

    Parameters
    ----------
    X
        Shape (rows, features), or (rows,) for one feature.
    y
        The target, shape (rows,).
    bandwidths
        The ones to compare, in standard deviations of the features.
    progress
        Called with the share done; raising from it stops the work.

    Returns
    -------
    The training and held-out errors of each bandwidth, and the index of the best.

    Raises
    ------
    InputError
        For what `local_fit` refuses, fewer than three rows, or no bandwidths.
    """
    X, y = as_problem(X, y)

    def fit(rows: Ints, bandwidth: float) -> LocalFit:
        return unscored_local_fit(X[rows], y[rows], bandwidth)

    return _cross_validate(fit, X, y, bandwidths, _LOCAL_ROWS, progress)


def _cross_validate(
    fit: Callable[[Ints, Setting], Fit | LocalFit],
    X: Floats,
    y: Floats,
    settings: Sequence[Setting],
    row_limit: int,
    progress: Progress,
    weighting: Weighting | None = None,
) -> ErrorCurves:
    if len(y) < _FEWEST_ROWS:
        raise InputError(
            "Holding rows out takes at least {fewest} of them; add rows.", fewest=_FEWEST_ROWS
        )
    if len(settings) == 0:
        raise InputError("There is nothing to compare; give at least one setting.")
    require_in_range(X, "X")  # in all rows, and not only in the sample
    require_in_range(y, "y")
    rows = random_rows(len(y), row_limit)
    X, y, folds = X[rows], y[rows], min(FOLDS, len(rows))
    shares = weighting.roots[rows] ** 2 if weighting else 1.0
    fold_of = np.random.RandomState(0).permutation(len(y)) % folds
    training, held_out = np.zeros((2, len(settings)))
    for index, setting in enumerate(settings):
        for fold in range(folds):
            progress((index + fold / folds) / len(settings), message("Fitting with rows held out"))
            seen = fold_of != fold
            squares = shares * (fit(rows[seen], setting).predict(X) - y) ** 2
            training[index] += squares[seen].sum() / (len(y) * (folds - 1))
            held_out[index] += squares[~seen].sum() / len(y)
    best = int(np.argmax(held_out <= held_out.min() + _TIE * y.var()))
    return ErrorCurves(training, held_out, best, len(y))
