"""Standard errors, tests and bands, for independent normal errors of constant variance."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import real_number
from engine.progress import Progress, silent, stage
from engine.regression.exact.compensated import EPSILON
from engine.regression.exact.refinement import residual_moments
from engine.regression.exact.result import Fit
from engine.regression.local import LocalFit

_CANCELLATION = 1e4  # 4 of a double's 16 digits


@dataclass(frozen=True)
class Unavailable:
    """Why these statistics would mean nothing for this fit."""

    reason: str


@dataclass(frozen=True)
class Bands:
    """Half-widths about `fitted`: for the mean response, and for one new observation."""

    fitted: Floats
    confidence: Floats
    prediction: Floats

    @property
    def confidence_edges(self) -> tuple[Floats, Floats]:
        """The lower and upper ends of the interval for the mean response."""
        return self.fitted - self.confidence, self.fitted + self.confidence

    @property
    def prediction_edges(self) -> tuple[Floats, Floats]:
        """The lower and upper ends of the interval for one new observation."""
        return self.fitted - self.prediction, self.fitted + self.prediction


@dataclass(frozen=True)
class Inference:
    """The result of `infer`. Arrays have one entry for each of `names`, the intercept first.

    Attributes
    ----------
    p_values
        Two-sided, against a true value of zero.
    lower
        With `upper`, the confidence interval at `level`, of `critical_t` standard errors.
    residual_sd
        The estimate of the noise, on `degrees_of_freedom`.
    f_value
        With `f_p_value`, the test of all terms together against none.
    """

    names: tuple[str, ...]
    estimates: Floats
    standard_errors: Floats
    t_values: Floats
    p_values: Floats
    lower: Floats
    upper: Floats
    level: float
    critical_t: float
    residual_sd: float
    degrees_of_freedom: int
    adjusted_r_squared: float
    f_value: float
    f_p_value: float
    fit: Fit = field(repr=False)

    def bands(self, X: ArrayLike) -> Bands:
        """Find the confidence and prediction intervals at new rows.

        Parameters
        ----------
        X
            Shape (rows, features), matched by name as in `Fit.predict`.

        Returns
        -------
        The fitted values with both intervals at `level`, each of shape (rows,).

        Raises
        ------
        InputError
            For what `Fit.predict` refuses.
        """
        X = self.fit.products.new_features(X)
        solution, fitted = self.fit.solution, self.fit.predict(X)
        root_leverage = np.concatenate(
            [np.hypot.reduce(abs(block @ solution.inverse), axis=1) for block in solution.blocks(X)]
        )
        width = self.critical_t * self.residual_sd
        return Bands(fitted, width * root_leverage, width * np.hypot(1, root_leverage))


def infer(
    fit: Fit | LocalFit,
    X: ArrayLike,
    y: ArrayLike,
    level: float = 0.95,
    progress: Progress = silent,
) -> Inference | Unavailable:
    """Find the standard errors, t tests and intervals of a fit, and its F test.

    Parameters
    ----------
    fit
        From `normal_equation` or `local_fit`.
    X
        The features that it was fitted to, shape (rows, features).
    y
        The target that it was fitted to, shape (rows,).
    level
        The confidence of all intervals and bands, from 0.01 to 0.999999.
    progress
        Called with the share done; raising from it stops the work.

    Returns
    -------
    The statistics, or `Unavailable` with the reason for ridge, local and exact fits, dependent
    columns, a constant target, and no spare rows.

    Raises
    ------
    InputError
        If the rows are not the fit's, or the level is out of range.
    """
    real_number(level, "The confidence level", 0.01, 0.999999)
    X, y = fit.products.own_rows(X, y, stage(progress, 0, 0.3))
    if isinstance(fit, LocalFit):
        return Unavailable("A locally weighted fit has no single set of coefficients to test.")
    if reason := _obstacle(fit):
        return Unavailable(reason)
    solution, design = fit.solution, fit.solution.design
    squares = _residual_squares(fit, X, y, stage(progress, 0.3, 1))
    freedom, terms = fit.rows - fit.rank, len(fit.terms)
    variance = squares / freedom
    residual_sd = variance**0.5 * float(design.scale[-1])
    if residual_sd <= EPSILON * max(float(y.max()), -float(y.min())):
        return Unavailable(
            "The fit is exact, so every standard error is zero and there is nothing to test."
        )
    from scipy.special import fdtrc, stdtr, stdtrit

    errors = variance**0.5 * np.hypot.reduce(abs(design.in_own_units(solution.inverse)), axis=1)
    t_values = fit.parameters / errors
    critical_t = float(stdtrit(freedom, (1 + level) / 2))
    f_value = max(solution.total_squares - squares, 0.0) / terms / variance
    return Inference(
        names=fit.parameter_names,
        estimates=fit.parameters,
        standard_errors=errors,
        t_values=t_values,
        p_values=2 * stdtr(freedom, -abs(t_values)),
        lower=fit.parameters - critical_t * errors,
        upper=fit.parameters + critical_t * errors,
        level=level,
        critical_t=critical_t,
        residual_sd=residual_sd,
        degrees_of_freedom=freedom,
        adjusted_r_squared=1 - variance * (freedom + terms) / solution.total_squares,
        f_value=f_value,
        f_p_value=float(fdtrc(terms, freedom, f_value)),
        fit=fit,
    )


def _residual_squares(fit: Fit, X: Floats, y: Floats, progress: Progress) -> float:
    """The fit may have it only as a difference of large sums; if they cancel, measure afresh."""
    solution = fit.solution
    summed = float(abs(np.append(solution.weights[0], 1)) @ solution.lengths)
    if solution.residual_squares * _CANCELLATION > summed * summed:
        return solution.residual_squares
    return residual_moments(solution.design, X, y, solution.weights, solution.lengths, progress)[1]


def _obstacle(fit: Fit) -> str:
    if fit.ridge:
        return "Ridge shrinks the coefficients on purpose, so the usual errors and tests mislead."
    if fit.rows <= fit.rank:
        return "The fit passes through every row, leaving none to measure the noise. Add rows."
    if fit.dependent:
        return "Dependent columns have no separate effects to test. Drop the redundant ones."
    if fit.r_squared is None:
        return "The target does not vary, so there is nothing to explain or test."
    return ""
