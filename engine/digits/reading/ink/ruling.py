"""Telling the lines of ruled paper, squared paper and forms from writing, and rubbing them out."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats
from engine.digits.morphology import dilated
from engine.digits.reading.ink.contrast import Contrast
from engine.digits.reading.ink.lines import Line, straight_runs, traced


@dataclass(frozen=True)
class Ruling:
    """How deep the printed lines are at each pixel."""

    depth: Floats
    thickness: float

    def erased_from(self, depth: Floats) -> Floats:
        if not self.thickness:
            return depth
        rest = np.maximum(depth - 1.3 * self.depth, 0)
        # Strokes grow back into the lines that they cross or lie on.
        regrown = np.minimum(depth, dilated(rest, round(self.thickness / 2) + 2))
        return np.where(regrown > 0.6 * self.depth, regrown, rest)


def find_ruling(thin: Contrast, broad: Contrast) -> Ruling:
    """Lines show in the `thin` contrast; writing that hides them shows in the `broad` one."""
    depth = thin.depth
    floor = max(2.5 * thin.noise, 0.015)
    cover = dilated(broad.depth, 1)
    runs = straight_runs(depth, cover, floor), straight_runs(depth.T, cover.T, floor)
    level, upright = _printed(*runs, depth)
    ruling = traced(level, depth) + traced(upright, depth.T).T
    thicknesses = [line.thickness for line in level + upright]
    return Ruling(ruling, float(np.median(thicknesses or [0])))


def _printed(
    level: list[Line], upright: list[Line], depth: Floats
) -> tuple[list[Line], list[Line]]:
    """A pen stroke ends in open paper; a printed line ends at the edge or on another like it."""
    height, width = depth.shape
    ruled = [line for line in level if len(line.along) > 0.4 * width]
    ruled = [line for line in level if _is_one_of(line, ruled, width)]
    ruled += [line for line in level if _underlines(line, depth)]
    found_upright = upright
    while True:
        kept_level = [
            line for line in level if line in ruled or _is_held(line, upright, height, width)
        ]
        kept_upright = [line for line in upright if _is_held(line, level, width, height)]
        if (kept_level, kept_upright) == (level, upright):
            break
        level, upright = kept_level, kept_upright
    if len(upright) == 2 and len(level) in (2, 3):
        is_tall = min(len(u.along) for u in upright) > 1.3 * max(len(h.along) for h in level)
        if is_tall and not _rows_written_on(level, upright, depth).any():
            return [], []  # a square-cornered 0 or 8, not a box
    if level:  # on squared paper, the stretches that writing has cut off from their line
        upright += [u for u in found_upright if u not in upright and _is_one_of(u, upright, height)]
    if upright and not level and (len(upright) < 3 or width > 1.5 * height):
        # These are ones that fill the picture, unless there is smaller writing beside them.
        rows = _rows_written_on(level, upright, depth)
        if rows.mean() < 0.03 or rows[: height // 12 + 1].any() or rows[-height // 12 :].any():
            upright = [line for line in upright if _hugs_edge(line, width) and height > 0.6 * width]
    return level, upright


def _is_one_of(line: Line, family: list[Line], width: int) -> bool:
    """A digit's bar may be parallel to the rules too, but is short and ends in open paper."""
    lengths = [len(other.along) for other in family if line.runs_with(other)]
    meets_edge = min(line.along[0], width - line.along[-1]) < 0.025 * width + 2
    return len(lengths) >= 4 and bool(meets_edge or len(line.along) > 0.7 * np.median(lengths))


def _rows_written_on(level: list[Line], upright: list[Line], depth: Floats) -> Bools:
    """Which rows have strong ink besides these lines."""
    is_clear = (traced(level, depth) == 0) & (traced(upright, depth.T).T == 0)
    return np.asarray(np.any(is_clear & (depth > 0.4 * depth.max()), axis=1))


def _underlines(line: Line, depth: Floats) -> bool:
    """No digit has a bar much longer than the digit is tall."""
    if line.unbroken < 0.97 or len(line.along) < 25 * line.thickness:
        return False
    writing = _rows_written_on([line], [], np.minimum(depth, 1.5 * line.depth))
    return bool(len(line.along) > 1.8 * writing.sum())


def _hugs_edge(line: Line, height: int) -> bool:
    return bool(line.across.max() < 0.07 * height or line.across.min() > 0.93 * height)


def _is_held(line: Line, crossing: list[Line], height: int, width: int) -> bool:
    slack = 2 * line.thickness + 0.015 * min(height, width)

    def is_held_at(along: float, across: float) -> bool:
        to_edge = min(along, width - 1 - along, 3 * across, 3 * (height - 1 - across))
        return to_edge <= 0.025 * width + 1 or any(
            line.resembles(other) and other.near(across, along, slack + 0.03 * len(line.along))
            for other in crossing
        )

    both_ends = all(is_held_at(line.along[end], line.across[end]) for end in (0, -1))
    return both_ends or (_hugs_edge(line, height) and len(line.along) > 0.7 * width)
