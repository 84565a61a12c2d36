"""A mark: one or more patches of ink, and their measurements."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from engine.arrays import Floats
from engine.digits.reading.ink.morphology import closed

MOST_MARKS = 400
_OUTLINE_POINTS = 300


@dataclass(frozen=True, eq=False)
class Mark:
    """A patch of ink, from 0 to 1, and where its corner lies."""

    ink: Floats
    top: int
    left: int

    @classmethod
    def cropped(cls, ink: Floats, top: int, left: int) -> "Mark":
        rows, columns = (np.flatnonzero(ink.any(axis=axis)) for axis in (1, 0))
        patch = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        return cls(patch, top + int(rows[0]), left + int(columns[0]))

    @classmethod
    def joined(cls, marks: Sequence["Mark"]) -> "Mark":
        if len(marks) == 1:
            return marks[0]
        top, left = min(m.top for m in marks), min(m.left for m in marks)
        shape = max(m.bottom for m in marks) - top, max(m.right for m in marks) - left
        ink = np.zeros(shape, np.float32)
        for m in marks:
            ink[m.top - top : m.bottom - top, m.left - left : m.right - left] += m.ink
        return cls(ink, top, left)

    @property
    def height(self) -> int:
        return int(self.ink.shape[0])

    @property
    def width(self) -> int:
        return int(self.ink.shape[1])

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def size(self) -> int:
        return max(self.height, self.width)

    @cached_property
    def area(self) -> float:
        return float(self.ink.sum())

    @cached_property
    def length(self) -> float:
        """How far the pen travelled: half the outline."""
        return float(np.hypot(*np.gradient(np.pad(self.ink, 2))).sum()) / 2

    @property
    def winding(self) -> float:
        """The length in the mark's own size, with the pores of chalk and pencil filled in."""
        filled = closed(np.pad(self.ink, 1), self.size // 50)
        return Mark(filled, 0, 0).length / self.size

    @property
    def pen(self) -> float:
        return self.area / self.length

    @property
    def is_blob(self) -> bool:
        return self.area > 0.36 * self.size**2 and self.size < 5 * self.pen

    @property
    def is_compact(self) -> bool:
        """A dot or a ring, as a small zero is, and no mere length of stroke."""
        return self.is_blob or self.length > 1.9 * self.size

    @cached_property
    def outline(self) -> NDArray[np.complex64]:
        solid = self.ink > 0
        rows, columns = np.nonzero(solid & ~ndimage.binary_erosion(solid))
        points = (columns + self.left + 1j * (rows + self.top)).astype(np.complex64)
        return points[:: len(points) // _OUTLINE_POINTS + 1]

    def overlap(self, other: "Mark") -> tuple[int, int]:
        """Rows and columns that the two boxes share; negative for a gap."""
        return (
            min(self.bottom, other.bottom) - max(self.top, other.top),
            min(self.right, other.right) - max(self.left, other.left),
        )

    def is_within(self, reach: float, other: "Mark") -> bool:
        return -min(self.overlap(other)) <= reach and self.distance(other) <= reach

    def distance(self, other: "Mark") -> float:
        return float(np.abs(self.outline[:, None] - other.outline).min())
