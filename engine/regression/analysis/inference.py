"""Standard errors, tests and bands, for independent normal errors: alike, or as weights say."""

from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import real_number
from engine.errors import InputError
from engine.messages import joined, message
from engine.progress import Progress, silent, stage
from engine.regression.checks import as_flag, as_problem
from engine.regression.curves.result import CurveFit
from engine.regression.exact.compensated import EPSILON
from engine.regression.exact.refinement import residual_moments
from engine.regression.exact.result import Fit
from engine.regression.local import LocalFit
from engine.regression.weighting import Weighting

AnyFit = Fit | CurveFit | LocalFit

INFLUENTIAL = 0.5  # the Cook's distance from which a row is worth a look
_CANCELLATION = 1e4  # 4 of a double's 16 digits
_SURPRISING = 0.005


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
        The estimate of the noise, on `degrees_of_freedom`; with weights, for a row of weight 1.
    rescaled
        Whether the errors come from the scatter about the fit, and not from σ as given.
    chi_squared
        Σ weight · residual². If the weights are 1 / σ² and the model is right, a larger one has the
        probability `chi_squared_p_value`.
    f_value
        With `f_p_value`, the test of all terms together against none. NaN for a curve.
    """

    names: tuple[str, ...]
    estimates: Floats
    standard_errors: Floats
    t_values: Floats
    level: float
    residual_sd: float
    degrees_of_freedom: int
    adjusted_r_squared: float
    f_value: float
    rescaled: bool
    chi_squared: float
    noise: float = field(repr=False)  # the standard deviation of a row of average weight
    fit: Fit | CurveFit = field(repr=False)

    @cached_property
    def critical_t(self) -> float:
        return float(_distributions().stdtrit(self._t_freedom, (1 + self.level) / 2))

    @property
    def lower(self) -> Floats:
        with np.errstate(all="ignore"):
            return self.estimates - self.critical_t * self.standard_errors

    @property
    def upper(self) -> Floats:
        with np.errstate(all="ignore"):
            return self.estimates + self.critical_t * self.standard_errors

    @property
    def p_values(self) -> Floats:
        tails: Floats = _distributions().stdtr(self._t_freedom, -abs(self.t_values))
        return 2 * tails

    @property
    def f_p_value(self) -> float:
        terms = len(self.estimates) - self.fit.products.design.intercept
        return float(_distributions().fdtrc(terms, self.degrees_of_freedom, self.f_value))

    @property
    def chi_squared_p_value(self) -> float:
        freedom = self.degrees_of_freedom
        return float(_distributions().chdtrc(freedom, self.chi_squared)) if freedom else np.nan

    @property
    def _t_freedom(self) -> float:
        """Errors that are taken as given follow the normal distribution, which is t's limit."""
        return self.degrees_of_freedom if self.rescaled else np.inf

    def bands(self, X: ArrayLike, weights: ArrayLike | None = None) -> Bands:
        """Find the confidence and prediction intervals at new rows.

        Parameters
        ----------
        X
            Shape (rows, features), matched by name as in `Fit.predict`.
        weights
            Those of the new observations, such as 1 / σ². By default, the fitted rows' median.

        Returns
        -------
        The fitted values with both intervals at `level`, each of shape (rows,).

        Raises
        ------
        InputError
            For what `Fit.predict` refuses.
        """
        fitted, root_leverage = self.fit.predict(X), self.fit.root_leverage(X)
        width = self.critical_t * self.noise
        with np.errstate(divide="ignore"):
            own = 1 / self._roots(weights, len(fitted))
        return Bands(fitted, width * root_leverage, width * np.hypot(own, root_leverage))

    def cooks_distances(
        self, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None
    ) -> Floats:
        """Measure how far leaving out each of some fitted rows would move the fit.

        Parameters
        ----------
        X
            Any of the fitted rows, shape (rows, features).
        y
            Their targets, shape (rows,).
        weights
            Their weights, if the fit had any.

        Returns
        -------
        Cook's distances, shape (rows,). A row that alone decides a parameter has an infinite one.

        Raises
        ------
        InputError
            For what `Fit.predict` refuses, or if the shapes disagree.
        """
        X, y = as_problem(self.fit.products.new_features(X), y)
        roots = self._roots(weights, len(y))
        leverage = (self.fit.root_leverage(X) * roots) ** 2
        misses = (y - self.fit.predict(X)) * roots / self.noise
        with np.errstate(all="ignore"):
            distances = (misses / (1 - leverage)) ** 2 * leverage / len(self.names)
        return np.where(leverage < 1 - _CANCELLATION * EPSILON, distances, np.inf)

    def _roots(self, weights: ArrayLike | None, rows: int) -> Floats | float:
        """Of the weights, relative to the fitted rows' average."""
        ours = self.fit.products.design.weighting
        if weights is None:
            return ours.typical_root if ours else 1.0
        theirs = Weighting.from_weights(weights, rows)
        return theirs.roots * ((ours.sigma if ours else 1.0) / theirs.sigma)


def infer(
    fit: AnyFit,
    X: ArrayLike,
    y: ArrayLike,
    level: float = 0.95,
    progress: Progress = silent,
    rescale: bool | None = None,
) -> Inference | Unavailable:
    """Find the standard errors, t tests and intervals of a fit, and its F test.

    Parameters
    ----------
    fit
        From `normal_equation`, `fit_curve` or `local_fit`.
    X
        The features that it was fitted to, shape (rows, features).
    y
        The target that it was fitted to, shape (rows,).
    level
        The confidence of all intervals and bands, from 0.01 to 0.999999.
    progress
        Called with the share done; raising from it stops the work.
    rescale
        Whether the noise is estimated from the residuals. If not, the weights are 1 / σ² as given,
        and tests use the normal distribution. By default it is, unless a curve took σ as given.

    Returns
    -------
    The statistics, or `Unavailable` with the reason for ridge, local and exact fits, dependent
    columns, a constant target, and no spare rows.

    Raises
    ------
    InputError
        If the rows are not the fit's, the level is out of range, or there is no σ to take as given.
    """
    real_number(level, "The confidence level", 0.01, 0.999999)
    X, y = fit.products.own_rows(X, y, stage(progress, 0, 0.3))
    if isinstance(fit, LocalFit):
        return Unavailable(
            message("A locally weighted fit has no single set of coefficients to test.")
        )
    design = fit.products.design
    if rescale is None:
        rescale = isinstance(fit, Fit) or fit.rescaled
    if not (as_flag(rescale, "The rescale option") or design.weighting):
        raise InputError("This fit has no σ to take as given; give it weights, or rescale.")
    if reason := _obstacle(fit, rescale):
        return Unavailable(reason)
    if isinstance(fit, Fit):
        unit = float(design.scale[-1])
        squares = _residual_squares(fit, X, y, stage(progress, 0.3, 1))
        unit_errors = np.hypot.reduce(abs(design.in_own_units(fit.solution.inverse)), axis=1)
    else:
        unit = fit.placed.unit
        squares, unit_errors = (fit.rmse / unit) ** 2 * fit.rows, fit.unit_errors
    freedom, given = fit.degrees_of_freedom, design.weighting.sigma if design.weighting else 1.0
    variance = squares / freedom if freedom else np.nan
    noise = variance**0.5 * unit if rescale else given
    if rescale and noise <= EPSILON * max(float(y.max()), -float(y.min())):
        return Unavailable(
            message(
                "The fit is exact, so every standard error is zero and there is nothing to test."
            )
        )
    estimates, errors = fit.estimates, noise / unit * unit_errors
    terms = len(estimates) - design.intercept
    total, f_value = np.nan, np.nan
    with np.errstate(all="ignore"):
        t_values = estimates / errors
        if isinstance(fit, Fit):
            total = fit.solution.total_squares or np.nan
            f_value = float(np.divide(max(total - squares, 0.0) / terms, variance))
        elif fit.r_squared is not None and fit.r_squared < 1:
            total = squares / (1 - fit.r_squared)
        chi_squared = float(np.square(squares**0.5 * unit / given))
    return Inference(
        names=fit.parameter_names,
        estimates=estimates,
        standard_errors=errors,
        t_values=t_values,
        level=level,
        residual_sd=variance**0.5 * unit / given,
        degrees_of_freedom=freedom,
        adjusted_r_squared=1 - variance * (freedom + terms) / total,
        f_value=f_value,
        rescaled=bool(rescale),
        chi_squared=chi_squared,
        noise=noise,
        fit=fit,
    )


def error_statement(tests: Inference) -> str:
    """Say in a sentence or two where the standard errors come from."""
    if not tests.fit.products.design.weighting:
        return message("The standard errors are estimated from the scatter about the fit.")
    if tests.rescaled:
        return message(
            "The standard errors are rescaled: the weights give only the rows' relative sizes, and "
            "the scatter about the fit multiplies the errors by {factor:.3g}.",
            factor=tests.residual_sd,
        )
    statement = message(
        "The uncertainties are taken as given, and the standard errors are not rescaled."
    )
    if tests.chi_squared_p_value < _SURPRISING:
        doubt = message("By chi-squared, the model is wrong or the uncertainties are too small.")
        return joined([statement, doubt])
    if tests.chi_squared_p_value > 1 - _SURPRISING:
        doubt = message("By chi-squared, the uncertainties are probably too large.")
        return joined([statement, doubt])
    return statement


def _distributions() -> ModuleType:
    """Imported only when a test or an interval is read, since that doubles a command's time."""
    return import_module("scipy.special")


def _residual_squares(fit: Fit, X: Floats, y: Floats, progress: Progress) -> float:
    """The fit may have it only as a difference of large sums; if they cancel, measure afresh."""
    solution = fit.solution
    summed = float(abs(np.append(solution.weights[0], 1)) @ solution.lengths)
    if solution.residual_squares * _CANCELLATION > summed * summed:
        return solution.residual_squares
    return residual_moments(solution.design, X, y, solution.weights, solution.lengths, progress)[1]


def _obstacle(fit: Fit | CurveFit, rescale: bool) -> str:
    if isinstance(fit, Fit) and fit.ridge:
        return message(
            "Ridge shrinks the coefficients on purpose, so the usual errors and tests mislead."
        )
    if rescale and fit.degrees_of_freedom <= 0:
        return message(
            "The fit passes through every row, leaving none to measure the noise. Add rows."
        )
    if isinstance(fit, Fit) and fit.dependent:
        return message(
            "Dependent columns have no separate effects to test. Drop the redundant ones."
        )
    if rescale and fit.r_squared is None:
        return message("The target does not vary, so there is nothing to explain or test.")
    return ""
