"""Locally weighted regression: at each point, the line that fits its neighbours best."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.errors import InputError
from engine.kernels.threads import blocks
from engine.progress import Progress, silent
from engine.regression.checks import as_features, as_problem, require_between, require_finite
from engine.regression.sampling import random_rows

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
    """`rows_used` is less than `rows` if a sample had to do. Scores are from up to 2,000 rows."""

    bandwidth: float
    rows: int
    rows_used: int
    mean_squared_error: float
    r_squared: float | None
    centre: Floats = field(repr=False)  # of the features and then the target, like `spread`
    spread: Floats = field(repr=False)
    anchors: Floats = field(repr=False)  # where weights are taken: rows, or narrow cells of rows
    moments: Floats = field(repr=False)  # each anchor's sum of [1, x]ᵀ[1, x, y]

    def predict(self, X: ArrayLike, progress: Progress = silent) -> Floats:
        features = as_features(X, self.anchors.shape[1])
        require_finite(features, "X")
        points = (features - self.centre[:-1]) / self.spread[:-1]
        if abs(points).max(initial=0) > _FARTHEST:
            raise InputError("That is too far from the data to predict; stay nearer to it.")
        if points.shape[1] == 1 and len(points) > MAX_LOCAL_ROWS:
            width = self.bandwidth / _CELLS_A_BANDWIDTH
            cells = np.unique(np.floor(points / width))
            edges = np.union1d(cells, cells + 1) * width
            values: Floats = np.interp(points[:, 0], edges, self._at(edges[:, None], progress))
        else:
            values = self._at(points, progress)
        predictions: Floats = values * self.spread[-1] + self.centre[-1]
        return predictions

    def _at(self, points: Floats, progress: Progress) -> Floats:
        if len(points) > (limit := int(_MAX_WORK / max(self.moments.size, 60 * len(self.anchors)))):
            raise InputError(f"This local fit predicts up to {limit:,} rows at once; give fewer.")
        values = np.empty(len(points))
        halved_squares = (self.anchors**2).sum(axis=1) / 2
        flat = self.moments.reshape(len(self.anchors), -1)
        damping = SLOPE_DAMPING * np.eye(points.shape[1])
        for rows in blocks(len(points), max(_BLOCK_WEIGHTS // len(self.anchors), 1)):
            progress(rows.start / len(points), "Fitting a line at each point")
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
    """Weigh each row by exp(−d² / 2 · bandwidth²), d its distance in standard deviations."""
    X, y = as_problem(X, y)
    fit = unscored_local_fit(X, y, bandwidth)
    rows = random_rows(len(y), _SCORED_ROWS)
    unit = float(fit.spread[-1])
    error = float(np.mean(((fit.predict(X[rows], progress) - y[rows]) / unit) ** 2))
    variance = float(np.var((y[rows] - fit.centre[-1]) / unit))
    r_squared = 1 - error / variance if variance else None
    return replace(fit, mean_squared_error=error * unit * unit, r_squared=r_squared)


def unscored_local_fit(X: Floats, y: Floats, bandwidth: float) -> LocalFit:
    require_between(bandwidth, "The bandwidth", 1e-3, 1e6)
    if X.shape[1] > MAX_LOCAL_FEATURES:
        raise InputError(
            f"A locally weighted fit takes up to {MAX_LOCAL_FEATURES} features, "
            f"not {X.shape[1]:,}; choose fewer."
        )
    require_finite(X, "X")
    require_finite(y, "y")
    rows = random_rows(len(y), MAX_LOCAL_ROWS) if X.shape[1] > 1 else slice(None)
    table = np.vstack([X[rows].T, y[rows]], dtype=np.float64)
    centre = np.clip(table.mean(axis=1), table.min(axis=1), table.max(axis=1))
    table -= centre[:, None]
    reach = abs(table).max(axis=1)
    spread = np.array([r * (t / r).std() if r else 1.0 for t, r in zip(table, reach, strict=True)])
    table = np.vstack([np.ones(table.shape[1]), table / spread[:, None]])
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
        bandwidth, len(y), table.shape[1], np.nan, None, centre, spread, anchors, moments
    )
