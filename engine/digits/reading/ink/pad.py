"""Strokes from a drawing pad. They are all meant, so no paper has to be taken away."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from engine.digits.morphology import components
from engine.digits.reading.ink.layout import arrange
from engine.digits.reading.ink.marks import Mark
from engine.digits.reading.ink.search import Found
from engine.errors import InputError

Strokes = Sequence[Sequence[Sequence[float]]]  # each a run of (x, y), y down

PAD_WIDTH, PAD_HEIGHT = 480, 300
PEN_WIDTH = 9
DOT_WIDTH = 15  # a tap is drawn wider than the pen, as a written ۰ is
MOST_POINTS = 20_000


def draw_strokes(strokes: Strokes) -> Image.Image:
    """Black on white."""
    image = Image.new("L", (PAD_WIDTH, PAD_HEIGHT), 255)
    pen = ImageDraw.Draw(image)
    for stroke in _checked(strokes):
        width = DOT_WIDTH if np.ptp(stroke, axis=0).max() < PEN_WIDTH else PEN_WIDTH
        pen.line(stroke.ravel().tolist(), 0, width)
        for point in stroke.tolist():
            pen.circle(point, (width - 1) / 2, 0)
    return image


def find_drawing(drawing: Image.Image) -> Found:
    ink = np.asarray(drawing) == 0
    labels, _ = components(ink)
    marks = [
        Mark((labels[box] == label).astype(np.float32), box[0].start, box[1].start)
        for label, box in enumerate(ndimage.find_objects(labels), start=1)
    ]
    marks.sort(key=lambda mark: -mark.area)
    return Found(arrange(marks, least_dot=0), ink.astype(np.float32), is_drawn=True)


def _checked(strokes: Strokes) -> list[np.ndarray]:
    try:
        if sum(map(len, strokes)) > MOST_POINTS:
            raise InputError(
                "The drawing has over {most:,} points; clear it and start again.", most=MOST_POINTS
            )
        points = [np.asarray_chkfinite(s, float).reshape(-1, 2) for s in strokes if len(s)]
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError("A stroke must be a list of finite (x, y) points.") from None
    return [stroke.clip(0, (PAD_WIDTH - 1, PAD_HEIGHT - 1)) for stroke in points]
