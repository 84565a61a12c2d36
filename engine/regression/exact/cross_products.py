"""One pass over the rows: their sums of squares and cross-products.

These decide a least-squares fit and all its statistics, so they also serve to recognise its rows,
at no cost to the fit itself.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.progress import Progress, silent
from engine.regression.checks import Labels, as_features, as_problem, require_in_range
from engine.regression.exact.design import Design
from engine.regression.weighting import Weighting

SAFE_SQUARES = 1e200


@dataclass(frozen=True)
class KnownRows(ABC):
    """What a fit keeps of the design's B = [1, terms, target]. `labels` name the columns of X."""

    design: Design
    rows: int
    labels: Labels | None
    squares: Floats  # each column's sum of squares
    moments: Floats  # each column's product with the target

    def new_features(self, X: ArrayLike) -> Floats:
        """Any rows to predict for, checked, with their columns in the fit's order."""
        features = as_features(X, len(self.design.degrees), self.labels)
        require_in_range(features, "X")
        return features

    def own_rows(
        self, X: ArrayLike, y: ArrayLike, progress: Progress = silent
    ) -> tuple[Floats, Floats]:
        """X and y as arrays, if they are the rows that were fitted; unweighted, in any order."""
        X, y = as_problem(as_features(X, len(self.design.degrees), self.labels), y)
        self._compare(X, y, slice(None), progress)
        return X, y

    def own_features(self, X: ArrayLike) -> Floats:
        """`own_rows`, for a caller that has no use for the target."""
        X = as_features(X, len(self.design.degrees), self.labels)
        self._compare(X, np.zeros(len(X)), slice(-1), silent)
        return X

    def _compare(self, X: Floats, y: Floats, columns: slice, progress: Progress) -> None:
        if len(y) != self.rows or not self._are_same(X, y, columns, progress):
            raise InputError(
                f"These are not the {self.rows:,} rows that were fitted; "
                "pass the same X and y, or fit again."
            )

    @abstractmethod
    def _are_same(self, X: Floats, y: Floats, columns: slice, progress: Progress) -> bool: ...


@dataclass(frozen=True)
class CrossProducts(KnownRows):
    """`gram` is BᵀB."""

    gram: Floats

    @classmethod
    def of(
        cls,
        X: Floats,
        y: Floats,
        labels: Labels | None = None,
        intercept: bool = True,
        degrees: Ints | None = None,
        progress: Progress = silent,
        weighting: Weighting | None = None,
    ) -> Self:
        """NaN and infinity show in the sums, which spares a pass to check for them."""
        if degrees is None:
            degrees = np.ones(X.shape[1], np.int64)
        with np.errstate(all="ignore"):
            design = Design.suited_to(X, y, intercept, degrees, weighting)
        gram = design.gram(X, y, progress)
        sizes = np.append(gram.diagonal(), design.scale)
        if not (sizes.min() > 1 / SAFE_SQUARES and sizes.max() < SAFE_SQUARES):
            require_in_range(X, "X")
            require_in_range(y, "y")
            from_sample, design = design, design.rescaled(X, y)
            if (design.scale != from_sample.scale).any():
                gram = design.gram(X, y, progress)
        return cls(design, len(y), labels, gram.diagonal(), gram[-1], gram)

    def _are_same(self, X: Floats, y: Floats, columns: slice, progress: Progress) -> bool:
        lengths = np.sqrt(self.squares[columns])
        # Another order of rows, or of memory, rounds the sums differently.
        allowed = np.outer(lengths, lengths * self.design.summation_error(self.rows))
        moved = abs(self.design.gram(X, y, progress) - self.gram)
        return bool((moved[columns, columns] <= allowed).all())
