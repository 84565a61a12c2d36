"""Variable projection (Golub and Pereyra): search only the parameters that are not linear.

For any value of those, least squares gives the others. A grid finds the promising values, and
Levenberg–Marquardt with Kaufman's Jacobian takes each to its minimum.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Self

import numpy as np

from engine.arrays import Floats
from engine.kernels.threads import blocks
from engine.messages import message
from engine.progress import Progress
from engine.regression.curves.shapes import Shape
from engine.regression.sampling import random_rows

STEP = 1e-20  # f′(p) is Im f(p + i · STEP) / STEP, with no subtraction to lose digits

_GRID_ROWS, _FINE_ROWS, _SAMPLED_ROWS = 128, 4000, 20_000
_GRID_CELLS = 2**15  # stays in the processor's cache
_STARTS_A_PARAMETER = 3
_EVEN_SHARE = 0.9
_INDEPENDENT = 1e-8  # a column with less than this share left adds only its rounding
_FAINT = 1e-100
_ROUGH, _FINAL = (1e-6, 30), (1e-15, 100)  # the tolerance, and the most evaluations
_RIVAL = 1.05  # a rough minimum within this factor of the best may yet beat it


@dataclass(frozen=True)
class Points:
    """Positions, ascending, with their targets and the square roots of their weights."""

    u: Floats
    y: Floats
    roots: Floats

    def pooled(self, count: int) -> Self:
        """The weighted means of `count` runs of neighbours."""
        if len(self.u) <= count:
            return self
        # The ends stay single, as the fastest rates show only there.
        edges = (1 - np.cos(np.linspace(0, np.pi, count + 1)[:-1])) / 2
        starts = np.union1d((edges * len(self.u)).astype(np.intp), [1, len(self.u) - 1])
        weights = self.roots**2
        total, u, y = (np.add.reduceat(weights * each, starts) for each in (1, self.u, self.y))
        return type(self)(u / total, y / total, np.sqrt(total))

    def sampled(self, count: int) -> Self:
        if len(self.u) <= count:
            return self
        rows = random_rows(len(self.u), count)
        return type(self)(self.u[rows], self.y[rows], self.roots[rows])


class Projection:
    """The least squares problem that is left on some points once p is given."""

    def __init__(self, shape: Shape, points: Points) -> None:
        self.shape, self.points = shape, points
        self.fixed = [points.roots / np.linalg.norm(points.roots)] * shape.offset
        self.target = _without(self.fixed, points.y * points.roots)

    def squares(self, p: Floats) -> Floats:
        """The residual sum for each column of p."""
        sums = np.full(p.shape[1], self.target @ self.target)
        for part in blocks(len(sums), max(_GRID_CELLS // len(self.target), 1)):
            for direction in self._basis(p[:, part, None])[1]:
                sums[part] -= (direction @ self.target) ** 2
        return np.where(np.isnan(sums), np.inf, sums)

    def solve(self, p: Floats) -> tuple[Floats, Floats, list[Floats]]:
        """The weights of the columns and the constant, the residuals, and the columns' basis."""
        columns, basis = self._basis(p)
        weights, rest = np.zeros(len(columns) + 1), self.points.y * self.points.roots
        for index in reversed(range(len(columns))):
            if length := basis[index] @ columns[index]:
                weights[index] = basis[index] @ rest / length
                rest = rest - weights[index] * columns[index]
        if self.fixed:
            weights[-1] = self.fixed[0] @ rest / (self.fixed[0] @ self.points.roots)
        return weights, _without(basis, self.target), basis

    def descend(self, start: Floats, tolerance: float, evaluations: int) -> Floats:
        from scipy.optimize import leastsq

        solved = lru_cache(1)(lambda p: self.solve(np.array(p)))

        def residuals(p: Floats) -> Floats:
            values: Floats = solved(tuple(p))[1]
            return values if np.isfinite(values @ values) else 2 * self.target

        def jacobian(p: Floats) -> Floats:
            weights, _, basis = solved(tuple(p))
            raw = slopes(self.shape, self.points.u, p, weights) * self.points.roots
            moved = -_without(self.fixed + basis, raw)
            return moved if np.isfinite(moved).all() else np.zeros_like(moved)

        limits = {"ftol": tolerance, "xtol": tolerance, "maxfev": evaluations, "factor": 1.0}
        found = leastsq(residuals, start, (), jacobian, True, True, **limits)  # type: ignore[call-overload]
        return np.asarray(found[0]) if np.isfinite(found[0]).all() else start

    def _basis(self, p: Floats) -> tuple[list[Floats], list[Floats]]:
        """The weighted columns, and what Gram–Schmidt makes of them."""
        columns = [each * self.points.roots for each in self.shape.columns(self.points.u, p)]
        basis: list[Floats] = []
        for column in columns:
            least = np.maximum(_INDEPENDENT * _length(column), _FAINT)
            rest = _without((self.fixed + basis) * 2, column)  # twice is enough
            length = _length(rest)
            basis.append(rest * np.where(length > least, 1 / length, 0))
        return columns, basis


def slopes(shape: Shape, u: Floats, p: Floats, weights: Floats) -> Floats:
    """The curve's derivative by each of p, shape (searched, positions)."""
    columns = shape.columns(u, (p[:, None] + 1j * STEP * np.eye(len(p)))[..., None])
    return np.asarray(sum(w / STEP * each.imag for w, each in zip(weights, columns, strict=False)))


def search(shape: Shape, points: Points, progress: Progress) -> tuple[Floats, Floats]:
    """The best p, and the weights that go with it."""
    if shape.is_smooth:
        coarse, fine = points.pooled(_GRID_ROWS), points.pooled(_FINE_ROWS)
        groups = shape.candidates(coarse.u, coarse.y)
    else:
        # A few rows of vast weight would hide the period that all the others show.
        even = replace(points, roots=points.roots.clip(max=np.quantile(points.roots, _EVEN_SHARE)))
        coarse, fine = even.sampled(_SAMPLED_ROWS), points.sampled(_SAMPLED_ROWS)
        weights = even.roots**2
        centred = points.y - np.average(points.y, weights=weights)
        groups = shape.candidates(points.u, centred * weights)
    rough, closer, whole = (Projection(shape, each) for each in (coarse, fine, points))
    progress(0.1, message("Searching for the curve"))
    minima = np.array([rough.descend(start, *_ROUGH) for start in _starts(rough, groups)])
    if minima.shape[1] > 1:
        leader = minima[rough.squares(minima.T).argmin()]
        others = [rough.descend(start, *_ROUGH) for start in _rescanned(rough, groups, leader)]
        minima = np.vstack([minima, others])
    progress(0.4, message("Refining the curve"))
    finalists = [closer.descend(p, *_FINAL) for p in _rivals(minima, closer.squares(minima.T))]
    best = min(finalists, key=lambda p: np.nan_to_num(_length(closer.solve(p)[1])[0], nan=np.inf))
    if fine is not points:
        progress(0.6, message("Refining the curve on all rows"))
        best = whole.descend(best, 1e-13, 12)
    return best, whole.solve(best)[0]


def _starts(problem: Projection, groups: list[Floats]) -> list[Floats]:
    """The best of each group, where it beats the groups beside it; then the best of the others."""
    every = np.hstack(groups)
    squares = problem.squares(every)
    edges = np.cumsum([0, *(group.shape[1] for group in groups)])
    best = np.array([low + squares[low:high].argmin() for low, high in pairwise(edges)])
    profile = np.pad(squares[best], 1, constant_values=np.inf)
    is_dip = (profile[1:-1] < profile[:-2]) & (profile[1:-1] <= profile[2:])
    order = np.lexsort((profile[1:-1], ~is_dip))
    count = _STARTS_A_PARAMETER * len(every)
    if len(every) == 1:  # along one line, the others lead to the same minima
        count = min(count, max(is_dip.sum(), 1))
    return list(every.T[best[order[:count]]])


def _rescanned(problem: Projection, groups: list[Floats], leader: Floats) -> Iterator[Floats]:
    """The best start along each line of the grid through `leader`.

    A faint second term shows only once the first is right to more than the grid's spacing.
    """
    for index, values in enumerate(map(np.unique, np.hstack(groups))):
        line = np.tile(leader[:, None], len(values))
        line[index] = values
        yield line[:, problem.squares(line).argmin()]


def _rivals(minima: Floats, squares: Floats) -> list[Floats]:
    """The best minimum, and the next that is another one and nearly as good."""
    first, *others = np.argsort(squares)
    for other in others:
        is_same = np.allclose(np.sort(minima[other]), np.sort(minima[first]), 0.02, 0.002)
        if not is_same and squares[other] <= _RIVAL * squares[first]:
            return [minima[first], minima[other]]
    return [minima[first]]


def _without(directions: list[Floats], values: Floats) -> Floats:
    for direction in directions:
        values = values - np.vecdot(direction, values)[..., None] * direction
    return values


def _length(values: Floats) -> Floats:
    return np.asarray(np.sqrt(np.vecdot(values, values)))[..., None]
