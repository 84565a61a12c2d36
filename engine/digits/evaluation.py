"""How well a classifier did."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.digits.sampling import size_per_class

_Z_95 = 1.959963984540054
_DRAWS = 20_000


@dataclass(frozen=True)
class AccuracyDistribution:
    """The `shares` of draws that get each of `scores`; 95% lie from `low` to `high`."""

    scores: Floats
    shares: Floats
    low: float
    high: float
    whole: float  # the accuracy on all the pictures that were drawn from
    size: int  # of one draw


@dataclass(frozen=True)
class Evaluation:
    """A classifier's answers for n test pictures, and the figures that follow from them.

    Attributes
    ----------
    positions
        Where the n pictures are in their test set.
    truth
        Their classes, counted from 0.
    predicted
        The classifier's answers.
    classes
        How many classes there are, tested or not.
    """

    positions: Ints
    truth: Ints
    predicted: Ints
    classes: int

    @cached_property
    def confusion(self) -> Ints:
        """classes × classes counts: row = true class, column = answer."""
        cells = self.truth.astype(np.int64) * self.classes + self.predicted
        return np.bincount(cells, minlength=self.classes**2).reshape(self.classes, -1)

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
        """The confusion matrix as shares of each true class."""
        return self._shares(axis=1)

    @property
    def recall(self) -> Floats:
        """NaN for a class that was never tested."""
        return self.rates.diagonal()

    @property
    def precision(self) -> Floats:
        """NaN for a class that was never the answer."""
        return self._shares(axis=0).diagonal()

    def in_cell(self, truth: int, predicted: int) -> Ints:
        """Return the positions of the pictures labelled `truth` that were read as `predicted`."""
        return self.positions[np.flatnonzero((self.truth == truth) & (self.predicted == predicted))]

    def mistakes(self) -> list[tuple[int, int]]:
        """Return each (true class, wrong answer) that occurs, the commonest first."""
        cells = [(truth, answer) for truth, answer in np.argwhere(self.confusion).tolist()]
        return sorted((c for c in cells if c[0] != c[1]), key=lambda c: -self.confusion[c])

    def subsample_accuracy(self, size: int) -> AccuracyDistribution:
        """Simulate smaller tests, drawn from these pictures without replacement.

        Parameters
        ----------
        size
            The pictures in one test, the same number of each class that was tested.

        Returns
        -------
        The distribution of accuracy over 20,000 seeded draws.

        Raises
        ------
        InputError
            If these pictures cannot give a sample of that size.
        """
        right, tested = self.confusion.diagonal(), self.confusion.sum(axis=1)
        right, tested = right[tested > 0], tested[tested > 0]
        each = size_per_class(size, tested.tolist(), "The test size")
        shape = (_DRAWS, len(tested))
        hits = np.random.default_rng(0).hypergeometric(right, tested - right, each, shape)
        scores = hits.sum(axis=1) / size
        distinct, counts = np.unique(scores, return_counts=True)
        low, high = np.quantile(scores, [0.025, 0.975])
        return AccuracyDistribution(
            distinct, counts / _DRAWS, float(low), float(high), self.accuracy, size
        )

    def _shares(self, axis: int) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.asarray(self.confusion / self.confusion.sum(axis=axis, keepdims=True))
