"""A fitted curve."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.regression.checks import finite_predictions
from engine.regression.curves.projection import slopes
from engine.regression.curves.shapes import Shape
from engine.regression.exact.cross_products import CrossProducts


@dataclass(frozen=True)
class Placed:
    """The curve in the units of its search, where predictions lose no digits."""

    shape: Shape
    searched: Floats
    weights: Floats  # of the columns, and then the constant
    shift: float
    unit: float

    def values(self, x: Floats) -> Floats:
        """In these units: y is `shift` + `unit` times this."""
        columns = self.shape.columns(self.shape.position(x), self.searched)
        return np.asarray(self.weights[:-1] @ np.array(columns) + self.weights[-1])

    def jacobian(self, x: Floats) -> Floats:
        """Shape (rows, parameters): by the searched numbers, the weights and any constant."""
        u = self.shape.position(x)
        moved = slopes(self.shape, u, self.searched, self.weights)
        constant = [np.ones(len(u))] * self.shape.offset
        return np.array([*moved, *self.shape.columns(u, self.searched), *constant]).T


@dataclass(frozen=True)
class CurveFit:
    """The result of `fit_curve`.

    Attributes
    ----------
    curve
        The curve's name.
    parameters
        By name: the letters of `formula`, and `offset` if there is one.
    standard_errors
        By name. They are NaN if they are `rescaled` and no row is left to measure the noise.
    rescaled
        Whether the errors come from the scatter about the curve, and not from σ as given.
    chi_squared
        Σ (residual / σ)², on `degrees_of_freedom`. Without σ, the residual sum of squares.
    undetermined
        The parameters that the data cannot determine.
    notes
        Sentences on those, and on anything else that a reader of the parameters must know.
    rmse
        The root of the mean squared residual. Like `r_squared`, it is weighted as the fit is.
    """

    curve: str
    parameters: Mapping[str, float]
    standard_errors: Mapping[str, float]
    rescaled: bool
    chi_squared: float
    degrees_of_freedom: int
    undetermined: tuple[str, ...]
    notes: tuple[str, ...]
    rows: int
    rmse: float
    r_squared: float | None
    placed: Placed = field(repr=False)
    inverse: Floats = field(repr=False)  # times its transpose, (JᵀJ)⁻¹ for the weighted Jacobian
    unit_errors: Floats = field(repr=False)  # the standard errors if the noise were `placed.unit`
    products: CrossProducts = field(repr=False)

    @property
    def parameter_names(self) -> tuple[str, ...]:
        """The keys of `parameters`."""
        return tuple(self.parameters)

    @property
    def estimates(self) -> Floats:
        """The values of `parameters`."""
        return np.array([*self.parameters.values()])

    @property
    def origin(self) -> float:
        """0, unless an exponential is so far from x = 0 that it is given in x − origin."""
        return self.placed.shape.origin

    @property
    def formula(self) -> str:
        """The curve as NumPy writes it, in x and the names of `parameters`."""
        shape = self.placed.shape
        x = f"(x - {self.origin!r})" if self.origin else "x"
        return re.sub(r"\bx\b", x, shape.formula) + " + offset" * shape.offset

    def predict(self, x: ArrayLike) -> Floats:
        """Evaluate the curve.

        Parameters
        ----------
        x
            Shape (rows,) or (rows, 1).

        Returns
        -------
        The predictions, shape (rows,).

        Raises
        ------
        InputError
            If an x is not finite or the curve has no value there, or a prediction overflows.
        """
        with np.errstate(all="ignore"):
            values = self.placed.values(self._positions(x))
            return finite_predictions(values * self.placed.unit + self.placed.shift)

    def root_leverage(self, x: ArrayLike) -> Floats:
        """The standard error of each prediction, in units of the noise."""
        with np.errstate(all="ignore"):
            spread = self.placed.jacobian(self._positions(x)) @ self.inverse
            return np.asarray(np.hypot.reduce(spread, axis=1))

    def _positions(self, x: ArrayLike) -> Floats:
        return self.products.new_features(x)[:, 0].astype(np.float64, copy=False)
