"""A mark: one or more patches of ink, and their measurements."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats

Extent = tuple[float, float, float, float]  # left, top, right, bottom

MOST_MARKS = 1500


@dataclass(frozen=True, eq=False)
class Mark:
    """A patch of ink, from 0 to 1, and where its corner lies."""

    ink: Floats
    top: int
    left: int

    @classmethod
    def joined(cls, marks: Sequence["Mark"]) -> "Mark":
        if len(marks) == 1:
            return marks[0]
        top, left = min(m.top for m in marks), min(m.left for m in marks)
        shape = max(m.bottom for m in marks) - top, max(m.right for m in marks) - left
        ink = np.zeros(shape, np.float32)
        for m in marks:
            ink[m.top - top : m.bottom - top, m.left - left : m.right - left] += m.ink
        return cls(np.minimum(ink, 1), top, left)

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
    def extent(self) -> Extent:
        return self.left, self.top, self.right, self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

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
    def pen(self) -> float:
        return self.area / self.length

    @property
    def is_blob(self) -> bool:
        return self.area > 0.36 * self.size**2 and self.size < 5 * self.pen

    @property
    def is_compact(self) -> bool:
        """A dot or a ring, as a small zero is, and no mere length of stroke."""
        return self.is_blob or self.length > 1.9 * self.size

    def overlap(self, other: "Mark") -> tuple[int, int]:
        """Rows and columns that the two boxes share; negative for a gap."""
        return (
            min(self.bottom, other.bottom) - max(self.top, other.top),
            min(self.right, other.right) - max(self.left, other.left),
        )
