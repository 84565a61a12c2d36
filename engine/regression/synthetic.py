"""Random data with a known truth."""

from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.checks import real_number, valid_seed, whole_number
from engine.data.observations import Input, RegressionData
from engine.digest import digest
from engine.errors import InputError
from engine.regression.checks import as_features, as_flag
from engine.regression.exact.result import default_names
from engine.regression.memory import random_data_megabytes

MAX_CELLS = 100_000_000
_LARGEST_SETTING = 1e12
_OUTLIER_DISTANCES = 4, 8  # in standard deviations of the target


@dataclass(frozen=True)
class Recipe:
    """The arguments of `random_data`, together with the truth that they describe."""

    rows: int = 500
    noise: float = 1.2
    slope: float = 2.0
    intercept: float = 1.0
    seed: int = 42
    features: int = 1
    correlation: float = 0.0
    outliers: float = 0.0
    curve: float = 0.0
    centre: float = 0.0
    spread: float = 1.0
    duplicate: bool = False

    @property
    def names(self) -> list[str]:
        """A name for each column of X."""
        names = default_names(self.features)
        return names + [f"copy of {names[0]}"] * self.duplicate

    @property
    def true_parameters(self) -> dict[str, float]:
        """By the name of their term in a fit; any other term's is zero."""
        names, slopes = default_names(self.features), _true_slopes(self.features, self.slope)
        named = dict(zip(names, slopes.tolist(), strict=True))
        return {"intercept": self.intercept, f"{names[0]}^2": self.curve} | named

    @property
    def megabytes(self) -> int:
        """The memory that `generate` needs."""
        return random_data_megabytes(self.rows, self.features + self.duplicate)

    def truth(self, X: ArrayLike) -> Floats:
        """The target without noise or outliers, shape (rows,), for X with a column for each name.

        Raises
        ------
        InputError
            If X has other columns, or is not an array of real numbers.
        """
        X = as_features(X, len(self.names), tuple(self.names))[:, : self.features]
        return _true_values(X, self.slope, self.intercept, self.curve)

    def generate(self) -> RegressionData:
        """Draw the rows, with their names and a target called y.

        Raises
        ------
        InputError
            For what `random_data` refuses.
        """
        X, y = random_data(**asdict(self))
        return RegressionData(X, y, tuple(map(Input, self.names)), "y", digest(self))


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
    """Draw y = intercept + X · slopes + curve · x₁² + normal noise; by default the tutorial's.

    Parameters
    ----------
    rows
        The number of rows. With the features, up to 100 million values.
    features
        The number of normally distributed features.
    noise
        The standard deviation of the noise.
    seed
        The same one gives the same data on every machine.
    slope
        That of the first feature. The others' are −slope / 2, slope / 3, and so on.
    intercept
        The true constant term.
    correlation
        Between any two features, from 0 to 1.
    outliers
        The share of targets that are thrown 4 to 8 standard deviations upward.
    curve
        The true coefficient of the first feature's square.
    duplicate
        Whether to append a copy of the first feature, which makes XᵀX singular.
    centre
        The mean of each feature.
    spread
        The standard deviation of each feature.

    Returns
    -------
    X of shape (rows, features + duplicate), and y of shape (rows,).

    Raises
    ------
    InputError
        If an argument is out of range.
    """
    whole_number(rows, "The number of rows", 1, MAX_CELLS)
    whole_number(features, "The number of features", 1, MAX_CELLS)
    if rows * features > MAX_CELLS:
        raise InputError(
            "Random data is limited to {most:,} values; ask for fewer.", most=MAX_CELLS
        )
    valid_seed(seed)
    as_flag(duplicate, "The duplicate option")
    real_number(correlation, "The correlation", 0, 1)
    real_number(outliers, "The share of outliers", 0, 1)
    for name, size in {"noise": noise, "spread": spread}.items():
        real_number(size, f"The {name}", 0, _LARGEST_SETTING)
    signed = {"slope": slope, "intercept": intercept, "curve": curve, "centre": centre}
    for name, value in signed.items():
        real_number(value, f"The {name}", -_LARGEST_SETTING, _LARGEST_SETTING)

    # The tutorial's generator and order of draws. NumPy keeps this stream the same everywhere.
    random = np.random.RandomState(seed)
    X = random.randn(rows, features)
    errors = noise * random.randn(rows)
    if correlation and features > 1:
        X *= np.sqrt(1 - correlation)
        X += np.sqrt(correlation) * random.randn(rows, 1)
    X *= spread
    X += centre
    y = _true_values(X, slope, intercept, curve) + errors
    if outliers:
        chosen = random.permutation(rows)[: max(1, round(outliers * rows))]
        y[chosen] += random.uniform(*_OUTLIER_DISTANCES, len(chosen)) * (y.std() or 1.0)
    return (np.column_stack([X, X[:, 0]]) if duplicate else X), y


def _true_slopes(features: int, slope: float) -> Floats:
    order = np.arange(features)
    return slope * (-1.0) ** order / (order + 1)


def _true_values(X: Floats, slope: float, intercept: float, curve: float) -> Floats:
    return X @ _true_slopes(X.shape[1], slope) + intercept + curve * X[:, 0] ** 2
