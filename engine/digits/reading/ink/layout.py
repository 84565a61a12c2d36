"""Sorting marks into rows. What the marks of a row are is left to the model."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import ndimage

from engine.digits.morphology import components, dilated
from engine.digits.reading.ink.marks import Mark

# Lengths are in heights of the typical mark.
_BODY = 0.55  # a mark this tall places a row
_ROW_GAP = 0.7  # between the centres of neighbouring rows' marks
_REACH = 1.0  # from a row's middle, for a smaller mark to belong to it
_CLEAR = 0.7  # likewise, beyond any point or zero
_LINE = 2.2  # a flat mark this long is a rule or an underline
_SPECK = 0.2
_PAGE_MARKS = 20
_SLOPES = np.linspace(-0.2, 0.2, 41)


@dataclass(frozen=True)
class Layout:
    rows: tuple[tuple[Mark, ...], ...] = ()  # from the top
    height: float = 0.0  # of the typical mark
    lines: tuple[Mark, ...] = ()  # brackets, grids and rules, which are no writing
    outside: tuple[Mark, ...] = ()  # writing that lies in no row

    @property
    def marks(self) -> list[Mark]:
        return [mark for row in self.rows for mark in row]


def arrange(marks: list[Mark], least_dot: float) -> Layout:
    """With nothing but dots, the largest must be `least_dot` wide and stand out from the specks.

    If that is 0, as on the pad, no mark is a speck.
    """
    if not marks or _are_specks(marks, least_dot):
        return Layout()
    lines = [mark for mark in marks[:40] if _is_frame(mark, marks)]
    marks = [mark for mark in marks if mark not in lines]
    height = _typical_height(marks)
    marks += [part for frame in lines for part in _freed(frame, height)]
    body = [
        m for m in marks if m.height >= _BODY * height and not _is_rule(m, height, len(marks))
    ] or marks
    lines += [m for m in marks if m not in body and _is_rule(m, height, len(marks))]

    slope = _slope(body, height)

    def level(mark: Mark) -> float:
        return (mark.centre[1] - slope * mark.centre[0]) / height

    def grouped(some: list[Mark]) -> list[list[Mark]]:
        some = sorted(some, key=level)
        ends = [0, *np.flatnonzero(np.diff([level(m) for m in some]) > _ROW_GAP) + 1, len(some)]
        return [some[start:end] for start, end in pairwise(ends) if end]

    rows, outside, small, specks = grouped(body), [], [], []
    middles = np.array([np.median([level(mark) for mark in row]) for row in rows])
    placed = {*body, *lines}
    for mark in (mark for mark in marks if mark not in placed):
        nearest = int(np.abs(middles - level(mark)).argmin())
        below = level(mark) - middles[nearest]
        if below > 0.5 and mark.width > max(0.6 * height, 3 * mark.height):
            lines.append(mark)  # what is left of the rule under the row
            continue
        if abs(below) > _CLEAR and mark.size < _SPECK * height:
            specks.append(mark.area)
        if abs(below) < _REACH:
            small.append((nearest, mark))
        elif mark.size > _SPECK * height or not least_dot:
            outside.append(mark)
    # Where specks lie clear of the rows, a dot within them must be larger to count.
    least_area = 1.8 * sorted(specks)[-2] if len(specks) > 3 and least_dot else 0
    for nearest, mark in small:
        if mark.area > least_area:
            rows[nearest].append(mark)
    if len(rows) > 1:  # a row of a table may be all Persian zeros
        zeros = [row for row in grouped([m for m in outside if m.is_compact]) if len(row) > 1]
        outside = [mark for mark in outside if not any(mark in row for row in zeros)]
        rows = sorted(rows + zeros, key=lambda row: level(row[0]))
    ordered = (tuple(sorted(row, key=lambda mark: mark.centre)) for row in rows)
    return Layout(tuple(ordered), height, tuple(lines), tuple(outside))


def _are_specks(marks: list[Mark], least_dot: float) -> bool:
    main = max(marks, key=lambda mark: mark.size)
    alike = [mark for mark in marks if mark.area > 0.25 * main.area]
    is_in_line = all(mark.overlap(main)[0] > -main.size for mark in alike)
    return main.size < least_dot * (1 if is_in_line else 3)


def _typical_height(marks: list[Mark]) -> float:
    """Marks vote by their length of stroke, so that specks have no say."""
    votes = [min(mark.length, 4 * mark.height) for mark in marks]
    heights = [mark.height for mark in marks]
    return float(np.quantile(heights, 0.6, weights=votes, method="inverted_cdf"))


def _is_frame(frame: Mark, marks: list[Mark]) -> bool:
    """A bracket or a grid: it spans two rows of writing."""
    spanned = [
        mark
        for mark in marks
        if 4 * frame.pen < mark.height < 0.5 * frame.height
        and frame.top < mark.centre[1] < frame.bottom
        and mark.length > 4 * mark.pen
    ]
    is_much = len(spanned) > 5 or sum(mark.length for mark in spanned) > 0.6 * frame.length
    is_narrow = frame.width < 0.35 * frame.height
    if not is_much or not (is_narrow or frame.height > 3 * np.median([m.height for m in spanned])):
        return False
    return min(mark.bottom for mark in spanned) < max(mark.top for mark in spanned) + frame.pen


def _is_rule(mark: Mark, height: float, count: int) -> bool:
    is_flat = mark.width > 1.5 * height and mark.height < 0.15 * mark.width
    # Only among much writing does its height tell an upright line from a 1.
    span = mark.size if count > _PAGE_MARKS else mark.width
    return is_flat or (span > _LINE * height and mark.length < 1.15 * (mark.width + mark.height))


def _freed(frame: Mark, height: float) -> list[Mark]:
    """The writing that touches a grid: what is left of it without its long, straight runs."""
    if frame.width < 0.35 * frame.height:
        return []
    wide = dilated(frame.ink > 0, max(round(frame.pen / 2), 1))
    length = int(1.6 * height) | 1
    runs = ndimage.grey_opening(wide, (1, length)) | ndimage.grey_opening(wide, (length, 1))
    labels, _ = components((frame.ink > 0) & ~dilated(runs, 1))
    parts = (
        Mark(
            frame.ink[box] * (labels[box] == n), frame.top + box[0].start, frame.left + box[1].start
        )
        for n, box in enumerate(ndimage.find_objects(labels), start=1)
    )
    return [part for part in parts if part.height > _BODY * height and part.width > 3 * frame.pen]


def _slope(body: list[Mark], height: float) -> float:
    """That at which the most pairs of marks are level with each other."""
    x, y = np.array([mark.centre for mark in body[:200]]).T / height
    apart = (y[:, None] - y) - _SLOPES[:, None, None] * (x[:, None] - x)
    level = np.exp(-np.square(apart / 0.3)).sum(axis=(1, 2))
    return float(_SLOPES[np.argmax(level * (1 - np.abs(_SLOPES)))])
