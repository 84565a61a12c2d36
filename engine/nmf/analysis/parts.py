"""A factorisation as the Factor screen and command make it: quick, scaled and put in order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.checks import MAX_SEED, valid_seed, whole_number
from engine.kernels.threads import serial_blas
from engine.messages import message
from engine.nmf.data import Data, checked
from engine.nmf.result import Factorization
from engine.nmf.solve import factorize
from engine.progress import Progress, silent, stage

# Stopping here leaves the error a fraction of a percent above where it would end.
QUICK_TOLERANCE = 0.012
NO_GROUP = -1
# Beside the search for k, a few more starts cost little.
STARTS_AFTER_SEARCH = 5
# The loop holds about ten arrays of a factor's size.
_MAX_FACTOR_ENTRIES = 30_000_000
_MOST_REPLACEMENTS = 3
_EXACT_ERROR = 1e-4


@dataclass(frozen=True, eq=False, repr=False)
class Parts:
    """A ≈ WH, with W's columns at unit length and the heaviest part first.

    Attributes
    ----------
    W, H : float64 arrays of shape (m, k) and (k, n)
        A part is a column of W, and a sample's weights are a column of H.
    error : float
        ‖A − WH‖ / ‖A‖ over the known cells.
    sparsity : float
    seed : int
        The penalty and the start that gave these parts.
    """

    W: Floats
    H: Floats
    error: float
    sparsity: float = 0.0
    seed: int = 0

    @property
    def k(self) -> int:
        return len(self.H)

    @property
    def shares(self) -> Floats:
        """Each part's share of all the weight."""
        return np.asarray(self.H.sum(axis=1) / (self.H.sum() or 1))

    @property
    def zeros(self) -> float:
        """The share of the weights that are zero."""
        return float(np.mean(self.H == 0))

    @property
    def mixes(self) -> Floats:
        """H with each sample's weights as shares of their sum."""
        totals = self.H.sum(axis=0)
        return np.asarray(self.H / np.where(totals > 0, totals, 1))

    @property
    def groups(self) -> Ints:
        """Each sample's largest part, or `NO_GROUP` if it has no weight at all."""
        return np.where(self.H.any(axis=0), self.H.argmax(axis=0), NO_GROUP)

    @property
    def by_group(self) -> Ints:
        """The samples group by group, the purest of each first."""
        return np.lexsort((-self.mixes.max(axis=0), self.groups % (self.k + 1)))

    def top(self, count: int) -> Ints:
        """For each part, the `count` rows in which it is largest, largest first."""
        return np.argsort(-self.W.T, axis=1, kind="stable")[:, :count]

    def fitted(self, samples: Sequence[int] | Ints) -> Floats:
        """WH for these samples."""
        return self.W @ self.H[:, samples]

    def terms(self, sample: int) -> Floats:
        """Each part times its weight in one sample, one a row. They add up to its fit."""
        return np.asarray((self.W * self.H[:, sample]).T)

    def __repr__(self) -> str:
        shares = ", ".join(f"{share:.0%}" for share in self.shares)
        return f"Parts of {len(self.W):,} × {self.H.shape[1]:,}: {shares}; error {self.error:.4g}"


def most_parts(shape: tuple[int, int]) -> int:
    """The largest k for a matrix of this shape."""
    return max(min(*shape, _MAX_FACTOR_ENTRIES // sum(shape)), 1)


def working_megabytes(values: Any, k: int) -> int:
    """Estimate the memory that `find_parts` needs for a dense or sparse matrix."""
    return int(32 * values.size + 80 * k * sum(values.shape)) // 10**6


def following(seed: int, starts: int) -> list[int]:
    """The seeds of `starts` starts, from this one on."""
    steps = range(whole_number(starts, "The number of starts", 1, 1000))
    return [(seed + step) % (MAX_SEED + 1) for step in steps]


def find_parts(
    A: Any,
    k: int,
    sparsity: float = 0.0,
    seed: int = 0,
    starts: int = 1,
    progress: Progress = silent,
) -> Parts:
    """Factorise by HALS until the error has all but settled, and put the parts in standard form.

    Parameters
    ----------
    A, k, sparsity, seed, progress
        As for `factorize`.
    starts : int, default 1
        How many starts to try, from `seed` on. The one with the least error is kept.

    Raises
    ------
    InputError
        Where `factorize` would, and if k is above `most_parts`.
    """
    data = replace(checked(A, message("The matrix")), frame=None)
    whole_number(k, "k", 1, most_parts(data.shape), " for a matrix of this size")
    seeds = following(valid_seed(seed), starts)

    def attempt(place: int) -> tuple[Factorization, int]:
        report = stage(progress, place / starts, (place + 1) / starts)
        return _fit(data, k, sparsity, seeds[place], report), seeds[place]

    found, seed = min(map(attempt, range(starts)), key=lambda tried: tried[0].error)
    w, h = np.array(found.W.T, np.float64, order="C"), np.array(found.H, np.float64)
    lengths = np.sqrt(np.vecdot(w, w))[:, None]
    h *= lengths
    w /= np.where(lengths > 0, lengths, 1)
    order = np.argsort(-h.sum(axis=1), kind="stable")
    return Parts(w[order].T, h[order], found.error, sparsity, seed)


def _fit(data: Data, k: int, sparsity: float, seed: int, progress: Progress) -> Factorization:
    """A local minimum may hold a part that the others could stand in for; that one is replaced."""
    options: dict[str, Any] = {"method": "hals", "seed": seed, "sparsity": sparsity}
    options |= {"tolerance": QUICK_TOLERANCE, "precision": "mixed", "progress": progress}
    found = factorize(data, k, **options)
    for _ in range(_MOST_REPLACEMENTS):
        if k == 1 or sparsity or found.error < _EXACT_ERROR:
            break
        losses = _losses_without(found.W.T, found.H)
        # Without the constraints, a new part would gain at least this much.
        if losses.min() >= found.error**2 / min(data.shape):
            break
        kept = np.arange(k) != losses.argmin()
        start = found.W[:, kept], found.H[kept]
        fewer = factorize(data, k - 1, start=start, **options)
        again = factorize(data, k, start=with_empty_part(fewer), **options)
        if again.error >= found.error:
            break
        found = again
    return found


def with_empty_part(found: Factorization) -> tuple[Floats, Floats]:
    """A start with one more part, which the loop will point at what is worst explained."""
    return np.pad(found.W, ((0, 0), (0, 1))), np.pad(found.H, ((0, 1), (0, 0)))


def _losses_without(w: Floats, h: Floats) -> Floats:
    """The share of ‖WH‖² that goes with each part, once one factor makes up for it freely."""
    with serial_blas():
        factors = (np.divide(factor, factor.max() or 1, dtype=np.float64) for factor in (w, h))
        grams = np.array([factor @ factor.T for factor in factors])
        sizes = grams.diagonal(axis1=1, axis2=2)
        ridge = 1e-12 * sizes.max() * np.eye(len(w))
        own = 1 / np.linalg.inv(grams + ridge).diagonal(axis1=1, axis2=2)
    return np.asarray((own * sizes[::-1]).min(axis=0) / np.sum(grams[0] * grams[1]))
