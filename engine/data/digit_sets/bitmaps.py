"""Many small grey pictures of different sizes, packed so that compiled loops can walk them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Bytes, Ints
from engine.checks import finite_range, real_array
from engine.digest import digest
from engine.errors import InputError


@dataclass(frozen=True, eq=False)
class Bitmaps:
    """Picture i is `heights[i]` rows of `widths[i]` pixels from `starts[i]`; 0 paper, 255 ink."""

    pixels: Bytes
    starts: Ints
    heights: Ints
    widths: Ints

    @classmethod
    def packed(cls, pixels: Bytes, heights: Ints, widths: Ints) -> "Bitmaps":
        """Wrap n pictures that lie end to end.

        Parameters
        ----------
        pixels
            All the pictures, row after row.
        heights
            n counts of rows.
        widths
            n counts of columns.

        Returns
        -------
        The pictures, which share `pixels` where its type and order allow.

        Raises
        ------
        InputError
            If a pixel is not a whole number from 0 to 255.
        """
        if pixels.dtype != np.uint8:
            low, high = finite_range(real_array(pixels, "A picture"), "A picture")
            if low < 0 or high > 255 or (pixels % 1).any():
                raise InputError(
                    "Pixels must be whole numbers from 0 to 255; scale and round them."
                )
        heights, widths = heights.astype(np.int64), widths.astype(np.int64)
        sizes = heights * widths
        return cls(
            np.require(pixels.ravel(), np.uint8, ["C", "W"]),
            sizes.cumsum() - sizes,
            heights,
            widths,
        )

    @classmethod
    def of(cls, pictures: Iterable[Bytes]) -> "Bitmaps":
        """Pack separate pictures.

        Parameters
        ----------
        pictures
            Two-dimensional arrays of any sizes; 0 is paper and 255 is ink.

        Returns
        -------
        A copy of them, in order.

        Raises
        ------
        InputError
            If a pixel is not a whole number from 0 to 255.
        """
        pictures = list(pictures)
        shapes = np.array([picture.shape for picture in pictures], np.int64).reshape(-1, 2)
        pixels = np.concatenate([np.empty(0, np.uint8), *(p.ravel() for p in pictures)])
        return cls.packed(pixels, shapes[:, 0], shapes[:, 1])

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: int) -> Bytes:
        start, height, width = self.starts[index], self.heights[index], self.widths[index]
        return self.pixels[start : start + height * width].reshape(height, width)

    def take(self, indices: Ints | slice) -> "Bitmaps":
        """Return the pictures at `indices`, sharing these pixels."""
        chosen = (
            np.ascontiguousarray(a[indices]) for a in (self.starts, self.heights, self.widths)
        )
        return Bitmaps(self.pixels, *chosen)

    @cached_property
    def digest(self) -> str:
        return digest(self.pixels, self.starts, self.heights, self.widths)


@dataclass(frozen=True, eq=False)
class LabelledDigits:
    """n pictures, and the n digits from 0 to 9 that they show."""

    bitmaps: Bitmaps
    labels: Ints

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, indices: Ints | slice) -> "LabelledDigits":
        """Return the pictures and labels at `indices`, sharing these pixels."""
        return LabelledDigits(self.bitmaps.take(indices), self.labels[indices])
