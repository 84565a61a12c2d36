"""Reading one row of marks in each script, and parting its symbols into numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.digits.reading.decoding import decode
from engine.digits.reading.ink.marks import Extent, Mark
from engine.digits.reading.ink.strip import draw_strip
from engine.digits.reading.result import Box, Number, Symbol
from engine.digits.strokes import Script
from engine.digits.symbols import SymbolModel
from engine.digits.symbols.labels import MINUS, OTHER, POINT, STRAY
from engine.digits.symbols.model import describe
from engine.digits.symbols.pieces import cut

_LEAST_SCORE = 0.2  # a digit with less is only the least bad of the labels


@dataclass(frozen=True)
class Line:
    """A row as one script reads it."""

    symbols: tuple[Symbol, ...]
    evidence: float  # the logarithm of the chance of this script

    @property
    def quality(self) -> float:
        """The score of its worst symbol; nothing without a digit."""
        if not any(symbol.value < MINUS for symbol in self.symbols):
            return 0.0
        return min(float(s.scores[s.value]) * (s.value != OTHER) for s in self.symbols)


def read_line(
    marks: Sequence[Mark],
    model: SymbolModel,
    scripts: Sequence[Script],
    place: Callable[[Extent], Box],
) -> dict[Script, Line]:
    """`place` takes a box of the marks' view to the picture."""
    strip = draw_strip(marks)
    pieces = cut(strip.ink[None])
    runs = pieces.candidates()
    glyphs, boxes = pieces.bitmaps(runs), pieces.boxes(runs)
    points = describe(model.parts, glyphs, pieces.placements(runs))
    lines = {}
    for script in scripts:
        scores = model.read_outs[script].scores(points)
        path = decode(pieces, runs, scores)
        is_vague = (path.labels < MINUS) & (scores[path.runs, path.labels] < _LEAST_SCORE)
        labels = np.where(is_vague, OTHER, path.labels)
        symbols = tuple(
            Symbol(
                int(label),
                place(strip.extent(boxes[run])),
                glyphs[run].copy(),
                points[run].copy(),
                scores[run].copy(),
                float(agreement),
            )
            for run, label, agreement in zip(path.runs, labels, path.agreement, strict=True)
        )
        odds = model.persian_odds(points[path.runs]) * (1 if script == "persian" else -1)
        # Only digits tell the script. A letter counts as even, so that calling a digit one gains nothing.
        chances = np.select([labels < MINUS, labels == OTHER], [-np.logaddexp(0, -odds), -4], 0)
        lines[script] = Line(symbols, path.likelihood + float(chances.sum()))
    return lines


def part_numbers(symbols: Sequence[Symbol], widest_gap: float) -> tuple[Number, ...]:
    """A minus, or a gap of more than `widest_gap` heights of the row's digits, starts a number."""
    heights = [s.box[3] - s.box[1] for s in symbols if s.value < MINUS]
    if not heights:
        return ()
    height = float(np.percentile(heights, 75))
    groups: list[list[Symbol]] = [[]]
    last: Symbol | None = None
    for symbol in symbols:
        if last and symbol.value != STRAY:
            # A dot or a sign takes as much room as a digit, and so has more paper around it.
            small = sum(s.box[3] - s.box[1] < 0.5 * height for s in (last, symbol))
            is_apart = symbol.box[0] - last.box[2] > (widest_gap + 0.2 * small) * height
            if is_apart or symbol.value == MINUS:
                groups.append([])
        groups[-1].append(symbol)
        last = last if symbol.value == STRAY else symbol
    return tuple(Number(tuple(g)) for g in groups if any(s.value < MINUS for s in g))


def without_full_stops(symbols: Sequence[Symbol]) -> tuple[Symbol, ...]:
    """A point that no digit follows is no decimal mark."""
    digits = [index for index, symbol in enumerate(symbols) if symbol.value < MINUS]
    return tuple(
        replace(symbol, value=STRAY) if symbol.value == POINT and index > max(digits, default=-1) else symbol
        for index, symbol in enumerate(symbols)
    )
