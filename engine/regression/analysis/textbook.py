"""The textbook's working, θ = (XᵀX)⁻¹Xᵀy, done literally to show what it loses."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import real_array
from engine.errors import InputError
from engine.progress import Progress, silent, stage
from engine.regression.exact.compensated import EPSILON
from engine.regression.exact.result import Fit

ALL_DIGITS = 16.0


@dataclass(frozen=True)
class Working:
    """The result of `working`, with a row for each of `names`.

    Attributes
    ----------
    gram
        XᵀX, where X has a column for each parameter; `moments` is Xᵀy. With weights W, they are
        XᵀWX and XᵀWy.
    condition
        That of X as given, infinite if it is singular. XᵀX has its square.
    centred_condition
        That of the columns which the solver works on: centred, and scaled to equal length.
    textbook
        θ by the explicit inverse, or None if that fails.
    textbook_digits
        How many digits of its worst entry are right.
    """

    names: tuple[str, ...]
    gram: Floats
    moments: Floats
    rank: int
    condition: float
    centred_condition: float
    textbook: Floats | None
    textbook_digits: float


def working(fit: Fit, X: ArrayLike, y: ArrayLike, progress: Progress = silent) -> Working:
    """Form XᵀX and Xᵀy in the data's own units, and solve by the explicit inverse.

    Parameters
    ----------
    fit
        From `normal_equation`. Its ridge penalty is added only to invert.
    X
        The features that it was fitted to, shape (rows, features).
    y
        The target that it was fitted to, shape (rows,).
    progress
        Called with the share done; raising from it stops the work.

    Returns
    -------
    The matrices, the condition number, and the textbook's answer with its correct digits.

    Raises
    ------
    InputError
        If the fit is a local one, or the rows are not the fit's.
    """
    if not isinstance(fit, Fit):
        raise InputError("Only a fit by the normal equation has one XᵀX to show.")
    X, y = fit.products.own_rows(X, y, stage(progress, 0, 0.5))
    design = fit.solution.design
    plain = replace(design, shift=np.zeros_like(design.shift), scale=np.ones_like(design.scale))
    products = plain.gram(X, y, stage(progress, 0.5, 1))
    if design.weighting:
        with np.errstate(all="ignore"):
            products = products / design.weighting.sigma / design.weighting.sigma
    gram, moments = products[:-1, :-1], products[:-1, -1]
    penalty = np.diag(fit.ridge * (np.arange(design.size) >= design.intercept))
    textbook, digits = None, 0.0
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        answer = np.linalg.inv(gram + penalty) @ moments
        if np.isfinite(answer).all():
            textbook, digits = answer, _digits_kept(answer, fit.parameters, gram)
    conditions = _condition(fit, gram), _centred_condition(fit)
    return Working(fit.parameter_names, gram, moments, fit.rank, *conditions, textbook, digits)


def correct_digits(values: ArrayLike, exact: ArrayLike) -> float:
    """Count the correct digits of the worst entry, as NIST's log relative error.

    Parameters
    ----------
    values
        The numbers to judge.
    exact
        The right ones, of the same shape. Where one is zero, the absolute error counts.

    Returns
    -------
    From 0 to 16.

    Raises
    ------
    InputError
        If either is not an array of real numbers.
    """
    values, exact = real_array(values, "values"), real_array(exact, "exact").astype(np.float64)
    error = np.max(abs(values - exact) / np.where(exact == 0, 1, abs(exact)))
    return max(0.0, float(-np.log10(max(error, 10**-ALL_DIGITS))))


def _digits_kept(answer: Floats, exact: Floats, gram: Floats) -> float:
    # A parameter that is zero but for rounding has no digits to keep.
    effects = abs(exact) * np.sqrt(gram.diagonal())
    return correct_digits(answer, np.where(effects <= EPSILON * effects.max(), 0.0, exact))


def _centred_condition(fit: Fit) -> float:
    if fit.dependent:
        return np.inf
    return float(np.linalg.cond(fit.solution.inverse * fit.solution.lengths[:-1, None]))


def _condition(fit: Fit, gram: Floats) -> float:
    if fit.dependent or not np.isfinite(gram).all():
        return np.inf
    # XᵀX has lost its smallest eigenvalue to rounding; the solver's own factor has not.
    design = fit.solution.design
    with np.errstate(all="ignore"):
        inverse = design.in_own_units(fit.solution.inverse) / design.scale[-1]
        inverse *= design.weighting.sigma if design.weighting else 1.0
    if not np.isfinite(inverse).all():
        return np.inf
    return float(np.sqrt(np.linalg.eigvalsh(gram)[-1])) * float(np.linalg.norm(inverse, 2))
