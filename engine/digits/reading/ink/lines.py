"""Finding long, thin, nearly level lines, whether printed or written."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from engine.arrays import Bools, Floats, Ints

_STEEPEST = 0.3  # about 17 degrees
_MOST_LINES = 120
_MOST_POINTS = 40_000
_SHORTEST = 0.12  # of the picture's shorter side
_TOLERANCE = 2.0  # pixels off the fitted curve


@dataclass(frozen=True, eq=False)
class Line:
    """Runs roughly along the rows. Upright lines are found in the transposed picture."""

    along: Ints
    across: Floats
    thickness: float
    depth: float
    unbroken: float  # the share of its length that is inked

    def near(self, along: float, across: float, slack: float) -> bool:
        within = self.along[0] - slack <= along <= self.along[-1] + slack
        return bool(within and abs(np.interp(along, self.along, self.across) - across) <= slack)

    def resembles(self, other: "Line") -> bool:
        ratio = self.thickness * self.depth / (other.thickness * other.depth)
        return 0.6 < ratio < 1 / 0.6

    def runs_with(self, other: "Line") -> bool:
        slopes = [(line.across[-1] - line.across[0]) / len(line.along) for line in (self, other)]
        return self.resembles(other) and abs(slopes[0] - slopes[1]) < 0.04


def straight_runs(depth: Floats, cover: Floats, floor: float) -> list[Line]:
    """A Hough transform of the ridges' centres, from which lines are taken strongest first."""
    height, width = depth.shape
    x, y, thickness = _ridge_centres(depth, floor)
    strength = depth[y.astype(int), x.astype(int)]
    stride = len(x) // _MOST_POINTS + 1
    shortest = max(_SHORTEST * min(height, width), 24)
    slopes = np.linspace(-_STEEPEST, _STEEPEST, 2 * min(width // 12, 60) + 1, dtype=np.float32)
    lift = _STEEPEST * width / 2 + 2
    bins = int(height + 2 * lift) // 2 + 2

    def votes_of(voters: Bools) -> Floats:
        voters = voters & (x % stride == 0)
        offsets = y[voters] + np.float32(lift) - slopes[:, None] * (x[voters] - width / 2)
        cells = (offsets / 2).astype(np.int32) + bins * np.arange(len(slopes))[:, None]
        counts = np.bincount(cells.ravel(), minlength=len(slopes) * bins).reshape(-1, bins)
        return (counts[:, 1:] + counts[:, :-1]) * float(stride)

    free = np.ones(len(x), bool)
    votes = votes_of(free)
    lines = []
    for _ in range(_MOST_LINES):
        slope, cell = np.unravel_index(votes.argmax(), votes.shape)
        if votes[slope, cell] < 0.7 * shortest:
            break
        path = 2.0 * (cell + 1) - lift + slopes[slope] * (np.arange(width) - width / 2)
        taken = on = free & (np.abs(y - path[x.astype(int)]) <= _TOLERANCE + 0.01)
        level = np.median(strength[on]) if on.any() else 0
        for _ in range(3):  # a photographed page bows a little
            rows = np.clip(path.round(), 0, height - 1).astype(int)
            is_bare = cover[rows, np.arange(width)] < 0.5 * level
            stretch = _longest_stretch(x, on & (strength > 0.4 * level), is_bare, 0.4 * shortest)
            if len(np.unique(x[stretch])) < shortest / 2:
                break
            degree = 2 if np.ptp(x[stretch]) > max(height, width) / 2 else 1
            path = np.polynomial.Polynomial.fit(x[stretch], y[stretch], degree)(np.arange(width))
            on = free & (np.abs(y - path[x.astype(int)]) <= _TOLERANCE)
        else:
            along = np.arange(int(x[stretch][0]), int(x[stretch][-1]) + 1)
            across, deep = (float(np.median(each[stretch])) for each in (thickness, strength))
            line = Line(along, path[along], across, deep, 1 - is_bare[along].mean())
            is_long = len(along) >= max(shortest, 8 * line.thickness)
            # A faint line fades in places; a dark one with gaps is a row of small writing.
            is_unbroken = line.unbroken > (0.8 if line.depth < 0.2 else 0.93)
            if is_long and is_unbroken and len(stretch) > 0.45 * len(along):
                lines.append(line)
                taken = taken | on
        votes -= votes_of(taken)
        free &= ~taken
    return lines


def _ridge_centres(depth: Floats, floor: float) -> tuple[Floats, Floats, Floats]:
    """Column, middle row and length of each short vertical run of ink, in column order."""
    ridge = depth > np.maximum(0.5 * ndimage.maximum_filter1d(depth, 7, axis=0), floor)
    columns, rows = np.nonzero(np.diff(ridge.T, prepend=False, append=False))
    lengths = rows[1::2] - rows[::2]
    short = lengths <= max(0.08 * min(depth.shape), 6)
    x, y = columns[::2], rows[::2] + (lengths - 1) / 2
    return x[short].astype(np.float32), y[short].astype(np.float32), lengths[short].astype(float)


def _longest_stretch(x: Floats, chosen: Bools, is_bare: Bools, widest_gap: float) -> Ints:
    """Where writing hides the line there is no ridge, but no gap either."""
    indices = np.flatnonzero(chosen)
    gaps = np.diff(is_bare.cumsum()[x[indices].astype(int)])
    return max(np.split(indices, np.flatnonzero(gaps > widest_gap) + 1), key=len)


def traced(lines: list[Line], depth: Floats) -> Floats:
    """Each line's own depth, over a band a little wider and longer than the line."""
    height, width = depth.shape
    drawn = np.zeros_like(depth)
    for line in lines:
        half = int(line.thickness / 2 + _TOLERANCE + 1)
        along = np.arange(max(line.along[0] - 2 * half, 0), min(line.along[-1] + 2 * half, width))
        centre = np.interp(along, line.along, line.across).round()
        rows = np.clip(centre + np.arange(-half, half + 1)[:, None], 0, height - 1).astype(int)
        band = rows, along.astype(int)
        crest = ndimage.median_filter(depth[band].max(axis=0), len(along) // 3 | 1)
        drawn[band] = np.maximum(drawn[band], np.minimum(crest, 1.5 * line.depth))
    return drawn
