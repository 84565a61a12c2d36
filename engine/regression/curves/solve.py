"""Fitting a curve, and judging what the data says about its parameters."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Bools, Floats
from engine.checks import one_of
from engine.errors import InputError
from engine.messages import joined, message
from engine.progress import Progress, silent
from engine.regression.checks import as_flag, as_problem, column_labels
from engine.regression.curves.projection import STEP, Points, search
from engine.regression.curves.result import CurveFit, Placed
from engine.regression.curves.shapes import CURVES
from engine.regression.exact.compensated import EPSILON
from engine.regression.exact.cross_products import CrossProducts
from engine.regression.weighting import Weighting

MAX_CURVE_ROWS = 2_000_000

_ROUNDING = 1e-11  # a singular value of the Jacobian, with columns of unit length
_LEAST_NOISE = 1e-9  # of the target's size: exact data is judged as if it had this much


def fit_curve(
    x: ArrayLike,
    y: ArrayLike,
    curve: str,
    offset: bool = False,
    sigma: ArrayLike | None = None,
    rescale: bool = False,
    progress: Progress = silent,
) -> CurveFit:
    """Minimise Σ ((curve(x) − y) / σ)², with no starting values.

    The method is variable projection (Golub and Pereyra, 1973).

    Parameters
    ----------
    x
        Shape (rows,) or (rows, 1), in any order.
    y
        The target, shape (rows,).
    curve
        A name in `CURVES`.
    offset
        Whether to add a constant to the curve.
    sigma
        The standard deviation of each y, or one for all. The standard errors take it as given.
    rescale
        Whether σ gives only the rows' relative sizes, so that the standard errors are multiplied
        by √(χ² / degrees of freedom). Without σ they always are.
    progress
        Called with the share done; raising from it stops the work.

    Returns
    -------
    The parameters with their standard errors, χ², and which of them the data cannot determine.

    Raises
    ------
    InputError
        If a value is missing or not a real number, the shapes disagree, an option is invalid, a σ
        is not positive, or there are fewer different x than parameters.
    """
    kind = CURVES[one_of(curve, "The curve", CURVES)]
    offset = as_flag(offset, "The offset option")
    rescale = as_flag(rescale, "The rescale option") or sigma is None
    labels = column_labels(x)
    X, y = as_problem(x, y)
    if X.shape[1] != 1:
        raise InputError(f"A curve takes one feature, not {X.shape[1]:,}; choose one.")
    if len(y) > MAX_CURVE_ROWS:
        raise InputError("A curve takes up to {most:,} rows; give fewer.", most=MAX_CURVE_ROWS)
    weighting = None if sigma is None else Weighting.from_sigma(sigma, len(y))
    products = CrossProducts.of(X, y, labels, weighting=weighting)
    order = np.argsort(X[:, 0], kind="stable")
    x, y = X[order, 0].astype(np.float64), y[order].astype(np.float64)
    roots = weighting.roots[order] if weighting else np.ones(len(y))
    names = [*kind.names, *["offset"] * offset]
    if (different := np.count_nonzero(np.diff(x)) + 1) < len(names):
        raise InputError(
            "This curve has {count} parameters, so it takes at least {count} different "
            "values of x, and there are {different}; add rows or choose a simpler curve.",
            count=len(names),
            different=different,
        )

    shape = kind(x, offset)
    mean = float(np.clip(y @ (roots**2 / len(y)), y.min(), y.max()))
    shift = mean * offset
    unit = float(abs(y - shift).max()) or abs(mean) or 1.0
    target, freedom = (y - shift) / unit, len(y) - len(names)
    with np.errstate(all="ignore"):
        searched, weights = search(shape, Points(shape.position(x), target, roots), progress)
        shape.anchor(searched)
        placed = Placed(shape, searched, weights, shift, unit)
        squares = float(np.sum(((target - placed.values(x)) * roots) ** 2))
        total = float(np.sum(((y - mean) / unit * roots) ** 2))
        inverse, is_clear = _inverse_factor(placed.jacobian(x) * roots[:, None])
        values, derivatives = _parameters(placed, len(names))
        unit_errors = np.hypot.reduce(derivatives @ inverse, axis=1)
        unit_errors[np.isnan(unit_errors)] = np.inf
        given = (weighting.sigma if weighting else 1.0) / unit
        noise = ((squares / freedom) ** 0.5 if freedom else np.nan) if rescale else given
        errors = np.where(np.isinf(unit_errors), np.inf, unit_errors * noise)
        judged = float(np.fmax(noise, _LEAST_NOISE))
        # A search over many shapes explains about this much of pure noise.
        is_flat = total - squares <= judged * judged * 2 * (np.log(len(y)) + len(names))
        vague = _undetermined(placed, names, values, unit_errors * judged, is_flat)
        chi_squared = float(np.square(np.sqrt(squares) / given))
    return CurveFit(
        curve=curve,
        parameters=dict(zip(names, values.tolist(), strict=True)),
        standard_errors=dict(zip(names, errors.tolist(), strict=True)),
        rescaled=rescale,
        chi_squared=chi_squared,
        degrees_of_freedom=freedom,
        undetermined=vague,
        notes=tuple(_notes(placed, vague, is_flat)),
        rows=len(y),
        rmse=(squares / len(y)) ** 0.5 * unit,
        r_squared=1 - squares / total if total else None,
        placed=placed,
        inverse=inverse[:, is_clear],
        unit_errors=unit_errors,
        products=products,
    )


def _inverse_factor(jacobian: Floats) -> tuple[Floats, Bools]:
    """F with FFᵀ = (JᵀJ)⁻¹, and which of its columns are more than rounding.

    The others make their parameters' errors vast, as they should, but would make a band ragged.
    """
    jacobian = np.nan_to_num(jacobian, posinf=0, neginf=0)
    lengths = np.linalg.norm(jacobian, axis=0).clip(1e-150)
    _, values, directions = np.linalg.svd(np.linalg.qr(jacobian / lengths, mode="r"))
    return directions.T / values.clip(EPSILON) / lengths[:, None], values > _ROUNDING


def _parameters(placed: Placed, count: int) -> tuple[Floats, Floats]:
    """The curve's own parameters, and their derivatives by those of the search."""
    searched = len(placed.searched)

    def convert(inner: Floats) -> Floats:
        weights = inner[searched:] * placed.unit
        weights[-1] += placed.shift
        return np.array(placed.shape.parameters(inner[:searched], weights))[:count]

    inner = np.append(placed.searched, placed.weights)
    steps = inner + 1j * STEP * np.eye(count, len(inner))
    return convert(inner), np.array([convert(step).imag for step in steps]).T / STEP


def _undetermined(
    placed: Placed, names: list[str], values: Floats, errors: Floats, is_flat: bool
) -> tuple[str, ...]:
    """Those that two standard errors take to zero or, where zero is nothing special, far away."""
    shape = placed.shape
    yardsticks = shape.yardsticks() | {"offset": placed.unit}
    vague = []
    for name, value, error in zip(names, values, errors, strict=True):
        is_place = name in ("offset", "c") and name in yardsticks
        size = max(0 if is_place else abs(value), yardsticks.get(name, 0))
        if not 2 * error < size < np.inf or (is_flat and name in shape.searched):
            vague.append(name)
    return tuple(vague)


def _notes(placed: Placed, vague: tuple[str, ...], is_flat: bool) -> Iterator[str]:
    shape = placed.shape
    if vague:
        listed = joined(
            filter(None, [joined(vague[:-1], message(", ")), vague[-1]]), message(" and ")
        )
        if is_flat:
            yield message(
                "The data cannot determine {names}: the curve fits no better than a flat line "
                "does, given the noise. Measure over a wider range of x, or choose a simpler "
                "curve.",
                names=listed,
            )
        elif set(vague) <= set(shape.at_zero) and abs(shape.middle) > 2 * shape.half:
            yield message(
                "The data cannot determine {names}: that describes the curve at x = 0, far from "
                "the data. The rest of the fit stands; count x from where the data begins.",
                names=listed,
            )
        else:
            yield message(
                "The data cannot determine {names}: very different values fit about as well. "
                "Measure over a wider range of x, or choose a simpler curve.",
                names=listed,
            )
    if origin := shape.origin:
        yield message(
            "The parameters are those of the curve in x − {origin:.15g}, "
            "because at x = 0 it is too large or too small for a number.",
            origin=origin,
        )
