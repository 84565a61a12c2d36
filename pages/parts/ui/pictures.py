"""Small pictures drawn sharp, many to a sheet."""

import base64
import html
import io
from collections.abc import Sequence

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike
from PIL import Image

from engine.arrays import Bytes
from pages.parts.language import translate

# Negative, zero and positive. The tiles carry their own background, so both themes show the same.
_STOPS = np.array([[255, 140, 26], [18, 40, 68], [110, 185, 240], [255, 255, 255]])
_LEVELS = 127
_GAP = 255
_PALETTE = np.column_stack(
    [np.interp(np.arange(256) / _LEVELS - 1, [-1, 0, 0.6, 1], stop) for stop in _STOPS.T]
).astype(np.uint8)


def sheet(
    rows: Sequence[ArrayLike],
    own_peaks: bool = False,
    lines: int = 1,
    shape: tuple[int, int] | None = None,
) -> Bytes:
    """Lay out rows of pictures with values from -1 to 1.

    Flat pictures are square, unless `shape` gives their rows and columns. With `own_peaks` each
    picture is scaled to its own peak. A row wraps over `lines` lines.
    """
    groups = [np.asarray(row, np.float32) for row in rows]
    first = groups[0][0]
    tall, wide = shape or (first.shape if first.ndim == 2 else (round(first.size**0.5),) * 2)
    columns = -(-max(map(len, groups)) // lines)
    height = lines * (tall + 1) + (3 if lines > 1 else 0)
    canvas = np.full((len(groups) * height, columns * (wide + 1)), _GAP, np.uint8)
    for place, group in enumerate(groups):
        tiles = group.reshape(-1, tall, wide)
        if own_peaks:
            tiles = tiles / np.maximum(np.abs(tiles).max(axis=(1, 2), keepdims=True), 1e-30)
        for index, tile in enumerate(np.rint((tiles.clip(-1, 1) + 1) * _LEVELS)):
            top, left = place * height + index // columns * (tall + 1), index % columns * (wide + 1)
            canvas[top : top + tall, left : left + wide] = tile
    return canvas


def png(canvas: Bytes, zoom: int = 1) -> bytes:
    image = Image.fromarray(canvas.repeat(zoom, axis=0).repeat(zoom, axis=1))
    image.putpalette(_PALETTE.tobytes())
    file = io.BytesIO()
    image.save(file, "PNG", transparency=_GAP, compress_level=2)
    return file.getvalue()


def address(canvas: Bytes) -> str:
    return "data:image/png;base64," + base64.b64encode(png(canvas)).decode()


def show(
    canvas: Bytes,
    description: str,
    max_height: int,
    rows: Sequence[str] = (),
    columns: Sequence[str] = (),
) -> None:
    """As wide as fits under `max_height` CSS pixels, with labels spread along its sides.

    That height is for a window 720 pixels high, and grows with a taller one.
    """

    def labels(kind: str, words: Sequence[str]) -> str:
        spans = "".join(f'<span dir="auto">{html.escape(translate(word))}</span>' for word in words)
        return f'<div class="{kind}">{spans}</div>' if words else ""

    alt = html.escape(translate(description))
    width = max_height * canvas.shape[1] / canvas.shape[0]
    st.html(
        f'<div class="sheet" style="--width: {width:.0f}">'
        f"{labels('rows', rows)}{labels('columns', columns)}"
        f'<img class="pixels" alt="{alt}" src="{address(canvas)}"></div>'
    )
