"""One description of any model, for the Fit screen and the command line to fit and predict by."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.data.observations import RegressionData
from engine.errors import InputError
from engine.messages import message
from engine.progress import Progress, silent
from engine.regression.analysis.inference import AnyFit, Inference, Unavailable, infer
from engine.regression.checks import finite_predictions
from engine.regression.curves.log_line import has_log_line
from engine.regression.curves.solve import fit_curve
from engine.regression.exact.solve import normal_equation
from engine.regression.local import local_fit
from engine.regression.terms import Terms


@dataclass(frozen=True)
class Model:
    """A curve if it names one, locally weighted if it has a bandwidth, and else a polynomial.

    A column of σ is taken as given unless `rescale` is set. One of weights is always rescaled.
    """

    degree: int = 1
    ridge: float = 0.0
    intercept: bool = True
    bandwidth: float | None = None
    curve: str | None = None
    offset: bool = False
    rescale: bool = False

    @property
    def has_log_line(self) -> bool:
        """Whether logarithms make it a straight line."""
        return has_log_line(self.curve, self.offset)

    def fit(self, data: RegressionData, progress: Progress = silent) -> AnyFit:
        """Fit the data, weighted by its σ unless the model is a local one."""
        X, y = data.X, data.y
        if self.bandwidth:
            return local_fit(X, y, self.bandwidth, progress)
        if not self.curve:
            model = self.intercept, data.degrees(self.degree), self.ridge, data.names
            return normal_equation(X, y, *model, progress, weights_of(data.sigma))
        if X.shape[1] > 1:
            raise InputError(
                "A curve takes one numeric feature, and the data has {count:,} columns of "
                "features, from '{first}' to '{last}'; choose one.",
                count=X.shape[1],
                first=data.names[0],
                last=data.names[-1],
            )
        return fit_curve(X, y, self.curve, self.offset, data.sigma, self._rescales(data), progress)

    def infer(
        self, fit: AnyFit, data: RegressionData, level: float = 0.95, progress: Progress = silent
    ) -> Inference | Unavailable:
        """The statistics of what `fit` returned for this data."""
        return infer(fit, data.X, data.y, level, progress, self._rescales(data))

    def _rescales(self, data: RegressionData) -> bool:
        return self.rescale or data.sigma is None or data.sigma_is_weights


@dataclass(frozen=True)
class Predictions:
    """In the target's own units. Each interval has shape (2, rows), or is None if there is none."""

    values: Floats
    confidence: Floats | None = None
    prediction: Floats | None = None

    def columns(self) -> dict[str, Floats]:
        """By a heading for each."""
        columns: dict[str, Floats] = {message("predicted"): self.values}
        for lower, upper, ends in (
            (message("mean from"), message("mean to"), self.confidence),
            (message("new row from"), message("new row to"), self.prediction),
        ):
            if ends is not None:
                columns |= {lower: ends[0], upper: ends[1]}
        return columns


def weights_of(sigma: Floats | None) -> Floats | None:
    with np.errstate(over="ignore"):
        return None if sigma is None else sigma**-2.0


def predictions(
    fit: AnyFit, tests: Inference | Unavailable, terms: Terms, data: RegressionData, X: Floats
) -> Predictions:
    """Predict, with intervals where the fit has them, and undo a logarithm of the target.

    Parameters
    ----------
    fit
        A fit of `terms.apply(data)`.
    tests
        Its statistics.
    terms
        The logarithms and interactions.
    data
        The data before those.
    X
        New rows, from `data.encode` or `data.encode_table`.

    Raises
    ------
    InputError
        If a value has no logarithm, or a prediction is too large for a number.
    """
    X = terms.expand(data, X)[1]
    if isinstance(tests, Inference):
        bands = tests.bands(X)
        parts = [bands.fitted, np.array(bands.confidence_edges), np.array(bands.prediction_edges)]
    else:
        parts = [fit.predict(X)]
    if terms.log_target:
        with np.errstate(over="ignore"):
            parts = [np.exp(part) for part in parts]
    return Predictions(finite_predictions(parts[0]), *parts[1:])
