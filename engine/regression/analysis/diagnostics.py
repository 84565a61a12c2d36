"""Numbers for judging a fit by eye: its residuals, their Q-Q plot, and its surface."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.checks import real_array
from engine.errors import InputError
from engine.progress import Progress, silent, stage
from engine.regression.analysis.inference import AnyFit
from engine.regression.exact.cross_products import CrossProducts
from engine.regression.local import LocalFit
from engine.regression.sampling import grid, plot_sample
from engine.regression.scaling import standardise

MAX_LOCAL_RESIDUALS = 20_000  # with several features, each costs a weighted fit of its own
_QQ_POINTS = 1000
_QQ_TAIL = 50


@dataclass(frozen=True)
class Residuals:
    """`values` is y − `fitted`, at the indices `rows` of the data."""

    rows: Ints
    fitted: Floats
    values: Floats


@dataclass(frozen=True)
class Surface:
    """`heights[i, j]` is the prediction at `first[j]` and `second[i]`."""

    first: Floats
    second: Floats
    heights: Floats


def residuals(
    fit: AnyFit,
    X: ArrayLike,
    y: ArrayLike,
    limit: int | None = None,
    progress: Progress = silent,
) -> Residuals:
    """Find what a fit misses on its own rows.

    Parameters
    ----------
    fit
        From `normal_equation`, `fit_curve` or `local_fit`.
    X
        The features that it was fitted to, shape (rows, features).
    y
        The target that it was fitted to, shape (rows,).
    limit
        The most rows to use, chosen by `plot_sample`. By default all are used, but only
        `MAX_LOCAL_RESIDUALS` for a local fit of several features.
    progress
        Called with the share done; raising from it stops the work.

    Returns
    -------
    The rows used, in order, with their fitted values and residuals.

    Raises
    ------
    InputError
        If the rows are not the fit's, or the limit is not a positive whole number.
    """
    X, y = fit.products.own_rows(X, y, stage(progress, 0, 0.3))
    if limit is None:
        limit = MAX_LOCAL_RESIDUALS if isinstance(fit, LocalFit) and X.shape[1] > 1 else len(y)
    rows = plot_sample(X, y, limit)
    if len(rows) < len(y):
        X, y = X[rows], y[rows]
    fitted = (
        fit.predict(X, stage(progress, 0.3, 1)) if isinstance(fit, LocalFit) else fit.predict(X)
    )
    return Residuals(rows, fitted, y - fitted)


def qq_points(values: ArrayLike) -> tuple[Floats, Floats]:
    """Compare residuals with a normal distribution.

    Parameters
    ----------
    values
        The residuals, shape (rows,).

    Returns
    -------
    Normal quantiles, and the sorted, standardised residuals that go with them. There are at most
    1,000 pairs, and the 50 at each end are all kept.

    Raises
    ------
    InputError
        If there are no values, or one is not a finite number.
    """
    from scipy.special import ndtri

    values = real_array(values, "The residuals").ravel()
    if not (count := len(values)):
        raise InputError("There are no residuals; give at least one.")
    scaling, _ = standardise(CrossProducts.of(np.empty((count, 0)), values))
    tail = np.arange(min(_QQ_TAIL, count))
    body = np.linspace(0, count - 1, _QQ_POINTS - 2 * _QQ_TAIL).round().astype(int)
    ranks = np.unique(np.concatenate([tail, body, count - 1 - tail]))
    return ndtri((ranks + 0.5) / count), scaling.apply(np.sort(values)[ranks])


def prediction_surface(fit: AnyFit, X: ArrayLike, steps: int = 25) -> Surface:
    """Predict on a grid over two features.

    Parameters
    ----------
    fit
        A fit of two features.
    X
        Any rows, shape (rows, 2). The grid covers their range and a little more.
    steps
        The number of positions along each feature.

    Returns
    -------
    The positions along both features, and the predictions, shape (steps, steps).

    Raises
    ------
    InputError
        If the fit does not have two features, or for what `predict` refuses.
    """
    X = fit.products.new_features(X)
    if X.shape[1] != 2:
        raise InputError(f"A surface takes a fit of two features, not {X.shape[1]}.")
    first, second = (grid(column, steps) for column in X.T)
    mesh = np.stack(np.meshgrid(first, second), axis=-1).reshape(-1, 2)
    return Surface(first, second, fit.predict(mesh).reshape(steps, steps))
