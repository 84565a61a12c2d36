"""The checks that every entrance of the engine makes on its arguments."""

from collections.abc import Collection
from datetime import date, time, timedelta
from numbers import Real
from typing import TypeVar

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.messages import joined, message

Option = TypeVar("Option")

MAX_SEED = 2**32 - 1  # the most that NumPy's legacy generator takes

# What NumPy would turn into floats without a word, though the result means something else.
_NOT_REAL = {"c": "complex numbers", "M": "dates", "m": "durations", "V": "records"}
# pandas' own dates, durations and NaT derive from these.
_OBJECT_KINDS = {date: "M", time: "M", timedelta: "m"}


def real_array(values: object, name: str) -> Floats:
    """Return `values` as float64, or as float32 if they came so, copying only where needed.

    Raises `InputError`, calling the argument `name`, for anything that is not a rectangle of real
    numbers. That includes masked entries and dates, whose gaps NumPy would turn into numbers.
    """
    if _has_masked(values):
        raise InputError(f"{name} has masked values; fill them in, or drop their rows.")
    try:
        array = np.asarray(values)
        kinds = _kinds(array) & _NOT_REAL.keys()
        if not kinds:
            return array if array.dtype == np.float32 else array.astype(np.float64, copy=False)
    except (TypeError, ValueError):
        raise InputError(
            f"{name} is not a rectangular array of real numbers; "
            "pass a dense one, without text or missing values."
        ) from None
    raise InputError(f"{name} holds {_NOT_REAL[min(kinds)]}; convert them to real numbers first.")


def finite_range(values: Floats, name: str) -> tuple[float, float]:
    """Return the least and the greatest of `values`, or zeros if there are none.

    Raises `InputError` with the first row that holds NaN or an infinity. No copy is made.
    """
    if values.size == 0:
        return 0.0, 0.0
    extremes = float(values.min()), float(values.max())
    if not np.isfinite(extremes).all():
        rows = np.atleast_1d(values)
        row = np.isfinite(rows).reshape(len(rows), -1).all(axis=1).argmin() + 1
        raise InputError(
            "{name} is missing or infinite in row {row:,}; mend or drop that row.",
            name=name,
            row=row,
        )
    return extremes


def whole_number(value: object, name: str, low: int, high: int, remedy: str = "") -> int:
    """Return `value` if it is an integer from `low` to `high`; `remedy` ends the error's words."""
    if not isinstance(value, int | np.integer) or not low <= value <= high:
        raise InputError(
            "{name} is {value}; choose a whole number from {low:,} to {high:,}{remedy}.",
            name=name,
            value=value,
            low=low,
            high=high,
            remedy=remedy,
        )
    return int(value)


def real_number(value: object, name: str, low: float, high: float) -> float:
    """Return `value` if it is a number from `low` to `high`, and raise `InputError` if not."""
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise InputError(
            "{name} is {value}; choose a number from {low:g} to {high:g}.",
            name=name,
            value=value,
            low=low,
            high=high,
        )
    return float(value)


def valid_seed(value: object, name: str = "The seed") -> int:
    """Return `value` if every random generator of the engine takes it as a seed."""
    return whole_number(value, name, 0, MAX_SEED)


def one_of(value: Option, name: str, options: Collection[Option]) -> Option:
    """Return `value` if it is among `options`, and raise an `InputError` that lists them if not."""
    if not any(isinstance(value, type(option)) and value == option for option in options):
        raise InputError(
            "{name} is {value}; choose one of {options}.",
            name=name,
            value=repr(value),
            options=joined(map(str, options), message(", ")),
        )
    return value


def _has_masked(values: object) -> bool:
    if isinstance(values, list | tuple):  # of rows
        return any(np.ma.is_masked(row) for row in values if isinstance(row, np.ndarray))
    return isinstance(values, np.ndarray) and bool(np.ma.is_masked(values))


def _kinds(array: np.ndarray) -> set[str]:
    if not array.dtype.hasobject:
        return {array.dtype.kind}
    return set(map(_kind, set(map(type, array.flat))))


def _kind(cls: type) -> str:
    known = (kind for base, kind in _OBJECT_KINDS.items() if issubclass(cls, base))
    return next(known, None) or np.dtype(cls).kind
