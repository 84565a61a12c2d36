"""Searching a picture for its row of writing: first all of it, then closer if the ink is small."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageFilter
from scipy import ndimage

from engine.arrays import Bytes, Floats
from engine.data.images import Picture
from engine.digits.reading.ink.contrast import contrast
from engine.digits.reading.ink.marks import Mark
from engine.digits.reading.ink.morphology import dilated, largest
from engine.digits.reading.ink.patches import marks_in, weigh
from engine.digits.reading.ink.polarity import Sheet, dark_on_light
from engine.digits.reading.ink.row import Row, arrange
from engine.digits.reading.ink.ruling import find_ruling

Box = tuple[int, int, int, int]  # left, top, right, bottom
Extent = tuple[float, float, float, float]

_MOST_PIXELS = 330_000
_LONGEST_SIDE = 3000
_MOST_ENLARGED = 5
_SHORTEST_SIDE = 96  # smaller pictures are enlarged, so that pen widths are more than a pixel
# From a pen line to a dot that fills the picture, as shares of its shorter side.
_REACHES = (0.04, 0.1, 0.22, 0.48)
_SMALL_INK = 0.18  # of the shorter side
_LEAST_DOT = 0.012  # of the shorter side
_LEAST_DOT_PIXELS = (2, 10)
_SQUARES = [min(level * level // 8, 255) for level in range(256)]  # favours ink over grain


@dataclass(frozen=True)
class Found:
    """A row, and the view in which it was found."""

    row: Row
    depth: Floats  # the view with its paper, shade and printed lines taken away
    origin: tuple[float, float] = (0, 0)
    scale: float = 1.0  # the picture's pixels to one of the view's

    def box(self, mark: Mark) -> Extent:
        """Where a mark lies in the picture."""
        x, y = self.origin
        s = self.scale
        return x + s * mark.left, y + s * mark.top, x + s * mark.right, y + s * mark.bottom


def find_ink(picture: Picture) -> Bytes | None:
    """Find the writing in a picture, without its paper, shade and printed lines.

    Parameters
    ----------
    picture
        From `load_picture` or `decode_picture`.

    Returns
    -------
    One bitmap cropped to the writing, 0 for paper and 255 for ink, or None if there is no writing.
    """
    pieces = find_row(picture.image).row.pieces
    return (255 * Mark.joined(pieces).ink).astype(np.uint8) if pieces else None


def find_row(image: Image.Image) -> Found:
    least_dot = float(np.clip(_LEAST_DOT * min(image.size), *_LEAST_DOT_PIXELS))
    found = _search(image, (0, 0, *image.size), least_dot)
    if found.scale <= 1:
        return found
    if found.scale > 2 and all(piece.is_blob for piece in found.row.pieces):
        # Hairlines and tiny digits fade away in a reduced view, or shrink to dots.
        closer = _close_up(image, _finest_detail(image, round(found.scale)), least_dot)
        if not found.row.pieces or not all(piece.is_blob for piece in closer.row.pieces):
            return closer if closer.row.pieces else found
    box = found.box(Mark.joined(found.row.pieces)) if found.row.pieces else (0, 0, *image.size)
    if _size(box) > _SMALL_INK * min(image.size):
        return found
    closer = _close_up(image, box, least_dot)
    is_same_writing = 0 < closer.row.height * closer.scale < 1.6 * _size(box)
    return closer if is_same_writing else found


def _size(box: Extent) -> float:
    """About that of one digit in it."""
    left, top, right, bottom = box
    return max(bottom - top, min(right - left, 2 * (bottom - top)))


def _close_up(image: Image.Image, box: Extent, least_dot: float) -> Found:
    """With room at the sides for digits and dots that were too small to be seen from afar."""
    margin = max(_size(box), 0.02 * min(image.size))
    wider = np.add(box, margin * np.array([-2.5, -1, 2.5, 1])).clip(0, image.size * 2)
    left, top, right, bottom = map(int, wider)
    return _search(image, (left, top, right, bottom), least_dot)


def _finest_detail(image: Image.Image, step: int) -> Extent:
    """The largest patch of the sharpest detail, judged at full size."""
    grey = image.convert("L")
    smooth = grey.reduce(step).resize(grey.size, Image.Resampling.BILINEAR)
    detail = np.asarray(ImageChops.difference(grey, smooth).point(_SQUARES).reduce(step))
    typical = np.median(detail)
    patch = largest(dilated(detail >= typical + 0.2 * (detail.max() - typical), 2))
    rows, columns = ndimage.find_objects(patch.view(np.uint8))[0]
    return step * columns.start, step * rows.start, step * columns.stop, step * rows.stop


def _search(image: Image.Image, box: Box, least_dot: float) -> Found:
    pixels, scale = _view(image, box)
    sheet = dark_on_light(pixels)
    depth, marks = _ink(sheet)
    origin = box[0] - scale * sheet.margin, box[1] - scale * sheet.margin
    return Found(arrange(marks, least_dot / scale), depth, origin, scale)


def _view(image: Image.Image, box: Box) -> tuple[Bytes, float]:
    width, height = box[2] - box[0], box[3] - box[1]
    coarsest = max(math.sqrt(width * height / _MOST_PIXELS), max(width, height) / _LONGEST_SIDE)
    scale = max(coarsest, 1 / _MOST_ENLARGED, min(min(width, height) / _SHORTEST_SIDE, 1))
    size = max(round(width / scale), 8), max(round(height / scale), 8)
    view = image.resize(size, Image.Resampling.BILINEAR, box, reducing_gap=2)
    return np.asarray(view), scale


def _ink(sheet: Sheet) -> tuple[Floats, list[Mark]]:
    """Try several widths of pen. The narrowest that holds the writing lets in the least shade."""
    pixels = np.asarray(Image.fromarray(sheet.pixels).filter(ImageFilter.BoxBlur(0.5)))
    side = min(pixels.shape[:2])
    contrasts = [contrast(pixels, max(round(share * side), 2), sheet.page) for share in _REACHES]
    ruling = find_ruling(contrasts[0], contrasts[2])
    depths = [ruling.erased_from(each.depth) for each in contrasts]
    noise = contrasts[0].noise
    evidence = [weigh(d, c.paper, noise) for d, c in zip(depths, contrasts, strict=True)]
    weights = np.array([each.weight for each in evidence])
    if not weights.any():
        return depths[0], []
    best = int(np.argmax(weights > 0.8 * weights.max()))
    if best + 1 < len(weights) and weights[best + 1] > 0.7 * weights[best]:
        best += 1  # junctions and dots are wider than the pen
    return depths[best], marks_in(depths[best], contrasts[best].paper, noise, evidence[best].level)
