"""Checking a regression's input, once, at the entrance."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import finite_range, real_array
from engine.errors import InputError

LARGEST_VALUE = 1e300

Labels = tuple[Hashable, ...]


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


def as_features(X: ArrayLike, count: int | None = None, labels: Labels | None = None) -> Floats:
    """A flat list is one feature's values, or one row if `count` features are expected.

    If X has named columns, those called `labels` are taken, in that order.
    """
    features = _numbers(X if labels is None else _select(X, labels), "X")
    if features.ndim < 2:
        features = features.reshape((-1, 1) if count in (None, 1) else (1, -1))
    if features.ndim > 2:
        raise InputError(f"X has shape {features.shape}; give a table of rows by features.")
    if count not in (None, features.shape[1]):
        raise InputError(f"The fit has {count} features, not {features.shape[1]}; give them all.")
    return features


def column_labels(X: Any) -> Labels | None:
    """A data frame's column names, or a series' own name; None for anything else."""
    labels = tuple(X.columns) if hasattr(X, "columns") else (getattr(X, "name", None),)
    named = all(label is not None and isinstance(label, Hashable) for label in labels)
    return labels if named else None


def as_flag(value: object, name: str) -> bool:
    """Refuse what is merely truthy, such as the text "False"."""
    if not (isinstance(value, int | np.integer | np.bool_) and value in (0, 1)):
        raise InputError(f"{name} is {value!r}; choose True or False.")
    return bool(value)


def require_in_range(values: Floats, name: str) -> None:
    """Refuse NaN, infinity, and values so large that a difference of two could overflow."""
    if max(map(abs, finite_range(values, name))) > LARGEST_VALUE:
        raise InputError(
            "{name} has values beyond {most:g}; use larger units.", name=name, most=LARGEST_VALUE
        )


def finite_predictions(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise InputError("A prediction is too large for a number; stay nearer to the data.")
    return values


def out_of_range() -> InputError:
    return InputError("The coefficients are too large or small for numbers; change the units.")


def _select(X: Any, labels: Labels) -> Any:
    given = column_labels(X)
    if hasattr(X, "keys") and getattr(X, "ndim", None) == 1:  # a series: a row, or one column
        is_column = len(labels) == 1 and (len(X) != 1 or labels[0] not in X)
        given = given if is_column else tuple(X.keys())
    if given is None or given == labels:
        return X
    counts = Counter(given)
    if missing := [label for label in labels if label not in counts]:
        if any(each == tuple(range(len(each))) for each in (given, labels)):
            return X  # a frame that was given no names numbers its columns
        raise InputError(
            f"X has no column {missing[0]!r}; name its columns as in the fit, "
            "or pass a plain array in the fit's order."
        )
    if len(set(labels)) < len(labels) or any(counts[label] > 1 for label in labels):
        raise InputError("Some columns share a name, so they cannot be matched; rename them.")
    return X[list(labels)]


def _numbers(values: ArrayLike, name: str) -> Floats:
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu" and not np.ma.is_masked(values):
        return np.asarray(values)  # converted a block at a time, as float32 is
    return real_array(values, name)
