"""Locally weighted regression: at each point, the line that fits its neighbours best."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import real_number
from engine.errors import InputError
from engine.kernels.threads import blocks
from engine.messages import message
from engine.progress import Progress, silent
from engine.regression.checks import Labels, as_problem, column_labels
from engine.regression.exact.cross_products import CrossProducts
from engine.regression.sampling import random_rows
from engine.regression.scaling import Scaling, standardise

MAX_LOCAL_FEATURES = 30
MAX_LOCAL_ROWS = 5000
# Where the weights rest on one point the slope is undetermined; this makes it zero.
SLOPE_DAMPING = 1e-9
_SCORED_ROWS = 2000
_MAX_WORK = 3e11  # predictions × rows × moments
_CELLS_A_BANDWIDTH = 32
_BLOCK_WEIGHTS = 2**18
_FARTHEST = 1e100


@dataclass(frozen=True)
class LocalFit:
    """The result of `local_fit`.

    Attributes
    ----------
    bandwidth
        The width of the weights, in standard deviations of the features.
    rows
        The number of rows given; `rows_used` is less if a sample had to do.
    mean_squared_error
        On up to 2,000 of the rows.
    r_squared
        On the same rows; None for a target that does not vary.
    """

    bandwidth: float
    rows: int
    rows_used: int
    mean_squared_error: float
    r_squared: float | None
    products: CrossProducts = field(repr=False)
    scaling: Scaling = field(repr=False)  # of the features and then the target
    anchors: Floats = field(repr=False)  # where weights are taken: rows, or narrow cells of rows
    moments: Floats = field(repr=False)  # each anchor's sum of [1, x]ᵀ[1, x, y]

    @property
    def rmse(self) -> float:
        """The root of the mean squared error, in the target's units."""
        return float(np.sqrt(self.mean_squared_error))

    def predict(self, X: ArrayLike, progress: Progress = silent) -> Floats:
        """Fit a weighted line at each row of X, and evaluate it there.

        Parameters
        ----------
        X
            Shape (rows, features), matched by name as in `Fit.predict`.
        progress
            Called with the share done; raising from it stops the work.

        Returns
        -------
        The predictions, shape (rows,).

        Raises
        ------
        InputError
            If a feature is absent, not finite or extremely far from the data, or there are too many
            rows to predict at once.
        """
        points = self.scaling[:-1].apply(self.products.new_features(X))
        if abs(points).max(initial=0) > _FARTHEST:
            raise InputError("That is too far from the data to predict; stay nearer to it.")
        if points.shape[1] == 1 and len(points) > MAX_LOCAL_ROWS:
            width = self.bandwidth / _CELLS_A_BANDWIDTH
            cells = np.unique(np.floor(points / width))
            edges = np.union1d(cells, cells + 1) * width
            values: Floats = np.interp(points[:, 0], edges, self._at(edges[:, None], progress))
        else:
            values = self._at(points, progress)
        return self.scaling[-1].undo(values)

    def _at(self, points: Floats, progress: Progress) -> Floats:
        if len(points) > (limit := int(_MAX_WORK / max(self.moments.size, 60 * len(self.anchors)))):
            raise InputError(
                "This local fit predicts up to {limit:,} rows at once; give fewer.", limit=limit
            )
        values = np.empty(len(points))
        halved_squares = (self.anchors**2).sum(axis=1) / 2
        flat = self.moments.reshape(len(self.anchors), -1)
        damping = SLOPE_DAMPING * np.eye(points.shape[1])
        for rows in blocks(len(points), max(_BLOCK_WEIGHTS // len(self.anchors), 1)):
            progress(rows.start / len(points), message("Fitting a line at each point"))
            # Relative to the nearest anchor, so that the weights never all vanish.
            weights = points[rows] @ self.anchors.T - halved_squares
            weights -= weights.max(axis=1, keepdims=True)
            weights /= self.bandwidth**2
            np.exp(np.maximum(weights, -100, out=weights), out=weights)  # denormals are slow
            sums = (weights @ flat).reshape(-1, *self.moments.shape[1:])
            sums /= sums[:, :1, :1]
            means = sums[:, 0, 1:]
            scatter = sums[:, 1:, 1:] - means[:, :-1, None] * means[:, None, :]
            slopes = np.linalg.solve(scatter[..., :-1] + damping, scatter[..., -1:])[..., 0]
            values[rows] = means[:, -1] + ((points[rows] - means[:, :-1]) * slopes).sum(axis=1)
        return values


def local_fit(
    X: ArrayLike, y: ArrayLike, bandwidth: float = 0.3, progress: Progress = silent
) -> LocalFit:
    """Prepare a locally weighted linear regression.

    The prediction at a point minimises Σ w · (line − y)² with w = exp(−d² / 2 · bandwidth²),
    where d is a row's distance from the point in standard deviations. Beyond 5,000 rows, one
    feature's rows are pooled in narrow cells, and several features' rows are sampled.

    Parameters
    ----------
    X
        Shape (rows, features) with up to 30 features, or (rows,) for one.
    y
        The target, shape (rows,).
    bandwidth
        From 0.001 to a million. A wide one gives the ordinary straight line.
    progress
        Called with the share done; raising from it stops the work.

    Returns
    -------
    A model that predicts, with its error on the fitted rows.

    Raises
    ------
    InputError
        If a value is missing or not a real number, the shapes disagree, or the bandwidth or the
        number of features is out of range.
    """
    labels = column_labels(X)
    X, y = as_problem(X, y)
    fit = unscored_local_fit(X, y, bandwidth, labels)
    rows = random_rows(len(y), _SCORED_ROWS)
    unit = float(fit.scaling.spread[-1])
    error = float(np.mean(((fit.predict(X[rows], progress) - y[rows]) / unit) ** 2))
    variance = float(np.var(fit.scaling[-1].apply(y[rows])))
    r_squared = 1 - error / variance if variance else None
    return replace(fit, mean_squared_error=error * unit * unit, r_squared=r_squared)


def unscored_local_fit(
    X: Floats, y: Floats, bandwidth: float, labels: Labels | None = None
) -> LocalFit:
    """`local_fit` on checked arrays, without the cost of measuring its error."""
    real_number(bandwidth, "The bandwidth", 1e-3, 1e6)
    if X.shape[1] > MAX_LOCAL_FEATURES:
        raise InputError(
            "A locally weighted fit takes up to {most} features, not {count:,}; choose fewer.",
            most=MAX_LOCAL_FEATURES,
            count=X.shape[1],
        )
    products = CrossProducts.of(X, y, labels)
    scaling, _ = standardise(products)
    rows = random_rows(len(y), MAX_LOCAL_ROWS) if X.shape[1] > 1 else slice(None)
    standardised = scaling.apply(np.vstack([X[rows].T, y[rows]]).T)
    table = np.vstack([np.ones(len(standardised)), standardised.T])
    if table.shape[1] > MAX_LOCAL_ROWS:
        cells = ((table[1] - table[1].min()) * (_CELLS_A_BANDWIDTH / bandwidth)).astype(np.int64)
        if cells.max() > len(cells):
            cells = np.unique(cells, return_inverse=True)[1]
        sums = np.array([[np.bincount(cells, a * b) for b in table] for a in table[:-1]])
        moments = sums.transpose(2, 0, 1)[sums[0, 0] > 0]
    else:
        moments = table.T[:, :-1, None] * table.T[:, None, :]
    anchors = moments[:, 0, 1:-1] / moments[:, 0, :1]
    moments = np.ascontiguousarray(moments)
    return LocalFit(
        bandwidth, len(y), table.shape[1], np.nan, None, products, scaling, anchors, moments
    )
