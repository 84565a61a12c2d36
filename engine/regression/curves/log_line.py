"""The classroom shortcut for an exponential or a power: a straight line through log y."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.errors import InputError
from engine.regression.curves.result import CurveFit
from engine.regression.exact.result import Fit
from engine.regression.exact.solve import normal_equation


@dataclass(frozen=True)
class LogLine:
    """The shortcut's `parameters`, and its `chi_squared` measured on y, as the curve's is."""

    parameters: dict[str, float]
    chi_squared: float
    line: Fit = field(repr=False)
    curve: CurveFit = field(repr=False)

    def predict(self, x: ArrayLike) -> Floats:
        """The shortcut's y at each x, shape (rows,). It is NaN where a power has no logarithm."""
        along = _straightened(self.curve, self.curve.products.new_features(x)[:, 0])
        values = np.full(len(along), np.nan)
        with np.errstate(over="ignore"):
            values[np.isfinite(along)] = np.exp(self.line.predict(along[np.isfinite(along)]))
        return values


def has_log_line(curve: str | None, offset: bool) -> bool:
    """Whether logarithms make this curve a straight line."""
    return curve in ("exponential", "power") and not offset


def log_line(fit: CurveFit, x: ArrayLike, y: ArrayLike) -> LogLine:
    """Fit an unweighted straight line to log y, as a spreadsheet's trend line does.

    It minimises relative errors, so the smallest y count as much as the largest.

    Parameters
    ----------
    fit
        An exponential or a power, without an offset.
    x
        The positions that it was fitted to, shape (rows,).
    y
        The target that it was fitted to, shape (rows,).

    Returns
    -------
    The shortcut's a and b, and its χ² on y itself.

    Raises
    ------
    InputError
        For any other curve, rows that are not the fit's, or a value that has no logarithm.
    """
    if not has_log_line(fit.curve, fit.placed.shape.offset):
        raise InputError("Logarithms straighten only an exponential or a power with no offset.")
    X, y = fit.products.own_rows(x, y)
    along = _straightened(fit, X[:, 0])
    if lost := np.count_nonzero((y <= 0) | ~np.isfinite(along)):
        raise InputError(
            "A straight line through log y cannot use {lost:,} of these rows, since zero and "
            "negative values have no logarithm. The curve uses them all.",
            lost=lost,
        )
    line = normal_equation(along, np.log(y, dtype=np.float64))
    with np.errstate(over="ignore"):
        misses = y - np.exp(line.predict(along))
        if weighting := fit.products.design.weighting:
            misses *= weighting.roots / weighting.sigma
        parameters = {"a": float(np.exp(line.intercept)), "b": float(line.coefficients[0])}
        return LogLine(parameters, float(misses @ misses), line, fit)


def _straightened(fit: CurveFit, x: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return np.log(x, dtype=np.float64) if fit.curve == "power" else x - fit.origin
