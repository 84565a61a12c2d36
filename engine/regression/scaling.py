"""Standardising: each column to mean 0 and standard deviation 1."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Floats
from engine.regression.exact.cross_products import CrossProducts


@dataclass(frozen=True)
class Scaling:
    """The map from values to (values − centre) / spread, with one entry of each a column."""

    centre: Floats
    spread: Floats

    def __getitem__(self, columns: int | slice) -> Self:
        return type(self)(self.centre[columns], self.spread[columns])

    def apply(self, values: Floats) -> Floats:
        return (values - self.centre) / self.spread

    def undo(self, values: Floats) -> Floats:
        return values * self.spread + self.centre


def standardise(products: CrossProducts) -> tuple[Scaling, Floats]:
    """The scaling and the correlation matrix of the features and then the target.

    `products` are those of a linear model with an intercept. A column that varies by no more than
    rounding gets a spread of 1, and zeros in the correlation matrix, even on its diagonal.
    """
    design, moments = products.design, products.gram / products.rows
    covariance = moments[1:, 1:] - np.outer(moments[0, 1:], moments[0, 1:])
    means = design.shift + moments[0, 1:] * design.scale
    deviations = np.sqrt(np.maximum(covariance.diagonal(), 0))
    varies = deviations * design.scale > np.spacing(abs(means))
    divisors = np.where(varies, deviations, np.inf)
    scaling = Scaling(means, np.where(varies, deviations * design.scale, 1.0))
    return scaling, covariance / np.outer(divisors, divisors)
