"""The few shapes that the ANLS figures are made of. `anls.css` gives each kind its look."""

import html
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Bytes, Floats
from engine.digits.normalise import SIDE
from pages.parts.ui import pictures

HEIGHT = 330
Box = tuple[float, float, float, float]  # left, top, width, height


def panel(width: int, description: str, *parts: str) -> str:
    """Panels stand side by side at one scale, and one above the other on a phone."""
    return (
        f'<svg role="img" aria-label="{html.escape(description)}" viewBox="0 0 {width} {HEIGHT}" '
        f'style="flex-grow: {width}">{"".join(parts)}</svg>'
    )


def layout(*panels: str) -> str:
    words = '<p class="words" data-slot="words" aria-live="polite"></p>'
    return f'<div class="anls">{words}<div class="panels">{"".join(panels)}</div></div>'


def slot(name: str) -> str:
    return f'<g data-slot="{name}"></g>'


def text(x: float, y: float, words: str, kind: str = "") -> str:
    """Words between asterisks are bold."""
    pieces = html.escape(words).split("*")
    pieces[1::2] = [f'<tspan class="bold">{piece}</tspan>' for piece in pieces[1::2]]
    return f'<text x="{x:.1f}" y="{y:.1f}" class="{kind}">{"".join(pieces)}</text>'


def rect(box: Box, kind: str, more: str = "") -> str:
    return f'<rect {_placed(box)} class="{kind}" {more}/>'


def line(points: Sequence[tuple[float, float]], kind: str) -> str:
    return f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}" class="{kind}"/>'


def dot(x: float, y: float, radius: float, kind: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" class="{kind}"/>'


def number(value: float) -> str:
    """To two decimals, or to more where that would look like zero."""
    digits = f"{value:.2f}" if abs(value) >= 0.005 else f"{value:.1g}"
    return digits.replace("-", "−") if value else "0"


def by_peaks(values: Floats, axis: int | None = None) -> Floats:
    """Scaled for display, so that the largest along `axis` is 1."""
    return np.asarray(values / np.maximum(values.max(axis=axis, keepdims=True), 1e-300))


class Sprites:
    """One bitmap that a panel holds once, and shows parts of: a step then loads nothing."""

    def __init__(self, name: str, canvas: Bytes) -> None:
        self._name, (height, width) = f"anls-{name}", canvas.shape
        self.definition = (
            f'<defs><image id="{self._name}" width="{width}" height="{height}" '
            f'href="{pictures.address(canvas)}"/></defs>'
        )
        self._whole: Box = 0, 0, width, height

    @classmethod
    def of_pictures(cls, name: str, rows: Sequence[ArrayLike], peaks: bool = False) -> "Sprites":
        return cls(name, pictures.sheet(rows, own_peaks=peaks))

    @classmethod
    def of_matrix(cls, name: str, values: Floats) -> "Sprites":
        """One pixel an entry, in the pictures' colours."""
        return cls(name, pictures.sheet([[values]])[:-1, :-1])

    def part(self, box: Box, of: Box | None = None) -> str:
        return crop(self._name, box, of or self._whole)

    def tiles(self, x: float, y: float, size: float, row: int, first: int, count: int = 1) -> str:
        """Neighbouring pictures of one row, each `size` high."""
        pitch = SIDE + 1
        source = first * pitch, row * pitch, count * pitch - 1, SIDE
        return self.part((x, y, size * source[2] / SIDE, size), source)


def crop(name: str, box: Box, of: Box) -> str:
    """The part `of` of the element with this id, stretched over `box`."""
    return (
        f'<svg {_placed(box)} viewBox="{" ".join(map(str, of))}" preserveAspectRatio="none">'
        f'<use href="#{name}"/></svg>'
    )


def _placed(box: Box) -> str:
    return 'x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"'.format(*box)
