"""How well a classifier did."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.digits.sampling import DIGITS, size_per_digit

_Z_95 = 1.959963984540054
_DRAWS = 20_000


@dataclass(frozen=True)
class AccuracyDistribution:
    """The `shares` of draws that get each of `scores`; 95% lie from `low` to `high`."""

    scores: Floats
    shares: Floats
    low: float
    high: float
    whole: float  # the accuracy on all the digits that were drawn from


@dataclass(frozen=True)
class Evaluation:
    """A classifier's answers for n test digits, and the figures that follow from them.

    Attributes
    ----------
    positions
        Where the n digits are in their test set.
    truth
        Their labels, from 0 to 9.
    predicted
        The classifier's answers.
    """

    positions: Ints
    truth: Ints
    predicted: Ints

    @cached_property
    def confusion(self) -> Ints:
        """10 × 10 counts: row = true digit, column = answer."""
        cells = self.truth.astype(np.int64) * 10 + self.predicted
        return np.bincount(cells, minlength=100).reshape(10, 10)

    @property
    def accuracy(self) -> float:
        """The share of answers that are right."""
        return float(np.mean(self.truth == self.predicted))

    @property
    def misread(self) -> int:
        """The number of answers that are wrong."""
        return int(np.count_nonzero(self.truth != self.predicted))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the accuracy, which stays sound near 100%."""
        share, weight = self.accuracy, _Z_95**2 / len(self.truth)
        half = np.sqrt(weight * (share * (1 - share) + weight / 4))
        low, high = (share + weight / 2 + np.array([-half, half])) / (1 + weight)
        return max(float(low), 0.0), min(float(high), 1.0)

    @property
    def rates(self) -> Floats:
        """The confusion matrix as shares of each true digit."""
        return self._shares(axis=1)

    @property
    def recall(self) -> Floats:
        """NaN for a digit that was never tested."""
        return self.rates.diagonal()

    @property
    def precision(self) -> Floats:
        """NaN for a digit that was never the answer."""
        return self._shares(axis=0).diagonal()

    def in_cell(self, truth: int, predicted: int) -> Ints:
        """Return the positions of the digits labelled `truth` that were read as `predicted`."""
        return self.positions[np.flatnonzero((self.truth == truth) & (self.predicted == predicted))]

    def subsample_accuracy(self, size: int) -> AccuracyDistribution:
        """Simulate smaller tests, drawn from these digits without replacement.

        Parameters
        ----------
        size
            The digits in one test, the same number of each.

        Returns
        -------
        The distribution of accuracy over 20,000 seeded draws.

        Raises
        ------
        InputError
            If these digits cannot give a sample of that size.
        """
        right, tested = self.confusion.diagonal(), self.confusion.sum(axis=1)
        each = size_per_digit(size, tested.tolist(), "The test size")
        shape = (_DRAWS, len(DIGITS))
        hits = np.random.default_rng(0).hypergeometric(right, tested - right, each, shape)
        scores = hits.sum(axis=1) / size
        distinct, counts = np.unique(scores, return_counts=True)
        low, high = np.quantile(scores, [0.025, 0.975])
        return AccuracyDistribution(
            distinct, counts / _DRAWS, float(low), float(high), self.accuracy
        )

    def _shares(self, axis: int) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.asarray(self.confusion / self.confusion.sum(axis=axis, keepdims=True))
