"""Cutting a row into digits. Where gaps do not settle it, the model's confidence does."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.arrays import Floats
from engine.digits.reading.ink.marks import Mark
from engine.digits.reading.ink.row import Row

_MOST_PARTS = 6
_WIDEST_BREAK = 0.25  # of the row's height: a wider gap always parts two digits
_WIDEST_SINGLE = 0.85  # of the row's height: a wider piece may be digits that touch
# Costs are in units of the score margin, which is about 1 for a clear digit and 0 for a toss-up.
_DIGIT_COST = 0.1
_GAP_COST = 3.0  # for each row height of gap inside a digit
_CUT_COST = 0.5
_SHORT_COST = 2.5  # for each row height that a digit lacks of _SHORTEST
_SHORTEST = 0.65
_WIDE_COST = 3.0  # for each row height that it is wider than _WIDE
_WIDE = 1.45
_CLOSE_CALL = 0.15
_SMALL_ZERO = 0.55  # of the row's height

Scorer = Callable[[list[Mark]], Floats]


@dataclass(frozen=True)
class Candidate:
    """A way to make one digit of the row's slices from `start` up to `end`."""

    start: float
    end: float
    mark: Mark
    cost: float


@dataclass(frozen=True)
class Cut:
    marks: list[Mark]
    scores: Floats
    doubt: str


def cut(row: Row, score: Scorer, zero_is_small: bool) -> Cut:
    """The cheapest sequence of candidates that uses each piece once."""
    pieces = [piece for piece in row.pieces if zero_is_small or piece not in row.dots]
    candidates = [*_joins(pieces, row), *_splits(pieces, row)]
    scores = np.array(score([candidate.mark for candidate in candidates]))
    routes: dict[float, list[tuple[float, list[int]]]] = {0: [(0.0, [])]}
    for index in sorted(range(len(candidates)), key=lambda i: candidates[i].start):
        candidate, mark = candidates[index], candidates[index].mark
        if zero_is_small:
            _favour_small_zero(scores[index], mark, row)
        may_be_short = zero_is_small and (mark.is_compact or mark in row.dots)
        may_be_short = may_be_short and scores[index].argmax() == 0
        shortness = 0 if may_be_short else max(_SHORTEST - mark.height / row.height, 0)
        cost = candidate.cost + _DIGIT_COST + _SHORT_COST * shortness
        if not mark.is_blob:
            cost += _WIDE_COST * max(mark.width / max(row.height, mark.height) - _WIDE, 0)
        cost += 1 - min(margin(scores[index]), 1)
        extended = [
            (sum_ + cost, [*route, index]) for sum_, route in routes.get(candidate.start, [])
        ]
        routes[candidate.end] = sorted(routes.get(candidate.end, []) + extended)[:2]

    (least, chosen), *others = routes[len(pieces)]
    doubt = ""
    if any(candidates[index].end % 1 for index in chosen):
        doubt = "digits seem to touch"
    elif others and others[0][0] - least < _CLOSE_CALL:
        doubt = "it is unclear where one digit ends"
    elif any(piece not in pieces for piece in row.pieces[1:-1]):
        doubt = "a dot between the digits was left out"
    return Cut([candidates[index].mark for index in chosen], scores[chosen], doubt)


def margin(scores: Floats) -> float:
    second, first = np.sort(scores)[-2:]
    return float(first - second)


def _favour_small_zero(scores: Floats, mark: Mark, row: Row) -> None:
    """The model sees every mark at one size, but in a row size tells ۰ from ۵."""
    if mark in row.dots:
        scores[:] = np.eye(len(scores))[0]
    elif mark.size < _SMALL_ZERO * row.height and scores.argmax() in (0, 5):
        scores[0], scores[5] = scores[0] + max(scores[5], 0), min(scores[5], 0)


def _joins(pieces: list[Mark], row: Row) -> Iterator[Candidate]:
    for start, first in enumerate(pieces):
        mark, gaps = first, 0.0
        shared = max((first.overlap(p)[1] for p in pieces if p is not first), default=0)
        is_tucked_in = first.height < _SHORTEST * row.height and shared > 0.25 * first.width
        yield Candidate(start, start + 1, mark, _CUT_COST * is_tucked_in)
        for end in range(start + 1, min(start + _MOST_PARTS, len(pieces))):
            piece = pieces[end]
            if not mark.is_within(_WIDEST_BREAK * row.height, piece):
                break
            gaps += mark.distance(piece) / row.height
            mark = Mark.joined([mark, piece])
            if mark.width > 1.4 * mark.height:
                break
            dots = sum(part in row.dots for part in pieces[start : end + 1])
            yield Candidate(start, end + 1, mark, _GAP_COST * gaps + _CUT_COST * dots)


def _splits(pieces: list[Mark], row: Row) -> Iterator[Candidate]:
    """Slices of wide pieces, between columns where their outline is narrowest."""
    for place, piece in enumerate(pieces):
        height = max(row.height, piece.height)
        if not _WIDEST_SINGLE * height < piece.width < 6 * height or piece.height < max(
            height / 2, 4 * piece.pen
        ):
            continue
        solid = piece.ink > 0
        waist = piece.height - solid.argmax(axis=0) - solid[::-1].argmax(axis=0)
        waist *= solid.any(axis=0)
        fences = np.linspace(
            0.12 * height, piece.width - 0.12 * height, round(6 * piece.width / height)
        )
        cuts = {
            low + int(waist[low : high + 1].argmin()) for low, high in pairwise(fences.astype(int))
        }
        columns = sorted({0, *cuts, piece.width})
        for index, left in enumerate(columns):
            for right in columns[index + 1 :]:
                part = piece.ink[:, left:right]
                if right - left < min(1.2 * height, piece.width) and part.any():
                    start, end = place + left / piece.width, place + right / piece.width
                    mark = Mark.cropped(part, piece.top, piece.left + left)
                    yield Candidate(start, end, mark, _CUT_COST * (left > 0))
