"""Choosing k without labels: hide some cells, fit the rest, and see how well they are predicted."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.checks import valid_seed, whole_number
from engine.errors import InputError
from engine.kernels.threads import parallel_map
from engine.messages import message
from engine.nmf.analysis.parts import most_parts, with_empty_part
from engine.nmf.data import Data, checked
from engine.nmf.products import Cells
from engine.nmf.result import Factorization
from engine.nmf.solve import factorize
from engine.progress import Progress, silent

MOST_K = 30
HIDDEN_SHARE = 0.1
# A small matrix is fitted several times, with other cells hidden, to have about this many.
_ENOUGH_CELLS = 4000
_MOST_CELLS = 500_000
_MAX_FOLDS = 5
_PATIENCE = 3
_TOLERANCE = 0.004
# Relative errors this small differ by how far the solver got, and not by k.
_NEGLIGIBLE_ERROR = 0.002


@dataclass(frozen=True, eq=False, repr=False)
class RankChoice:
    """The chosen k, and the errors behind it.

    Attributes
    ----------
    k : int
        The smallest k whose held-out error is within one standard error of the least.
    held_out, fitted : arrays
        The relative error on the hidden cells and on the others, for k = 1, 2 and so on.
    at_limit : bool
        Whether the search ended at its limit with the error still falling.
    """

    k: int
    held_out: Floats
    fitted: Floats
    at_limit: bool

    def __repr__(self) -> str:
        more = ", the most that was tried" if self.at_limit else ""
        return f"k = {self.k}{more}; held-out error {self.held_out[self.k - 1]:.4g}"


def choose_rank(
    A: Any, most: int = MOST_K, seed: int = 0, progress: Progress = silent
) -> RankChoice:
    """Choose k by the error on hidden cells (Wold, 1978).

    k rises from 1 until three in a row bring no clear gain.

    Parameters
    ----------
    A
        Anything that `factorize` takes.
    most : int, default 30
        The largest k to try.
    seed : int, default 0
        It draws the hidden cells and the starts.
    progress : callable, optional
        Called with the share done and a message. It may raise to stop the work.

    Raises
    ------
    InputError
        Where `factorize` would, and if fewer than two cells are known.
    """
    data = checked(A, message("The matrix"))
    data = replace(data.scaled(-int(np.frexp(data.largest)[1]), np.float64), frame=None)
    rng = np.random.default_rng(valid_seed(seed))
    limit = most_parts(data.shape)
    most = min(whole_number(most, "The largest k", 1, 10**6), limit)
    folds = [_Fold(data, cells) for cells in _hidden_cells(data, rng)]
    size = sum(float(fold.truth @ fold.truth) for fold in folds) or 1
    losses: list[Floats] = []
    fitted: list[float] = []
    for k in range(1, most + 1):

        def fit(fold: _Fold, k: int = k) -> Floats:
            def report(share: float, words: str) -> None:
                progress((k - 1) / most, message("Choosing k: trying {k}", k=k))

            return fold.losses(k, seed, report)

        losses.append(np.concatenate(parallel_map(fit, folds)) / size)
        fitted.append(float(np.mean([fold.error for fold in folds])))
        chosen = _smallest_good(losses)
        if k >= chosen + _PATIENCE or losses[chosen - 1].sum() <= _NEGLIGIBLE_ERROR**2:
            break
    held_out = np.sqrt([loss.sum() for loss in losses])
    return RankChoice(chosen, held_out, np.array(fitted), chosen == most < min(data.shape))


class _Fold:
    """The data with some more cells blank, and the best fit to it so far."""

    def __init__(self, data: Data, cells: Ints) -> None:
        from scipy.sparse import csr_array

        rows, columns = (side.astype(np.int32) for side in np.divmod(cells, data.shape[1]))
        hidden = csr_array((np.ones(len(cells), bool), (rows, columns)), data.shape)
        self.hidden = Cells(hidden)
        values: Any = data.values
        self.truth = np.asarray(values[self.hidden.matrix.tocoo().coords], np.float64)
        if isinstance(values, np.ndarray):
            values = values.copy()
            values[rows, columns] = 0
        else:
            values = values - values * hidden
        blanks = hidden if data.blanks is None else hidden + data.blanks
        self.data = replace(data, values=values, blanks=blanks)
        self._best: Factorization | None = None
        self.error = 1.0

    def losses(self, k: int, seed: int, progress: Progress) -> Floats:
        """Each hidden cell's squared error at this k. Call it for k = 1, 2 and so on."""
        starts: list[Any] = ["random"]
        if last := self._best:  # a poor local minimum would make a good k look bad
            starts.append(with_empty_part(last))
        options: dict[str, Any] = {"tolerance": _TOLERANCE, "max_iterations": 200}
        options |= {"precision": "mixed", "progress": progress}
        fits = (factorize(self.data, k, "hals", seed, start=start, **options) for start in starts)
        self._best = best = min(fits, key=lambda found: found.error)
        self.error = best.error
        return np.square(self.hidden.fitted(np.ascontiguousarray(best.W.T), best.H) - self.truth)


def _hidden_cells(data: Data, rng: np.random.Generator) -> list[Ints]:
    """For each fold, known cells by their place in the flattened matrix. No two folds share one."""
    if data.known < 2:
        raise InputError("The matrix has too few cells to choose k from; give k yourself.")
    m, n = data.shape
    each = min(max(int(HIDDEN_SHARE * data.known), 1), _MOST_CELLS)
    folds = min(-(-_ENOUGH_CELLS // each), _MAX_FOLDS, data.known)
    if data.blanks is None:
        return np.split(rng.choice(m * n, each * folds, replace=False), folds)
    known = np.flatnonzero(~data.blanks.toarray())
    return np.split(rng.choice(known, each * folds, replace=False), folds)


def _smallest_good(losses: list[Floats]) -> int:
    """The cells are the same at every k, so the standard error is that of their differences."""
    best = min(losses, key=np.sum)

    def is_good(loss: Floats) -> bool:
        excess = loss - best
        return bool(excess.sum() <= excess.std() * len(excess) ** 0.5 + _NEGLIGIBLE_ERROR**2)

    return next(k for k, loss in enumerate(losses, 1) if is_good(loss))
