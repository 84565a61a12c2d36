"""Views of a descent, in the data's own units: its path over the loss, and its moving line."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import whole_number
from engine.regression.descent.solve import Descent
from engine.regression.sampling import grid, plot_sample
from engine.stopping import StopReason

_LEVELS = 9
_LEVEL_RATIO = 1.6  # between the sizes of neighbouring ellipses
_POINTS = 120
_MARGIN = 0.35
_DIVERGENCE_SHOWN = 10  # a diverging path is followed until its loss is this many times the first


@dataclass(frozen=True)
class Contours:
    """Ellipses of equal loss about the exact solution, largest first.

    `pair` indexes θ. With more than two parameters, the others are held at their exact values.
    `window` is the range of each of the two that shows the path.
    """

    pair: tuple[int, int]
    exact: Floats
    losses: Floats
    ellipses: Floats  # level, parameter, point
    window: Floats


def loss_contours(run: Descent, pair: tuple[int, int] | None = None) -> Contours:
    """Find ellipses of equal loss around a descent's path.

    Parameters
    ----------
    run
        From `gradient_descent`.
    pair
        The two entries of θ to draw over. By default they are the intercept and the slope or, with
        several features, the two slopes that have farthest to go.

    Returns
    -------
    The ellipses, and a window that shows the path.
    """
    landscape, scaling, exact = run.landscape, run.landscape.scaling, _limit_point(run)
    # The root of the loss's quadratic form, moved from descent's weights to θ.
    root = landscape.root * np.append(1, scaling.spread)
    root += np.outer(landscape.root[:, 0], np.append(0, scaling.centre))
    sizes = np.hypot.reduce(abs(root), axis=0)
    sizes[sizes == 0] = 1
    distances = abs(run.path[0] - exact)[1:] * landscape.exact.solution.lengths[1:-1]
    farthest = np.argsort(-distances, kind="stable")[:2] + 1
    pair = pair or ((0, 1) if len(exact) == 2 else (int(farthest.min()), int(farthest.max())))
    chosen = [whole_number(index, "An entry of θ", 0, len(exact) - 1) for index in pair]
    plane = np.vstack([root[:, chosen] / sizes[chosen], np.zeros(2)])
    _, singular_values, directions = np.linalg.svd(plane, full_matrices=False)

    in_view = run.path_excess <= _DIVERGENCE_SHOWN * run.path_excess[0]
    in_view[:2] = True
    offsets = np.vstack([(run.path[in_view] - exact)[:, chosen], np.zeros(2)]) * sizes[chosen]
    low, high = offsets.min(axis=0), offsets.max(axis=0)
    # A path along one axis still gets some width on the other.
    extent = np.maximum(high - low, (high - low).max() / 8) if (high > low).any() else np.ones(2)
    window = np.column_stack([low - _MARGIN * extent, high + _MARGIN * extent])
    corners = np.stack(np.meshgrid(*window)).reshape(2, -1)
    radii = np.linalg.norm(plane @ corners, axis=0).max() / _LEVEL_RATIO ** np.arange(_LEVELS)

    # A level valley has endless ellipses; far longer than the window, they look the same.
    axes = radii[:, None] / np.maximum(singular_values, singular_values[0] * 1e-9)
    axes = np.minimum(axes, 8 * np.linalg.norm(corners, axis=0).max())
    angles = np.linspace(0, 2 * np.pi, _POINTS + 1)
    circle = np.array([np.cos(angles), np.sin(angles)])
    ellipses = directions.T @ (axes[:, :, None] * circle)
    middle, unit = exact[chosen, None], sizes[chosen, None]
    losses = landscape.exact.mean_squared_error + radii**2
    return Contours(pair, exact[chosen], losses, middle + ellipses / unit, middle + window / unit)


@dataclass(frozen=True)
class MovingLine:
    """One feature against the target, from which the other features' exact effects are taken out.

    Lines are given by their heights at `ends`, with the other features at their means.
    """

    x: Floats
    y: Floats
    ends: Floats
    exact: Floats
    path: Floats


def moving_line(
    run: Descent, X: ArrayLike, y: ArrayLike, feature: int = 0, limit: int = 600
) -> MovingLine:
    """Follow the fitted line of one feature through a descent.

    Parameters
    ----------
    run
        From `gradient_descent`.
    X
        All the features that it ran on, shape (rows, features).
    y
        Its target, shape (rows,).
    feature
        The index of the column to draw along.
    limit
        The most rows to return as points; they are chosen by `plot_sample`.

    Returns
    -------
    The points, the exact line, and the line after each of `run.path_steps`.

    Raises
    ------
    InputError
        If the rows are not the run's, or there is no such feature.
    """
    X, y = run.landscape.exact.products.own_rows(X, y)
    whole_number(feature, "The feature", 0, X.shape[1] - 1)
    rows = plot_sample(X, y, limit)
    X, y = X[rows], y[rows]
    exact, means = _limit_point(run), X.mean(axis=0, dtype=np.float64)
    others = np.arange(X.shape[1]) != feature
    ends = grid(X[:, feature], 2)
    at_ends = np.column_stack([np.ones(2), np.where(others, means, ends[:, None])])
    adjusted = y - (X - means) @ (exact[1:] * others)
    return MovingLine(X[:, feature], adjusted, ends, at_ends @ exact, run.path @ at_ends.T)


def _limit_point(run: Descent) -> Floats:
    """The exact θ. Dependent columns allow many, and descent reaches the one nearest its start."""
    landscape = run.landscape
    if not landscape.exact.dependent:
        return landscape.exact.parameters
    theta = run.path[0 if run.stop_reason is StopReason.DIVERGED else -1]
    weights = landscape.as_weights(theta)
    correction = np.linalg.lstsq(landscape.root, landscape.root @ (landscape.optimum - weights))[0]
    destination: Floats = landscape.in_own_units((weights + correction)[None])[0]
    return destination
