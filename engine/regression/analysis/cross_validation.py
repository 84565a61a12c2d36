"""Training error against held-out error, by five-fold cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import whole_number
from engine.data.observations import RegressionData
from engine.errors import InputError
from engine.progress import Progress, silent
from engine.regression.checks import as_problem, require_in_range
from engine.regression.exact.result import Fit
from engine.regression.exact.solve import MAX_DEGREE, Degree, normal_equation
from engine.regression.local import LocalFit, unscored_local_fit
from engine.regression.sampling import random_rows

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
        One that must be reached in any case, as must 2.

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
    return [[min(each, tried) for each in highest] for tried in range(1, top + 1)]


def error_by_degree(
    X: ArrayLike,
    y: ArrayLike,
    degrees: Sequence[Degree],
    intercept: bool = True,
    ridge: float = 0.0,
    progress: Progress = silent,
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

    Returns
    -------
    The training and held-out errors of each model, and the index of the best.

    Raises
    ------
    InputError
        For what `normal_equation` refuses, fewer than three rows, or no degrees.
    """

    def fit(X: Floats, y: Floats, degree: Degree) -> Fit:
        return normal_equation(X, y, intercept, degree, ridge)

    return _cross_validate(fit, *as_problem(X, y), degrees, _POLYNOMIAL_ROWS, progress)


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
    return _cross_validate(unscored_local_fit, *as_problem(X, y), bandwidths, _LOCAL_ROWS, progress)


def _cross_validate(
    fit: Callable[[Floats, Floats, Setting], Fit | LocalFit],
    X: Floats,
    y: Floats,
    settings: Sequence[Setting],
    row_limit: int,
    progress: Progress,
) -> ErrorCurves:
    if len(y) < _FEWEST_ROWS:
        raise InputError(f"Holding rows out takes at least {_FEWEST_ROWS} of them; add rows.")
    if len(settings) == 0:
        raise InputError("There is nothing to compare; give at least one setting.")
    require_in_range(X, "X")  # in all rows, and not only in the sample
    require_in_range(y, "y")
    rows = random_rows(len(y), row_limit)
    X, y, folds = X[rows], y[rows], min(FOLDS, len(rows))
    fold_of = np.random.RandomState(0).permutation(len(y)) % folds
    training, held_out = np.zeros((2, len(settings)))
    for index, setting in enumerate(settings):
        for fold in range(folds):
            progress((index + fold / folds) / len(settings), "Fitting with rows held out")
            seen = fold_of != fold
            squares = (fit(X[seen], y[seen], setting).predict(X) - y) ** 2
            training[index] += squares[seen].sum() / (len(y) * (folds - 1))
            held_out[index] += squares[~seen].sum() / len(y)
    best = int(np.argmax(held_out <= held_out.min() + _TIE * y.var()))
    return ErrorCurves(training, held_out, best, len(y))
