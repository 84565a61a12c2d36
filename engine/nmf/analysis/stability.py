"""Whether other starts find the same parts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.kernels.threads import parallel_map
from engine.messages import message
from engine.nmf.analysis.parts import Parts, find_parts, following
from engine.nmf.data import checked
from engine.progress import Progress, silent

STARTS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Stability:
    """Some parts, compared with those from other starts.

    Attributes
    ----------
    similarity : array of shape (starts, k)
        The cosine between each part and its partner from each start; 1 is the same part.
    same_group : array of shape (starts,)
        The share of samples whose largest part is the partner of their largest part here.
    errors : array of shape (starts,)
        The relative error that each start reached.
    """

    similarity: Floats
    same_group: Floats
    errors: Floats

    def __repr__(self) -> str:
        return (
            f"Over {len(self.errors)} other starts, parts have a mean cosine of "
            f"{self.similarity.mean():.3f} and {self.same_group.mean():.0%} of samples keep "
            "their group"
        )


def match(W: Floats, other: Floats) -> tuple[Ints, Ints, Floats]:
    """Pair the columns of two bases one to one, so that the sum of their cosines is greatest.

    Returns the paired columns of W in rising order, their partners in `other`, and the cosines.
    """
    from scipy.optimize import linear_sum_assignment

    lengths = np.outer(np.linalg.norm(W, axis=0), np.linalg.norm(other, axis=0))
    cosines = W.T @ other / np.where(lengths > 0, lengths, 1)
    ours, theirs = linear_sum_assignment(cosines, maximize=True)
    return ours, theirs, cosines[ours, theirs].clip(0, 1)


def stability(
    A: Any,
    parts: Parts,
    starts: int = STARTS,
    progress: Progress = silent,
) -> Stability:
    """Factorise again from other starts, and compare each result with `parts`.

    Parameters
    ----------
    A
        What `find_parts` was given.
    parts : Parts
        The result to judge. The other starts take the seeds after its own.
    starts : int, default 10
        How many other starts to try.
    progress : callable, optional
        Called with the share done and a message. It may raise to stop the work.
    """
    data = checked(A, message("The matrix"))

    def compare(seed: int) -> tuple[Floats, float, float]:
        other = find_parts(data, parts.k, parts.sparsity, seed)
        _, partners, cosines = match(parts.W, other.W)
        renamed = Parts(other.W[:, partners], other.H[partners], other.error)
        return cosines, float(np.mean(renamed.groups == parts.groups)), other.error

    results = parallel_map(
        compare, following(parts.seed + 1, starts), progress, message("Trying other starts")
    )
    return Stability(*map(np.array, zip(*results, strict=True)))
