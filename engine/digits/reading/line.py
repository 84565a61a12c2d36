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

_LEAST_SCORE = 0.3  # if no digit of a row has this, they are only the least bad labels
_LETTER = -4.0  # the logarithm of its chance


@dataclass(frozen=True)
class Line:
    """A row as one script reads it."""

    symbols: tuple[Symbol, ...]
    evidence: float  # the logarithm of the chance of this script

    @property
    def quality(self) -> float:
        """The mean score of its digits, with nothing for other writing."""
        written = [s for s in self.symbols if s.value < MINUS or s.value == OTHER]
        return float(np.mean([s.scores[s.value] * (s.value != OTHER) for s in written] or [0]))


def read_line(
    marks: Sequence[Mark],
    model: SymbolModel,
    scripts: Sequence[Script],
    place: Callable[[Extent], Box],
    is_drawn: bool,
) -> dict[Script, Line]:
    """`place` takes a box of the marks' view to the picture."""
    strip = draw_strip(marks)
    pieces = cut(strip.ink[None])
    runs = pieces.candidates()
    glyphs, boxes = pieces.bitmaps(runs), pieces.boxes(runs)
    placements = pieces.placements(runs)
    points = describe(model.parts, glyphs, placements)
    height, _, below, darkest, bulk = placements.T[:5]
    # As dark as the pen, more than a speck and within the row: such a mark is not just dropped.
    is_plain = (darkest > 0.9) & (bulk > 0.14) & (np.abs(below) < 0.3) & (height < 1.3)
    plain_before = np.append(0, is_plain[np.diff(runs)[:, 0] == 1].cumsum())
    is_meant = is_drawn | is_plain | (np.diff(plain_before[runs])[:, 0] > 0)
    stray_weights = np.where(is_meant, 1e-5 if is_drawn else 0.03, 1)
    lines = {}
    for script in scripts:
        scores = model.read_outs[script].scores(points)
        path = decode(pieces, runs, scores, stray_weights)
        is_digit = path.labels < MINUS
        is_vague = not (scores[path.runs, path.labels] > _LEAST_SCORE)[is_digit].any()
        labels = np.where(is_digit & is_vague, OTHER, path.labels)
        symbols = tuple(
            Symbol(
                int(label),
                place(strip.extent(boxes[run])),
                glyphs[run].copy(),
                points[run].copy(),
                scores[run].copy(),
                0.0 if label == STRAY and is_meant[run] else float(confidence),
            )
            for run, label, confidence in zip(path.runs, labels, path.confidence, strict=True)
        )
        odds = model.persian_odds(points[path.runs]) * (1 if script == "persian" else -1)
        # Calling a digit a letter must not be a way to escape the odds against its script.
        chances = np.select(
            [labels < MINUS, labels == OTHER], [-np.logaddexp(0, -odds), _LETTER], 0
        )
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
        replace(symbol, value=STRAY)
        if symbol.value == POINT and index > max(digits, default=-1)
        else symbol
        for index, symbol in enumerate(symbols)
    )
