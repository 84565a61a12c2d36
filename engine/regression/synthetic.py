"""Random data with a known truth."""

import numpy as np

from engine.arrays import Floats
from engine.checks import whole_number
from engine.errors import InputError
from engine.regression.checks import require_between

MAX_CELLS = 100_000_000
MAX_SEED = 2**32 - 1
_LARGEST_SETTING = 1e12
_OUTLIER_DISTANCES = 4, 8  # in standard deviations of the target


def random_data(
    rows: int = 500,
    features: int = 1,
    noise: float = 1.2,
    seed: int = 42,
    *,
    slope: float = 2.0,
    intercept: float = 1.0,
    correlation: float = 0.0,
    outliers: float = 0.0,
    curve: float = 0.0,
    duplicate: bool = False,
    centre: float = 0.0,
    spread: float = 1.0,
) -> tuple[Floats, Floats]:
    """X (rows by features) and y = `true_values` + normal noise; by default the tutorial's.

    Features are normal about `centre`, with the same `correlation` between any two. The share
    `outliers` of the targets is thrown far upward. `duplicate` appends a copy of the first feature.
    """
    whole_number(rows, "The number of rows", 1, MAX_CELLS)
    whole_number(features, "The number of features", 1, MAX_CELLS)
    if rows * features > MAX_CELLS:
        raise InputError(f"Random data is limited to {MAX_CELLS:,} values; ask for fewer.")
    whole_number(seed, "The seed", 0, MAX_SEED)
    require_between(correlation, "The correlation", 0, 1)
    require_between(outliers, "The share of outliers", 0, 1)
    for name, size in {"noise": noise, "spread": spread}.items():
        require_between(size, f"The {name}", 0, _LARGEST_SETTING)
    signed = {"slope": slope, "intercept": intercept, "curve": curve, "centre": centre}
    for name, value in signed.items():
        require_between(value, f"The {name}", -_LARGEST_SETTING, _LARGEST_SETTING)

    # The tutorial's generator and order of draws. NumPy keeps this stream the same everywhere.
    random = np.random.RandomState(seed)
    X = random.randn(rows, features)
    errors = noise * random.randn(rows)
    if correlation and features > 1:
        X *= np.sqrt(1 - correlation)
        X += np.sqrt(correlation) * random.randn(rows, 1)
    X *= spread
    X += centre
    y = true_values(X, slope=slope, intercept=intercept, curve=curve) + errors
    if outliers:
        chosen = random.permutation(rows)[: max(1, round(outliers * rows))]
        y[chosen] += random.uniform(*_OUTLIER_DISTANCES, len(chosen)) * (y.std() or 1.0)
    return (np.column_stack([X, X[:, 0]]) if duplicate else X), y


def true_coefficients(features: int, slope: float = 2.0) -> Floats:
    """slope, −slope / 2, slope / 3, ..."""
    order = np.arange(features)
    return slope * (-1.0) ** order / (order + 1)


def true_values(
    X: Floats,
    *,
    slope: float = 2.0,
    intercept: float = 1.0,
    curve: float = 0.0,
    duplicate: bool = False,
) -> Floats:
    """The target without noise: intercept + X · `true_coefficients` + curve · x₁²."""
    features = X.shape[1] - duplicate
    return X[:, :features] @ true_coefficients(features, slope) + intercept + curve * X[:, 0] ** 2
