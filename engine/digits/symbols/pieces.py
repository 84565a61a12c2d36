"""Cutting rows into pieces so small that every symbol is a run of them.

No cut is decided here. Each short run is a candidate, and the model says which ones are symbols.
Many rows are cut at once, so that training sees just what reading will.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import ndimage

from engine.arrays import Bools, Floats, Ints
from engine.data.digit_sets.bitmaps import Bitmaps

ROW_HEIGHT = 28  # rows come at about this height, and the lengths below are in the same pixels
_DEVIATIONS = 3.5  # a row's height, in standard deviations of its ink about its middle
_SEAM_LEVELS = (0.0, 0.4)  # where seams start, in row heights below the middle
_SEAM_SPACING = 7
_SEAM_BEND = 0.04  # the cost of a step sideways, where crossing a pixel of ink costs 1
_WAIST = 0.25  # row heights by which the outline widens on both sides
_LEAST_INK = 9.0  # of a piece that a seam cuts off
_CLOSEST = 2.0  # pieces with nearer centres are one
_MOST_PIECES = 9
_WIDEST = 1.7  # row heights; a whole row may be half as wide again
_NEIGHBOURS = np.pad(np.ones((1, 3, 3)), ((1, 1), (0, 0), (0, 0)))  # within one row only


@dataclass(frozen=True, eq=False)
class Pieces:
    """The inked pixels of some rows, in the order of their pieces, which run left to right."""

    rows: Ints
    ys: Ints
    xs: Ints
    ink: Floats
    starts: Ints  # each piece's first pixel, and then the number of pixels
    below: Floats  # how far each pixel lies below its row's middle, in row heights
    heights: Floats  # of the rows
    contact: Floats  # the ink that is cut through before each piece, and after the last

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def row(self) -> Ints:
        return self.rows[self.starts[:-1]]

    @cached_property
    def mass(self) -> Floats:
        return np.add.reduceat(self.ink, self.starts[:-1])

    @cached_property
    def gaps(self) -> Floats:
        """The paper before each piece and after the last, in row heights; infinite at the ends."""
        offset = self.row * (self.xs.max() + 1)
        left = np.minimum.reduceat(self.xs, self.starts[:-1]) + offset
        right = np.maximum.reduceat(self.xs, self.starts[:-1]) + offset
        between = np.minimum.accumulate(left[::-1])[-2::-1] - np.maximum.accumulate(right)[:-1]
        gaps = np.where(np.diff(self.row), np.inf, between / self.heights[self.row[1:]])
        return np.concatenate([[np.inf], gaps, [np.inf]])

    def candidates(self) -> Ints:
        """n × 2: the first piece of each run that might be a symbol, and the one after its last."""
        first = np.arange(len(self))[:, None]
        last = np.minimum(first + np.arange(_MOST_PIECES), len(self) - 1)
        left = np.minimum.reduceat(self.xs, self.starts[:-1])[last]
        right = np.maximum.reduceat(self.xs, self.starts[:-1])[last]
        width = np.maximum.accumulate(right, axis=1) - np.minimum.accumulate(left, axis=1)
        fits = (width < _WIDEST * self.heights[self.row[first]]) | (last == first)
        fits &= self.row[last] == self.row[first]
        runs = np.column_stack([np.broadcast_to(first, last.shape)[fits], last[fits] + 1])
        ends = np.flatnonzero(np.isinf(self.gaps))
        whole = np.column_stack([ends[:-1], ends[1:]])
        left, _, right, _ = self.boxes(whole).T
        whole = whole[right - left < 1.5 * _WIDEST * self.heights[self.row[ends[:-1]]]]
        keys = np.unique(np.vstack([runs, whole]) @ [len(self) + 1, 1])
        return np.column_stack(np.divmod(keys, len(self) + 1))

    def boxes(self, runs: Ints) -> Ints:
        """n × 4: left, top, right and bottom."""
        sides = (np.minimum, self.xs), (np.minimum, self.ys)
        ends = (np.maximum, self.xs + 1), (np.maximum, self.ys + 1)
        return np.column_stack([self._over(runs, *side) for side in (*sides, *ends)])

    def bitmaps(self, runs: Ints) -> Bitmaps:
        left, top, right, bottom = self.boxes(runs).T
        heights, widths = bottom - top, right - left
        blank = Bitmaps.packed(np.zeros(heights @ widths, np.uint8), heights, widths)
        first, counts = self.starts[runs[:, 0]], np.diff(self.starts[runs])[:, 0]
        pixel = np.arange(counts.sum()) + np.repeat(first - counts.cumsum() + counts, counts)
        corner = np.repeat(blank.starts - top * widths - left, counts)
        places = corner + self.ys[pixel] * np.repeat(widths, counts) + self.xs[pixel]
        blank.pixels[places] = 255 * self.ink[pixel]
        return blank

    def placements(self, runs: Ints) -> Floats:
        """n × 13: what a run's shape does not tell, since shapes are compared at one size."""
        height = self.heights[self.row[runs[:, 0]]]
        x, y = self.xs.astype(float), self.below
        mass, *sums = (
            self._over(runs, np.add, self.ink * v) for v in (1, x, y, x * x, y * y, x * y)
        )
        mean_x, mean_y, xx, yy, xy = np.array(sums) / mass
        across = np.sqrt(np.maximum(xx - mean_x**2, 0)) / height
        down = np.sqrt(np.maximum(yy - mean_y**2, 0))
        slant = (xy - mean_x * mean_y) / height / (down**2 + 0.01)
        columns = (
            np.sqrt(_DEVIATIONS * down),
            np.sqrt(_DEVIATIONS * across),
            mean_y,
            self._over(runs, np.maximum, self.ink),
            np.sqrt(mass) / height,
            slant.clip(-1, 1),
            *np.sqrt(np.minimum(self.contact[runs] / 6, 1)).T,
            *self.gaps[runs].clip(-0.2, 0.6).T,
            *self._ends(runs),
            mean_y * np.clip(2 - 3 * _DEVIATIONS * down, 0, 1),  # place is all that names a dot
        )
        return np.column_stack(columns).astype(np.float32)

    def _ends(self, runs: Ints) -> Floats:
        """Whether the first and the last piece hang loose, as a point beside a digit does."""
        inner, ends = runs + np.array([1, -1]), runs - np.array([0, 1])
        is_loose = (self.contact[inner] < 1) & (np.diff(runs) > 1)
        low = np.add.reduceat(self.ink * self.below, self.starts[:-1]) / self.mass
        loose: Floats = is_loose * (
            0.5 + low[ends].clip(-0.2, 0.5) + self.gaps[inner].clip(-0.2, 0.3)
        )
        return loose.T

    def _over(self, runs: Ints, reduction: np.ufunc, by_pixel: np.ndarray) -> np.ndarray:
        by_piece = reduction.reduceat(by_pixel, self.starts[:-1])
        return reduction.reduceat(np.append(by_piece, by_piece[:1]), runs.ravel())[::2]


def middles(strips: Floats, height: float = ROW_HEIGHT) -> tuple[Floats, Floats]:
    """For rows × y × x of ink: each row's middle at every x, which may drift, and its height."""
    y = np.arange(strips.shape[1], dtype=np.float32)
    moments = (np.stack([y**0, y, y * y]) @ strips).astype(float)
    near = ndimage.gaussian_filter1d(moments[:, :2], 1.5 * height, mode="constant", truncate=2.5)
    middle = near[:, 1] / (near[:, 0] + 1e-9)
    mass, first, second = moments.swapaxes(0, 1)
    spread = (second - 2 * middle * first + middle**2 * mass).sum(axis=1)
    return middle, _DEVIATIONS * np.sqrt(spread / (mass.sum(axis=1) + 1e-9) + 1 / 12)


def cut(strips: Floats) -> Pieces:
    """Cut rows × y × x of ink, from 0 to 1, at gaps and along seams. There must be some ink."""
    middle, heights = middles(strips)
    patches, _ = ndimage.label(strips > 0, _NEIGHBOURS)
    rows, ys, xs = np.nonzero(strips)
    ink = strips[rows, ys, xs]
    cuts = _seams(strips, middle, heights) + _waists(strips, heights)[:, None]
    slices = cuts.cumsum(axis=2, dtype=np.int16)[rows, ys, xs]
    span = int(slices.max()) + 1
    keys, piece = np.unique(patches[rows, ys, xs].astype(int) * span + slices, return_inverse=True)

    # A sliver joins the piece before it in its patch, or the next if it is the first.
    mass, is_first = np.bincount(piece, ink), np.diff(keys // span, prepend=-1) > 0
    before = mass.cumsum() - mass
    before -= np.maximum.accumulate(before * is_first)
    piece = (is_first | ((mass >= _LEAST_INK) & (before >= _LEAST_INK))).cumsum()[piece] - 1

    centres = np.bincount(piece, ink * (xs + 2 * rows * strips.shape[2])) / np.bincount(piece, ink)
    order = np.argsort(centres)
    # Within a grid's cell, so that a cloud of specks does not chain into one piece.
    apart = np.diff(centres[order] // (3 * _CLOSEST), prepend=-1) > 0
    apart |= np.diff(centres[order], prepend=0) > _CLOSEST
    piece = (apart.cumsum() - 1)[np.argsort(order)][piece]

    owners = np.full(strips.shape, -1, np.int32)
    owners[rows, ys, xs] = piece
    beside = owners[rows, ys, np.maximum(xs - 1, 0)]
    is_cut = (beside >= 0) & (beside != piece)
    low, high = np.sort([beside[is_cut], piece[is_cut]], axis=0) + 1
    count = piece.max() + 2
    contact = (
        np.bincount(low, ink[is_cut], count) - np.bincount(high, ink[is_cut], count)
    ).cumsum()

    by_piece = np.argsort(piece, kind="stable")
    rows, ys, xs = rows[by_piece], ys[by_piece], xs[by_piece]
    starts = np.append(0, np.bincount(piece).cumsum())
    below = (ys - middle[rows, xs]) / heights[rows]
    return Pieces(rows, ys, xs, ink[by_piece], starts, below, heights, np.maximum(contact, 0))


def _waists(strips: Floats, heights: Floats) -> Bools:
    """The columns where the outline narrows. Round digits that touch leave no cheap seam there."""
    solid = strips > 0.5
    extent = strips.shape[1] - solid.argmax(axis=1) - solid[:, ::-1].argmax(axis=1)
    extent = extent * solid.any(axis=1) + 1e-4 * np.arange(strips.shape[2])
    left, right = (ndimage.maximum_filter1d(extent, 9, origin=shift) for shift in (4, -4))
    is_narrow = np.minimum(left, right) - extent > _WAIST * heights[:, None]
    is_solid = solid.sum(axis=1) > 0.8 * extent
    return np.asarray(is_narrow & is_solid & (extent == ndimage.minimum_filter1d(extent, 5)))


def _seams(strips: Floats, middle: Floats, heights: Floats) -> Ints:
    """Mark the paths from top to bottom that cross less ink than those beside them."""
    count, depth, width = strips.shape
    cost = np.square(strips).swapaxes(0, 1)
    # The cheapest way to each pixel from the top and, upside down, from the bottom.
    both = np.full((depth, 2, count, width + 2), np.inf, np.float32)
    both[:, 0, :, 1:-1], both[:, 1, :, 1:-1] = cost, cost[::-1]
    for last, line in pairwise(both):
        sideways = np.minimum(last[..., :-2], last[..., 2:]) + np.float32(_SEAM_BEND)
        line[..., 1:-1] += np.minimum(last[..., 1:-1], sideways)

    found = []
    row, x = np.indices((count, width))
    for level in _SEAM_LEVELS:
        y = (middle + level * heights[:, None]).astype(int).clip(0, depth - 1)
        through = both[y, 0, row, x + 1] + both[depth - 1 - y, 1, row, x + 1] - cost[y, row, x]
        through += 1e-4 * x / width  # breaks ties
        is_least = through == ndimage.minimum_filter1d(through, _SEAM_SPACING)
        is_least &= through > 0.01  # a free path parts nothing that is not apart
        found.append((y[is_least], row[is_least], x[is_least]))
    start, row, x = map(np.concatenate, zip(*found, strict=True))

    seams = np.zeros(strips.shape, np.int8)
    np.add.at(seams, (row, start, x), np.int8(1))
    steps = np.array([0, -1, 1])
    bends = np.float32(_SEAM_BEND) * np.abs(steps)
    side = np.repeat([0, 1], len(start))
    y, row, x = np.concatenate([start, depth - 1 - start]), np.tile(row, 2), np.tile(x, 2)
    while (going := y > 0).any():
        y, side, row, x = y[going] - 1, side[going], row[going], x[going]
        options = both[y[:, None], side[:, None], row[:, None], x[:, None] + 1 + steps] + bends
        x = x + steps[options.argmin(axis=1)]
        np.add.at(seams, (row, np.where(side, depth - 1 - y, y), x), np.int8(1))
    return seams
