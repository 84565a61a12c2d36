"""Telling pictures of handwriting from photographs."""

import numpy as np
from PIL import Image
from scipy import ndimage

from engine.arrays import Bytes, Floats
from engine.data.digit_sets.bitmaps import Bitmaps

_SAMPLE = 60
_SIDE = 48  # of the thumbnail that is judged
_WIDEST_PEN = 11  # in its pixels
_NEAR = 0.15  # of the contrast; a pixel this near a tone counts as that tone
_TWO_TONES = 0.95  # of the pixels
_LEAST_PAPER = 0.55  # of the pixels
_MOST_OTHER_EDGES = 0.15  # of the edges' energy


def is_handwriting(pictures: Bitmaps) -> bool:
    """Return whether most of an even sample are thin marks on plain paper, or have two tones."""
    sample = np.unique(np.linspace(0, len(pictures) - 1, _SAMPLE).astype(int))
    return bool(np.mean([_is_written(pictures[index]) for index in sample]) > 0.5)


def _is_written(grey: Bytes) -> bool:
    low, high = float(grey.min()), float(grey.max())
    if np.mean(np.minimum(grey - low, high - grey) <= _NEAR * (high - low)) > _TWO_TONES:
        return True
    thumbnail = Image.fromarray(grey).resize((_SIDE, _SIDE), Image.Resampling.BILINEAR)
    tones = np.asarray(thumbnail, np.float32)
    return _has_only_dark_strokes(tones) or _has_only_dark_strokes(-tones)


def _has_only_dark_strokes(tones: Floats) -> bool:
    paper = ndimage.grey_closing(tones, (_WIDEST_PEN, _WIDEST_PEN))  # shade included
    depth = paper - tones
    is_mostly_paper = np.mean(depth <= _NEAR * depth.max()) > _LEAST_PAPER
    return bool(is_mostly_paper and _edges(paper) < _MOST_OTHER_EDGES * _edges(tones))


def _edges(tones: Floats) -> float:
    return float(np.square(np.gradient(tones)).sum())
