"""Checking input, once, at the entrance."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import real_array
from engine.errors import InputError

LARGEST_VALUE = 1e300


def as_problem(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Rows by features, and one target a row. Arrays of numbers are not copied."""
    features, target = as_features(X), _numbers(y, "y")
    if target.ndim == 2 and target.shape[1] == 1:
        target = target[:, 0]
    if target.ndim != 1:
        raise InputError(f"y has shape {target.shape}; give one target value for each row.")
    if len(features) != len(target):
        raise InputError(
            f"X has {len(features):,} rows but y has {len(target):,}; give one target a row."
        )
    if features.size == 0:
        raise InputError("There is nothing to fit; give at least one row and one feature.")
    return features, target


def as_features(X: ArrayLike, count: int | None = None) -> Floats:
    """A flat list is one feature's values, or one row if `count` features are expected."""
    features = _numbers(X, "X")
    if features.ndim < 2:
        features = features.reshape((-1, 1) if count in (None, 1) else (1, -1))
    if features.ndim > 2:
        raise InputError(f"X has shape {features.shape}; give a table of rows by features.")
    if count not in (None, features.shape[1]):
        raise InputError(f"The fit has {count} features, not {features.shape[1]}; give them all.")
    return features


def require_finite(values: Floats, name: str) -> None:
    if values.size == 0:
        return
    extremes = float(values.min()), float(values.max())
    if not np.isfinite(extremes).all():
        row = np.isfinite(values).reshape(len(values), -1).all(axis=1).argmin() + 1
        raise InputError(f"{name} is missing or infinite in row {row:,}; mend or drop that row.")
    if max(map(abs, extremes)) > LARGEST_VALUE:
        raise InputError(f"{name} has values beyond {LARGEST_VALUE:g}; use larger units.")


def require_between(value: object, name: str, low: float, high: float) -> None:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise InputError(f"{name} is {value}; choose a number from {low:g} to {high:g}.")


def out_of_range() -> InputError:
    return InputError("The coefficients are too large or small for numbers; change the units.")


def _numbers(values: ArrayLike, name: str) -> Floats:
    if isinstance(values, np.ndarray):
        if type(values) is not np.ndarray and np.ma.is_masked(values):
            raise InputError(f"{name} has masked values; mend or drop those rows.")
        if values.dtype.kind in "iu":  # converted a block at a time, as float32 is
            return np.asarray(values)
    return real_array(values, name)
